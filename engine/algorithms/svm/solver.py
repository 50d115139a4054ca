"""Training one machine to its end, and keeping a log from which any step can be shown."""

import math
from typing import Literal

import numpy as np

from chalkstep.engine.algorithms.shared.settings import STANDARDISE
from chalkstep.engine.algorithms.svm import kernel
from chalkstep.engine.algorithms.svm.likeness import Likeness
from chalkstep.engine.algorithms.svm.log import BIAS, COLUMNS, GAP
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.base.progress import staying_at
from chalkstep.engine.kernels.simd.lanes import WIDTH
from chalkstep.engine.kernels.simd.memory import aligned

Ending = Literal["settled", "overlapping", "unfinished"]

CACHE_BYTES = 16 * 2**20  # for rows of K, however many points there are
ROUND_WORK, SHORTEST_ROUND = 250_000, 200  # steps × points, and steps, between looks at the rest
STRETCH_WORK = 30_000_000  # roughly the operations between reports
WORTH_DROPPING = 0.2  # of the points in play
FLATTEST = 1e-14  # the least η, as a share of the largest K
NARROWEST = 1e-4  # a hard margin is given up below this share of the points' spread
LARGEST, LEAST_SPREAD = 1e100, 1e-11  # of K; and of squared distances, as a share of it


class Solver:
    """Points that look settled can sit out. They are checked again before the end."""

    def __init__(self, x: Floats, y: Floats, likeness: Likeness, c: float) -> None:
        self.x, self.y, self.likeness, self.c = x, y, likeness, c
        bumps, spread = likeness.kind == "rbf", 0.0
        with np.errstate(over="ignore", invalid="ignore"):
            self.own = np.ones(len(x)) if bumps else likeness.between(x, x)
            if math.isinf(c) or not bumps:  # the greatest squared distance from the first point
                spread = float(np.max(self.own + self.own[0] - 2 * likeness.between(x, x[0])))
        largest = float(self.own.max())
        if not largest < LARGEST:
            raise InputError("The kernel's values are too large to work with.", STANDARDISE)
        if not bumps and spread < LEAST_SPREAD * largest and (x != x[0]).any():
            raise InputError(
                "This kernel cannot tell the points apart: they lie too far from 0 for their "
                "spread, or γ is too small.",
                STANDARDISE,
            )
        self.flattest = FLATTEST * (largest or 1.0)
        reach = math.sqrt(max(spread, self.flattest))
        self.narrowest = NARROWEST * reach if math.isinf(c) else 0.0
        self.alphas, self.wishes = np.zeros(len(x)), y.copy()
        self._known = self.alphas.copy(), y.copy()  # when every wish was last up to date
        self._memory = np.empty(min(CACHE_BYTES // 8, (len(x) + WIDTH) ** 2))
        self._play(np.arange(len(x)))

    def solve(
        self, tolerance: float, most: int, plain: int, progress: Progress
    ) -> tuple[Floats, Ending]:
        """The log of up to `most` steps, and why it ends. No point sits out the first `plain`."""
        logs, last, steps, done = [], np.zeros(COLUMNS), 0, 0.0
        recalled = False
        while True:
            everyone = len(self.playing) == len(self.x)
            # Those that sit out get an early look, before much is spent on the last digits.
            goal = tolerance if everyone or recalled else 10 * tolerance
            length = max(SHORTEST_ROUND, ROUND_WORK // len(self.playing))
            log = np.zeros((1 + min(length, most - steps), COLUMNS))
            log[0] = last
            limits = self.c, goal, self.flattest, self.narrowest
            taken, why = self._climb(log, limits, staying_at(done, progress))
            logs.append(log[:taken])
            last, steps = log[taken], steps + taken
            if everyone and last[GAP] <= tolerance:
                return np.vstack([*logs, last]), "settled"
            if why == kernel.OVERLAPPING or (everyone and steps == most):
                return np.vstack([*logs, last]), "unfinished" if steps == most else "overlapping"
            if why == kernel.SETTLED or steps == most:
                recalled = True
                self._recall(staying_at(done, progress))
            elif steps > plain:
                self._shrink(last[BIAS], last[GAP])
            nearness = math.log(2 / max(last[GAP], tolerance)) / math.log(2 / tolerance)
            done = max(done, steps / most, min(steps / len(self.x), 0.5) + max(nearness, 0) / 2)
            progress(done)

    def _climb(self, log: Floats, limits: tuple[float, ...], progress: Progress) -> tuple[int, int]:
        """A round of the kernel's, in stretches between which it can be cancelled."""
        taken, stretch = 0, 1 + STRETCH_WORK // (len(self.playing) * (8 + self.x.shape[1]))
        while True:
            more, why = kernel.climb(*self._arrays, log[taken : taken + stretch + 1], *limits)
            taken += more
            if why != kernel.GOING or taken == len(log) - 1:
                return taken, why
            progress(taken / len(log))

    def _play(self, points: Ints) -> None:
        """Lay these points out for the compiled loop, with an empty cache."""
        x = np.ascontiguousarray(self.x if len(points) == len(self.x) else self.x[points])
        cells = kernel.in_cells(x)
        width = len(cells) * cells.shape[2]
        self.playing, self._work = points, aligned((kernel.SPARE + 1, width))
        self._work[kernel.RISES : kernel.FALLS + 1] = -np.inf
        for row, values in enumerate((self.wishes, self.alphas, self.y, self.own)):
            self._work[row, : len(x)] = values[points]
        rows = min(len(x), len(self._memory) // width)
        cache = self._memory[: rows * width].reshape(rows, width)
        slots = np.full(len(x) + rows + 1, -1)
        self._arrays = x, cells, points, self.likeness.form, self._work, cache, slots

    def _collect(self) -> Floats:
        work: Floats = self._work[:, : len(self.playing)]
        self.wishes[self.playing], self.alphas[self.playing] = work[: kernel.ALPHAS + 1]
        return work

    def _shrink(self, bias: float, gap: float) -> None:
        """Leave out the points at 0 or C that no partner could now move."""
        work = self._collect()
        lead = work[kernel.WISHES] - bias
        movable = np.maximum(work[kernel.RISES] + lead, work[kernel.FALLS] - lead) >= -gap / 2
        if movable.mean() < 1 - WORTH_DROPPING:
            self._play(self.playing[movable])

    def _recall(self, progress: Progress) -> None:
        """Bring back those that sat out, with their wishes brought up to date."""
        if len(self.playing) == len(self.x):
            return
        self._collect()
        (alphas, wishes), out = self._known, np.ones(len(self.x), dtype=bool)
        out[self.playing] = False
        moved = np.flatnonzero(self.alphas != alphas)
        changes = (self.alphas - alphas)[moved] * self.y[moved]
        pulls = self.likeness.sums(self.x[out], self.x[moved], changes, progress)
        self.wishes[out] = wishes[out] - pulls
        self._known = self.alphas.copy(), self.wishes.copy()
        self._play(np.arange(len(self.x)))
