"""An experiment at one moment, cheap enough to take with every frame."""

from dataclasses import dataclass
from typing import Any

from engine.algorithms.contract import AnyAlgorithm
from engine.data.dataset import Dataset
from engine.data.plane import Axes
from engine.scene.marks import Focus
from engine.session import Session
from engine.settings import Settings
from engine.timeline.record import Record

WAYPOINTS = 16


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Nothing in it changes, so it can be written while the run goes on."""

    algorithm: AnyAlgorithm
    dataset: Dataset  # the latest, as are the settings
    settings: Settings
    seed: int
    axes: Axes
    focus: Focus | None
    pace: int
    run: Record | None  # None if it never could train
    waiting: bool  # the run cannot go on with the latest data or settings
    result: dict[str, Any] | None

    def __deepcopy__(self, memo: object) -> "Snapshot":
        return self

    @property
    def work(self) -> tuple[object, ...]:
        """Equal for snapshots that differ only in what is being looked at."""
        run = self.run and (self.run.events, self.run.frontier)
        return self.algorithm, self.dataset, self.settings, self.seed, run


def capture(
    session: Session, pace: int, *, waypoints: bool = False, thorough: bool = False
) -> Snapshot:
    """`waypoints` are checkpoints all along the run. A `thorough` snapshot has the result too."""
    timeline = session.timeline
    return Snapshot(
        session.algorithm,
        session.dataset,
        session.latest_settings,
        session.seed,
        session.axes,
        session.focus,
        pace,
        timeline.record(WAYPOINTS * (waypoints or thorough)) if timeline else None,
        waiting=timeline is not None and session.problem is not None,
        result=session.algorithm.result(timeline.stop.state, timeline.stop.job)
        if timeline and thorough
        else None,
    )


def revive(snapshot: Snapshot) -> Session:
    """A new session at the snapshot's position. Model states never change, so they are shared."""
    run = snapshot.run
    start = run.first.job if run else snapshot
    session = Session(snapshot.algorithm.name, start.dataset, dict(start.settings), start.seed)
    if run and session.timeline:
        session.timeline.resume(run)
    session.resume(snapshot.dataset, snapshot.settings, snapshot.waiting)
    session.axes, session.focus = snapshot.axes, snapshot.focus
    return session
