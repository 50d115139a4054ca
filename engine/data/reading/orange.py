"""Orange's headers: three lines of names, kinds and roles, or names with flags."""

import re
from dataclasses import replace
from itertools import chain

from chalkstep.engine.data.reading.rows import (
    TITLE,
    Declared,
    Role,
    Row,
    Source,
    first_rows,
    is_blank,
)
from chalkstep.engine.data.table import Kind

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
GAPS = ("~",)
_FLAGGED_NAME = re.compile(r"(?P<flags>[cmi][CDST]?|[CDST][cmi]?)#(?P<name>.+)")


def with_orange_header(source: Source) -> Source:
    """Take in Orange's header if there is one: names, kinds and roles, or names like cD#type."""
    head = first_rows(source.blocks, ORANGE_SEARCH)
    rows = head.rows()
    declared, used = _find_orange_header(rows, tabs=source.separator == "\t")
    source = replace(source, blocks=chain([head], source.blocks))
    if not declared:
        return source
    return replace(
        source,
        declared=[column._replace(gaps=GAPS) for column in declared],
        format="orange",
        start=head.lines[used[-1]] + 1,
        titles=dict.fromkeys(head.lines[: used[0]], TITLE),
    )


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
    # On their own, "C# skills" and "D#4" are ordinary names.
    sure = (m and (not m["flags"].isupper() or m["name"][0].isalpha()) for m in matches)
    if not any(sure) and not all(matches):
        return []
    return [
        _flagged(match["flags"], match["name"]) if match else Declared(name.strip())
        for name, match in zip(row, matches, strict=True)
    ]


def _flagged(flags: str, name: str) -> Declared:
    kind, role = flags.strip("cmi"), flags.strip("CDST")
    return Declared(name, ORANGE_KINDS[kind.lower()], ORANGE_ROLES.get(role))
