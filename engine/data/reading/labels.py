"""Reading a column as categories or text."""

import heapq
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from chalkstep.engine.base.arrays import Ints
from chalkstep.engine.data.reading.gathering import Cells
from chalkstep.engine.data.reading.names import names_classes, words_of
from chalkstep.engine.data.reading.notes import Notes, quoted
from chalkstep.engine.data.reading.numbers import is_missing_label, parse_number
from chalkstep.engine.data.reading.numeric import Tick
from chalkstep.engine.data.reading.options import ReadOptions
from chalkstep.engine.data.reading.rows import JOIN, Declared
from chalkstep.engine.data.table import Column, Kind

MAX_CATEGORIES = 100  # labels; beyond this, they must be often repeated
MAX_REPEATED = 1000
RUN = 10_000  # labels handled between ticks
MOST_SPELLINGS = 3  # that a note names
DASHES = ("-", "--", "–", "—", ".", "***")
REGIONS = {"EU", "SA", "EMEA", "APAC", "LATAM", "ASIA"}
_DATE = re.compile(r"\d{4}([-/.])\d\d?\1\d|\d\d?([-/. ])(\d\d?|[A-Za-z]{3,9})\2\d{4}")
_ALLELES = re.compile(r"(?:([a-z])/?\1 ?)+")


class LabelReader:
    """Reads columns of labels, and records by index the choices that the user may overrule."""

    def __init__(self, options: ReadOptions, notes: Notes) -> None:
        self.merge_case: dict[int, bool] = {}
        self.na_label: dict[int, bool] = {}
        self._options, self._notes = options, notes

    def read(
        self, index: int, cells: Cells, kind: Kind | None, declared: Declared, tick: Tick
    ) -> Column:
        seen, codes = _distinct(cells, tick)
        counts = np.bincount(codes, minlength=len(seen))
        labels = self._without_gaps(index, cells.name, seen, declared, tick)
        written = len(codes) - (int(counts[seen[""]]) if "" in seen else 0)
        kind = kind or _kind_of(cells.name, labels, written)
        merged: dict[str, str] = {}
        if kind == "category" and len(labels) <= RUN:
            merged = _spellings(Counter({text: int(counts[seen[text]]) for text in labels}))
            if merged and not self._merges(index, cells.name, merged, bool(declared.kind)):
                merged = {}
            labels = [text for text in labels if text not in merged]

        levels = _sort(labels, tick)
        positions = np.full(len(seen), np.nan)
        for position, level in enumerate(_ticking(levels, tick)):
            positions[seen[level]] = position
        for text, usual in merged.items():
            positions[seen[text]] = positions[seen[usual]]
        if merged:
            self._note_merged(cells, merged, int(np.argmax(codes == seen[next(iter(merged))])))
        return Column(cells.name, kind, positions[codes], levels)

    def _without_gaps(
        self, index: int, name: str, seen: dict[str, int], declared: Declared, tick: Tick
    ) -> list[str]:
        # A dash is a class where it stands beside a plus, or beside a single other label.
        marks = declared.gaps if "+" in seen or len(seen) <= 2 else DASHES + declared.gaps
        gaps = {text for text in _ticking(seen, tick) if is_missing_label(text) or text in marks}
        gaps -= set(declared.labels) - {""}
        if "NA" in gaps:
            label = self._options.na_label.get(index, _are_codes(name, seen.keys() - gaps))
            if label and index not in self._options.na_label:
                text = f"In column {quoted(name)}, “NA” was read as a label like the others."
                self._notes.add(text, name)
            self.na_label[index] = label
            if label:
                gaps.remove("NA")
                self._notes.mended = True
        self._notes.gaps |= gaps
        return [text for text in seen if text not in gaps]

    def _merges(self, index: int, name: str, spellings: dict[str, str], declared: bool) -> bool:
        merge = self._options.merge_case.get(index)
        if merge is None:
            merge = not declared and not _case_matters(spellings)
            if not merge and not declared:
                pair = " and ".join(map(quoted, sorted(next(iter(spellings.items())))))
                self._notes.add(f"In column {quoted(name)}, {pair} are different labels.", name)
        self.merge_case[index] = merge
        return merge

    def _note_merged(self, cells: Cells, merged: dict[str, str], row: int) -> None:
        self._notes.mended = True
        (text, usual), *others = merged.items()
        parts = [f"{quoted(text)} (first on line {cells.lines[row]}) was read as {quoted(usual)}"]
        parts += [f"{quoted(a)} as {quoted(b)}" for a, b in others[: MOST_SPELLINGS - 1]]
        if len(merged) > MOST_SPELLINGS:
            parts.append(f"and {len(merged) - MOST_SPELLINGS:,} more likewise")
        self._notes.add(f"In column {quoted(cells.name)}, {', '.join(parts)}.", cells.name)


def _distinct(cells: Cells, tick: Tick) -> tuple[dict[str, int], Ints]:
    """A number for each different text, and each row's number."""
    seen: dict[str, int] = {}
    codes = np.empty(len(cells.lines), np.int64)
    start = 0
    for piece in cells.pieces():
        tick()
        texts = piece.replace("\N{NO-BREAK SPACE}", " ").split(JOIN)
        own = [seen.setdefault(text.strip(), len(seen)) for text in texts]
        codes[start : start + len(own)] = own
        start += len(own)
    return seen, codes


def _are_codes(name: str, others: set[str]) -> bool:
    """Whether NA is at home among these: North America, Namibia or sodium."""
    if not others or not all(text.isalpha() and text.isupper() for text in others):
        return False
    if len(others) > 1 and {len(text) for text in others} == {2} and others != {"OK", "NO"}:
        return True
    return bool(others & REGIONS or {"region", "continent"}.intersection(words_of(name)))


def _case_matters(spellings: dict[str, str]) -> bool:
    """Genotypes such as Aa, and alphabets in both cases, are no slips of the shift key."""
    keys = set(map(_key, spellings))
    return all(map(_ALLELES.fullmatch, keys)) or sum(len(key) == 1 for key in keys) > 6


def mean_words(labels: Sequence[str]) -> float:
    sample = labels[:: max(1, len(labels) // 200)]
    return sum(len(label.split()) for label in sample) / max(len(sample), 1)


def _kind_of(name: str, labels: list[str], rows: int) -> Kind:
    if labels and all(map(_DATE.match, labels[:MAX_CATEGORIES])):
        return "text"  # dates, but not all of one form
    if names_classes(name) and len(labels) < rows and mean_words(labels) < 5:
        return "category"
    if len(labels) > 2 * MAX_REPEATED:
        return "text"
    distinct = len(set(map(_key, labels)))
    if distinct > MAX_CATEGORIES:
        repeats = 3 if mean_words(labels) < 4 else 8
        return "category" if repeats * distinct <= rows and distinct <= MAX_REPEATED else "text"
    seldom_repeated = 2 * distinct > rows and (distinct > 20 or mean_words(labels) >= 2.5)
    return "text" if seldom_repeated else "category"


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
