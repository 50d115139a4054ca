"""What an algorithm must provide to get stepping, rewinding, drawing and the command line.

A run is made of steps (epochs, iterations, merges). A step has one or more parts (batches,
samples), and the engine computes a part at a time. A part is shown in phases (predict, loss …).
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

from chalkstep.engine.base.arrays import Floats, freeze_fields
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.base.settings import Settings
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.distances import given_distances
from chalkstep.engine.data.plane import Plane
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.data.scaling import Sensitivity
from chalkstep.engine.data.viewpoint import ShownModel
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import CANVAS, Focus, Panel, Scene

Status = Literal["running", "converged", "finished", "diverged", "cycling"]


@dataclass(frozen=True, eq=False, kw_only=True)
class State:
    """The model after some parts, with the trace of the last one. Subclasses add the fields."""

    step: int = 0  # whole steps done
    part: int = 0  # parts done of the next step
    status: Status = "running"

    def __post_init__(self) -> None:
        freeze_fields(self)

    def revealed(self, count: int, last: int) -> Self:
        """For a `constructive` algorithm: `count` steps on, finished if that reaches the last."""
        step = min(self.step + count, last)
        return replace(self, step=step, status="running" if step < last else "finished")


S_co = TypeVar("S_co", bound=Settings, covariant=True)
S = TypeVar("S", bound=Settings)
T = TypeVar("T", bound=State)


@dataclass(frozen=True, eq=False)
class Job(Generic[S_co]):
    """Everything that a run depends on."""

    dataset: Dataset
    data: Data
    settings: S_co
    seed: int


@dataclass(frozen=True, eq=False)
class Moment(Generic[S, T]):
    """One phase of a run, as it is to be drawn and explained."""

    job: Job[S]
    state: T
    phases: tuple[str, ...]
    phase: int
    find_plane: Callable[[], Plane]  # only when asked: for images it is a decomposition
    focus: Focus | None = None
    views: Mapping[str, View] = field(default_factory=dict)  # of the panels last drawn
    pointer: tuple[float, float] | None = None  # over the canvas, if the algorithm follows it
    dragged_from: tuple[float, float] | None = None  # in `react`: the drag's previous place

    @property
    def name(self) -> str:
        return self.phases[self.phase]

    @property
    def plane(self) -> Plane:
        return self.find_plane()

    @property
    def canvas(self) -> View:
        return self.views.get(CANVAS.key, View())

    @property
    def point(self) -> int | None:
        """The row of the selected point, if a point is selected."""
        key = self.selected("point")
        return None if key is None else self.job.data.find(key[0])

    def selected(self, kind: str) -> tuple[int, ...] | None:
        """The key of the selection if it is of this kind. It may name something that is gone."""
        return self.focus.key if self.focus and self.focus.kind == kind else None


@dataclass(frozen=True)
class Edit:
    """A change that the user makes to the model itself, in the user's units."""

    kind: str
    key: tuple[int, ...]
    values: tuple[float, ...]


@dataclass(frozen=True)
class Notice:
    """A banner: what happened and why, with remedies."""

    text: str
    fixes: tuple[Fix, ...] = ()
    trouble: bool = True


class DivergedError(Exception):
    """Raised by `advance` when only the first `good` of the parts asked for were sound."""

    def __init__(self, good: int) -> None:
        super().__init__(good)
        self.good = good


