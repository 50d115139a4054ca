"""What the Compare tab asks of the comparison, which lives on the worker."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from chalkstep.engine.features.compare.comparison import Comparison
from chalkstep.engine.features.compare.following import Follower
from chalkstep.engine.features.compare.lockstep import Lockstep
from chalkstep.engine.features.compare.report import Reporting, Sheet
from chalkstep.engine.features.compare.starts import Start
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.session.frame import Frame
from chalkstep.engine.session.session import Session
from chalkstep.engine.timeline.playback import Playback
from chalkstep.gui.runtime.controller import Controller
from chalkstep.gui.runtime.transport import MOVES, RESTARTS, pausing
from chalkstep.gui.runtime.worker import Intent, Report, Reporter


@dataclass(frozen=True, eq=False)
class Shown:
    """The payload of one frame."""

    sheet: Sheet
    starts: tuple[Start, ...]
    chosen: str
    touched: bool
    has_earlier: bool
    moving: bool
    pace: int


class Remote:
    """Makes intents and reporters on the GUI thread. Only they touch the desk."""

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self.desk, self._scribe = Follower(), Reporting()
        self.gesture = 0  # of the latest edit to the shared points

    def intent(self, act: Callable[[Comparison, Session], object]) -> Intent:
        gesture = self.gesture or None

        def carry_out(session: Session, playback: Playback) -> None:
            comparison = self.desk.follow(session, gesture)
            try:
                act(comparison, session)
            finally:
                self.desk.keep(session)

        return carry_out

    def tell(self, act: Callable[[Comparison, Session], object], key: object = None) -> None:
        self._controller.tell(self.intent(act), key)

    def record(
        self,
        act: Callable[[Comparison, Session], object],
        label: str,
        gesture: int = 0,
        *,
        made: bool = True,
        latest_only: bool = False,
    ) -> None:
        """Make a change that can be undone."""
        document = self._controller.document
        document.act(self.intent(act), label, gesture, made=made, latest_only=latest_only)

    def alter(
        self,
        act: Callable[[Comparison], object],
        label: str,
        gesture: int = 0,
        *,
        latest_only: bool = False,
    ) -> None:
        """Make a change after which the comparison is the user's own work."""

        def change(comparison: Comparison, _: Session) -> None:
            act(comparison)
            self.desk.touch()
            if not comparison.lockstep.ended:
                self.desk.playback.resume_if_ran_out()

        self.record(change, label, gesture, latest_only=latest_only)

    def act(
        self,
        letter: str,
        act: Callable[[Session], object],
        gesture: int = 0,
        *,
        latest_only: bool = False,
    ) -> None:
        """Alter one run."""
        change = partial(Comparison.change, letter=letter, act=act)
        self.alter(change, f"changing run {letter}", gesture, latest_only=latest_only)

    def change(self, letter: str, changes: Mapping[str, Any], gesture: int = 0) -> None:
        """Change one run's settings."""
        change = partial(Session.change, changes=changes, gesture=gesture or None)
        self.act(letter, change, gesture, latest_only=bool(gesture))

    def set_for_all(self, name: str, value: object) -> None:
        """Give every run the same selection or pointer."""

        def assign(comparison: Comparison, _: Session) -> None:
            for run in comparison.runs:
                if name != "pointer" or run.session.algorithm.follows_pointer:
                    setattr(run.session, name, value)

        self.tell(assign, key=("compare", name))

    def moving(self, move: Callable[[Playback, Lockstep], object]) -> Intent:
        """An intent that does nothing while no run can train."""
        play = partial(move, self.desk.playback)
        return self.intent(lambda runs, _: runs.lockstep.timelines and play(runs.lockstep))

    def paused(self, act: Callable[[Lockstep], object]) -> Intent:
        return self.moving(pausing(act))

    def transport(self, name: str) -> Intent:
        """What one of the timeline's keys and buttons does."""
        if name in MOVES:
            return self.moving(MOVES[name])
        restart = pausing(partial(Comparison.restart, act=RESTARTS[name]))
        return self.intent(lambda runs, _: restart(self.desk.playback, runs))

    def reporter(self, views: Mapping[str, View], panel: str) -> Reporter:
        desk, gesture = self.desk, self.gesture or None

        def report(session: Session, playback: Playback, frame: Frame) -> Report:
            playback.pause()  # the Train tab's run waits
            try:
                again = desk.play(session, gesture, playback.pace)
                sheet = self._scribe.sheet(desk.comparison, views, panel, moving=again)
            except Exception:
                desk.playback.pause()
                raise
            shown = Shown(
                sheet,
                desk.starts,
                desk.chosen,
                desk.touched,
                bool(desk.earlier),
                desk.playback.moving,
                playback.pace,
            )
            return Report(frame, shown, again)

        return report
