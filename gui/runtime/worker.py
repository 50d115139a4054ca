"""The one thread on which the engine runs."""

import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from queue import SimpleQueue
from threading import Thread
from time import perf_counter, sleep

from PySide6.QtCore import QObject, Signal

from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.base.progress import listening
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.session.frame import Frame
from chalkstep.engine.session.session import Session
from chalkstep.engine.session.snapshot import Snapshot, revive
from chalkstep.engine.timeline.playback import FRAME_SECONDS, Playback
from chalkstep.gui.base.formulas import typeset

# Something the user asked for, carried out on the worker.
Intent = Callable[[Session, Playback], object]


@dataclass(frozen=True)
class Report:
    """What a tab worked out on the worker. It may have altered the frame, say to add marks."""

    frame: Frame
    payload: object = None
    again: bool = False  # there is more work to do, so another frame should follow
    formulas: Sequence[str] = ()  # in the payload, to be typeset in advance


Reporter = Callable[[Session, Playback, Frame], Report]


@dataclass(frozen=True)
class Request:
    """Intents to carry out in order, and the views to draw afterwards."""

    intents: Sequence[Intent]
    views: Mapping[str, View]
    reporter: Reporter | None = None
    owner: object = None  # whose reporter it is


@dataclass(frozen=True)
class Reply:
    """The answer to one request. It has no report if nothing has changed."""

    report: Report | None
    moving: bool
    pace: int
    stepped: bool = False  # the position changed, so marks may glide
    complaint: InputError | None = None
    owner: object = None
    fault: str = ""  # the traceback of an unexpected exception


class Worker(QObject):
    """Owns the session. Only immutable frames cross to the GUI thread."""

    replied = Signal(object)
    progressed = Signal(float)  # of a model that is slow to start

    def __init__(self, first: Snapshot) -> None:
        super().__init__()
        self._requests: SimpleQueue[Request | None] = SimpleQueue()
        self._first = first
        self._session: Session | None = None
        self._playback = Playback(0)
        self._clock = self._turn = perf_counter()
        self._again = self._cancelled = False
        self._drawn: tuple[object, Mapping[str, View]] | None = None
        self._thread = Thread(target=self._serve, name="engine", daemon=True)

    def ask(self, request: Request) -> None:
        if self._thread.ident is None:
            self._thread.start()
        self._cancelled = False
        self._requests.put(request)

    def cancel(self) -> None:
        """Give up any start that the request in flight is working out."""
        self._cancelled = True

    def stop(self, seconds: float) -> bool:
        """Ask the thread to end, and say whether it did in time."""
        self._requests.put(None)
        if self._thread.is_alive():
            self._thread.join(seconds)
        return not self._thread.is_alive()

    def _serve(self) -> None:
        while (request := self._requests.get()) is not None:
            try:
                with listening(self._report):
                    reply = self._answer(request)
            except Exception:  # noqa: BLE001 (the window must outlive any fault of the engine)
                self._playback.pause()
                reply = Reply(None, False, self._playback.pace, fault=traceback.format_exc())
            self.replied.emit(reply)

    def _report(self, done: float) -> None:
        if self._cancelled:  # the run then waits, as it does for usable data
            raise InputError("The model was not worked out.", Fix("Start again", command="reset"))
        self.progressed.emit(done)

    def _keep_time(self) -> None:
        """Wait for the next frame's turn. A late frame lets the one after it come early."""
        now = perf_counter()
        self._turn = max(self._turn + FRAME_SECONDS, now - FRAME_SECONDS / 2)
        sleep(max(0.0, self._turn - now))

    def _answer(self, request: Request) -> Reply:
        playback, complaint, fault = self._playback, None, None
        if self._session is None:
            self._session, playback.pace = revive(self._first), self._first.pace
        session, was_moving = self._session, playback.moving
        if was_moving or self._again:
            self._keep_time()
        for intent in request.intents:
            try:
                intent(session, playback)
            except InputError as error:
                complaint = error
            except Exception as error:  # noqa: BLE001 (those after it count on being carried out)
                fault = fault or error
        if fault:
            raise fault
        now = perf_counter()
        seconds, self._clock = (now - self._clock) * was_moving, now
        timeline, position = session.running, None
        if timeline:
            playback.advance(timeline, seconds)
            position = timeline.stop.place, timeline.phase
        else:
            playback.pause()
        unchanged = not request.intents and (position, request.views) == self._drawn
        if unchanged and playback.moving and was_moving and not self._again:
            return Reply(None, playback.moving, playback.pace)
        hurrying = playback.moving and not playback.playing  # each frame would begin a glide anew
        stepped = not hurrying and self._drawn is not None and position != self._drawn[0]
        frame = session.frame(request.views)
        self._drawn = position, request.views
        report = request.reporter(session, playback, frame) if request.reporter else Report(frame)
        self._again = report.again
        for latex in (*report.frame.explanation.formulas, *report.formulas):
            typeset(latex)
        return Reply(report, playback.moving, playback.pace, stepped, complaint, request.owner)
