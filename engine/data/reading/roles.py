"""The default roles: which column is the target, and which are left out of the features."""

import re
from collections.abc import Sequence

import numpy as np

from engine.data.reading.labels import mean_words
from engine.data.reading.notes import Notes, quoted
from engine.data.reading.numeric import Tick
from engine.data.reading.rows import Declared
from engine.data.table import Column

SAMPLE = 50_000  # rows
COUNTER_NAMES = {"", "no", "nr", "num", "number", "index", "idx", "row", "obs", "case", "unnamed"}
COUNTER_NAMES |= {"rownames", "row names", "row number", "serial no", "s no", "sr no", "sl no"}
ID_WORDS = {"id", "uuid", "identifier"}
TARGET_NAMES = {"target", "class", "label", "labels", "outcome", "response", "output", "klasse"}
# What courses most often predict. They count where no column is plainly called the target.
OUTCOME_WORDS = {"species", "diagnosis", "survived", "churn", "spam", "play", "price", "mpg"}
OUTCOME_WORDS |= {"playtennis", "playgolf", "saleprice", "purchased"}
LAST_WORDS = TARGET_NAMES | OUTCOME_WORDS | {"y", "z", "type", "result", "quality", "sales"}
LAST_WORDS |= {"buy", "buys", "bought", "sold", "approved", "demand", "rating"}


def _words(name: str) -> list[str]:
    """The words of "CustomerID" or "play_tennis", in lower case."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def is_id_name(name: str) -> bool:
    words = _words(name)
    return bool(words) and (words[0] in ID_WORDS or words[-1] in ID_WORDS)


def choose_roles(
    columns: Sequence[Column],
    names: Sequence[str],
    declared: Sequence[Declared],
    notes: Notes,
    tick: Tick,
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Features and targets. `names` are the file's own, empty where it has none."""
    roles = [column.role for column in declared] or [None] * len(columns)
    targets = [index for index, role in enumerate(roles) if role == "target"]
    left_out = {i: "the file says so" for i, role in enumerate(roles) if role == "ignored"}
    sparse = set()
    for index, column in enumerate(columns):
        tick()
        missing = int(np.isnan(column.values).sum())
        if 2 * missing > len(column.values):
            sparse.add(index)
        if roles[index] is None and len(columns) > 1:
            if _is_id(column, names, index):
                left_out[index] = "it only identifies the rows"
            elif 0 < missing == len(column.values):
                left_out[index] = "it is empty"
            elif any(names) and not names[index] and index in sparse:
                left_out[index] = "it has no name and few values"

    usable = [i for i in range(len(columns)) if i not in left_out and i not in targets]
    candidates = [index for index in usable if columns[index].kind != "text"]
    if not targets and candidates and len(usable) > 1:
        complete = [index for index in candidates if index not in sparse]
        targets = [_likeliest_target(candidates, complete or candidates, names)]
        usable.remove(targets[0])
    if any(columns[index].kind != "text" for index in usable):
        for index in usable:
            if columns[index].kind == "text" and not _is_prose(columns[index]):
                left_out[index] = "it holds names or dates, not categories"
    for index, reason in sorted(left_out.items()):
        name = columns[index].name
        notes.add(f"Column {quoted(name)} is left out of the features: {reason}.", name, "left out")
    return tuple(index for index in usable if index not in left_out), tuple(targets)


def _is_id(column: Column, names: Sequence[str], index: int) -> bool:
    name = names[index]
    words = " ".join(_words(name))
    if words in ID_WORDS:
        return True
    if index > 0 and words != "name" and not is_id_name(name):
        return False
    sample = column.values[:SAMPLE]
    sample = sample[~np.isnan(sample)]
    distinct = len(np.unique(sample))
    if column.kind == "number" and not np.all(sample == sample.round()):
        return False
    if is_id_name(name):
        return 2 * distinct > len(sample)
    if distinct < len(sample) or distinct < 2:
        return False
    if column.kind != "number":
        return len(names) > 2 and distinct > 3 and not _is_prose(column)
    if any(names):
        return words in COUNTER_NAMES and not name.isdigit() and (len(names) > 2 or not name)
    # With no names to go by, only a long count from 0 or 1 beside other features is an id.
    counts_up = sample[0] in (0, 1) and bool(np.all(np.diff(sample) == 1))
    return counts_up and len(names) > 2 and distinct >= 10


def _is_prose(column: Column) -> bool:
    """Whether a column is sentences, which a bag of words can use."""
    return mean_words(column.levels) >= 5 and 4 * len(column.levels) > len(column.values)


def _likeliest_target(candidates: list[int], complete: list[int], names: Sequence[str]) -> int:
    """A column with a telling name, or else the last one that is mostly filled in."""
    words = {index: _words(names[index]) for index in reversed(candidates)}
    last = complete[-1]
    for index, own in words.items():
        if " ".join(own) in TARGET_NAMES or "target" in own:
            return index
    if LAST_WORDS.intersection(words[last]):
        return last
    plain = {names[index].casefold(): index for index in candidates}
    # Beside x and a third column, y is a coordinate.
    if "y" in plain and ("x" not in plain or len(candidates) == 2):
        return plain["y"]
    for index, own in words.items():
        if own and (own[0] in OUTCOME_WORDS or own[-1] in OUTCOME_WORDS):
            return index
    return last
