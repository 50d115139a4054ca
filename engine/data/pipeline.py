"""The steps of preparation in order: split, outliers, gaps, codes, best features, resampling."""

from dataclasses import dataclass

import numpy as np

from engine.arithmetic import counted
from engine.arrays import Bools, Ints, every_row, freeze_fields
from engine.data.dataset import Dataset, Task
from engine.data.duplicates import originals
from engine.data.encoding import Encoder, cells, encoded, most_features, spans
from engine.data.outliers import Fence
from engine.data.selection import Scores
from engine.data.splitting import balanced, split, thinned
from engine.data.table import Table
from engine.errors import Fix, InputError

MOST_CLASSES = 100
MOST_CELLS = 50_000_000  # that codes, words and copies may grow a table to
EXAMPLE = Fix("Load an example", command="example")


@dataclass(frozen=True, eq=False)
class Account:
    """What each step did. Rows are places in the table, in order; a copy repeats its row."""

    no_target: int
    repeats: int  # rows dropped as duplicates
    given: Ints  # the rows that the steps may learn from: for training, or all when they leak
    fences: tuple[Fence, ...]
    inliers: Ints  # of those, the ones within the fences
    fitted: Ints  # of those, the ones not dropped for gaps: fills, codes and scales come from them
    gappy: int  # rows dropped for gaps, held-out ones included
    filled: int  # cells, held-out ones included
    candidates: tuple[Encoder, ...]
    encoders: tuple[Encoder, ...]  # what remains of the candidates when only the best are kept
    resampled: Ints  # the fitted rows with the classes evened out
    train: Ints
    validation: Ints
    test: Ints

    def __post_init__(self) -> None:
        freeze_fields(self)

    @property
    def notes(self) -> tuple[str, ...]:
        """A sentence on the rows left out, filled in or added, if there are any."""
        more = len(self.resampled) - len(self.fitted)
        events = (
            (self.no_target, "row", "without a target left out"),
            (self.repeats, "duplicate row", "left out"),
            (len(self.given) - len(self.inliers), "outlier", "left out"),
            (self.gappy, "row", "with gaps left out"),
            (self.filled, "gap", "filled"),
            (more, "row", "added by oversampling"),
            (-more, "row", "left out by undersampling"),
        )
        told = [f"{counted(count, noun)} {fate}" for count, noun, fate in events if count > 0]
        return (", ".join(told) + ".",) if told else ()


def run_steps(dataset: Dataset, task: Task) -> Account:
    """Every step learns from the training rows alone, unless it is told to leak."""
    table, roles, options = dataset.table, dataset.roles(task), dataset.preparation
    usable = targeted = _usable_rows(dataset, task)
    if options.duplicates == "drop":
        read = [table.columns[i] for i in roles.features + roles.targets]
        usable = targeted[originals(read, targeted) == targeted]
    _check_size(dataset, roles.features, len(usable))

    def tagged(rows: Ints) -> tuple[Ints, Ints, Ints]:
        return rows, table.ids[rows], _groups(dataset, task, rows)

    def deal(rows: Ints) -> list[Ints]:
        train, *held = split(*tagged(rows), options) if options.holds_out else _whole(rows)
        return [thinned(*tagged(train), options) if options.train_share < 1 else train, *held]

    given, *held = _whole(usable) if options.leak else deal(usable)

    fences = fit_fences(dataset, task, given)
    inliers = given[~outlying(table, given, fences)] if fences else given
    if not len(inliers):
        raise InputError("Every row counts as an outlier. Widen the limit in the Prepare tab.")

    parts, gappy, filled = [inliers, *held], 0, 0
    gaps = _gaps(table, roles.features)
    if gaps and options.missing == "drop":
        whole = ~np.any(gaps, axis=0)
        gappy = sum(int((~whole[rows]).sum()) for rows in parts)
        parts = [rows[whole[rows]] for rows in parts]
    else:
        filled = sum(int(column[rows].sum()) for column in gaps for rows in parts)
    fitted, *held = parts
    if not len(fitted):
        raise InputError("Every training row has a gap. Fill the gaps in the Prepare tab instead.")

    every = (Encoder.fit(i, table.columns[i], fitted, options) for i in roles.features)
    encoders = candidates = tuple(encoder for encoder in every if encoder.names)
    if not candidates:
        raise InputError("The feature columns are empty, so there is nothing to learn.", EXAMPLE)
    if options.best and task != "clustering":
        kept = score(dataset, task, fitted, candidates).best(options.best)
        pairs = zip(candidates, spans(candidates), strict=True)
        encoders = tuple(encoder.only(kept[span]) for encoder, span in pairs if kept[span].any())

    resampled = fitted
    if options.balance != "none" and task == "classification":
        if options.balance == "oversample":
            sizes = np.bincount(_groups(dataset, task, fitted))
            _check_size(dataset, roles.features, int(sizes.max() * np.count_nonzero(sizes)))
        resampled = balanced(*tagged(fitted), options)

    train, validation, test = deal(resampled) if options.leak else (resampled, *held)
    return Account(
        no_target=len(table) - len(targeted),
        repeats=len(targeted) - len(usable),
        given=given,
        fences=fences,
        inliers=inliers,
        fitted=fitted,
        gappy=gappy,
        filled=filled,
        candidates=candidates,
        encoders=encoders,
        resampled=resampled,
        train=train,
        validation=validation,
        test=test,
    )


