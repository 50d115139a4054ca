"""Many trees in a few flat arrays, for predicting quickly."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chalkstep.engine.algorithms.shared.trees.tree import Tree
from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.arrays import Bools, Floats, Ints, every_row, frozen
from chalkstep.engine.base.errors import Fix, InputError

MOST_BYTES = 600_000_000
SHARE = 1_000_000  # rows × trees that are worth a thread
FEWEST_ROWS = 16_384  # in a share, since the more rows a node has, the less each costs


class Stack(NamedTuple):
    """Rows come as `columns_of` gives them. One stops early where its category has no branch."""

    starts: Ints  # tree t's node i is number starts[t] + i; the last is the number of nodes
    links: NDArray[np.int32]  # each node's column, first child (itself for a leaf) and `branch`
    cuts: Floats  # its threshold, or minus its number of children if it has a branch for each value
    values: Floats  # (nodes, outputs)
    categorical: Bools

    @property
    def trees(self) -> int:
        return len(self.starts) - 1

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self)

    def reached(self, columns: Floats, first: int = 0, last: int | None = None) -> Ints:
        """The node where each row stops in each of these trees, (trees, rows)."""
        roots, count = self.starts[:-1][first:last], columns.shape[1]
        rows, bounds = np.tile(every_row(count), len(roots)), np.arange(len(roots) + 1) * count
        return self._reach(columns, roots, bounds, rows).reshape(len(roots), count)

    def reached_by(self, columns: Floats, wanted: Bools) -> Ints:
        """The same as `reached(columns)[wanted]`, without sending the other rows down."""
        bounds = np.append(0, np.count_nonzero(wanted, axis=1).cumsum())
        return self._reach(
            columns, self.starts[:-1], bounds, np.flatnonzero(wanted) % wanted.shape[1]
        )

    def total(self, columns: Floats, first: int = 0, last: int | None = None) -> Floats:
        """The sum of these trees' values, (rows, outputs). Much work is shared among the cores."""
        from chalkstep.engine.algorithms.shared.trees.prediction_kernel import add_up
        from chalkstep.engine.kernels.cores import in_shares

        roots, columns = self.starts[:-1][first:last], np.ascontiguousarray(columns)
        trees = self.categorical, roots, self.links, self.cuts, self.values
        sums = np.zeros((columns.shape[1], self.values.shape[1]))
        share = max(FEWEST_ROWS, SHARE // max(1, len(roots)))
        in_shares(lambda some: add_up(columns, *trees, some.start, sums[some]), len(sums), share)
        return sums

    def _reach(self, columns: Floats, roots: Ints, bounds: Ints, rows: Ints) -> Ints:
        from chalkstep.engine.algorithms.shared.trees.prediction_kernel import reach

        trees = self.categorical, roots, self.links, self.cuts
        reach(np.ascontiguousarray(columns), *trees, bounds, rows)
        return rows


def stacked(trees: Sequence[Tree], values: Sequence[Floats], done: int | None = None) -> Stack:
    """One or more trees, each with (nodes, outputs) values, whole or after `done` splits."""
    from chalkstep.engine.algorithms.shared.trees.prediction_kernel import link

    counts = [tree.total if done is None else done for tree in trees]
    sizes = [tree.splits.made[count] for tree, count in zip(trees, counts, strict=True)]
    starts = np.cumsum([0, *sizes])
    links, cuts = np.empty((starts[-1], 3), np.int32), np.empty(starts[-1])
    for (nodes, splits, _, categorical), count, at in zip(trees, counts, starts, strict=False):
        tests = splits.made, splits.column, splits.threshold, categorical
        link(nodes.split, nodes.branch, *tests, count, links[at:], cuts[at:])
    kept = [own[:size] for own, size in zip(values, sizes, strict=True)]
    every = np.ascontiguousarray(np.concatenate(kept), np.float64)
    return Stack(frozen(starts), frozen(links), frozen(cuts), frozen(every), trees[0].categorical)


def check_size(each: int, trees: int, key: str) -> None:
    """Refuse so many trees of `each` bytes if they are too much, and offer to lower the setting."""
    if trees > (most := max(1, MOST_BYTES // each)):
        fewer = int(str(most)[0].ljust(len(str(most)), "0"))
        raise InputError(
            f"{trees:,} trees of this size would take {each * trees / 1e6:,.0f} MB, and a model "
            f"may take {MOST_BYTES / 1e6:,.0f}. Grow fewer, or smaller ones.",
            Fix(f"Grow {counted(fewer, 'tree')}", {key: fewer}),
        )


def joined(stacks: Sequence[Stack]) -> Stack:
    """The trees of one or more stacks, in order."""
    sizes = np.concatenate([[0], *(np.diff(stack.starts) for stack in stacks)])
    arrays = (frozen(np.concatenate([stack[i] for stack in stacks])) for i in (1, 2, 3))
    return Stack._make([frozen(sizes.cumsum()), *arrays, stacks[0].categorical])
