"""Reading a column as categories or text."""

import heapq
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from engine.data.reading.gathering import Cells
from engine.data.reading.notes import Notes, quoted
from engine.data.reading.numbers import is_missing_label, parse_number
from engine.data.reading.numeric import Tick
from engine.data.reading.rows import JOIN
from engine.data.table import Column, Kind

MAX_CATEGORIES = 100
RUN = 10_000  # labels handled between ticks
DASHES = ("-", "--", "–", "—", ".", "***")
_DATE = re.compile(r"\d{4}([-/.])\d\d?\1\d|\d\d?([-/. ])(\d\d?|[A-Za-z]{3,9})\2\d{4}")


def read_labels(cells: Cells, kind: Kind | None, exact: bool, tick: Tick, notes: Notes) -> Column:
    """`exact` keeps labels apart that differ only in letter case."""
    seen: dict[str, int] = {}
    codes = np.empty(len(cells.lines), np.int64)
    start = 0
    for piece in cells.pieces():
        tick()
        texts = piece.replace("\N{NO-BREAK SPACE}", " ").split(JOIN)
        own = [seen.setdefault(text.strip(), len(seen)) for text in texts]
        codes[start : start + len(own)] = own
        start += len(own)
    counts = np.bincount(codes, minlength=len(seen))

    # A dash is a class where it stands beside a plus, or beside a single other label.
    dashes = () if "+" in seen or len(seen) <= 2 else DASHES
    labels = [
        text for text in _ticking(seen, tick) if not (is_missing_label(text) or text in dashes)
    ]
    kind = kind or _kind_of(labels, len(codes) - (int(counts[seen[""]]) if "" in seen else 0))
    merged: dict[str, str] = {}
    if kind == "category" and not exact and len(labels) <= RUN:
        merged = _spellings(Counter({text: int(counts[seen[text]]) for text in labels}))
        labels = [text for text in labels if text not in merged]

    levels = _sort(labels, tick)
    positions = np.full(len(seen), np.nan)
    for position, level in enumerate(_ticking(levels, tick)):
        positions[seen[level]] = position
    for text, usual in merged.items():
        positions[seen[text]] = positions[seen[usual]]
        line = int(cells.lines[np.argmax(codes == seen[text])])
        notes.add(
            f"In column {quoted(cells.name)}, {quoted(text)} (first on line {line}) "
            f"was read as {quoted(usual)}."
        )
    return Column(cells.name, kind, positions[codes], levels)


def mean_words(labels: Sequence[str]) -> float:
    sample = labels[:: max(1, len(labels) // 200)]
    return sum(len(label.split()) for label in sample) / max(len(sample), 1)


def _kind_of(labels: list[str], rows: int) -> Kind:
    if labels and all(map(_DATE.match, labels[:MAX_CATEGORIES])):
        return "text"
    distinct = len({_key(label) for label in labels[: 10 * MAX_CATEGORIES]})
    seldom_repeated = 2 * distinct > rows and (distinct > 20 or mean_words(labels) >= 2.5)
    return "text" if distinct > MAX_CATEGORIES or seldom_repeated else "category"


def _key(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split())


def _spellings(counts: Counter[str]) -> dict[str, str]:
    """Each rarer spelling of a label, with its commonest one."""
    usual: dict[str, str] = {}
    for label, _ in counts.most_common():
        usual.setdefault(_key(label), label)
    return {label: usual[_key(label)] for label in counts if usual[_key(label)] != label}


def _sort(labels: list[str], tick: Tick) -> tuple[str, ...]:
    """Numbers by size, anything else by character."""
    if len(labels) <= RUN:
        sizes = {label: parse_number(label, ".") for label in labels}
        if all(size and not math.isnan(size.value) for size in sizes.values()):
            return tuple(sorted(labels, key=lambda label: (sizes[label], label)))
    # One long sort could not be interrupted, and would hold up every other thread.
    runs = []
    for start in range(0, len(labels), RUN):
        tick()
        runs.append(sorted(labels[start : start + RUN]))
    return tuple(_ticking(heapq.merge(*runs), tick))


def _ticking(labels: Iterable[str], tick: Tick) -> Iterator[str]:
    for count, label in enumerate(labels):
        if count % RUN == 0:
            tick()
        yield label
