"""Recognising a file's format from its content, and opening it."""

import stat
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.data.reading import archives, limits
from chalkstep.engine.data.reading.arff import is_arff, open_arff
from chalkstep.engine.data.reading.delimited import open_delimited
from chalkstep.engine.data.reading.libsvm import is_libsvm, open_libsvm
from chalkstep.engine.data.reading.matrices import Arrays, holds_arrays, open_arrays
from chalkstep.engine.data.reading.notes import Notes, quoted
from chalkstep.engine.data.reading.options import ReadOptions
from chalkstep.engine.data.reading.orange import with_orange_header
from chalkstep.engine.data.reading.rows import Source
from chalkstep.engine.data.reading.text import detect_encoding, read_lines
from chalkstep.engine.data.reading.workbook import is_workbook, open_workbook


@dataclass(frozen=True, eq=False)
class OpenFile:
    """A table's rows of text, or else its arrays, and what was settled to get at them."""

    rows: Source
    encoding: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    arrays: Arrays = field(default_factory=dict)
    path: str = ""
    packed: bool = False


def open_source(
    source: Path | str, options: ReadOptions, notes: Notes, progress: Progress
) -> OpenFile:
    """Open a file, or a `str` of pasted text."""
    if isinstance(source, str):
        limits.check_size(len(source), "The text is")
        data = source.encode(errors="replace")
        return OpenFile(_open_text(data, "utf-8", options, notes, progress))
    data = _read_bytes(source)
    if packed := _is_packed(data):
        data = archives.unpack(data, options.member, notes, progress)
    opened = _open_bytes(data, options, notes, progress)
    return replace(opened, path=str(source.absolute()), packed=packed)


def _is_packed(data: bytes) -> bool:
    if not (members := archives.names_in(data)):
        return data.startswith(archives.GZIP)
    return not (is_workbook(data, members) or holds_arrays(data, members))


def _open_bytes(data: bytes, options: ReadOptions, notes: Notes, progress: Progress) -> OpenFile:
    members = archives.names_in(data)
    if is_workbook(data, members):
        rows, sheet, sheets = open_workbook(data, options, notes, progress)
        return OpenFile(_with_any_header(rows, options), None, sheet, sheets)
    if holds_arrays(data, members):
        arrays, name, names = open_arrays(data, options.sheet, notes)
        rows = Source(iter(()), None, ".", format="array")
        if len(names) == 1:
            return OpenFile(rows, arrays=arrays)
        return OpenFile(rows, None, name, tuple(names), arrays)
    if _is_packed(data) or archives.is_tar(data):
        raise InputError("The file is an archive that cannot be read here. Unpack it first.")
    encoding = options.encoding or detect_encoding(data)
    return OpenFile(_open_text(data, encoding, options, notes, progress), encoding)


def _open_text(
    data: bytes, encoding: str, options: ReadOptions, notes: Notes, progress: Progress
) -> Source:
    def peek() -> Iterator[str]:
        return read_lines(data, encoding, lambda done: progress(0))

    lines = read_lines(data, encoding, progress)
    if is_arff(peek()):
        return open_arff(lines, max(data.count(b"\n"), data.count(b"\r")), notes)
    if options.separator is None and is_libsvm(peek()):
        return open_libsvm(peek, notes)
    return _with_any_header(open_delimited(lines, options.separator, notes), options)


def _with_any_header(rows: Source, options: ReadOptions) -> Source:
    overruled = options.header is False or "names" in options.lines.values()
    return rows if overruled else with_orange_header(rows)


def _read_bytes(path: Path) -> bytes:
    name = quoted(path.name)
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{name} is not a file. Choose a file that holds a table.")
        limits.check_size(status.st_size, f"{name} is")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}.") from None
    if not data:
        raise InputError(f"{name} is empty.")
    return data
