"""Taking back what one action did to a model, without dropping the training done since."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from chalkstep.engine.base.arrays import footprint
from chalkstep.engine.data.continuity import continues
from chalkstep.engine.session.session import Session
from chalkstep.engine.session.snapshot import Snapshot, capture, revive
from chalkstep.engine.timeline.playback import Playback

CHECKPOINT_BYTES = 4 * 2**20  # of a run that only undoing brings back


@dataclass(eq=False)
class Change:
    """A model on either side of an action. The thread that owns the session fills it in."""

    before: Snapshot | None = None
    after: Snapshot | None = None
    sizes: dict[int, int] = field(default_factory=dict)  # of what `before` keeps in memory
    weight: int = 0  # their sum
    asked: int = 0  # a drag asks for many pieces, and `done` is the latest carried out
    done: int = 0

    @property
    def idle(self) -> bool:
        """Whether it has all been carried out, and did nothing but change the view."""
        return self.done == self.asked and self._alike

    @property
    def _alike(self) -> bool:
        before, after = self.before, self.after
        if before is None or after is None:
            return True
        return before.work == after.work and _runs(before) == _runs(after)

    def make(
        self, act: Callable[[], object], session: Session, playback: Playback, *, made: bool
    ) -> None:
        """Carry out the action, or more of it. What is `made` by hand counts as work."""
        first = self.before is None
        if first:
            self.before = _kept(session, playback)
        try:
            act()
        finally:
            self.after = capture(session, playback.pace)
            if made and not self._alike:
                session.made = True
            if first:
                self._weigh()

    def revert(self, session: Session, playback: Playback) -> None:
        """Take the action back. Doing that a second time makes it again."""
        before, after = self.before, self.after
        if before is None or after is None or self._alike:
            return
        now = _kept(session, playback)
        if before.work != after.work:
            if now.work != after.work and _is_live(before, after):
                session.follow(before.dataset)
                session.change(_settings_changed(after, before))
            else:
                self._restore(before, now, session)
                playback.pause()
        # A comparison follows edited rows by itself, and keeps its training.
        if _runs(before) != _runs(after) or not continues(before.dataset, after.dataset):
            session.comparison = before.comparison
        session.made = before.made
        self.before, self.after = now, capture(session, playback.pace)
        self._weigh()

    def _restore(self, before: Snapshot, now: Snapshot, session: Session) -> None:
        cover, settings = session.cover, before.settings.changed(now.settings.looks())
        session.become(revive(replace(before, settings=settings, comparison=now.comparison)))
        session.cover, session.query = cover, now.query
        if before.dataset.table.names == now.dataset.table.names:
            session.axes = now.axes

    def _weigh(self) -> None:
        held = footprint(self.after.run.first) if self.after and self.after.run else {}
        self.sizes = {key: size for key, size in footprint(self.before).items() if key not in held}
        self.weight = sum(self.sizes.values())


def name_of(change: Change) -> str:
    """What a setting, a drag or a button in a picture turned out to do."""
    before, after = change.before, change.after
    if before is None or after is None:
        return "the last change"
    declared = after.settings.declared()
    changed = [declared[key] for key in _settings_changed(before, after)]
    if drawn := [ui for ui in changed if ui.hidden]:
        return f"editing the {drawn[0].label.lower()}"
    if changed:
        return f"changing {changed[0].label}" if len(changed) == 1 else "changing the settings"
    if after.run and after.run.events and (edits := after.run.events[-1].edits):
        return f"setting a {edits[-1].kind} by hand"
    return "the last change"


def _kept(session: Session, playback: Playback) -> Snapshot:
    return capture(session, playback.pace, waypoints=True).thinned(CHECKPOINT_BYTES)


def _runs(snapshot: Snapshot) -> object:
    return snapshot.comparison and snapshot.comparison.work


def _settings_changed(old: Snapshot, new: Snapshot) -> dict[str, object]:
    looks = old.settings.looks()
    changes = old.settings_in_force.differences(new.settings_in_force)
    return {key: value for key, value in changes.items() if key not in looks}


def _is_live(before: Snapshot, after: Snapshot) -> bool:
    """Whether the action is one that a run in progress can take, and so can take back."""
    if before.run is None or after.run is None or before.algorithm.constructive:
        return False
    if before.seed != after.seed or not continues(before.dataset, after.dataset):
        return False
    restarted = before.run.first is not after.run.first
    changed, declared = _settings_changed(before, after), before.settings.declared()
    if restarted and (before.trained or not (changed or before.dataset is not after.dataset)):
        return False
    if any(declared[key].effect == "restart" for key in changed):
        return False
    return _by_hand(before) == _by_hand(after)


def _by_hand(snapshot: Snapshot) -> list[object]:
    events = snapshot.run.events if snapshot.run else ()
    return [edit for event in events for edit in event.edits]
