"""The contents of experiment.json. Changing what a key means needs a new FORMAT."""

from typing import Annotated, Any, Literal

from pydantic import Field

from chalkstep.engine.data.viewpoint import Viewpoint
from chalkstep.engine.saving.data_recipe import SavedData
from chalkstep.engine.saving.parts import Count, Key, Part
from chalkstep.engine.session.cover import Look
from chalkstep.engine.session.slide import MOST_PHASES, MOST_SLIDES, Words
from chalkstep.engine.timeline.pace import PACES

FORMAT = 4
WITHOUT_SLIDES = 3  # the format of a file that has none, so that earlier releases open it
RECIPE = "experiment.json"
RESULT = "result.json"
CURVE = "curve/steps.npy", "curve/values.npy"
MORE_CURVES = "curve/more.npy"
CHECKS = "curve/checks.npy"
DATA = "data"
INNER = "$experiment"  # in a tab's extras, the key whose value names the folder of an experiment
MOST_INNER = 400  # within one model
LINKS = "links.json"
EVALUATE, COMPARE = "Evaluate", "Compare"  # the extras that the engine reads itself


class SavedPoints(Part):
    """How many entries of the arrays under edits/ are this edit's, and any new levels."""

    erased: Count
    rows: Count
    levels: dict[Count, tuple[str, ...]] = Field(default_factory=dict)


class SavedChange(Part):
    """A change made by hand to the model."""

    kind: str
    key: Key
    values: tuple[float, ...]


class SavedEdit(Part):
    """A live edit after `tick` parts. It lists only the settings that it changed."""

    tick: Count
    label: str = ""
    gesture: Count | None = None
    settings: dict[str, Any] = Field(default_factory=dict)
    points: SavedPoints | None = None
    model: tuple[SavedChange, ...] = ()


class Place(Part):
    """So many live edits and parts from the start."""

    edits: Count = 0
    tick: Count = 0

    @property
    def pair(self) -> tuple[int, int]:
        return self.edits, self.tick


class SavedRun(Part):
    """What happened after the start."""

    edits: tuple[SavedEdit, ...] = ()
    position: Place
    phase: Count = 0
    furthest: Place
    diverged: tuple[Place, ...] = ()
    waiting: SavedData | None = None  # the latest data, if the run could not go on


class Selection(Part):
    """A selected point, weight, merge or the like."""

    kind: str
    key: Key


class Screen(Part):
    """What only the window knows."""

    tab: str = ""
    panel: str = ""
    camera: tuple[float, float, float, float] | None = None  # left, right, bottom, top
    extras: dict[str, Any] = Field(default_factory=dict)  # by the title of a tab
    file: str = ""  # in an autosave, the file that the work belongs to
    seal: str = ""  # in an autosave, that file's seal when the window last opened or saved it
    unsaved: bool = False  # in an autosave, whether to ask before the work is dropped
    lesson: str = ""  # in a file for students, the title under which its slides are played
    scripted: bool = False  # whether a program wrote the file, and so could write it again


class SavedEvaluation(Part):
    """The extras of the Evaluate tab."""

    uncovered: dict[str, Look] = Field(default_factory=dict)


class SavedProject(Part):
    """What the first model on a data set says about that data and its other models."""

    models: tuple[str, ...] = ()  # folders, the model last shown first
    data: SavedData | None = None  # the latest, if this model has yet to catch up with it
    own: bool = False
    example: str | None = None
    extras: dict[str, Any] = Field(default_factory=dict)
    query: dict[str, str] | None = None  # what was typed, by the name of its column
    lent: bool = False  # it is a slide as shown, and no work of its own


class SavedSlide(Part):
    """Its moment is in `folder`, which is laid out as work set aside is."""

    folder: str
    words: Words
    phases: Annotated[int, Field(ge=0, le=MOST_PHASES)] = 0
    page: str = ""


class SavedModel(Part):
    """All that is needed to make one model again. Data and settings are as at the start."""

    format: int
    algorithm: str
    data: SavedData
    settings: dict[str, Any]
    latest_settings: dict[str, Any] = Field(default_factory=dict)  # where they differ
    seed: Count
    run: SavedRun | None = None
    selection: Selection | None = None
    axes: tuple[Count, Count] | Literal["pca"] | Viewpoint | None = None
    pace: Annotated[int, Field(ge=0, lt=len(PACES))] | None = None
    made: bool = False
    screen: Screen = Field(default_factory=Screen)
    project: SavedProject | None = None
    aside: tuple[str, ...] = ()  # at the top of the file: the folders of the work set aside
    slides: Annotated[tuple[SavedSlide, ...], Field(max_length=MOST_SLIDES)] = ()  # likewise
