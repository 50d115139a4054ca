"""What an algorithm is, and what it can be given. All of it is quick, and needs no run."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Generic, Literal

from chalkstep.engine.base.errors import Fix
from chalkstep.engine.base.settings import Settings
from chalkstep.engine.contract.records import S
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.distances import given_distances
from chalkstep.engine.data.scaling import Method, Sensitivity
from chalkstep.engine.data.series import lagged
from chalkstep.engine.scene.marks import CANVAS, Panel

# The data for which an algorithm can take over from one that cannot use it.
Niche = Literal[
    "regression", "classification", "clustering", "picture", "distances", "tuning", "images"
]


class Description(ABC, Generic[S]):
    """Its names, its settings and the data that it takes."""

    name: ClassVar[str]  # on the command line
    title: ClassVar[str]
    summary: ClassVar[str]  # one sentence for a newcomer
    also_called: ClassVar[str] = ""  # other words by which the picker finds it
    lesson: ClassVar[str] = ""  # whose picture stands for it; by default, the first about it
    settings: type[S]
    example: ClassVar[str] = "moons"  # the data set that it opens on
    sensitivity: ClassVar[Sensitivity]
    # The kinds of data that it reads. With none, it ignores the data.
    reads: ClassVar[tuple[str, ...]] = ("table", "images", "picture")
    stands_in_for: ClassVar[Mapping[Niche, Mapping[str, Any]]] = {}  # with these settings
    canvas: ClassVar[Panel] = CANVAS  # as a diagram, it has no points and no tools to edit them
    classifier: ClassVar[bool] = False  # it wants classes, even if it can also fit a number
    two_classes: ClassVar[bool] = False  # given more, it tells only one class from the rest
    chances_note: ClassVar[str] = ""  # what its chances are, if they cannot be taken for odds
    studies: ClassVar[Mapping[str, tuple[Fix, ...]]] = {}  # set-ups for Evaluate, by heading
    most_rows: ClassVar[int | None] = None
    compares_pairs: ClassVar[bool] = False  # so that wide data must have fewer rows
    step_name: ClassVar[str] = "epoch"
    part_name: ClassVar[str] = "batch"
    pace: ClassVar[int] = 2  # the speed that it opens at: an index into `timeline.pace.PACES`

    @abstractmethod
    def task(self, settings: S, dataset: Dataset) -> Task:
        """What to prepare the data for. Must be quick."""

    def recast(self, settings: S, dataset: Dataset) -> Dataset:
        """The table that is prepared for it, and is its job's. Must be quick, or remembered."""
        return lagged(dataset, self.task(settings, dataset)) if self.reads else dataset

    def scaling_for(self, settings: S, dataset: Dataset) -> Method | Literal["auto"]:
        """The setting `scaling`, unless other settings decide what "auto" means. Must be quick."""
        return settings.scaling

    def why_unavailable(self) -> str:
        """Empty if it can run on this computer."""
        return ""

    def suits(self, dataset: Dataset) -> bool:
        return not self.reads or dataset.layout.kind in self.reads

    def worth_trying(self, dataset: Dataset) -> bool:
        """Whether, with its defaults, it answers the question that the data asks."""
        if not self.reads or not self.suits(dataset) or self.why_unavailable():
            return False
        if given_distances(dataset):
            return "distances" in self.reads
        asked = dataset.natural_task
        if (self.two_classes and classes_in(dataset) > 2) or (
            self.classifier and asked != "classification"
        ):
            return False
        return self.task(self.settings(), dataset) == asked

    def canvas_for(self, dataset: Dataset) -> Panel:
        """`canvas`, unless data that it has no points for gets a diagram in its place."""
        return self.canvas

    def has_points(self, dataset: Dataset) -> bool:
        """Whether the canvas places the rows by their features, for the tools to edit."""
        return self.canvas_for(dataset) == CANVAS and not given_distances(dataset)

    def class_count(self, settings: S, dataset: Dataset) -> int:
        """How many classes it has to tell apart; 0 for any other task."""
        return classes_in(dataset) if self.task(settings, dataset) == "classification" else 0

    def unused_settings(self, dataset: Dataset) -> tuple[str, ...]:
        """The keys of those that change nothing on this data, and so are not offered."""
        return ()

    def step_name_for(self, settings: S) -> str:
        """`step_name`, unless these settings make a step something else."""
        return self.step_name

    def pace_for(self, settings: S) -> int:
        """`pace`, unless these settings call for another speed."""
        return self.pace

    def kept_from(self, settings: Settings) -> Mapping[str, Any]:
        """Those of another algorithm's settings that this one shares, such as a world."""
        return {}

    def offers(self, settings: S, dataset: Dataset) -> tuple[Fix, ...]:
        """Things to try, as buttons under the settings. Labels fit about 24 characters."""
        return ()

    def reading_of(self, picture: Dataset) -> tuple[Mapping[str, Any], str] | None:
        """If the model can read an opened picture: the settings for that, and the panel to show."""
        return None


def classes_in(dataset: Dataset) -> int:
    """The classes that have a point. One whose last point was erased is still a level."""
    if dataset.natural_task != "classification":
        return 0
    return len(dataset.classes.used_levels)
