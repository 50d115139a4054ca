"""The comparison that goes with the model on show, and how it follows that model."""

from functools import lru_cache
from time import perf_counter

from chalkstep.engine.data.continuity import continues, outline_of
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.default_axes import telling_axes
from chalkstep.engine.features.compare.comparison import Comparison, twin_of
from chalkstep.engine.features.compare.keeping import kept, reopened
from chalkstep.engine.features.compare.starts import Start, starts_for
from chalkstep.engine.saving.comparison import Kept
from chalkstep.engine.session.session import Session
from chalkstep.engine.timeline.playback import Playback

_usual_axes = lru_cache(maxsize=2)(telling_axes)


class Follower:
    """Until the user has `touched` or trained it, a comparison is begun anew as Train changes.

    The session keeps it. When that holds another than the one last kept, as it does after a switch
    of model or an undo, the desk takes that one up.
    """

    comparison: Comparison

    def __init__(self) -> None:
        self.playback = Playback(0)
        self.starts: tuple[Start, ...] = ()
        self.chosen = ""  # the title of the start, while the runs are as it made them
        self.touched = False
        self.earlier: tuple[Kept, ...] = ()  # the user's work that new comparisons replaced
        self._kept: Kept | None = None
        self._offered: object = None
        self._followed: object = None  # the settings and seed that the runs were begun from
        self._clock = perf_counter()

    def keep(self, session: Session) -> None:
        """Call this after anything that may have changed the comparison."""
        session.comparison = self._kept = self._as_kept(self.earlier)

    def follow(self, session: Session, gesture: int | None = None) -> Comparison:
        """Catch up with the session's model, settings and data."""
        self._catch_up(session, gesture)
        self.keep(session)
        return self.comparison

    def play(self, session: Session, gesture: int | None, pace: int) -> bool:
        """Follow the session and do a frame's work. Returns whether there is more to do."""
        self._catch_up(session, gesture)
        try:
            return self.advance(pace)
        finally:
            self.keep(session)

    def _catch_up(self, session: Session, gesture: int | None) -> None:
        algorithm, dataset, held = session.algorithm, session.dataset, session.comparison
        choices = session.latest_settings, session.seed
        if (offered := (*choices, outline_of(dataset))) != self._offered:
            self.starts = starts_for(algorithm, session.latest_settings, dataset, session.seed)
            self._offered = offered
        if not isinstance(held, Kept):
            self.touched, self.earlier = False, ()
            self.begin(self.chosen, session)
        elif not held.begun and offered != self._followed:
            self.touched, self.earlier = False, ()
            self.begin(held.start, session)
        elif held is not self._kept:
            self._take_up(held, dataset)
            self.earlier = held.earlier
        if not continues(self.comparison.dataset, dataset):
            self.playback.pause()
            self.comparison.load(dataset)
        elif dataset is not self.comparison.dataset:
            self.comparison.edit_points(dataset, gesture)
            self.playback.resume_if_ran_out()
        task = algorithm.task(session.latest_settings, dataset)
        for run in self.comparison.runs:
            one = run.session
            one.query = session.query
            own = one.algorithm.task(one.latest_settings, dataset)
            one.axes = session.axes if own == task else _usual_axes(dataset, own)

    def begin(self, title: str, session: Session) -> None:
        """Begin the start with this title, or else the first."""
        start = next((one for one in self.starts if one.title == title), self.starts[0])
        self._replace(Comparison.of(start, session.dataset))
        self.chosen, self.touched, self._followed = start.title, False, self._offered

    def fork_from(self, session: Session) -> None:
        self._replace(Comparison.forked(session))
        self.touch()

    def bring_back(self, session: Session) -> None:
        """Return to the last of the earlier comparisons. Asked again, it goes through them all."""
        if self.earlier:
            *rest, last = self.earlier
            self.earlier = (self._as_kept(), *rest) if self.touched else tuple(rest)
            self._take_up(last, session.dataset)

    def touch(self) -> None:
        self.chosen, self.touched = "", True

    def hand_over(self, letter: str) -> Session:
        """A copy of a run, to be a model in its own right. Its points become the shared ones."""
        self.comparison.share_points_of(letter)
        self.touched = True
        return twin_of(self.comparison.run(letter).session)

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

    def _as_kept(self, earlier: tuple[Kept, ...] = ()) -> Kept:
        return kept(self.comparison, touched=self.touched, start=self.chosen, earlier=earlier)

    def _take_up(self, held: Kept, dataset: Dataset) -> None:
        self.playback.pause()
        self.comparison = reopened(held, dataset)
        self.chosen, self.touched = held.start, held.touched
        if not held.same_data:
            self.comparison.load(dataset)

    def _replace(self, comparison: Comparison) -> None:
        self.playback.pause()
        if self.touched:
            self.earlier = (*self.earlier, self._as_kept())
        self.comparison = comparison
