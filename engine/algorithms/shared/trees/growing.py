"""Growing one tree or many from columns that are sorted once. The interpreter lock is released."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Literal, NamedTuple

import numpy as np

from chalkstep.engine.algorithms.shared.trees.stack import Stack
from chalkstep.engine.algorithms.shared.trees.tree import Nodes, NumericTree, Splits, Tree
from chalkstep.engine.base.arrays import Floats, Ints, frozen
from chalkstep.engine.base.errors import Progress

# "error" is the share that a leaf gets wrong. "mse" is for numbers, and the others for classes.
Criterion = Literal["entropy", "gini", "error", "mse", "gain-ratio"]
MEASURES = {"entropy": 0, "gain-ratio": 0, "gini": 1, "error": 2, "mse": 3}  # as in the kernel
WIDE = 8  # columns for each one drawn, from which it is quicker to sort at every node
DEEPEST = 200  # JSON nested much deeper than this cannot be read back
# The values that answer "yes" are kept as the bits of a threshold, which has room for so many. A
# category with more sets one value against the rest.
MOST_IN_SUBSETS = 53
LARGE = 100_000  # values, from which a tree takes long enough to report its progress


@dataclass(frozen=True)
class Rules:
    """How a tree is grown. Of equal gains the earlier column wins, and then the lower threshold."""

    criterion: Criterion = "entropy"
    max_depth: int = 0  # 0 for `DEEPEST`
    min_leaf: int = 1  # in rows, whatever their weights
    binary: bool = False  # a category is split in two, and not into a branch for each value
    # If not 0, each node tries only so many of the columns that vary within it. They are drawn at
    # random by the tree's `key`, and the first drawn counts as the earlier.
    drawn: int = 0
    above_average: bool = False  # the gain ratio chooses only among gains of at least the average
    kept: int = 1  # how many columns' best questions are recorded at each split


class Sorted(NamedTuple):
    """What every tree on the same rows shares, on any thread."""

    columns: Floats  # (attributes, rows)
    lists: Ints
    levels: Ints  # how many values each category has; 0 for a number
    by_row: bool = False  # the lists have each row's rank in its own place


def sort_columns(
    columns: Floats, levels: Ints, drawn: int = 0, progress: Progress = lambda _: None
) -> Sorted:
    """`columns` is (attributes, rows), with a category's values numbered from 0 below `levels`.

    Give `Rules.drawn` too: if a node tries few columns, keeping them all sorted is a waste.
    """
    from chalkstep.engine.algorithms.shared.trees.lists_kernel import ROW, rank
    from chalkstep.engine.kernels.cores import in_shares

    columns = frozen(np.ascontiguousarray(columns).view())
    lists = np.empty(columns.shape, np.int64)

    def sort(some: slice) -> None:
        lists[some] = np.argsort(columns[some], axis=1)
        rank(columns[some], lists[some])

    in_shares(sort, len(columns), max(1, LARGE // columns.shape[1]), progress)
    if by_row := 0 < WIDE * drawn <= len(columns):
        for own in lists:
            own[own & ROW] = own.copy()
    return Sorted(columns, frozen(lists), frozen(levels.astype(np.int64)), by_row)


def grow(
    table: Sorted,
    y: Ints | Floats,
    rules: Rules,
    weights: Ints | Floats | None = None,
    key: int = 0,
    progress: Progress = lambda _: None,
) -> Tree:
    """A tree for labels, or a `NumericTree` for (rows, targets) if the criterion is "mse".

    Weights may be whole counts or any shares. Rows of weight 0 are left out; one must be left.
    """
    from chalkstep.engine.algorithms.shared.trees import growth_kernel

    weights = np.ones(len(y), np.int64) if weights is None else weights
    problem = problem_of(table, y, rules, weights)
    work = partial(growth_kernel.grow, *problem, np.ascontiguousarray(weights, np.float64), key)

    def tell(depth: int) -> None:  # how deep it will go is a guess, unless there is a limit
        progress(depth / min(rules.max_depth or DEEPEST, depth + len(y).bit_length()))

    nodes, splits, order, _ = watched(work, table, tell)
    numeric = rules.criterion == "mse"
    if not numeric and weights.dtype.kind == "i":
        nodes = *nodes[:-1], nodes[-1].astype(np.int64)
    return (NumericTree if numeric else Tree)(
        Nodes._make(frozen(array.copy()) for array in nodes),
        Splits._make(frozen(array.copy()) for array in splits),
        frozen(order),
        frozen(table.levels > 0),
    )


def watched(work: Callable[[Ints], Any], table: Sorted, tell: Callable[[int], None]) -> Any:
    """Do `work(watch)`, and `tell` the depth reached meanwhile. If that raises, the work stops.

    The kernel cannot pause to report, so on a large table it runs on another thread.
    """
    from chalkstep.engine.kernels.cores import REPORT_SECONDS

    watch = np.zeros(2, np.int64)
    if table.columns.size < LARGE:
        return work(watch)
    with ThreadPoolExecutor(1) as pool:
        grown = pool.submit(work, watch)
        try:
            while wait([grown], REPORT_SECONDS).not_done:
                tell(int(watch[0]))
        finally:
            watch[1] = 1
    return grown.result()


def grow_stack(
    table: Sorted, y: Ints | Floats, rules: Rules, weights: Ints, keys: Ints, watch: Ints
) -> tuple[Stack, Floats]:
    """What `grow` gives for each row of `weights` and its key, in one call and far less memory.

    With the trees comes the impurity that each removes by each column, (trees, attributes).
    """
    from chalkstep.engine.algorithms.shared.trees import growth_kernel

    problem, categorical = problem_of(table, y, rules, weights), frozen(table.levels > 0)
    grower = growth_kernel.many_grower()
    *trees, gains = grower(*problem, weights.astype(np.float64), keys, categorical, watch)
    return Stack._make([*(frozen(array.copy()) for array in trees), categorical]), gains


def problem_of(
    table: Sorted, y: Ints | Floats, rules: Rules, weights: Ints | Floats
) -> tuple[Floats, Ints, Ints, Ints, Floats, Floats, tuple[int, ...]]:
    """The kernel's first arguments. Whole weights must add up to no more than these do."""
    labels, targets, terms = np.empty(0, np.int64), np.empty((0, 0)), np.empty(0)
    if rules.criterion == "mse":
        targets = np.ascontiguousarray(y.reshape(len(y), -1), np.float64)
        outputs = targets.shape[1]
    else:
        labels = np.ascontiguousarray(y, np.int64)
        outputs = int(labels.max()) + 1
    if MEASURES[rules.criterion] == 0 and weights.dtype.kind == "i":
        terms = _entropy_terms(int(weights.sum(axis=-1).max(initial=1)))
    numbers = (
        MEASURES[rules.criterion],
        1 + rules.above_average if rules.criterion == "gain-ratio" else 0,
        outputs,
        min(rules.max_depth or DEEPEST, len(y)),
        min(rules.min_leaf, len(y)),
        min(rules.drawn, len(table.columns)),
        int(rules.binary),
        min(rules.kept, len(table.columns)),
        int(table.by_row),
    )
    return table.columns, table.lists, table.levels, labels, targets, terms, numbers


@lru_cache(maxsize=1)
def _entropy_terms(most: int) -> Floats:
    counts = np.arange(most + 1.0)
    terms: Floats = counts * np.log2(counts.clip(min=1))
    return frozen(terms)
