"""A model at one moment, cheap enough to take with every frame."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from chalkstep.engine.base.arrays import footprint
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.settings import USUAL, Settings
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.default_axes import telling_axes
from chalkstep.engine.data.plane import Axes
from chalkstep.engine.scene.marks import Focus
from chalkstep.engine.session.cover import Cover, Look
from chalkstep.engine.session.dormant import Dormant
from chalkstep.engine.session.query import Query
from chalkstep.engine.session.session import Compared, Session
from chalkstep.engine.timeline.record import NEEDED_WAYPOINTS, Record

WAYPOINTS = 16


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Nothing in it changes, so it can be written while the run goes on."""

    algorithm: AnyAlgorithm
    dataset: Dataset  # the latest, as are the settings
    settings: Settings
    seed: int
    pace: int
    axes: Axes = None
    focus: Focus | None = None
    run: Record | None = None  # None if it has not started, or never could train
    waiting: bool = False  # the run cannot go on with the latest data or settings
    result: dict[str, Any] | None = None
    made: bool = False  # something in it was typed, drawn or painted
    comparison: Compared | None = None
    uncovered: Mapping[str, Look] = field(default_factory=dict)
    query: Query | None = None  # as it was on show; the project has the latest
    dormant: Dormant | None = None  # in place of `run`

    @classmethod
    def unstarted(
        cls, algorithm: AnyAlgorithm, dataset: Dataset, settings: Settings, seed: int = 0
    ) -> "Snapshot":
        """A model of which nothing is worked out until it is revived."""
        axes = telling_axes(dataset, algorithm.task(settings, dataset))
        return cls(algorithm, dataset, settings, seed, algorithm.pace_for(settings), axes)

    def moved_to(self, dataset: Dataset) -> "Snapshot":
        """The model for other data. An exercise's start and book would spoil a larger table."""
        if self.dataset.is_exercise and not dataset.is_exercise and self._by_the_book:
            return self.unstarted(self.algorithm, dataset, self.algorithm.settings(), self.seed)
        return self.restarted_on(dataset)

    def restarted_on(self, dataset: Dataset) -> "Snapshot":
        """The same choices, at their start on other data."""
        fresh = self.unstarted(self.algorithm, dataset, self.settings, self.seed)
        compared = self.comparison.moved_to(dataset) if self.comparison else None
        return replace(fresh, pace=self.pace, comparison=compared)

    @property
    def _by_the_book(self) -> bool:
        books, own = self.settings.books(), dict(self.settings).items()
        followed = [book for book in books.values() if book.items() <= own]
        given = self.settings.value_for("start") != self.algorithm.settings().value_for("start")
        return given or any(book != books[USUAL] for book in followed)

    @property
    def trained(self) -> bool:
        """Whether it has taken steps that its start does not work out anyway."""
        return bool(self.run and self.run.frontier[1] and not self.algorithm.constructive)

    @cached_property
    def begun(self) -> bool:
        """Whether it is more than the algorithm's defaults at their start."""
        changed = self.settings.without_looks() != self.algorithm.settings().without_looks()
        compared = self.comparison is not None and self.comparison.begun
        return self.trained or self.made or changed or compared or self.dormant is not None

    @property
    def settings_in_force(self) -> Settings:
        """Those at the position, which after rewinding may not be the latest."""
        if self.run is None or self.waiting:
            return self.settings
        kept: Settings = self.run.stop.job.settings
        return kept.viewed_as(self.settings)

    @cached_property
    def work(self) -> tuple[object, ...]:
        """Equal for snapshots whose runs differ only in what is being looked at.

        It is kept, as the whole undo history is asked for it with every frame.
        """
        run = self.run
        steps = (run.events, run.frontier) if run and (self.trained or run.events) else None
        choices = self.settings.without_looks(), self.seed
        return self.algorithm, self.dataset, choices, steps

    def thinned(self, most_bytes: int) -> "Snapshot":
        """With only as many checkpoints as fit. The rest of the run can be replayed."""
        if self.run is None:
            return self
        counted, held = footprint((self.run.first, self.run.stop)), 0
        jobs = {self.run.first.job, self.run.stop.job}  # a wide table is slow to measure
        for count, stop in enumerate(self.run.waypoints):
            own = footprint(stop.state if stop.job in jobs else stop)
            jobs.add(stop.job)
            held += sum(size for key, size in own.items() if key not in counted)
            counted |= own
            if held > most_bytes and count >= NEEDED_WAYPOINTS:
                return replace(self, run=replace(self.run, waypoints=self.run.waypoints[:count]))
        return self


def capture(
    session: Session, pace: int, *, waypoints: bool = False, thorough: bool = False
) -> Snapshot:
    """`waypoints` are checkpoints all along the run. A `thorough` snapshot has the result too."""
    timeline, result = session.timeline, None
    if timeline and thorough:
        result = session.algorithm.result(timeline.stop.state, timeline.stop.job)
    return Snapshot(
        session.algorithm,
        session.dataset,
        session.latest_settings,
        session.seed,
        pace,
        session.axes,
        session.focus,
        timeline.record(WAYPOINTS if waypoints or thorough else 0) if timeline else None,
        timeline is not None and session.problem is not None,
        result,
        session.made,
        session.comparison,
        session.cover.looks,
        session.query,
        None if timeline else session.dormant,
    )


def revive(snapshot: Snapshot) -> Session:
    """A new session at the snapshot's position. Model states never change, so they are shared."""
    session = stalled(snapshot)
    take_up(snapshot, session)
    return session


def take_up(snapshot: Snapshot, session: Session) -> None:
    """Give a `stalled` session the snapshot's run, or work one out if it has none."""
    if snapshot.run:
        session.take_up(snapshot.run)
        session.resume(snapshot.dataset, snapshot.settings, snapshot.waiting)
    else:
        session.reset()
    session.focus = snapshot.focus


def stalled(snapshot: Snapshot) -> Session:
    """A session with the snapshot's choices, and no run."""
    name, settings = snapshot.algorithm.name, dict(snapshot.settings)
    session = Session(name, snapshot.dataset, settings, snapshot.seed, start=False)
    session.problem = InputError("The model could not start. Reset it to try again.")
    session.axes, session.made, session.dormant = snapshot.axes, snapshot.made, snapshot.dormant
    session.comparison, session.query = snapshot.comparison, snapshot.query
    session.cover = Cover.as_seen(snapshot.uncovered)
    return session
