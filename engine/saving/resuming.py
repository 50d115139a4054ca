"""Bringing a timeline to its saved position: from the cache, or else from the recipe."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from chalkstep.engine.algorithms.shared.deep.training import DeepState
from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.saving.archive import Archive
from chalkstep.engine.saving.cache import STATES, open_cache
from chalkstep.engine.saving.recipe import CHECKS, CURVE, MORE_CURVES, RESULT, Place, SavedRun
from chalkstep.engine.saving.tables import require, typed
from chalkstep.engine.timeline.checks import Checks
from chalkstep.engine.timeline.events import Event
from chalkstep.engine.timeline.record import Record
from chalkstep.engine.timeline.running import run_to_tick
from chalkstep.engine.timeline.timeline import Timeline


def resume(archive: Archive, timeline: Timeline, run: SavedRun, events: Sequence[Event]) -> bool:
    """Take up the cache, if it belongs to this recipe and means today what it meant then."""
    if STATES not in archive or not archive.sealed:
        return False
    with suppress(Exception):  # whatever is wrong with a cache, the recipe still serves
        segments, stops = open_cache(archive, timeline, events)
        steps = typed(archive, CURVE[0], np.int64)
        more = typed(archive, MORE_CURVES, np.float64) if MORE_CURVES in archive else np.empty(0)
        record = Record(
            timeline.first,
            tuple(events),
            segments,
            steps,
            typed(archive, CURVE[1], np.float64),
            more.reshape(len(steps), -1),
            run.furthest.pair,
            tuple(place.pair for place in run.diverged),
            stops[run.position.pair],
            run.phase,
            tuple(stops.values()),
            Checks(typed(archive, CHECKS, np.float64).reshape(-1, 3))
            if len(timeline.checks) or CHECKS in archive
            else Checks(),
            frozenset(stops),
        )
        timeline.resume(record)
        if as_saved(archive, timeline):
            return True
    timeline.restart()
    return False


def replay(timeline: Timeline, run: SavedRun, events: Sequence[Event], report: Progress) -> bool:
    """Make the run again from its recipe, and say whether every edit could be made."""

    def run_to(tick: int) -> None:
        timeline.go(len(timeline.events), min(tick, timeline.frontier[1]))
        run_to_tick(timeline, tick, lambda done: report(done * tick / max(tick, run.furthest.tick)))
        if Place(edits=timeline.stop.segment, tick=tick) in run.diverged:
            timeline.forward(1)  # divergence shows only when the next part is tried

    for event in events:
        run_to(event.tick)
        try:
            require(timeline.stop.tick >= event.tick)
            timeline.replay(event)
        except (InputError, RuntimeError, ValueError, LookupError):
            return False
    run_to(run.furthest.tick)
    edits, tick = min(run.position.pair, timeline.frontier)
    ticks = [segment.tick for segment in timeline.segments] + [timeline.frontier[1]]
    require(ticks[edits] <= tick <= ticks[edits + 1])
    timeline.go(edits, tick, run.phase)
    return True


def as_saved(archive: Archive, timeline: Timeline) -> bool:
    if RESULT not in archive:
        return True
    stop, saved = timeline.stop, archive.json(RESULT)
    now = timeline.algorithm.result(stop.state, stop.job)
    if isinstance(stop.state, DeepState):
        # Single precision differs enough between processors to change a vote or a sampled token.
        loss = saved["loss"]
        return loss is None or math.isclose(loss, now["loss"], rel_tol=1e-4, abs_tol=1e-6)
    return _alike(saved, now)


def _alike(saved: Any, now: Any) -> bool:
    """Allowing for another machine's rounding, and for entries added since."""
    if saved == now or saved is None:
        return True
    if isinstance(saved, dict) and isinstance(now, dict):
        return all(_alike(saved[key], now[key]) for key in saved.keys() & now.keys())
    if isinstance(saved, list) and isinstance(now, list | tuple):
        return len(saved) == len(now) and all(map(_alike, saved, now))
    numbers = isinstance(saved, float) and isinstance(now, float)
    return numbers and math.isclose(saved, now, rel_tol=1e-5, abs_tol=1e-12)