def fit_fences(dataset: Dataset, task: Task, rows: Ints) -> tuple[Fence, ...]:
    options, columns = dataset.preparation, dataset.table.columns
    if options.outliers == "keep":
        return ()
    fences = (Fence.fit(i, cells(columns[i], rows), options) for i in measured(dataset, task))
    return tuple(fence for fence in fences if fence)


def measured(dataset: Dataset, task: Task) -> list[int]:
    """The columns that can have outliers: numeric features, and a number to predict."""
    roles = dataset.roles(task)
    read = roles.features + (roles.targets if task == "regression" else ())
    return [i for i in read if dataset.table.columns[i].kind == "number"]


def outlying(table: Table, rows: Ints, fences: tuple[Fence, ...]) -> Bools:
    beyond = np.zeros(len(rows), dtype=bool)
    for fence in fences:
        beyond |= fence.beyond(cells(table.columns[fence.column], rows))
    return beyond


def score(dataset: Dataset, task: Task, rows: Ints, encoders: tuple[Encoder, ...]) -> Scores:
    x = encoded(dataset.table, rows, encoders)
    if task == "classification":
        return Scores.for_classes(x, _groups(dataset, task, rows))
    return Scores.for_number(x, cells(dataset.table.columns[dataset.roles(task).targets[0]], rows))


def _gaps(table: Table, columns: tuple[int, ...]) -> list[Bools]:
    """Which cells are missing, for each of the columns that lacks any."""
    return [np.isnan(table.columns[i].values) for i in columns if table.columns[i].has_gaps]


def _whole(rows: Ints) -> list[Ints]:
    return [rows, rows[:0], rows[:0]]


def _groups(dataset: Dataset, task: Task, rows: Ints) -> Ints:
    """The classes of the rows, numbered from 0; one group if there are no classes."""
    if task != "classification":
        return np.zeros(len(rows), dtype=np.int64)
    codes = cells(dataset.classes, rows).astype(np.int64)
    return (np.cumsum(np.bincount(codes) > 0) - 1)[codes]


def _usable_rows(dataset: Dataset, task: Task) -> Ints:
    """The rows that have a target, once it is clear that the task can be done at all."""
    table, roles = dataset.table, dataset.roles(task)
    if not len(table):
        raise InputError("There are no points yet. Click on the canvas to add some.", EXAMPLE)
    if task == "classification" and not roles.targets:
        raise InputError("This algorithm learns classes, and this data has none.", EXAMPLE)
    if task == "regression" and not roles.targets:
        raise InputError("This algorithm predicts a number, and this data has none.", EXAMPLE)
    if not roles.features:
        raise InputError("There is no column left to learn from.", EXAMPLE)
    gaps = _gaps(table, roles.targets)
    rows = np.flatnonzero(~np.any(gaps, axis=0)) if gaps else every_row(len(table))
    if not len(rows):
        raise InputError("No row has a value in the target column.", EXAMPLE)
    if task == "classification":
        column = dataset.classes
        amounts = dataset.natural_task == "regression"
        if amounts or len(column.levels) > MOST_CLASSES:
            count = len(np.unique(column.values[rows]))
            if amounts or count > MOST_CLASSES:
                told = f"“{column.name}” has {count:,} different values"
                raise InputError(f"{told}, so it does not name classes.", EXAMPLE)
    return rows


def _check_size(dataset: Dataset, features: tuple[int, ...], rows: int) -> None:
    """Refuse, before any of it is built, a table that would grow beyond the memory."""
    table = dataset.table
    width = sum(most_features(table.columns[i], dataset.preparation) for i in features)
    if rows * width > max(MOST_CELLS, len(table) * len(features)):
        # The leading digit of the number of rows that would fit.
        fit = len(table) * MOST_CELLS // (rows * width)
        sample = fit - fit % 10 ** (len(str(fit)) - 1)
        raise InputError(
            f"Prepared, this data would be {rows:,} rows of up to {width:,} features: too many. "
            "Use fewer rows, columns or words, or ordinal codes.",
            Fix(f"Use a sample of {sample:,}", sample=sample),
        )
