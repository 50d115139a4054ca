"""From a snapshot to a file."""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from engine.errors import InputError, Progress
from engine.saving.archive import Members, as_json, fits, size_of, write_archive
from engine.saving.cache import save_cache
from engine.saving.edits import save_edits
from engine.saving.recipe import (
    CHECKS,
    CURVE,
    DATA,
    FORMAT,
    INNER,
    RECIPE,
    RESULT,
    Place,
    Recipe,
    SavedRun,
    Screen,
    Selection,
)
from engine.saving.snapshot import Snapshot
from engine.saving.tables import save_data
from engine.timeline.record import Record


def save_experiment(
    path: Path,
    snapshot: Snapshot,
    screen: Screen | None = None,
    progress: Progress = lambda _: None,
) -> int:
    """Returns the bytes written, before packing. On any failure, an earlier file stays whole."""
    screen, inner = screen or Screen(), dict[str, Snapshot]()
    screen = screen.model_copy(update={"extras": _set_aside(screen.extras, inner)})
    members = _members(snapshot, screen)
    for folder, one in inner.items():
        for name, member in _members(one, Screen()).items():
            if not (name.startswith(DATA) and members.get(name) is member):
                members[folder + name] = member
    if not fits(members):
        raise InputError(f"“{path.name}” was not saved: the experiment is too large.")
    for folder, one in ({"": snapshot} | inner).items():
        # A constructive run is worked out whole at its start, so there is nothing to replay.
        if one.run and not one.algorithm.constructive:
            with suppress(TypeError):  # the recipe is enough
                cached = members | {folder + k: v for k, v in save_cache(one.run).items()}
                members = cached if fits(cached) else members
    write_archive(path, members, progress)
    return size_of(members)


def _set_aside(value: Any, inner: dict[str, Snapshot]) -> Any:
    """Extras as plain JSON. Each snapshot in them goes to `inner`, under a folder's name."""
    if isinstance(value, Snapshot):
        folder = f"runs/{len(inner) + 1}/"
        inner[folder] = value
        return {INNER: folder}
    if isinstance(value, dict):
        return {key: _set_aside(item, inner) for key, item in value.items()}
    return [_set_aside(item, inner) for item in value] if isinstance(value, list) else value


def _members(snapshot: Snapshot, screen: Screen) -> Members:
    members: Members = {RECIPE: b""}
    members[RECIPE] = _strict(_recipe(snapshot, screen, members).model_dump())
    if snapshot.result is not None:
        members[RESULT] = _strict(snapshot.result)
    return members


def _recipe(snapshot: Snapshot, screen: Screen, members: Members) -> Recipe:
    run, focus = snapshot.run, snapshot.focus
    start = run.first.job if run else snapshot
    return Recipe(
        format=FORMAT,
        algorithm=snapshot.algorithm.name,
        data=save_data(start.dataset, DATA, members),
        settings=dict(start.settings),
        latest_settings=start.settings.differences(snapshot.settings),
        seed=start.seed,
        run=_run(snapshot, run, members) if run else None,
        selection=Selection(**asdict(focus)) if focus else None,
        axes=snapshot.axes,
        pace=snapshot.pace,
        screen=screen,
    )


def _run(snapshot: Snapshot, run: Record, members: Members) -> SavedRun:
    job = run.first.job
    members.update(zip(CURVE, (run.steps, run.values), strict=True))
    if len(run.checks):
        members[CHECKS] = run.checks.rows.ravel()
    return SavedRun(
        edits=save_edits(run.events, job.dataset.table, job.settings, members),
        position=_place(run.stop.place),
        phase=run.phase,
        furthest=_place(run.frontier),
        diverged=tuple(map(_place, sorted(run.diverged))),
        waiting=save_data(snapshot.dataset, "waiting", members) if snapshot.waiting else None,
    )


def _place(place: tuple[int, int]) -> Place:
    return Place(edits=place[0], tick=place[1])


def _strict(value: object) -> bytes:
    """JSON in which a number that is not finite has become null."""
    try:
        return as_json(value)
    except ValueError:
        return as_json(json.loads(json.dumps(value), parse_constant=lambda _: None))
