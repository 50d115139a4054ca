"""Running a long way in one call, with reports of progress, which are the chances to cancel."""

import math

from chalkstep.engine.base.errors import Progress
from chalkstep.engine.timeline.timeline import Timeline

SLICE_SECONDS = 0.05


def run_to_step(timeline: Timeline, step: float, progress: Progress) -> None:
    """Run on to the end of a step, or of the run if that comes first."""
    while timeline.stop.state.step < step and not timeline.ended:
        timeline.forward(math.inf, step, SLICE_SECONDS)
        progress(timeline.steps / step)


def run_to_tick(timeline: Timeline, tick: int, progress: Progress) -> None:
    """The same for a number of parts from the start."""
    while timeline.stop.tick < tick and not timeline.ended:
        timeline.forward(tick - timeline.stop.tick, seconds=SLICE_SECONDS)
        progress(timeline.stop.tick / tick)
