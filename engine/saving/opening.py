"""From a file to a session at the saved position."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from engine.algorithms import algorithm_named
from engine.errors import CancelledError, InputError, Progress
from engine.saving.archive import Archive, TooLargeError
from engine.saving.cache import edited
from engine.saving.edits import open_edits
from engine.saving.recipe import (
    FORMAT,
    INNER,
    MOST_INNER,
    RECIPE,
    Recipe,
    Screen,
)
from engine.saving.resuming import as_saved, replay, resume
from engine.saving.snapshot import capture
from engine.saving.tables import check_table, open_data, require
from engine.scene.marks import Focus
from engine.session import Session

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
    start = algorithm_named(recipe.algorithm).settings.saved(recipe.settings)
    dataset = open_data(recipe.data, archive)
    session = Session(recipe.algorithm, dataset, dict(start), recipe.seed)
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
        replayed = not (timeline and resume(archive, timeline, run, events))
        if replayed and not (timeline and replay(timeline, run, events, progress)):
            session.timeline = None
            notes.append(BEGUN_AGAIN)
        elif replayed and timeline and not as_saved(archive, timeline):
            notes.append(DIFFERS)
    waiting = session.timeline is None or bool(run and run.waiting)
    session.resume(dataset, start.changed(recipe.latest_settings), waiting)
    session.axes = recipe.axes
    if recipe.selection:
        session.focus = Focus(recipe.selection.kind, recipe.selection.key)
    pace = session.algorithm.pace_for(session.settings) if recipe.pace is None else recipe.pace
    return Opened(session, pace, recipe.screen, replayed, tuple(notes))
