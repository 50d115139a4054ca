"""Running many images through the model: predictions, accuracy, and accuracy when shifted."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.algorithms.cnn.images import CnnJob, design_of, images_of, judged
from engine.arrays import Floats, Ints
from engine.data.prepare import Data
from engine.deep.library import Singles, tensor
from engine.deep.modules import module_with

AT_ONCE = 64  # images; more would fall out of the processor's cache
QUICK, THOROUGH = 50, 2000  # images to judge by while the picture moves, and once it is still


def probabilities(job: CnnJob, weights: Singles, images: Singles, *, rival: bool = False) -> Floats:
    import torch

    design = design_of(job)
    module, found = module_with(design, weights), np.empty((len(images), design.classes))
    with torch.no_grad():
        for start in range(0, len(images), AT_ONCE):
            some = tensor(images[start : start + AT_ONCE])
            scores = design.rival(module, some) if rival else design.forward(module, some)[-1]
            found[start : start + AT_ONCE] = scores.double().softmax(dim=1).numpy()
    return found


@dataclass(frozen=True, eq=False)
class Survey:
    """How the model does on some of the images that it is judged by."""

    data: Data
    kind: str  # "validation" or "training"
    rows: Ints
    chances: Floats  # (rows, classes)

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.chances.argmax(axis=1) == self.data.labels[self.rows]))

    @property
    def mistakes(self) -> Ints:
        """Places in `rows`, the most confident first."""
        wrong = np.flatnonzero(self.chances.argmax(axis=1) != self.data.labels[self.rows])
        return wrong[np.argsort(-self.chances[wrong].max(axis=1), kind="stable")]

    @property
    def words(self) -> str:
        some = "a sample of " if len(self.rows) < len(self.data) else ""
        return f"{some}{len(self.rows):,} {self.kind} images"


def survey(
    job: CnnJob, weights: Singles, most: int, shift: int = 0, *, rival: bool = False
) -> Survey:
    """Up to `most` images, evenly spread, and moved `shift` pixels to the right."""
    data, kind = judged(job)
    count = min(most, len(data))
    rows = np.arange(count) * len(data) // count
    # Several panels ask for the same survey, and it outlasts clicks and strokes of the pen.
    known = _surveys(data, job.settings.layers, weights.tobytes())
    if (key := (count, shift, rival)) not in known:
        images = np.roll(images_of(job, data.x[rows]), shift, axis=-1)
        images[..., :shift] = 0
        known[key] = Survey(data, kind, rows, probabilities(job, weights, images, rival=rival))
    return known[key]


@lru_cache(maxsize=2)
def _surveys(
    data: Data, layers: tuple[str, ...], weights: bytes
) -> dict[tuple[int, int, bool], Survey]:
    return {}
