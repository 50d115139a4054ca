"""What a slide of a tab other than Train shows."""

from contextlib import suppress
from dataclasses import replace

from pydantic import ValidationError

from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.base.hand_in import HandIn
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.features.compare.keeping import reopened
from chalkstep.engine.features.compare.report import Reporting
from chalkstep.engine.features.evaluate.inquiry import Inquiry
from chalkstep.engine.features.evaluate.pages.judge import DEPENDENCE, Assessment, Judge
from chalkstep.engine.features.evaluate.pages.page import Choices
from chalkstep.engine.features.explore import COLUMNS
from chalkstep.engine.features.explore.column_cards import columns_scene
from chalkstep.engine.features.explore.matrix import matrix_scene
from chalkstep.engine.features.explore.profile import Profile
from chalkstep.engine.features.export.pictures import NARROW_VIEWS, Drawing, drawing_in
from chalkstep.engine.features.prepare.steps import OUTLIERS, STEPS, Previewer
from chalkstep.engine.features.prepare.study import StepRequest
from chalkstep.engine.features.tune.board import Saved
from chalkstep.engine.features.tune.page import board_of, page_of
from chalkstep.engine.features.tune.plan import Plan
from chalkstep.engine.features.tune.showing import FoldRun
from chalkstep.engine.saving.comparison import Kept
from chalkstep.engine.scene.marks import CANVAS, Panel, Scene
from chalkstep.engine.session.session import Session
from chalkstep.engine.session.slide import Slide

FIRST_ROWS, FIRST_COLUMNS = 12, 12  # of a table, about as many as the tab has in view
DIAGRAM = NARROW_VIEWS["diagram"]


def first_rows(dataset: Dataset) -> HandIn:
    table = dataset.table
    columns, count = table.columns[:FIRST_COLUMNS], min(len(table), FIRST_ROWS)
    rows = [[str(row + 1), *(one.cell(row)[:60] for one in columns)] for row in range(count)]
    note = f"{counted(len(table), 'row')}, {counted(len(table.columns), 'column')}."
    if (count, len(columns)) != (len(table), len(table.columns)):
        note += " These are the first."
    return HandIn(dataset.name, ["row", *(one.name for one in columns)], rows, note=note)


def explored(dataset: Dataset, page: str, progress: Progress) -> Drawing:
    """The columns' figures, or their correlations."""
    profile = Profile(dataset)
    if page == COLUMNS:
        return _drawing(page, columns_scene(profile, 0, DIAGRAM, progress))
    found = profile.correlations(progress)
    return _drawing(page, matrix_scene(found, len(dataset.table), None, DIAGRAM))


def prepared(session: Session, slide: Slide) -> tuple[list[Drawing], str, Explanation]:
    """A step's pictures, its name and its arithmetic."""
    step = slide.page if slide.page in STEPS else OUTLIERS
    page = Previewer().preview(session, StepRequest(step, None, DIAGRAM, DIAGRAM)).page
    scenes = {"Before": page.before, page.after_title: page.after, "Rows": page.table}
    pictures = [
        _drawing(title, replace(scene, caption=f"{title}. {scene.caption}"))
        for title, scene in scenes.items()
    ]
    return [] if page.empty else pictures, step, page.explanation


def tuned(session: Session, slide: Slide) -> tuple[Drawing, Explanation]:
    """The results that were there when the slide was made."""
    plan, kept = Plan(), None
    if extra := slide.project.model.extras.get(slide.tab):
        with suppress(ValidationError, InputError):  # a damaged file
            saved = Saved.model_validate(extra.value)
            plan, kept = saved.plan, saved.results.get(saved.plan.method)
    board = board_of(session, plan, kept)
    page = page_of(board, None, DIAGRAM, session, session.frame({}), FoldRun())
    return _drawing("Results", page.scene), page.explanation


def _drawing(title: str, scene: Scene) -> Drawing:
    panel = Panel(title, title, "plot" if scene.axes else "diagram")
    return Drawing(panel, scene, NARROW_VIEWS[panel.kind]).printed(caption=True)


def evaluated(session: Session, slide: Slide, progress: Progress) -> tuple[Drawing, Assessment]:
    """The slide's page, worked out to the end."""
    choices, judge = Choices(page=slide.page), Judge()
    if extra := slide.project.extras.get("Inquiry"):
        with suppress(ValidationError):  # a damaged file
            choices = replace(choices, inquiry=Inquiry.model_validate(extra.value))
    panel = Panel(slide.page, slide.page, "plot" if slide.page == DEPENDENCE else "diagram")
    view = NARROW_VIEWS[panel.kind]
    while (verdict := judge.verdict(session, choices, view, moving=False)).page.again:
        progress(0)
    return Drawing(panel, verdict.page.scene, view).printed(caption=True), verdict


def compared(kept: Kept, session: Session) -> tuple[list[Drawing], HandIn]:
    """Each run's canvas, and a table of their scores."""
    comparison = reopened(kept, session.dataset)
    views = {
        run.letter: NARROW_VIEWS[run.session.algorithm.canvas_for(run.session.dataset).kind]
        for run in comparison.runs
    }
    entries = Reporting().sheet(comparison, views, CANVAS.key, moving=False).entries
    pictures = []
    for entry in entries:
        picture = drawing_in(entry.frame, entry.panel, views[entry.letter]).printed(caption=True)
        caption = f"{entry.letter}, {entry.name}: {entry.progress}. {picture.scene.caption}"
        pictures.append(replace(picture, scene=replace(picture.scene, caption=caption)))
    names = list(dict.fromkeys(name for entry in entries for name in entry.scores))
    rows = [[name, *(entry.scores.get(name, "") for entry in entries)] for name in names]
    return pictures, HandIn("Scores", ["", *(entry.letter for entry in entries)], rows)
