"""Formats that declare their columns: Weka's ARFF and Orange's .tab."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from engine.data.reading import limits
from engine.data.reading.notes import Notes, quoted
from engine.data.reading.rows import (
    Block,
    Declared,
    Role,
    Row,
    Source,
    first_rows,
    in_blocks,
    is_blank,
)
from engine.data.table import Kind
from engine.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{.*|\w+)", re.IGNORECASE)
_VALUE = re.compile(rf"(?:^|[,\t])\s*({_QUOTED}|[^,\t]*)")
_SPARSE_VALUE = re.compile(rf"\s*(\d{{1,9}})\s+({_QUOTED}|[^,]*)\s*(?:,|$)")
_COMMENT = re.compile(rf"({_QUOTED})|\s%.*")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
ARFF_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("numeric", "real", "integer"), "number"),
    **dict.fromkeys(("string", "date"), "text"),
}

ORANGE_KINDS: dict[str, Kind | None] = {
    **dict.fromkeys(("c", "continuous", "n", "numeric"), "number"),
    **dict.fromkeys(("d", "discrete", "categorical"), "category"),
    **dict.fromkeys(("s", "string", "text"), "text"),
    **dict.fromkeys(("", "t", "time"), None),
}
ORANGE_ROLES: dict[str, Role] = {
    **dict.fromkeys(("c", "class"), "target"),
    **dict.fromkeys(("m", "meta", "i", "ignore", "w", "weight"), "ignored"),
}
ORANGE_SEARCH = 10  # rows
_FLAGGED_NAME = re.compile(r"(?=[cmiCDST])([cmi]?)([CDST]?)#(.+)")


def is_arff(lines: Iterable[str]) -> bool:
    meaningful = (text for line in lines if (text := line.strip()) and text[0] != "%")
    return next(meaningful, "").lower().startswith(("@relation", "@attribute"))


def open_arff(lines: Iterator[str], line_count: int) -> Source:
    stripped = ((number, line.strip()) for number, line in enumerate(lines, 1))
    numbered = ((number, line) for number, line in stripped if line and line[0] != "%")
    declared: list[Declared] = []
    zeros: Row = []  # what a sparse row leaves out
    for number, line in numbered:
        if line.lower().startswith("@data") and declared:
            # Weka's convention is that the class comes last.
            if len(declared) > 1 and declared[-1].kind == "category":
                declared[-1] = declared[-1]._replace(role="target")
            return Source(in_blocks(_arff_rows(numbered, zeros, line_count)), None, ".", declared)
        if line.lower().startswith("@relation"):
            continue
        match = _ATTRIBUTE.match(line)
        if match and match[2].startswith("{"):
            declared.append(Declared(_unquote(match[1]), "category"))
            zeros.append(_arff_values(match[2][1:].rpartition("}")[0])[0])
        elif match and match[2].lower() in ARFF_KINDS:
            declared.append(Declared(_unquote(match[1]), ARFF_KINDS[match[2].lower()]))
            zeros.append("0" if declared[-1].kind == "number" else "")
        else:
            raise InputError(
                f"Line {number}: {quoted(line)} is not a numeric, nominal, string or date "
                "attribute. Correct it or remove it."
            )
        limits.check_shape(columns=len(declared))
    raise InputError("The ARFF file has no @data line. Add one above the rows.")


def _arff_rows(
    numbered: Iterator[tuple[int, str]], zeros: Row, line_count: int
) -> Iterator[tuple[int, Row]]:
    for number, text in numbered:
        line = _COMMENT.sub(lambda match: match[1] or "", text).strip() if "%" in text else text
        if line[0] != "{":
            yield number, _arff_values(line)
            continue
        limits.check_size(8 * line_count * len(zeros), "Written out in full, the table is")
        row = zeros.copy()
        pairs = _SPARSE_VALUE.findall(line[1:-1])
        unread = _SPARSE_VALUE.sub("", line[1:-1]).strip()
        if unread or line[-1] != "}" or any(int(index) >= len(row) for index, _ in pairs):
            raise InputError(
                f"Line {number}: a sparse row must be like {{0 5, 2 yes}}, with positions "
                f"below {len(row)}. Correct it."
            )
        for index, value in pairs:
            row[int(index)] = _unquote(value)
        yield number, row


def _arff_values(line: str) -> Row:
    if "'" in line or '"' in line or "\t" in line:
        return [_unquote(value) for value in _VALUE.findall(line)]
    return line.split(",") if "," in line else line.split() or [""]


def _unquote(value: str) -> str:
    value = value.strip()
    if not re.fullmatch(_QUOTED, value):
        return value
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), value[1:-1])


def with_orange_header(source: Source, notes: Notes) -> Source:
    """Take off Orange's header if there is one: names, kinds and roles, or names like cD#type."""
    head = first_rows(source.blocks, ORANGE_SEARCH)
    rows = head.rows()
    declared, used = _find_orange_header(rows, tabs=source.separator == "\t")
    if declared:
        for line, row in zip(head.lines, rows[: used[0]], strict=False):
            if not is_blank(row):
                notes.at(line, "skipped as a title or comment.")
        head = Block(head.lines[used[-1] + 1 :], rows[used[-1] + 1 :])
    return replace(source, blocks=chain([head], source.blocks), declared=declared)


def _find_orange_header(rows: list[Row], tabs: bool) -> tuple[list[Declared], list[int]]:
    """The columns, and the positions of the rows that declare them."""
    written = [index for index, row in enumerate(rows) if not is_blank(row)][:ORANGE_SEARCH]
    for start in range(len(written)):
        used = written[start : start + 3]
        if declared := _three_rows([rows[index] for index in used], lenient=False):
            return declared, used
    if declared := _three_rows(rows[:3], lenient=tabs):  # the row of roles may be blank
        return declared, [0, 1, 2]
    return (_flagged_names(rows[written[0]]) if written else []), written[:1]


def _three_rows(rows: list[Row], lenient: bool) -> list[Declared]:
    if len(rows) < 3 or is_blank(rows[0]):
        return []
    names = [name.strip() for name in rows[0]]
    kinds, flags = ([cell.strip() for cell in row] + [""] * len(names) for row in rows[1:3])
    words = [word for flag in flags for word in re.split(r"(?<!\\)\s+", flag) if word]
    # Orange may list a category's values in place of its kind.
    if not all(kind in ORANGE_KINDS or " " in kind for kind in kinds):
        return []
    if not all(word in ORANGE_ROLES or "=" in word for word in words):
        return []
    if any(kinds) and not lenient and not any(map(ORANGE_KINDS.get, kinds)):
        return []
    # Rows of single letters may be data, unless the row of roles has its usual gaps.
    spelt_out = any(len(word) > 1 and word in ORANGE_ROLES for word in words)
    usual = lenient and not all(flags[: len(names)]) and any(map(ORANGE_KINDS.get, kinds))
    if not (spelt_out or usual):
        return []
    roles = [next(filter(None, map(ORANGE_ROLES.get, flag.split())), None) for flag in flags]
    return [
        Declared(name, ORANGE_KINDS.get(kind, "category"), role)
        for name, kind, role in zip(names, kinds, roles, strict=False)
    ]


def _flagged_names(row: Row) -> list[Declared]:
    matches = [_FLAGGED_NAME.fullmatch(name.strip()) for name in row]
    if not any(match and match[1] for match in matches) and not all(matches):
        return []
    return [
        Declared(match[3], ORANGE_KINDS[match[2].lower()], ORANGE_ROLES.get(match[1]))
        if match
        else Declared(name.strip())
        for name, match in zip(row, matches, strict=True)
    ]
