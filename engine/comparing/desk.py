"""The comparison that goes with the open experiment, and how it follows that experiment."""

from time import perf_counter

from engine.comparing.comparison import Comparison, twin_of
from engine.comparing.keeping import Kept, reopened
from engine.comparing.starts import Start, starts_for
from engine.data.dataset import Dataset
from engine.session import Session
from engine.timeline.playback import Playback


class Desk:
    """Until the user has `touched` it, the comparison is begun anew whenever Train changes.

    A `lineage` stands for one table through all the edits of its rows.
    """

    comparison: Comparison

    def __init__(self, saved: Kept | None = None, lineage: object = None) -> None:
        self.playback = Playback(0)
        self.starts: tuple[Start, ...] = ()
        self.chosen = ""  # the title of the start, while the runs are as it made them
        self.touched = saved is not None
        self.earlier: Comparison | None = None  # the user's work that a new comparison replaced
        self._saved = saved
        self._lineage = lineage if saved and saved.same_data else None
        self._algorithm: str | None = None
        self._offered: object = None
        self._clock = perf_counter()

    def follow(self, session: Session, lineage: object, gesture: int | None = None) -> Comparison:
        """Catch up with the experiment's algorithm, settings and data."""
        algorithm, dataset = session.algorithm, session.dataset
        if self._saved:
            self.comparison, self._saved = reopened(self._saved, dataset), None
            self._algorithm = algorithm.name
        other_data, self._lineage = lineage is not self._lineage, lineage
        other_algorithm, self._algorithm = algorithm.name != self._algorithm, algorithm.name
        if other_data:
            self.earlier = None
        offered = algorithm, session.latest_settings, session.seed, lineage
        if other_settings := offered != self._offered:
            self.starts = starts_for(algorithm, session.latest_settings, dataset, session.seed)
            self._offered = offered
        if other_algorithm or (other_settings and not self.touched):
            self.touched &= not other_data  # runs on data that is gone cannot be brought back
            self.begin("" if other_algorithm else self.chosen, session)
        elif other_data:
            self.playback.pause()
            self.comparison.load(dataset)
        elif dataset is not self.comparison.dataset:
            self.comparison.edit_points(dataset, gesture)
            self.playback.resume_if_ran_out()
        task = algorithm.task(session.latest_settings, dataset)
        for run in self.comparison.runs:
            one = run.session
            alike = one.algorithm.task(one.latest_settings, dataset) == task
            one.axes = session.axes if alike else None
        return self.comparison

    def begin(self, title: str, session: Session) -> None:
        """Begin the start with this title, or else the first."""
        start = next((one for one in self.starts if one.title == title), self.starts[0])
        self._replace(Comparison.of(start, session.dataset))
        self.chosen, self.touched = start.title, False

    def fork_from(self, session: Session) -> None:
        self._replace(Comparison.forked(session))
        self.touch()

    def bring_back(self) -> None:
        """Return to the earlier comparison."""
        if earlier := self.earlier:
            self.earlier = None
            self._replace(earlier)
            self.touch()

    def touch(self) -> None:
        self.chosen, self.touched = "", True

    def hand_over(self, letter: str, session: Session, dataset: Dataset) -> None:
        """Make a copy of a run the experiment itself. `dataset` has the run's points."""
        twin = twin_of(self.comparison.run(letter).session)
        twin.cover, twin.dataset = session.cover, dataset
        session.become(twin)
        self._algorithm = session.algorithm.name
        self.comparison.share_points_of(letter)
        self.touched = True

    def advance(self, pace: int) -> bool:
        """Do a frame's work. Returns whether there is more to do."""
        playback, lockstep = self.playback, self.comparison.lockstep
        now = perf_counter()
        seconds, self._clock, playback.pace = now - self._clock, now, pace
        if not lockstep.timelines:
            playback.pause()
        elif lockstep.waiting:
            lockstep.align()
        else:
            playback.advance(lockstep, seconds)
        return playback.moving or lockstep.waiting

    def _replace(self, comparison: Comparison) -> None:
        self.playback.pause()
        if self.touched:
            self.earlier = self.comparison
        self.comparison = comparison
