"""The default roles: which column is the target, and which are left out of the features."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chalkstep.engine.data.dataset import MOST_NUMBERED_CLASSES, class_count
from chalkstep.engine.data.dates import DATE
from chalkstep.engine.data.origin import Guess
from chalkstep.engine.data.reading import names as known
from chalkstep.engine.data.reading.labels import mean_words
from chalkstep.engine.data.reading.names import is_id_name, words_of
from chalkstep.engine.data.reading.notes import Notes, quoted
from chalkstep.engine.data.reading.numeric import Tick
from chalkstep.engine.data.reading.rows import Declared
from chalkstep.engine.data.table import Column

SAMPLE = 50_000  # rows
LONG_COUNT = 20  # rows; few measurements count 1, 2, 3 … for so long
FEW_MEASURED, FEWEST_IN_CLASS = 5, 10  # columns and rows, for numbers to pass as classes
IDENTIFIES = "it only identifies the rows"


class Chosen(NamedTuple):
    """Columns by index, and how the target was guessed if it was."""

    features: tuple[int, ...]
    targets: tuple[int, ...]
    guess: Guess | None


def choose_roles(
    columns: Sequence[Column],
    names: Sequence[str],
    declared: Sequence[Declared],
    notes: Notes,
    tick: Tick,
) -> Chosen:
    """`names` are the file's own, empty where it has none."""
    roles = [column.role for column in declared] or [None] * len(columns)
    targets = [index for index, role in enumerate(roles) if role == "target"]
    left_out = {i: "the file says so" for i, role in enumerate(roles) if role == "ignored"}
    sparse, counters = set(), []
    for index, column in enumerate(columns):
        tick()
        missing = int(np.isnan(column.values).sum())
        if 2 * missing > len(column.values):
            sparse.add(index)
        if roles[index] is None and len(columns) > 1:
            if _is_id(column, names, index):
                left_out[index] = IDENTIFIES
            elif 0 < missing == len(column.values):
                left_out[index] = "it is empty"
            elif any(names) and not names[index] and index in sparse:
                left_out[index] = "it has no name and few values"
            elif _is_counter(column, names[index], index, len(columns)):
                counters.append(index)
    measured = [i for i, c in enumerate(columns) if i not in left_out and _is_plain(c)]
    if len(set(measured) - set(counters)) >= 2:  # otherwise the count is what there is to go by
        left_out |= dict.fromkeys(counters, "it only counts the rows")

    usable = [i for i in range(len(columns)) if i not in left_out and i not in targets]
    candidates = [index for index in usable if _is_plain(columns[index])]
    guess = None
    if not targets and candidates and len(usable) > 1:
        complete = [index for index in candidates if index not in sparse]
        target, guess = _likeliest_target(columns, candidates, complete or candidates, names)
        targets = [target]
        usable.remove(target)
    left_out |= _unsuitable(columns, usable)
    for index, reason in sorted(left_out.items()):
        name = columns[index].name
        notes.add(f"Column {quoted(name)} is left out of the features: {reason}.", name, "left out")
    return Chosen(tuple(index for index in usable if index not in left_out), tuple(targets), guess)


def _is_plain(column: Column) -> bool:
    return column.kind != "text" and column.unit != DATE


def _unsuitable(columns: Sequence[Column], features: list[int]) -> dict[int, str]:
    """Names and dates are features only where there is nothing better."""
    reasons = {}
    if any(columns[index].kind != "text" for index in features):
        texts = (i for i in features if columns[i].kind == "text" and not _is_prose(columns[i]))
        reasons = dict.fromkeys(texts, "it holds names or codes, not categories")
    dates = [index for index in features if columns[index].unit == DATE]
    if len(features) > len(reasons) + len(dates):
        reasons |= dict.fromkeys(dates, "it holds dates")
    return reasons


