"""Features that hold the answer: the target's parts, the target again, or a model's guess at it."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from chalkstep.engine.base.arrays import Floats, Ints, even_rows
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.reading.notes import quoted
from chalkstep.engine.data.table import Column

FEWEST_ROWS = 20  # on fewer, an exact fit is an exercise or luck
MOST_ROWS, MOST_COLUMNS, MOST_SUMMED = 400, 2000, 60
SLACK = 0.01  # of the target's spread, which leaves room for rounding
AGREEING = 0.97  # of the rows, which leaves room for slips of the pen
UNRELATED = 0.25  # a correlation below that of any amount with its logarithm
FLATTERS = "The score will flatter."


def listed(names: Sequence[str]) -> str:
    """Such as “a”, “b” and “c”, with a count in place of many more."""
    words = [quoted(name) for name in names[:4]]
    if len(names) > 4:
        words[3] = f"{len(names) - 3:,} more"
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]


def leave_out(dataset: Dataset, columns: Sequence[str]) -> Fix:
    unused = tuple(dict.fromkeys((*dataset.preparation.unused, *columns)))
    label = "Leave it out" if len(columns) == 1 else "Leave them out"
    tip = "The table stays as it is, and the Prepare tab can bring a column back."
    return Fix(label, preparation={"unused": unused}, tip=tip)


def giveaways(dataset: Dataset, task: Task, rows: Ints) -> Iterator[Notice]:
    """Only while another feature would remain: a table of x and x + 1 is an exercise."""
    roles, columns = dataset.roles(task), dataset.table.columns
    features = [columns[i] for i in roles.features]
    targets = [columns[i] for i in roles.targets]
    for found, text in _findings(features, targets, task, rows[even_rows(len(rows), MOST_ROWS)]):
        if len(found) < len(features):
            yield Notice(text, (leave_out(dataset, [column.name for column in found]),))


def _findings(
    features: list[Column], targets: list[Column], task: Task, rows: Ints
) -> Iterator[tuple[list[Column], str]]:
    if exported := [column for column in features if _is_exported(column.name, targets)]:
        looks = "looks" if len(exported) == 1 else "look"
        told = f"{_listed(exported)} {looks} like a model’s exported answers"
        yield exported, f"{told}, which new rows will not have. {FLATTERS}"
    if len(rows) < FEWEST_ROWS or len(targets) != 1:
        return
    target, name = targets[0], quoted(targets[0].name)
    y = target.values[rows]
    rest = [column for column in features[:MOST_COLUMNS] if column not in exported]
    if task == "classification":
        copies = [column for column in rest if _relabels(column.values[rows], y)]
        how = "the same classes under another name"
    else:
        rest = [column for column in rest if column.kind == "number"]
        copies = [column for column in rest if _rescales(column.values[rows], y)]
        how = "the same amount on another scale"
    if copies:
        gives = "gives the target away: it holds"
        if len(copies) > 1:
            gives = "give the target away: each holds"
        yield copies, f"{_listed(copies)} {gives} {name} again, as {how}. {FLATTERS}"
    rest = [column for column in rest if column not in copies]
    if task == "regression" and len(rest) > 1 and (formula := _formula(rest, y, rows)):
        parts, written = formula
        equation = f"{target.name} = {written}"
        yield parts, f"{_listed(parts)} give the target away: {equation}. {FLATTERS}"


def _listed(columns: Sequence[Column]) -> str:
    return listed([column.name for column in columns])


def _is_exported(name: str, targets: Sequence[Column]) -> bool:
    """By the names that `export.tables` and `predict.for_file` give their columns."""
    name = re.sub(r" \([a-z-]+\)$", "", name)
    if re.fullmatch(r"predicted( \d+)?", name):
        return True
    if not name.startswith(("predicted ", "chance of ")):
        return False
    for target in targets:
        label = name.removeprefix("predicted ").removeprefix("chance of ")
        numbered = target.kind == "number" and re.fullmatch(r"-?\d+", label)
        if name == f"predicted {target.name}" or numbered or label in target.levels:
            return True
    return False


def _relabels(values: Floats, classes: Floats) -> bool:
    """Whether the values and the classes pair off one to one."""
    known = ~np.isnan(values)
    levels, codes = np.unique(values[known], return_inverse=True)
    names, labels = np.unique(classes, return_inverse=True)
    if len(levels) != len(names) or not 2 <= len(names) <= known.sum() // 3 or known.mean() < 0.5:
        return False
    return len(np.unique(codes * len(names) + labels[known])) == len(names)


def _rescales(values: Floats, y: Floats) -> bool:
    """Whether either is the other in other units, or its logarithm."""
    known = ~np.isnan(values)
    values, y = values[known], y[known]
    if len(y) < FEWEST_ROWS or len(np.unique(values)) < 5:
        return False
    if abs(_standard(values) @ _standard(y)) < UNRELATED * len(y):
        return False
    pairs = [(values, y)]
    for log in (np.log, np.log1p):
        if values.min() > (0 if log is np.log else -1):
            pairs.append((log(values), y))
        if y.min() > (0 if log is np.log else -1):
            pairs.append((values, log(y)))
    for first, second in pairs:
        a, b = _standard(first), _standard(second)
        if b.any() and _close(a * np.sign(a @ b), b):
            return True
    return False


def _standard(values: Floats) -> Floats:
    """Brought near 1 first, so that no square overflows."""
    values = values / (np.abs(values).max() or 1.0)
    return (values - float(values.mean())) / (float(values.std()) or 1.0)


def _close(guess: Floats, y: Floats) -> bool:
    return bool(np.mean(np.abs(guess - y) <= SLACK * y.std()) >= AGREEING)


def _formula(columns: list[Column], y: Floats, rows: Ints) -> tuple[list[Column], str] | None:
    """Columns whose plain sum or product is the target, and that written out."""
    x = np.column_stack([column.values[rows] for column in columns])
    if signs := _signs(np.nan_to_num(x), y):  # a blank part adds nothing
        operators = {1: "+", -1: "−"}
    elif y.min() > 0 and (signs := _signs(np.log(np.where(x > 0, x, 1)), np.log(y))):
        operators = {1: "×", -1: "÷"}
    else:
        return None
    order = sorted(signs, key=lambda index: -signs[index])
    terms = [f"{operators[signs[index]]} {columns[index].name}" for index in order]
    written = " ".join(terms[:6]) + (" …" if len(terms) > 6 else "")
    return [columns[index] for index in order], written[2:]


def _signs(x: Floats, y: Floats) -> dict[int, int]:
    """Two or more columns, each with 1 or −1, that add up to y. Empty if there are none."""
    size = max(np.abs(x).max(), np.abs(y).max())
    if y.min() == y.max():
        return {}
    x, y = x / size, y / size
    likeness = np.abs([_standard(column) @ _standard(y) for column in x.T])
    tried = np.sort(np.argsort(-likeness)[: min(MOST_SUMMED, len(y) // 3)])
    # A subtotal would share its weight with its own parts, so it is passed over.
    fresh = np.abs(np.linalg.qr(x[:, tried]).R.diagonal())
    tried = tried[fresh > 1e-9 * np.linalg.norm(x[:, tried], axis=0)]
    x = x[:, tried]
    misses = np.abs(x @ np.linalg.lstsq(x, y, rcond=None)[0] - y)
    best = misses <= np.quantile(misses, 0.9)
    weights = np.linalg.lstsq(x[best], y[best], rcond=None)[0]
    matters = np.abs(weights) * x.std(axis=0) > SLACK * y.std() / 10
    signs = np.where(matters & (np.abs(np.abs(weights) - 1) < 0.1), np.sign(weights), 0)
    if np.count_nonzero(signs) < 2 or signs.max() < 1 or not _close(x @ signs, y):
        return {}
    return {int(index): int(sign) for index, sign in zip(tried, signs, strict=True) if sign}
