"""Filling a folder with a whole set of homework, or with none of it."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.features.marking.scheme import SCHEME
from chalkstep.engine.saving.atomic import CAUSES, sweep

SHEETS, KEYS, RECORD = "sheets", "keys", "homework.json"
DRAFT = ".homework"
# What making or marking homework leaves in a folder.
OWN = SHEETS, KEYS, RECORD, SCHEME, "answers.csv", "moodle.xml", "qti.zip", "marks.csv", "feedback"


def check_folder(folder: Path) -> None:
    """Students may be working on an earlier set, so its answers are never replaced."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"“{folder.name}” is a file. Homework needs a folder.")
    if taken := [name for name in OWN if (folder / name).exists() or (folder / name).is_symlink()]:
        held = "homework" if RECORD in taken else f"“{taken[0]}”"
        raise InputError(
            f"“{folder.absolute().name}” already holds {held}, which is left as it is. "
            "Choose a new folder."
        )


@contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """A hidden draft, whose contents move into `folder` once all of them are written."""
    draft = folder / f"{DRAFT}.{secrets.token_hex(4)}.draft"
    try:
        check_folder(folder)
        sweep(folder, DRAFT)
        new = [one for one in (folder, *folder.parents) if not one.exists()]
        try:
            draft.mkdir(parents=True)
            yield draft
            check_folder(folder)
            _move_up(draft)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
            for one in new:
                with suppress(OSError):  # it holds the homework
                    one.rmdir()
    except OSError as error:
        cause = CAUSES.get(error.errno or 0) or (error.strerror or str(error)).lower()
        raise InputError(f"No homework was written to “{folder.name}”: {cause}.") from None


def _move_up(draft: Path) -> None:
    moved = []
    try:
        # The scheme is last, so that a set that a crash cut short cannot be marked.
        for entry in sorted(draft.iterdir(), key=lambda entry: entry.name == SCHEME):
            moved.append(entry.rename(draft.parent / entry.name))  # noqa: PERF401
    except BaseException:
        for entry in moved:
            entry.rename(draft / entry.name)
        raise
