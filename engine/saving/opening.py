"""From a file to a session at the saved position."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from engine.algorithms import algorithm_named
from engine.errors import CancelledError, InputError, Progress
from engine.saving.archive import Archive, TooLargeError
from engine.saving.cache import STATES, edited, open_cache
from engine.saving.edits import open_edits
from engine.saving.recipe import (
    CHECKS,
    CURVE,
    FORMAT,
    INNER,
    MOST_INNER,
    RECIPE,
    RESULT,
    Place,
    Recipe,
    SavedRun,
    Screen,
)
from engine.saving.snapshot import capture
from engine.saving.tables import check_table, open_data, require, typed
from engine.scene.marks import Focus
from engine.session import Session
from engine.timeline.checks import Checks
from engine.timeline.events import Event
from engine.timeline.record import Record
from engine.timeline.running import run_to_tick
from engine.timeline.timeline import Timeline

DIFFERS = "The run was worked out again, and its model differs from the one that was saved."
BEGUN_AGAIN = "The run cannot be repeated, so it begins again with its latest data and settings."


@dataclass(frozen=True, eq=False)
class Opened:
    """A saved experiment, ready to go on."""

    session: Session
    pace: int
    screen: Screen
    replayed: bool = False  # the cache was not used
    notes: tuple[str, ...] = ()


def open_experiment(path: Path, progress: Progress = lambda _: None) -> Opened:
    """Raises InputError, whatever is wrong with the file."""
    try:
        if path.exists() and not path.is_file():
            raise InputError("it is not an ordinary file")
        with path.open("rb") as file:
            try:
                with ZipFile(file) as archive:
                    return _open_all(Archive(archive, progress), progress)
            except (InputError, CancelledError):
                raise
            except (TooLargeError, MemoryError):
                raise InputError("it unpacks to more than Chalkstep can hold") from None
            except Exception as error:  # damage shows up as almost any exception
                raise InputError("it is damaged, or not a saved experiment") from error
    except (InputError, OSError) as error:
        cause = str(error.strerror).lower() if isinstance(error, OSError) else str(error)
        cause = " ".join(cause.split())[:300].rstrip(".")
        raise InputError(f"“{path.name}” cannot be opened: {cause}.") from error


def _open_all(archive: Archive, progress: Progress) -> Opened:
    """The experiment, with a snapshot in its extras for each one that a tab kept inside it."""
    opened, inner = _open(archive, progress), list[Opened]()

    def filled(value: Any) -> Any:
        if isinstance(value, dict) and INNER in value:
            require(len(inner) < MOST_INNER)
            inner.append(one := _open(archive.within(value[INNER]), progress))
            return capture(one.session, one.pace, waypoints=True)
        if isinstance(value, dict):
            return {key: filled(item) for key, item in value.items()}
        return [filled(item) for item in value] if isinstance(value, list) else value

    screen = opened.screen.model_copy(update={"extras": filled(opened.screen.extras)})
    notes = dict.fromkeys(note for one in (opened, *inner) for note in one.notes)
    return replace(opened, screen=screen, notes=tuple(notes))


def _open(archive: Archive, progress: Progress) -> Opened:
    contents = archive.json(RECIPE)
    if contents["format"] > FORMAT:
        raise InputError("it was saved by a newer Chalkstep. Update Chalkstep to open it")
    recipe = Recipe.model_validate(contents)
    start = algorithm_named(recipe.algorithm).settings.checked(recipe.settings)
    dataset = open_data(recipe.data, archive)
    session = Session(recipe.algorithm, dataset, recipe.settings, recipe.seed)
    run, timeline = recipe.run, session.timeline
    replayed, notes = False, list[str]()
    if run:
        events = open_edits(run.edits, dataset.table, start, archive)
        require(run.position.pair <= run.furthest.pair and run.furthest.edits == len(events))
        for after in edited(dataset, events):
            dataset = after
            progress(0)
        check_table(dataset.table)
        dataset = open_data(run.waiting, archive) if run.waiting else dataset
        replayed = not (timeline and _resume(archive, timeline, run, events))
        if replayed and not (timeline and _replay(timeline, run, events, progress)):
            session.timeline = None
            notes.append(BEGUN_AGAIN)
        elif replayed and timeline and not _as_saved(archive, timeline):
            notes.append(DIFFERS)
    waiting = session.timeline is None or bool(run and run.waiting)
    session.resume(dataset, start.changed(recipe.latest_settings), waiting)
    session.axes = recipe.axes
    if recipe.selection:
        session.focus = Focus(recipe.selection.kind, recipe.selection.key)
    pace = session.algorithm.pace_for(session.settings) if recipe.pace is None else recipe.pace
    return Opened(session, pace, recipe.screen, replayed, tuple(notes))


def _resume(archive: Archive, timeline: Timeline, run: SavedRun, events: Sequence[Event]) -> bool:
    """Take up the cache, if it belongs to this recipe and means today what it meant then."""
    if STATES not in archive or not archive.sealed:
        return False
    with suppress(Exception):  # whatever is wrong with a cache, the recipe still serves
        segments, stops = open_cache(archive, timeline, events)
        record = Record(
            timeline.first,
            tuple(events),
            segments,
            typed(archive, CURVE[0], np.int64),
            typed(archive, CURVE[1], np.float64),
            run.furthest.pair,
            tuple(place.pair for place in run.diverged),
            stops[run.position.pair],
            run.phase,
            tuple(stops.values()),
            Checks(typed(archive, CHECKS, np.float64).reshape(-1, 3))
            if len(timeline.checks)
            else Checks(),
        )
        timeline.resume(record)
        if _as_saved(archive, timeline):
            return True
    timeline.restart()
    return False


def _replay(timeline: Timeline, run: SavedRun, events: Sequence[Event], report: Progress) -> bool:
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


def _as_saved(archive: Archive, timeline: Timeline) -> bool:
    stop = timeline.stop
    return RESULT not in archive or _alike(
        archive.json(RESULT), timeline.algorithm.result(stop.state, stop.job)
    )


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
