"""Scores a session's model for each frame, and hands it to the page on show."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from chalkstep.engine.algorithms import stand_in
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.contract.records import Moment
from chalkstep.engine.features.evaluate.pages.confusion import confusion_page
from chalkstep.engine.features.evaluate.pages.costs import costs_page
from chalkstep.engine.features.evaluate.pages.dependence import DependencePage
from chalkstep.engine.features.evaluate.pages.groups import groups_page
from chalkstep.engine.features.evaluate.pages.importance import ImportancePage
from chalkstep.engine.features.evaluate.pages.intervals import IntervalsPage
from chalkstep.engine.features.evaluate.pages.leaks import LeaksPage
from chalkstep.engine.features.evaluate.pages.one_row import OneRowPage
from chalkstep.engine.features.evaluate.pages.page import Case, Choices, Page, message_page
from chalkstep.engine.features.evaluate.pages.scores import scores_page
from chalkstep.engine.features.evaluate.pages.shift import shift_page
from chalkstep.engine.features.evaluate.pages.variance import VariancePage
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import CANVAS, Focus
from chalkstep.engine.scoring.fresh import fresh_rows
from chalkstep.engine.scoring.scores import Scored, at_most, parts_of, scored
from chalkstep.engine.session.cover import TUNED
from chalkstep.engine.session.frame import Frame
from chalkstep.engine.session.session import Session

SCORES, CONFUSION, VARIANCE, FRESH, LEAKAGE = "Scores", "Confusion", "Variance", "Fresh", "Leakage"
INTERVALS, GROUPS, COSTS = "Intervals", "Groups", "Costs"
IMPORTANCE, DEPENDENCE, ONE_ROW = "Importance", "Dependence", "One row"
TABS = {
    SCORES: (SCORES, INTERVALS),
    CONFUSION: (CONFUSION, GROUPS, COSTS),
    "Why": (IMPORTANCE, DEPENDENCE, ONE_ROW),
    VARIANCE: (VARIANCE,),
    FRESH: (FRESH,),
    LEAKAGE: (LEAKAGE,),
}
PAGES = tuple(page for pages in TABS.values() for page in pages)
TIPS = {
    SCORES: "Every score on every part of the split.",
    INTERVALS: "How far each score could be out by luck: bootstrap intervals.",
    CONFUSION: "The confusion matrix of all the rows together.",
    GROUPS: "Is it fair? A matrix and a threshold for each group of a column.",
    COSTS: "A cost for each kind of error, and the cheapest threshold.",
    IMPORTANCE: "Which columns the model relies on: permutation importance.",
    DEPENDENCE: "How the prediction changes along one column: partial dependence.",
    ONE_ROW: "One prediction shared out among the columns: Shapley values.",
}
MOST_WHILE_MOVING = 2000  # rows of each part
PURPOSE = (
    "This tab checks a model's predictions against the right answers, on rows it has not seen."
)
ELSEWHERE = "Its own measures are in Train, and Compare shows other settings side by side."
LEAKING = "Leak is on in the Prepare tab, so the held-out scores flatter."
SAMPLED = f"While it plays, up to {MOST_WHILE_MOVING:,} rows of each part are scored."
_OTHER = stand_in("classification")
SUPERVISED = Fix(f"Evaluate a {_OTHER.title.lower()}", algorithm=_OTHER.name, data=_OTHER.example)


@dataclass(frozen=True, eq=False)
class Assessment:
    """A page, with what the controls round it need to know."""

    page: Page
    parts: tuple[str, ...] = ()  # that can be looked at
    part: str = "train"
    covered: bool = False  # there are test rows, not yet seen
    warning: str = ""
    offers: tuple[Fix, ...] = ()
    scores: Mapping[str, Scored] = field(default_factory=dict)  # by part


class Judge:
    """Keeps what is slow to work out from one frame to the next."""

    def __init__(self) -> None:
        self._pages: dict[str, Callable[[Case], Page]] = {
            SCORES: scores_page,
            CONFUSION: confusion_page,
            INTERVALS: IntervalsPage(),
            GROUPS: groups_page,
            COSTS: costs_page,
            IMPORTANCE: ImportancePage(),
            DEPENDENCE: DependencePage(),
            ONE_ROW: OneRowPage(),
            VARIANCE: VariancePage(),
            FRESH: shift_page,
            LEAKAGE: LeaksPage(),
        }
        self._fresh = lru_cache(maxsize=1)(fresh_rows)
        self._scored: tuple[object, dict[str, Scored]] = None, {}
        self._last: Page | None = None

    def verdict(
        self, session: Session, choices: Choices, view: View, *, moving: bool
    ) -> Assessment:
        algorithm = session.algorithm
        if algorithm.task(session.settings, session.dataset) == "clustering" or not algorithm.reads:
            why = f"{algorithm.title} is given no right answers, so it is not scored here."
            return Assessment(
                message_page(f"{why} {ELSEWHERE}", PURPOSE, view), offers=(SUPERVISED,)
            )
        if session.running is None:
            return Assessment(
                message_page("Scores appear here once the model can train.", PURPOSE, view)
            )
        moment = session.on_screen()
        job, look = moment.job, session.cover.look(moment.job.dataset)
        large = max(map(len, parts_of(job.data).values())) > MOST_WHILE_MOVING
        sampled = moving and large and not moment.canvas.fine
        scores = self._scores(session, moment, sampled, look is None)
        if not scores:
            why = f"{algorithm.title} cannot predict a target for new rows of this data."
            return Assessment(message_page(why, PURPOSE, view), offers=(SUPERVISED,))
        fresh = self._fresh(job.dataset, job.data, choices.draw)
        case = Case(algorithm, moment, scores, fresh, choices, view, moving, session.query)
        numbers = choices.page in TABS[CONFUSION] and job.data.task == "regression"
        self._last = page = self._pages[SCORES if numbers else choices.page](case)
        if sampled:
            page = replace(page, scene=replace(page.scene, rough=True))
        leaking = job.dataset.preparation.leak and job.dataset.preparation.holds_out
        warnings = (LEAKING, leaking), (TUNED, session.tuned()), (SAMPLED, sampled)
        warning = " ".join(words for words, holds in warnings if holds)
        covered = bool(job.data.test and not look)
        return Assessment(page, tuple(scores), case.part, covered, warning, scores=scores)

    def drag(self, session: Session, handle: Focus, xy: tuple[float, float]) -> None:
        """Move the threshold, which was typed or dragged in the last page drawn."""
        if handle.kind == "threshold":
            session.change({"threshold": xy[0]})
        elif self._last and handle.kind in self._last.handles:
            session.change({"threshold": min(1.0, max(0.0, self._last.handles[handle.kind](xy)))})

    def _scores(
        self, session: Session, moment: Moment[Any, Any], sampled: bool, covered: bool
    ) -> dict[str, Scored]:
        """Covered test rows are never even predicted."""
        job = moment.job
        key = moment.state, job.data, job.settings, sampled, covered
        if key != self._scored[0]:
            scores = {}
            for name, rows in parts_of(job.data).items():
                some = at_most(rows, MOST_WHILE_MOVING) if sampled else rows
                if not (name == "test" and covered) and (
                    score := scored(session.algorithm, moment.state, job, some)
                ):
                    scores[name] = score
            self._scored = key, scores
        return self._scored[1]


def with_overlay(frame: Frame, page: Page) -> Frame:
    """The frame with a page's marks on its canvas."""
    canvas = frame.scenes.get(CANVAS.key)
    if canvas is None or not page.overlay or frame.algorithm.canvas != CANVAS:
        return frame
    marks, legend = [*canvas.marks, *page.overlay], [*page.legend, *canvas.legend]
    return replace(
        frame, scenes={**frame.scenes, CANVAS.key: replace(canvas, marks=marks, legend=legend)}
    )
