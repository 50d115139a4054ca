"""Two experiments on pure noise, where any score above chance can only be a leak."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from chalkstep.engine.algorithms import algorithm_named
from chalkstep.engine.contract.jobs import make_job
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.preparation import Preparation
from chalkstep.engine.data.table import Column, Table
from chalkstep.engine.scoring.scores import scored

DEALS = 10


@dataclass(frozen=True)
class Demonstration:
    """A step of preparation, and noise on which doing it before the split shows."""

    title: str
    story: str
    sizes: tuple[int, int]  # of the classes
    features: int
    step: Mapping[str, object]
    neighbours: int

    def noise(self, deal: int) -> Dataset:
        rng, count = np.random.default_rng(deal), self.features
        values = rng.standard_normal((count, sum(self.sizes)))
        columns = [Column(f"noise {i + 1}", "number", each) for i, each in enumerate(values)]
        columns.append(Column("class", "category", np.repeat([0.0, 1.0], self.sizes), ("A", "B")))
        return Dataset("Noise", Table.of(columns), tuple(range(count)), (count,))

    def score(self, deal: int, *, leak: bool) -> float:
        """The balanced accuracy of k-NN on the test rows, by the same steps as any other run."""
        choices = {"split": (60, 0, 40), "split_seed": deal, "leak": leak, **self.step}
        dataset = replace(self.noise(deal), preparation=Preparation.checked(choices))
        algorithm = algorithm_named("k-nn")
        job = make_job(algorithm, dataset, algorithm.settings(k=self.neighbours), deal)
        score = job.data.test and scored(algorithm, algorithm.start(job), job, job.data.test)
        return score.metrics["balanced_accuracy"] if score else math.nan


DEMONSTRATIONS = (
    Demonstration(
        "Oversampling",
        "Copying the rare class before the split puts twins of test rows among the training rows, "
        "and the model only has to remember them.",
        (180, 20),
        5,
        {"balance": "oversample"},
        1,
    ),
    Demonstration(
        "Choosing features",
        "Among 300 random features, 15 match the labels by luck. Choosing them before the split "
        "lets the test labels help with the choice.",
        (20, 20),
        300,
        {"best": 15},
        5,
    ),
)
