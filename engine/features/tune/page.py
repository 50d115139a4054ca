"""All that the Tune tab shows in one frame."""

from dataclasses import dataclass

from chalkstep.engine.algorithms import MODULES, algorithm_named
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.contract.jobs import make_job
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.features.tune.board import Board, Results, can_tune, score_of
from chalkstep.engine.features.tune.explain import explain_board
from chalkstep.engine.features.tune.knobs import Shape, unused_in
from chalkstep.engine.features.tune.pictures import draw_board
from chalkstep.engine.features.tune.plan import Plan
from chalkstep.engine.features.tune.showing import FoldRun
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.grid import message_scene
from chalkstep.engine.scene.marks import Scene
from chalkstep.engine.session.frame import Frame
from chalkstep.engine.session.session import Session

WHAT_FOR = (
    "This tab scores a model on rows that it has never seen, and searches for its best settings. "
    "That takes a right answer for every row. Without one, try settings in the Compare tab."
)


@dataclass(frozen=True, eq=False)
class TunePage:
    """There is no board if the algorithm cannot be scored."""

    board: Board | None
    scene: Scene
    explanation: Explanation
    frame: Frame
    where: str = ""  # what the canvas shows
    again: bool = False
    shape: Shape = None


def supervised_offers(dataset: Dataset) -> tuple[Fix, ...]:
    """The user's data stays if it has something to predict."""
    data = None if dataset.targets and dataset.layout.kind != "text" else "moons"
    tunable = (one for one in map(algorithm_named, MODULES) if "tuning" in one.stands_in_for)
    return tuple(Fix(one.title, algorithm=one.name, data=data) for one in tunable)


def _shape_of(session: Session) -> Shape:
    like = session.timeline.stop.job if session.timeline else None
    try:
        data = make_job(session.algorithm, session.dataset, session.settings, 0, like).data
    except InputError:
        return None
    return len(data), len(data.names)


def board_of(session: Session, plan: Plan, kept: Results | None) -> Board | None:
    setup = plan.setup(session.algorithm, session.dataset, session.settings, session.seed)
    if not can_tune(setup):
        return None
    design = plan.design(setup.settings, _shape_of(session), unused_in(setup))
    return Board(setup, design, score_of(plan, setup.task), kept)


def page_of(
    board: Board | None, chosen: int | None, view: View, main: Session, frame: Frame, run: FoldRun
) -> TunePage:
    """`chosen` is a fold while cross-validating, and otherwise a trial."""
    if board is None:
        advice = f"{main.algorithm.title} predicts no target. Choose a model that does:"
        return TunePage(None, message_scene(WHAT_FOR, view), Explanation(advice), frame)
    method, again = board.design.method, False
    if chosen is not None:
        chosen = min(chosen, board.choices - 1)
    where = "Train’s model" if frame.track else ""
    if frame.track and not main.algorithm.answers_queries:  # or its steps are no training
        where += f", {frame.track.where}"
    if method == "folds":
        frame, again = run.shown(board, chosen or 0, main, frame)
        where = f"Fold {(chosen or 0) + 1} of {board.setup.folds}"
    elif method == "sizes":
        chosen = board.choices - 1 if chosen is None else chosen
        frame, again = run.shown(board, chosen, main, frame)
        where = f"Fold 1, with {board.design.spots[chosen].words[0]} of its rows"
    scene, explanation = draw_board(board, chosen, view), explain_board(board, chosen)
    return TunePage(board, scene, explanation, frame, where, again, _shape_of(main))
