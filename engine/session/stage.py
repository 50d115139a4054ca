"""Running the model that is shown, in the one session, and putting it away again."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from chalkstep.engine.base.errors import Fix
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.session.experiment import Experiment
from chalkstep.engine.session.model import Model
from chalkstep.engine.session.project import Project
from chalkstep.engine.session.session import Session
from chalkstep.engine.session.snapshot import capture, stalled, take_up
from chalkstep.engine.timeline.playback import Playback

PARKED_BYTES = 16 * 2**20  # for the checkpoints of a model that is not shown
GO_BACK = Fix("Undo", command="undo", tip="Go back, and leave that run as it was.")


@dataclass(frozen=True)
class Saving:
    """What is about to be written."""

    live: Experiment
    frozen: Experiment
    work: object  # the experiment's, once it is in the file


class Stage:
    """Used only on the thread that owns the session."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def publish(self, session: Session, playback: Playback) -> None:
        self.model.snapshot = capture(session, playback.pace)

    def copy_to(self, model: Model, session: Session, playback: Playback) -> None:
        """Give another model the run on show, without its comparison."""
        parked = capture(session, playback.pace, waypoints=True).thinned(PARKED_BYTES)
        model.snapshot = replace(parked, comparison=None)

    def enter(self, model: Model, session: Session, playback: Playback) -> None:
        if model is self.model:
            return
        playback.pause()
        parked = capture(session, playback.pace, waypoints=True)
        self.model.snapshot = parked.thinned(PARKED_BYTES)
        session.become(stalled(model.snapshot))  # at once, so it is known whose start is slow
        self.model, playback.pace = model, model.snapshot.pace
        try:
            take_up(model.snapshot, session)
        except Exception:
            session.become(stalled(model.snapshot))  # which says that it could not start
            raise

    def show(self, project: Project, session: Session, playback: Playback) -> None:
        self.enter(project.model, session, playback)
        session.cover, session.query = project.cover, project.query

    def for_saving(self, experiment: Experiment, session: Session, playback: Playback) -> Saving:
        """With checkpoints along the run on show, and with every model's result."""
        self.model.snapshot = capture(session, playback.pace, waypoints=True)
        experiment = experiment.worth_saving
        for model in (*experiment.models, *(slide.project.model for slide in experiment.slides)):
            snapshot = model.snapshot
            if snapshot.run and snapshot.result is None:
                # A model whose result cannot be worked out is saved without it.
                with suppress(Exception):
                    stop = snapshot.run.stop
                    result = snapshot.algorithm.result(stop.state, stop.job)
                    model.snapshot = replace(snapshot, result=result)
        frozen = experiment.frozen()
        frozen.mark_filed()
        return Saving(experiment, frozen, frozen.work)


def catch_up(session: Session, dataset: Dataset, shared: Mapping[str, object]) -> Notice | None:
    """Give a model the data as it is now, and any settings that it shares. Says if it restarts."""
    changes = session.latest_settings.differences(session.latest_settings.changed(shared))
    if session.dataset is dataset and not changes:
        return None
    before = capture(session, 0)
    if before.trained and session.timeline:  # an edit in the past would drop what came later
        session.timeline.go(*session.timeline.frontier)
    session.follow(dataset)
    session.change(changes)
    first = session.timeline.first if session.timeline else None
    if not before.trained or (before.run and before.run.first is first):
        return None
    return Notice(
        f"The data has changed in a way that this model cannot follow, so "
        f"{session.algorithm.title} starts again.",
        (GO_BACK,),
        trouble=False,
    )
