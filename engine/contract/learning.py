"""How an algorithm learns and predicts.

A run is made of steps (epochs, iterations, merges). A step has one or more parts (batches,
samples), and the engine computes a part at a time.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal

from numpy.random import Generator

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.contract.records import Job, S, T


class DivergedError(Exception):
    """Raised by `advance` when only the first `good` of the parts asked for were sound."""

    def __init__(self, good: int) -> None:
        super().__init__(good)
        self.good = good


@dataclass(frozen=True)
class Outputs:
    """What a classifier's scores are."""

    loss: Literal["cross-entropy", "error rate"] = "error rate"  # by which they are judged
    chances: bool = False  # in proportion to the chance of each class


CHANCES = Outputs("cross-entropy", chances=True)  # trained to be chances
VOTES = Outputs(chances=True)  # shares of a vote, which may well be 0


class Learning(ABC, Generic[S, T]):
    """It keeps nothing between calls, and changes none of its arguments."""

    curve_name: ClassVar[str] = "loss"
    curve_from_zero: ClassVar[bool] = True  # not where 0 means nothing, as in a log-likelihood
    more_curves: ClassVar[tuple[str, ...]] = ()  # the names of further curves
    horizon: ClassVar[int] = 5000  # "run to the end" gives up after this many steps
    random: ClassVar[bool] = True  # whether another seed can give another run
    answers_queries: ClassVar[bool] = False  # a step predicts one point, and changes no model
    # `start` works the whole run out and `advance` only reveals it, so any step can be reached.
    constructive: ClassVar[bool] = False

    @abstractmethod
    def start(self, job: Job[S]) -> T:
        """The state before any step. Raises InputError if the job cannot be done.

        Long work calls `base.progress.report` now and then, which is also where it is cancelled.
        """

    def random_start(self, settings: S) -> Mapping[str, Any]:
        """The changes after which a new seed gives a new start, if the present start is fixed."""
        return {}

    def other_numbers(self, state: T, job: Job[S], rng: Generator) -> Mapping[str, Any]:
        """If the exercise lies in its settings, not a table: the changes that make a variant."""
        return {}

    def trains(self, job: Job[S]) -> bool:
        """Whether steps change the model, so that its validation loss is worth watching."""
        return not self.answers_queries

    def parts(self, job: Job[S]) -> int:
        """The number of parts in a step."""
        return 1

    @abstractmethod
    def advance(self, state: T, job: Job[S], count: int) -> tuple[T, Floats]:
        """Do `count` parts, or fewer if the run ends; also the curve at each step completed.

        The outcome must not depend on how a run is cut into calls. With `more_curves`, each step
        has a row: the curve's value, then one for each of them.
        """

    @abstractmethod
    def measure(self, state: T, job: Job[S]) -> float:
        """The curve's value for a state that `start` returned."""

    def part_loss(self, state: T) -> float | None:
        """The last part's loss, where a step is so slow that the first needs a curve of its own."""
        return None

    def adapt(self, state: T, old: Job[S], new: Job[S]) -> T | None:
        """Carry the model over to edited points or live settings, without its trace.

        None means that the run must be worked out again from the start.
        """
        return None

    def predict(self, state: T, job: Job[S], x: Floats) -> Floats | None:
        """For scaled rows: targets in the user's units, or a score per class or cluster.

        The highest score wins. None if the model cannot place new rows.
        """
        return None

    @abstractmethod
    def result(self, state: T, job: Job[S]) -> dict[str, Any]:
        """The model as plain JSON values, in the user's units."""

    def outputs(self, job: Job[S]) -> Outputs:
        """What `predict` gives for classes."""
        return Outputs()

    def at_once(self, job: Job[S]) -> Job[S] | None:
        """A job that gives the same model without training step by step, if there is one."""
        return job if self.constructive else None

    def simpler(self, state: T, job: Job[S]) -> Iterable[Fix]:
        """Remedies for overfitting, the mildest first. They are tried if it can fit `at_once`."""
        return ()
