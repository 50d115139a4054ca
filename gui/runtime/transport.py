"""What the timeline's buttons and keys ask of the engine."""

from collections.abc import Callable

from chalkstep.engine.session.session import Session
from chalkstep.engine.timeline.playback import Playback
from chalkstep.engine.timeline.timeline import Timeline
from chalkstep.gui.runtime.worker import Intent

RESTARTS = {"reset": "Reset", "reseed": "New start"}  # with their names in the Edit menu


def on_timeline(act: Callable[[Playback, Timeline], object]) -> Intent:
    """An intent that does nothing while there is no run."""
    return lambda session, playback: session.running and act(playback, session.running)


def paused(act: Callable[[Timeline], object]) -> Intent:
    """An intent that stops play and then moves on the timeline."""

    def pause_first(playback: Playback, timeline: Timeline) -> None:
        playback.pause()
        act(timeline)

    return on_timeline(pause_first)


def _reset(session: Session, playback: Playback) -> None:
    playback.pause()
    session.reset()


def _reseed(session: Session, playback: Playback) -> None:
    playback.pause()
    session.reseed()


def seek(step: float) -> Intent:
    return paused(lambda timeline: timeline.seek(step))


def show_phase(phase: int) -> Intent:
    return paused(lambda timeline: timeline.go(*timeline.stop.place, phase))


INTENTS: dict[str, Intent] = {
    "play": on_timeline(Playback.toggle),
    "next": paused(Timeline.next_phase),
    "back": paused(Timeline.previous_phase),
    "step": on_timeline(Playback.step),
    "step-back": paused(Timeline.previous_step),
    "start": paused(lambda timeline: timeline.go(0, 0, phase=0)),
    "end": on_timeline(Playback.finish),
    "reset": _reset,
    "reseed": _reseed,
}
