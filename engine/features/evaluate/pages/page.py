"""What a page is asked, what it gives back, and the small plots that pages share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from chalkstep.engine.base.arithmetic import figure, score_text
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.records import Moment
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.features.evaluate.formulas import METRICS, metric_keys, usual_score
from chalkstep.engine.features.evaluate.inquiry import Inquiry
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.grid import message_scene
from chalkstep.engine.scene.marks import Boxes, Focus, Key, Mark, Scene
from chalkstep.engine.scene.shapes import box_of, text_at
from chalkstep.engine.scoring.scores import Scored
from chalkstep.engine.session.query import Query

UNIT = Rect(0, 1, 0, 1)
PART_NAMES = {"train": "training", "validation": "validation", "test": "test"}

Handles = dict[str, Callable[[tuple[float, float]], float]]
Changes = Mapping[str, Any]  # to the inquiry


@dataclass(frozen=True)
class Choices:
    """What the user has chosen to look at."""

    page: str = "Scores"
    part: str = "validation"  # training rows stand in for a part that is missing or covered
    focus: Focus | None = None
    shift: float = 0.0
    draw: int = 0  # of fresh points, or of shuffles
    curve: Literal["roc", "precision"] = "roc"  # beside the confusion matrix
    inquiry: Inquiry = field(default_factory=Inquiry)


@dataclass(frozen=True)
class Menu:
    """A list under the page, which sets one key of the inquiry."""

    key: str
    title: str
    options: Mapping[str, str]  # the words for each value
    chosen: str

    @classmethod
    def of(cls, key: str, title: str, names: Sequence[str], chosen: str) -> "Menu":
        return cls(key, title, {name: name for name in names}, chosen)


@dataclass(frozen=True, eq=False)
class Case:
    """A model at one moment, with its scores on the parts that may be seen."""

    algorithm: AnyAlgorithm
    moment: Moment[Any, Any]
    scores: Mapping[str, Scored]
    fresh: Data | None
    choices: Choices
    view: View
    moving: bool = False
    query: Query | None = None

    @property
    def part(self) -> str:
        return self.choices.part if self.choices.part in self.scores else "train"

    @property
    def unseen(self) -> tuple[str, Data]:
        """The best rows to try other things on, and their name. Test rows are not spent so."""
        if self.fresh:
            return "fresh", self.fresh
        data = self.moment.job.data
        return ("validation", data.validation) if data.validation else ("training", data)

    def score_menu(self) -> Menu:
        """The scores that this model has. Unless another is chosen, accuracy or R²."""
        score, wanted = self.scores[self.part], self.choices.inquiry.score
        options = {key: METRICS[key][0] for key in metric_keys(score)}
        return Menu("score", "Score", options, wanted if wanted in options else usual_score(score))

    def selected(self, kind: str) -> tuple[int, ...] | None:
        focus = self.choices.focus
        return focus.key if focus and focus.kind == kind else None


@dataclass(frozen=True, eq=False)
class Page:
    """`handles` turn a drag of each kind of mark, to a pixel, into a threshold."""

    scene: Scene
    explanation: Explanation
    overlay: Sequence[Mark] = ()  # for the canvas
    legend: Sequence[Key] = ()
    handles: Mapping[str, Callable[[tuple[float, float]], float]] = field(default_factory=dict)
    again: bool = False  # it is still being worked out
    menus: Sequence[Menu] = ()
    # By the kind of mark: what a click on it asks for, and what a number typed into it does.
    picks: Mapping[str, Callable[[tuple[int, ...]], Changes]] = field(default_factory=dict)
    entries: Mapping[str, Callable[[tuple[int, ...], float], Changes]] = field(default_factory=dict)


def short(value: float | None) -> str:
    """A score of at most 1, which reads as 1 only if it is perfect."""
    return "undefined" if value is None else score_text(value)


def message_page(text: str, sentence: str, view: View) -> Page:
    return Page(message_scene(text, view), Explanation(sentence))


@dataclass(frozen=True)
class Plot:
    """A window of values, drawn into an area of pixels within a diagram."""

    area: Rect
    window: Rect

    def pixels(self, xy: Floats) -> Floats:
        area, window = self.area, self.window
        shares = (xy - (window.left, window.bottom)) / (window.width, window.height)
        placed: Floats = shares * (area.width, area.height) + (area.left, area.bottom)
        return placed

    def frame(self, across: str, up: str) -> list[Mark]:
        """The outline, the values at its corners, and the titles."""
        area, window = self.area, self.window
        small: dict[str, Any] = {"ink": "muted", "size": 11}
        under, beside = area.bottom + 10, area.left - 4
        return [
            Boxes(box_of(area), "faint", radius=0),
            text_at(area.left, under, figure(window.left, 2), align="left", **small),
            text_at(area.right, under, figure(window.right, 2), align="right", **small),
            text_at(area.centre[0], under, across, room=area.width - 30, **small),
            text_at(beside, area.bottom - 5, figure(window.bottom, 2), align="right", **small),
            text_at(beside, area.top + 5, figure(window.top, 2), align="right", **small),
            text_at(area.left + 8, area.top - 10, up, align="left", room=area.width, **small),
        ]
