"""What is kept of a timeline when it is saved or copied."""

from dataclasses import dataclass, field

from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.timeline.checkpoints import Stop
from chalkstep.engine.timeline.checks import Checks
from chalkstep.engine.timeline.events import Event, Segment

NEEDED_WAYPOINTS = 2  # the first of a record's: before the position, and at the frontier


@dataclass(frozen=True, eq=False)
class Record:
    """A timeline at one moment. It never changes, so another thread can save it."""

    first: Stop
    events: tuple[Event, ...]
    segments: tuple[Segment, ...]
    steps: Ints  # the curve
    values: Floats
    more: Floats  # further curves, a column each
    frontier: tuple[int, int]
    diverged: tuple[tuple[int, int], ...]
    stop: Stop
    phase: int
    waypoints: tuple[Stop, ...]  # checkpoints, the most useful first
    checks: Checks = field(default_factory=Checks)
    stored: frozenset[tuple[int, int]] = frozenset()  # the places whose states came from a file
