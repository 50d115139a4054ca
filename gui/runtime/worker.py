"""The one thread on which the engine runs."""

import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from queue import SimpleQueue
from threading import Thread
from time import perf_counter, sleep

from PySide6.QtCore import QObject, Signal

from chalkstep.engine.base.errors import Fix, InputError, OvertakenError
from chalkstep.engine.base.progress import listening
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.session.frame import Frame
from chalkstep.engine.session.session import Session
from chalkstep.engine.session.snapshot import Snapshot, revive
from chalkstep.engine.timeline.playback import FRAME_SECONDS, Playback
from chalkstep.gui.base.formulas import typeset
from chalkstep.gui.runtime.turns import Turns

# Something the user asked for, carried out on the worker.
Intent = Callable[[Session, Playback], object]

# A refit that has lasted so long, and looks like lasting as long again, gives way to a newer edit.
# A shorter one is finished, or the model would never be seen to follow a drag.
STALE_SECONDS = 0.07


@dataclass(frozen=True)
class Light:
    """An intent that can be carried out on a session whose model has not been worked out."""

    intent: Intent
    revises: bool = False  # it changes the data, the settings or the model on show

    def __call__(self, session: Session, playback: Playback) -> object:
        return self.intent(session, playback)


def _revised(intents: Sequence[Intent]) -> bool:
    """Whether one of these revises what is to be worked out before any needs the model."""
    first = takewhile(lambda intent: isinstance(intent, Light), intents)
    return any(isinstance(intent, Light) and intent.revises for intent in first)


def _make_good(session: Session, _: Playback) -> None:
    session.make_good()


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
    """The answer to one request. It has no report if nothing has changed, or it was overtaken."""

    report: Report | None
    moving: bool
    pace: int
    stepped: bool = False  # the position changed, so marks may glide
    complaint: InputError | None = None
    owner: object = None
    fault: str = ""  # the traceback of an unexpected exception
    acted: bool = False  # the request had intents


class Worker(QObject):
    """Owns the session. Only immutable frames cross to the GUI thread."""

    replied = Signal(object)
    progressed = Signal(float)  # of a model that is slow to start

    def __init__(self, first: Snapshot) -> None:
        super().__init__()
        self._requests: SimpleQueue[Request | None] = SimpleQueue()
        self._first = first
        self._session: Session | None = None
        self._playback, self._turns = Playback(0), Turns()
        self._clock = self._turn = perf_counter()
        self._again = self._cancelled = False
        self.queued: Sequence[Intent] = ()  # for the next request; set by whoever will ask
        self._later: Sequence[Intent] | None = None  # in this one, if its work may give way
        self._began = perf_counter()
        self._drawn: tuple[object, Mapping[str, View]] | None = None
        self._thread = Thread(target=self._serve, name="engine", daemon=True)

    def ask(self, request: Request) -> None:
        if self._thread.ident is None:
            self._thread.start()
        self._cancelled, self.queued = False, ()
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
            self.replied.emit(replace(reply, acted=bool(request.intents)))

    def _report(self, done: float) -> None:
        if self._cancelled:  # the run then waits, as it does for usable data
            raise InputError("The model was not worked out.", Fix("Start again", command="reset"))
        # Any other run is more than its data and settings, so each edit must reach it.
        yields = self._session is not None and self._session.algorithm.constructive
        if yields and self._later is not None and _revised((*self._later, *self.queued)):
            taken = perf_counter() - self._began
            if taken > STALE_SECONDS and taken * (1 - done) > STALE_SECONDS * done:
                raise OvertakenError("The model is being worked out again.")
        self.progressed.emit(done)

    def _carry_out(self, intents: Sequence[Intent], session: Session) -> InputError | None:
        """Every edit is made, but only a model that something needs is sure to be worked out."""
        complaint, fault, self._began = None, None, perf_counter()
        steps: list[Intent] = []
        for intent in intents:
            steps += [intent] if isinstance(intent, Light) else [_make_good, intent]
        steps.append(Light(_make_good))
        for index, step in enumerate(steps, 1):
            self._later = steps[index:] if isinstance(step, Light) else None
            if index == len(steps) and _revised(self.queued):
                break
            try:
                step(session, self._playback)
            except InputError as error:
                complaint = error
            except Exception as error:  # noqa: BLE001 (those after it count on being carried out)
                fault = fault or error
        self._later = None
        if fault:
            raise fault
        return complaint

    def _keep_time(self) -> None:
        """Wait for the next frame's turn. A late frame lets the one after it come early."""
        now = perf_counter()
        self._turn = max(self._turn + FRAME_SECONDS, now - FRAME_SECONDS / 2)
        sleep(max(0.0, self._turn - now))

    def _answer(self, request: Request) -> Reply:
        playback = self._playback
        if self._session is None:
            self._session, playback.pace = revive(self._first), self._first.pace
        session, was_moving = self._session, playback.moving
        if was_moving or self._again:
            self._keep_time()
        complaint = self._carry_out(request.intents, session)
        now = perf_counter()
        seconds, self._clock = (now - self._clock) * was_moving, now
        if session.overtaken:  # the next request is waiting, and will bring the frame
            return Reply(None, playback.moving, playback.pace, complaint=complaint)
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
        racing = playback.racing and not request.intents
        frame = self._turns.frame(
            session,
            request.views,
            racing=racing or (unchanged and self._again),
            pressed=racing and playback.pressed,
        )
        self._drawn = position, request.views
        report = request.reporter(session, playback, frame) if request.reporter else Report(frame)
        self._again = report.again
        for latex in (*report.frame.explanation.formulas, *report.formulas):
            typeset(latex)
        return Reply(report, playback.moving, playback.pace, stepped, complaint, request.owner)