def _is_id(column: Column, names: Sequence[str], index: int) -> bool:
    name = names[index]
    words = " ".join(words_of(name))
    if words in known.ID_WORDS:
        return True
    if column.form == "date" or (index > 0 and words != "name" and not is_id_name(name)):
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
    indexed = any(names) and words in known.INDEX_NAMES and not name.isdigit()
    return indexed and (len(names) > 2 or not name)


def _is_counter(column: Column, name: str, index: int, width: int) -> bool:
    """Whether a column counts up by one, and its name or its length says that this is all."""
    values, words = column.values, words_of(name)
    if column.kind != "number" or column.unit or len(values) < 3:
        return False
    if values[0] % 1 or not np.all(values[1:] > values[:-1]):
        return False
    by_one = float(np.mean(values[1:] == values[:-1] + 1))
    if (known.MEASURES | known.LAST_WORDS).intersection(words):
        return False
    if words and words[-1] in known.COUNTED:
        return by_one > 0.5  # some rows may have been taken out
    long = LONG_COUNT // 2 if index == 0 and not name else LONG_COUNT
    return by_one == 1 and values[0] in (0, 1) and len(values) >= long and index < width - 1


def _is_prose(column: Column) -> bool:
    """Whether a column is sentences, which a bag of words can use."""
    return mean_words(column.levels) >= 5 and 4 * len(column.levels) > len(column.values)


def _likeliest_target(
    columns: Sequence[Column], candidates: list[int], complete: list[int], names: Sequence[str]
) -> tuple[int, Guess | None]:
    """A column with a telling name or telling classes, or else the last that is mostly filled."""
    words = {index: words_of(names[index]) for index in reversed(candidates)}
    first, last = complete[0], complete[-1]
    for index, own in words.items():
        if " ".join(own) in known.TARGET_NAMES or "target" in own:
            return index, None
    if names[last].casefold() == "y":
        return last, None
    plain = {names[index].casefold(): index for index in candidates}
    named = [last] if known.LAST_WORDS.intersection(words[last]) else []
    # Beside x and a third column, y is a coordinate.
    if "y" in plain and ("x" not in plain or len(candidates) == 2):
        named.append(plain["y"])
    named += [i for i, own in words.items() if known.OUTCOME_WORDS & {*own[:1], *own[-1:]}]
    if " ".join(words[first]) in known.KIND_WORDS:
        named.append(first)
    if not named and not class_count(columns[last]):
        named = [i for i in complete if known.is_verdict(names[i]) and class_count(columns[i]) == 2]
    if named:
        return named[0], Guess(columns[named[0]].name, "name")
    if _classes_come_first([columns[index] for index in complete]):
        return first, Guess(columns[first].name, "classes")
    return last, Guess(columns[last].name, "place")


def _classes_come_first(columns: list[Column]) -> bool:
    """As in the mushroom set, a yes or no among labels; or, as in the letter set, many classes."""
    first, *others = columns
    if first.kind != "category":
        return _numbers_the_classes(first, others)
    if not others:
        return True
    if all(column.kind == "category" for column in others):
        return len(first.levels) == 2 < len(others[-1].levels) and len(others) > 5
    letters = all(len(level) == 1 for level in first.levels)
    many = len(first.levels) > MOST_NUMBERED_CLASSES
    return letters and many and all(column.kind == "number" for column in others)


def _numbers_the_classes(first: Column, others: list[Column]) -> bool:
    """As in the wine set: 1, 2, 3 before nothing but measurements, in blocks or before many."""
    count, values = class_count(first), first.values
    if count < 2 or len(others) < FEW_MEASURED or len(values) < count * FEWEST_IN_CLASS:
        return False
    if (known.MEASURES | known.COUNTED | known.TRAITS).intersection(words_of(first.name)):
        return False
    numbered = values.min() in (0, 1) and np.ptp(values) == count - 1
    in_blocks = np.count_nonzero(np.diff(values)) == count - 1
    if not numbered or not (in_blocks or len(others) >= 2 * FEW_MEASURED):
        return False
    return not any(map(class_count, others))
