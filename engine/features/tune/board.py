"""The results so far, read by one score, and whether they still describe the experiment."""

import hashlib
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from pydantic import BaseModel, ConfigDict, field_validator

from chalkstep.engine.data.table import Table
from chalkstep.engine.features.evaluate.folds import mean_and_spread
from chalkstep.engine.features.evaluate.formulas import METRICS
from chalkstep.engine.features.evaluate.search import DIVERGED, Fit, Setup
from chalkstep.engine.features.tune.plan import Design, Method, Plan

Part = Literal["train", "validation"]

SCORES = {
    "classification": ("accuracy", "balanced_accuracy", "precision", "recall", "f1", "auc"),
    "regression": ("rmse", "mse", "mae", "r2"),
}
ERRORS = ("rmse", "mse", "mae")  # for which lower is better


class Results(BaseModel):
    """What one press of the button found. This is what a saved file keeps."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    question: str  # a digest of the trials and the number of folds
    stamp: str  # a digest of everything else that the scores depend on
    fits: tuple[Fit, ...] = ()


class Saved(BaseModel):
    """What the tab keeps in a file."""

    model_config = ConfigDict(defer_build=True)

    algorithm: str
    plan: Plan
    results: dict[Method, Results]

    @field_validator("plan", mode="before")
    @classmethod
    def _as_saved(cls, plan: object) -> object:
        return Plan.saved(plan) if isinstance(plan, dict) else plan


def score_of(plan: Plan, task: str) -> str:
    return plan.score if plan.score in SCORES[task] else SCORES[task][0]


def can_tune(setup: Setup) -> bool:
    return setup.task in SCORES and bool(setup.algorithm.reads)


@dataclass(frozen=True, eq=False)
class Board:
    """A design, with the results kept for it if they answer the same question."""

    setup: Setup
    design: Design
    score: str
    kept: Results | None = None

    @cached_property
    def blank(self) -> Results:
        """The results of a run that begins now."""
        setup, dataset = self.setup, self.setup.dataset
        searched, declared = self.design.spots[0].trial.changes, setup.settings.declared()
        settings = [
            (key, value)
            for key, value in setup.settings.stated().items()
            if key not in searched and declared[key].changes_answers
        ]
        data = _contents(dataset.table), dataset.features, dataset.targets, dataset.drawn
        return Results(
            question=_digest(setup.algorithm.name, setup.task, setup.folds, self.design.trials),
            stamp=_digest(data, dataset.preparation.stated(), settings, setup.seed, setup.steps),
        )

    @cached_property
    def fits(self) -> tuple[Fit, ...]:
        kept = self.kept
        return kept.fits[: self.total] if kept and kept.question == self.blank.question else ()

    @property
    def total(self) -> int:
        return len(self.design.spots) * self.setup.folds

    @property
    def choices(self) -> int:
        """How many things there are to step through: folds, or else trials."""
        return len(self.design.spots) if self.design.sides else self.setup.folds

    @property
    def stale(self) -> bool:
        return bool(self.fits and self.kept and self.kept.stamp != self.blank.stamp)

    @property
    def complete(self) -> bool:
        return len(self.fits) == self.total

    @property
    def done(self) -> int:
        """The number of trials that have had all their folds."""
        return len(self.fits) // self.setup.folds

    @property
    def score_name(self) -> str:
        return METRICS[self.score][0]

    def fits_of(self, trial: int) -> tuple[Fit, ...]:
        return self.fits[trial * self.setup.folds : (trial + 1) * self.setup.folds]

    def scores(self, trial: int, part: Part = "validation") -> list[float | None]:
        return [getattr(fit, part).get(self.score) for fit in self.fits_of(trial)]

    def summary(self, trial: int, part: Part = "validation") -> tuple[float, float] | None:
        """The mean and spread, once every fold has a score."""
        return mean_and_spread(self.scores(trial, part)) if trial < self.done else None

    @cached_property
    def means(self) -> dict[int, float]:
        return {i: found[0] for i in range(self.done) if (found := self.summary(i))}

    def merit(self, value: float) -> float:
        """Higher for a better score. The order in which folds add up must not break a tie."""
        return float(f"{-value if self.score in ERRORS else value:.12g}")

    @cached_property
    def best(self) -> int | None:
        """Of equals, the first tried."""
        return max(self.means, key=lambda trial: self.merit(self.means[trial]), default=None)

    def trouble(self, *fits: Fit) -> tuple[str, str] | None:
        """Why one of these fits has no score: in a word, and in a sentence."""
        for fit in fits:
            if fit.trouble:
                return "diverged" if fit.trouble == DIVERGED else "invalid", fit.trouble
        if fits and not mean_and_spread([fit.validation.get(self.score) for fit in fits]):
            return "undefined", (
                f"A fold has no {self.score_name}: it would divide by zero or overflow. "
                "Try another score, or fewer folds."
            )
        return None


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()


@lru_cache(maxsize=1)
def _contents(table: Table) -> str:
    digest = hashlib.sha256(table.ids.tobytes())
    for column in table.columns:
        digest.update(repr((column.name, column.kind, column.levels)).encode())
        digest.update(column.values.tobytes())
    return digest.hexdigest()
