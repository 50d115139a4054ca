"""Weka's ARFF."""

import re
from collections.abc import Iterable, Iterator

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.reading import limits
from chalkstep.engine.data.reading.notes import Notes, quoted
from chalkstep.engine.data.reading.rows import Declared, Row, Source, in_blocks
from chalkstep.engine.data.table import Kind

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{.*|\w+)", re.IGNORECASE)
_VALUE = re.compile(rf"(?:^|[,\t])\s*({_QUOTED}|[^,\t]*)")
_SPARSE_VALUE = re.compile(rf"\s*(\d{{1,9}})\s+({_QUOTED}|[^,]*)\s*(?:,|$)")
_COMMENT = re.compile(rf"({_QUOTED})|%.*")
_SPACED_COMMENT = re.compile(rf"({_QUOTED})|(?<=[\s}}])%.*")  # where a label is like 10%
_WEIGHT = re.compile(r"[,\s]\{\s*[\d.eE+-]+\s*\}$")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
ARFF_KINDS: dict[str, Kind | None] = {
    **dict.fromkeys(("numeric", "real", "integer"), "number"),
    "string": "text",
    "date": None,  # in any format
}


def is_arff(lines: Iterable[str]) -> bool:
    meaningful = (text for line in lines if (text := line.strip()) and text[0] != "%")
    return next(meaningful, "").lower().startswith(("@relation", "@attribute"))


def open_arff(lines: Iterator[str], line_count: int, notes: Notes) -> Source:
    stripped = ((number, line.strip()) for number, line in enumerate(lines, 1))
    numbered = ((number, line) for number, line in stripped if line and line[0] != "%")
    declared: list[Declared] = []
    zeros: Row = []  # what a sparse row leaves out
    for number, text in numbered:
        line = _uncommented(text, _SPACED_COMMENT)
        if line.lower().startswith("@data") and declared:
            # Weka's convention is that the class comes last.
            if len(declared) > 1 and declared[-1].kind == "category":
                declared[-1] = declared[-1]._replace(role="target")
            percent = any("%" in label for column in declared for label in column.labels)
            comment = _SPACED_COMMENT if percent else _COMMENT
            written = ((at, _uncommented(row, comment)) for at, row in numbered)
            rows = _arff_rows(written, zeros, line_count, notes)
            return Source(in_blocks(rows), None, ".", declared, "arff")
        if line.lower().startswith("@relation"):
            continue
        match = _ATTRIBUTE.match(line)
        if match and match[2].startswith("{"):
            labels = _arff_values(match[2][1:].rpartition("}")[0])
            declared.append(
                Declared(_unquote(match[1]), "category", labels=tuple(map(str.strip, labels)))
            )
            zeros.append(labels[0])
        elif match and match[2].lower() in ARFF_KINDS:
            declared.append(
                Declared(_unquote(match[1]), ARFF_KINDS[match[2].lower()], labels=("?",))
            )
            zeros.append("0" if declared[-1].kind == "number" else "")
        else:
            raise InputError(
                f"Line {number}: {quoted(line)} is not a numeric, nominal, string or date "
                "attribute. Correct it or remove it."
            )
        limits.check_shape(columns=len(declared))
    raise InputError("The ARFF file has no @data line. Add one above the rows.")


def _uncommented(line: str, comment: re.Pattern[str]) -> str:
    return comment.sub(lambda match: match[1] or "", line).strip() if "%" in line else line


def _arff_rows(
    numbered: Iterator[tuple[int, str]], zeros: Row, line_count: int, notes: Notes
) -> Iterator[tuple[int, Row]]:
    for number, text in numbered:
        line = text
        if text[-1] == "}" and (weight := _WEIGHT.search(text)):
            line = text[: weight.start()].rstrip().removesuffix(",").rstrip()
            notes.at(number, "the instance weight is ignored, so the row counts once.")
        if not line.startswith("{"):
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
            row[int(index)] = _value(value)
        yield number, row


def _arff_values(line: str) -> Row:
    if "'" in line or '"' in line or "\t" in line:
        return [_value(value) for value in _VALUE.findall(line)]
    values = line.split(",") if "," in line else line.split() or [""]
    return list(map(_value, values)) if "?" in line else values


def _value(text: str) -> str:
    """Only a bare question mark is a gap."""
    return "" if text.strip() == "?" else _unquote(text)


def _unquote(value: str) -> str:
    value = value.strip()
    if not re.fullmatch(_QUOTED, value):
        return value
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), value[1:-1])
