"""The kernel function K, which says how alike two points are."""

from dataclasses import dataclass

import numpy as np

from chalkstep.engine.algorithms.svm.log import LINEAR, POLY, RBF
from chalkstep.engine.algorithms.svm.settings import Kind, SvmSettings
from chalkstep.engine.base.arithmetic import rounded
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Progress
from chalkstep.engine.contract.records import Job

SHARE_WORK = 10_000_000  # multiplications that are worth a thread
EXP_WORK = 12  # what an exponential costs, in multiplications


@dataclass(frozen=True)
class Likeness:
    """A kernel, with its γ settled."""

    kind: Kind
    gamma: float
    degree: int
    coef0: float

    @classmethod
    def of(cls, job: Job[SvmSettings]) -> "Likeness":
        settings, x = job.settings, job.data.x
        gamma = settings.gamma
        if not gamma:
            variance = float(x.var())
            gamma = 1 / (x.shape[1] * variance) if variance > 1e-200 else 1.0
            if job.dataset.drawn:  # so that it holds still while a point is dragged
                gamma = rounded(gamma, 1)
        return cls(settings.kernel, gamma, settings.degree, settings.coef0)

    @property
    def form(self) -> Floats:
        """As the compiled loops take it."""
        code = {"rbf": RBF, "linear": LINEAR, "poly": POLY}[self.kind]
        return np.array([code, self.gamma, self.degree, self.coef0])

    def between(self, x: Floats, z: Floats) -> Floats:
        """K along the last axis, for the rows of `x` and one point or as many."""
        if self.kind == "rbf":
            gaps = x - z
            return np.asarray(np.exp(-self.gamma * np.einsum("...i,...i", gaps, gaps)))
        dots: Floats = np.einsum("...i,...i", x, z)
        return dots if self.kind == "linear" else (self.gamma * dots + self.coef0) ** self.degree

    def sums(
        self, x: Floats, vectors: Floats, weights: Floats, progress: Progress = lambda _: None
    ) -> Floats:
        """Σ weight × K(vector, row) for each row, in memory that grows only with the rows."""
        if self.kind == "linear":
            return self.between(x, np.einsum("k,ki", weights, vectors))
        from chalkstep.engine.algorithms.svm.kernel import in_cells, weigh
        from chalkstep.engine.kernels.cores import in_shares

        cells, form, vectors = in_cells(x), self.form, np.ascontiguousarray(vectors)
        out = np.zeros(cells.shape[::2])
        share = 1 + SHARE_WORK // (cells.shape[2] * self.cost(*vectors.shape))
        in_shares(
            lambda s: weigh(cells[s], vectors, weights, form, out[s]), len(cells), share, progress
        )
        return out.ravel()[: len(x)]

    def cost(self, vectors: int, features: int) -> int:
        """The multiplications for one row's sum. Sixteen rows go at once, so each counts less."""
        return 1 + (features if self.kind == "linear" else vectors * (features + EXP_WORK) // 4)