class Algorithm(ABC, Generic[S, T]):
    """An algorithm keeps nothing between calls and changes none of its arguments."""

    name: ClassVar[str]  # on the command line
    title: ClassVar[str]
    summary: ClassVar[str]  # one sentence for a newcomer
    settings: type[S]
    example: ClassVar[str] = "moons"  # the data set that it opens on
    panels: ClassVar[tuple[Panel, ...]]
    sensitivity: ClassVar[Sensitivity]
    # The kinds of data that it reads. With none, it ignores the data.
    reads: ClassVar[tuple[str, ...]] = ("table", "images", "picture")
    canvas: ClassVar[Panel] = CANVAS  # as a diagram, it has no points and no tools to edit them
    random: ClassVar[bool] = True  # whether another seed can give another run
    classifier: ClassVar[bool] = False  # it wants classes, even if it can also fit a number
    follows_pointer: ClassVar[bool] = False
    answers_queries: ClassVar[bool] = False  # a step predicts one point, and changes no model
    step_name: ClassVar[str] = "epoch"
    part_name: ClassVar[str] = "batch"
    curve_name: ClassVar[str] = "loss"
    pace: ClassVar[int] = 2  # the speed that it opens at: an index into engine.timeline.pace.PACES
    horizon: ClassVar[int] = 5000  # "run to the end" gives up after this many steps
    most_rows: ClassVar[int | None] = None
    compares_pairs: ClassVar[bool] = False  # so that wide data must have fewer rows
    # `start` works the whole run out and `advance` only reveals it, so any step can be reached.
    constructive: ClassVar[bool] = False

    @abstractmethod
    def task(self, settings: S, dataset: Dataset) -> Task:
        """What to prepare the data for. Must be quick."""

    def suits(self, dataset: Dataset) -> bool:
        return not self.reads or dataset.layout.kind in self.reads

    def has_points(self, dataset: Dataset) -> bool:
        """Whether the canvas places the rows by their features, for the tools to edit."""
        return self.canvas == CANVAS and not given_distances(dataset)

    def class_count(self, settings: S, dataset: Dataset) -> int:
        """How many classes it has to tell apart; 0 for any other task."""
        return classes_in(dataset) if self.task(settings, dataset) == "classification" else 0

    def step_name_for(self, settings: S) -> str:
        """`step_name`, unless these settings make a step something else."""
        return self.step_name

    def pace_for(self, settings: S) -> int:
        """`pace`, unless these settings call for another speed."""
        return self.pace

    def panels_for(self, settings: S, dataset: Dataset) -> tuple[Panel, ...]:
        """Those of `panels` that apply. There must be at least one."""
        return self.panels

    def kept_from(self, settings: Settings) -> Mapping[str, Any]:
        """Those of another algorithm's settings that this one shares, such as a world."""
        return {}

    def reading_of(self, picture: Dataset) -> tuple[Mapping[str, Any], str] | None:
        """If the model can read an opened picture: the settings for that, and the panel to show."""
        return None

    def offers(self, settings: S, dataset: Dataset) -> tuple[Fix, ...]:
        """Things to try, as buttons under the settings. Labels fit about 24 characters."""
        return ()

    @abstractmethod
    def start(self, job: Job[S]) -> T:
        """The state before any step. Raises InputError if the job cannot be done."""

    def random_start(self, settings: S) -> Mapping[str, Any]:
        """The changes after which a new seed gives a new start, if the present start is fixed."""
        return {}

    def parts(self, job: Job[S]) -> int:
        """The number of parts in a step."""
        return 1

    @abstractmethod
    def advance(self, state: T, job: Job[S], count: int) -> tuple[T, Floats]:
        """Do `count` parts, or fewer if the run ends; also the curve at each step completed.

        The outcome must not depend on how a run is cut into calls.
        """

    @abstractmethod
    def measure(self, state: T, job: Job[S]) -> float:
        """The curve's value for a state that `start` returned."""

    def adapt(self, state: T, old: Job[S], new: Job[S]) -> T | None:
        """Carry the model over to edited points or live settings, without its trace.

        None means that the run must be worked out again from the start.
        """
        return None

    def apply(self, state: T, job: Job[S], edit: Edit) -> T:
        """Make an edit that `react` asked for, to a state that `adapt` returned."""
        raise NotImplementedError

    def react(
        self, moment: Moment[S, T], handle: Focus, xy: tuple[float, float]
    ) -> Mapping[str, Any] | Edit | None:
        """What dragging a mark to `xy` means: changed settings, or an edit to the model."""
        return None

    @abstractmethod
    def phases(self, state: T, job: Job[S]) -> tuple[str, ...]:
        """The phases of the last part. A state without a trace has one or more, like "start"."""

    @abstractmethod
    def explain(self, moment: Moment[S, T]) -> Explanation:
        """This phase's arithmetic, about the selection if there is one."""

    @abstractmethod
    def draw(self, panel: str, moment: Moment[S, T], view: View) -> Scene:
        """The picture for "canvas" or one of `panels`."""

    def notice(self, state: T, job: Job[S]) -> Notice | None:
        """Why the run ended, or what the student should know about this state."""
        return None

    def predict(self, state: T, job: Job[S], x: Floats) -> Floats | None:
        """For scaled rows: targets in the user's units, or a score per class or cluster.

        The highest score wins. None if the model cannot place new rows.
        """
        return None

    def shown_model(self, moment: Moment[S, T]) -> ShownModel | None:
        """For a supervised algorithm with points on its canvas: the model in this phase."""
        return None

    @abstractmethod
    def result(self, state: T, job: Job[S]) -> dict[str, Any]:
        """The model as plain JSON values, in the user's units."""


AnyAlgorithm = Algorithm[Any, Any]


def classes_in(dataset: Dataset) -> int:
    """The classes that have a point. One whose last point was erased is still a level."""
    if dataset.natural_task != "classification":
        return 0
    return len(dataset.classes.used_levels)
