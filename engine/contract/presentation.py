"""How a run is shown. A part is shown in phases, such as predict, loss, gradient and update."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, Generic

from numpy.typing import ArrayLike

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.base.hand_in import Entry, HandIn
from chalkstep.engine.contract.paper import Paper
from chalkstep.engine.contract.records import Job, Moment, Notice, S, T
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.encoding import spans
from chalkstep.engine.data.viewpoint import ShownModel
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Panel, Scene

# Pages that shared code fills, after the algorithm's own panels.
FORECAST = Panel("forecast", "Forecast")
TABLE = Panel("tables", "Table", "diagram")
CODE = Panel("code", "Code", "diagram")


class Presentation(ABC, Generic[S, T]):
    """Its pictures, its arithmetic, and what it has to say."""

    panels: ClassVar[tuple[Panel, ...]]
    follows_pointer: ClassVar[bool] = False
    sample_rows: ClassVar[int] = 6  # of a large table, to be worked by hand

    def panels_for(self, settings: S, dataset: Dataset) -> tuple[Panel, ...]:
        """Those of `panels` that apply. There must be at least one."""
        return self.panels

    def pages_for(self, settings: S, dataset: Dataset) -> tuple[Panel, ...]:
        """Forecast if there are lags, its panels, then Table if it writes any, and Code."""
        panels, kind = self.panels_for(settings, dataset), type(self)
        if dataset.preparation.lags and self.forecasts(settings, dataset):
            panels = FORECAST, *panels
        if kind.tables is Presentation.tables and kind.step_row is Presentation.step_row:
            return *panels, CODE
        return *panels, TABLE, CODE

    @abstractmethod
    def forecasts(self, settings: S, dataset: Dataset) -> bool:
        """Whether it learns from the lags of a series."""

    @abstractmethod
    def phases(self, state: T, job: Job[S]) -> tuple[str, ...]:
        """The phases of the last part. A state without a trace has one or more, like "start"."""

    @abstractmethod
    def explain(self, moment: Moment[S, T]) -> Explanation:
        """This phase's arithmetic, about the selection if there is one."""

    @abstractmethod
    def draw(self, panel: str, moment: Moment[S, T], view: View) -> Scene:
        """The picture for "canvas" or one of `panels`."""

    def set_questions(self, paper: Paper[T], moment: Moment[S, T]) -> None:
        """A sheet from this state on. If it sets none, one is made from the explanations."""
        return

    def for_variants(self, state: T, job: Job[S]) -> Fix | None:
        """Settings to use where this start would make a poor sheet. Any label is a note."""
        return None

    def tables(self, moment: Moment[S, T]) -> Sequence[HandIn]:
        """The tables that a student would write at this phase. Asked only while they are shown."""
        return ()

    def step_row(self, state: T, job: Job[S]) -> Mapping[str, Entry]:
        """By heading, this state's row in a table of the run step by step, such as its weights."""
        return {}

    def variables(self, moment: Moment[S, T]) -> Mapping[str, ArrayLike]:
        """The present values of names in this phase's lines of `textbook.py`, from the trace."""
        return {}

    def explain_query(self, moment: Moment[S, T], x: Floats) -> Explanation | None:
        """How the model on show comes to its prediction for one scaled row."""
        return None

    def notice(self, state: T, job: Job[S]) -> Notice | None:
        """Why the run ended, or what the student should know about this state."""
        return None

    def has_model(self, moment: Moment[S, T]) -> bool:
        """False in a phase that shows only a part of the model, which can answer for no row."""
        return True

    def shown_model(self, moment: Moment[S, T]) -> ShownModel | None:
        """For a supervised algorithm with points on its canvas: the model in this phase."""
        return None

    def foremost_notice(self, state: T, job: Job[S]) -> Notice | None:
        """Trouble that is the cause of any other, so that it is said in its place."""
        return None

    def scaling_note(self, state: T, job: Job[S]) -> str:
        """What is worked with in other units than the user's; empty if nothing is."""
        data = job.data
        scale = (state.inputs() or data).scale
        if scale.method == "none":
            return ""
        scaled = (data.scale.shift != 0) | (data.scale.size != 1)
        coded = zip(data.encoders, spans(data.encoders), strict=True)
        spared = any(each.coding == "one-hot" and not scaled[span].any() for each, span in coded)
        what = "numbers" if spared and scaled.any() else "features"
        how = f"standardised {what}" if scale.method == "standard" else f"{what} scaled to 0…1"
        return f"The arithmetic uses {how}."

    def notes(self, state: T, job: Job[S]) -> tuple[str, ...]:
        """What it chose for itself, to be said beside what was done to the data."""
        return ()
