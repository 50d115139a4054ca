"""The sparse format of libsvm and SVMlight: a target, then pairs such as 3:0.5."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.reading import limits
from chalkstep.engine.data.reading.notes import Notes, quoted
from chalkstep.engine.data.reading.rows import Declared, Row, Source, in_blocks

SAMPLE_LINES = 20
_NUMBER = r"[-+]?[\d.]++(?:[eE][-+]?\d++)?"
_ROW = re.compile(rf"{_NUMBER}(?:\s++qid:\d++)?(?:\s++\d{{1,9}}:{_NUMBER})*+")
_PAIR = re.compile(r"\s(\d+):(\S+)")
_CLOCK = re.compile(r"[0-5]\d")


def is_libsvm(lines: Iterable[str]) -> bool:
    sample = [text for _, text in _written(islice(lines, SAMPLE_LINES))]
    if not all(map(_ROW.fullmatch, sample[:3])):
        return False
    values = [value for text in sample[:3] for _, value in _PAIR.findall(text)]
    return not all(map(_CLOCK.fullmatch, values))  # 10:30 is a time of day


def open_libsvm(read: Callable[[], Iterator[str]], notes: Notes) -> Source:
    """`read` starts the file afresh: its width is known only at its end."""
    first, last, rows = 1, 0, 0
    for line, text in _written(read()):
        if not _ROW.fullmatch(text):
            raise InputError(f"Line {line}: {quoted(text)} is not like 1 2:0.5 7:3. Correct it.")
        places = [int(place) for place, _ in _PAIR.findall(text)]
        if len(set(places)) < len(places):
            raise InputError(f"Line {line} gives a feature twice. Correct it.")
        first, last, rows = min([first, *places]), max([last, *places]), rows + 1
        limits.check_shape(rows, last - first + 2)
    limits.check_size(8 * rows * (last - first + 2), "Written out in full, the table is")
    notes.add("The file is in libsvm’s format, where a feature that a row leaves out is 0.")

    def filled_in() -> Iterator[tuple[int, Row]]:
        for line, text in _written(read()):
            row = ["0"] * (last - first + 1)
            for place, value in _PAIR.findall(text):
                row[int(place) - first] = value
            yield line, [*row, text.split(maxsplit=1)[0]]

    declared = [Declared(f"x{place}", "number", "feature") for place in range(first, last + 1)]
    declared.append(Declared("target", "number", "target"))
    return Source(in_blocks(filled_in()), None, ".", declared, "libsvm")


def _written(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        if text := line.partition("#")[0].strip():
            yield number, text
