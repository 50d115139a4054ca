"""Writing marks.csv and everyone's feedback into the homework's folder."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.base.progress import between
from chalkstep.engine.data.reading.notes import quoted
from chalkstep.engine.features.homework.file_names import file_stem
from chalkstep.engine.features.marking.answers import csv_file
from chalkstep.engine.features.marking.feedback import feedback
from chalkstep.engine.features.marking.marks import Marking, mark_class
from chalkstep.engine.saving.atomic import replacing

MARKS, EARLIER_MARKS, FEEDBACK = "marks.csv", "marks-before.csv", "feedback"


def mark_folder(folder: Path, responses: Path, progress: Progress) -> Marking:
    """Nothing is written unless all can be read."""
    if responses.resolve() in ((folder / name).resolve() for name in (MARKS, EARLIER_MARKS)):
        raise InputError(f"{quoted(responses.name)} is where the marks go. Rename the responses.")
    try:
        marking = mark_class(folder, responses, between(0, 0.8, progress))
        notes = _save_marks(folder, csv_file(_rows(marking)))
        notes += _save_feedback(folder / FEEDBACK, marking)
    except OSError as error:
        name = quoted(Path(error.filename or folder).name)
        raise InputError(f"{name} cannot be used: {error.strerror}.") from None
    return replace(marking, notes=[*marking.notes, *notes])


def _rows(marking: Marking) -> Iterator[list[object]]:
    longest = max(one.out_of or 0 for one in marking.results)
    numbers = (f"Q{number}" for number in range(1, longest + 1))
    yield ["student", "score", "out_of", "follow_through", "note", *numbers]
    for one in marking.results:
        each = [int(mark.earned) for mark in one.marks]
        followed = one.follow_through if one.sheet else None
        gaps = [None] * (longest - len(each))
        yield [one.student, one.score, one.out_of, followed, one.note, *each, *gaps]


def _save_marks(folder: Path, content: bytes) -> list[str]:
    """Other marks may have been adjusted by hand, so all are kept, and a note says so."""
    notes = []
    path, before = folder / MARKS, folder / EARLIER_MARKS
    if path.is_file() and (earlier := path.read_bytes()) != content:
        if before.is_file() and before.read_bytes() != earlier:
            before.rename(_free(before))
        with replacing(before) as file:
            file.write(earlier)
        notes.append(f"The earlier marks, with any changes of yours, are now in {EARLIER_MARKS}.")
    with replacing(path) as file:
        file.write(content)
    return notes


def _save_feedback(folder: Path, marking: Marking) -> list[str]:
    """Earlier feedback may have the lecturer's own comments, so it is kept if it differs."""
    folder.mkdir(exist_ok=True)
    earlier = folder.with_name(f"{folder.name}-before")
    notes = []
    for result in marking.results:
        if result.sheet:
            text = "\n".join(feedback(marking.title, result)) + "\n"
            stem = result.sheet.file
            if result.student != result.sheet.student:  # a variant, which others may share
                stem = file_stem(f"{result.student} ({result.sheet.student})")
            path, content = folder / f"{stem}.txt", text.encode("utf-8", "replace")
            if path.is_file() and path.read_bytes().splitlines() != content.splitlines():
                earlier.mkdir(exist_ok=True)
                path.rename(_free(earlier / path.name))
                notes = [f"Earlier feedback, with any comments of yours, is in “{earlier.name}”."]
            path.write_text(text, "utf-8", "replace")
    return notes


def _free(path: Path) -> Path:
    """That name, or the first with a number after it that no file has."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(1))
    return next(one for one in chain([path], numbered) if not one.exists())
