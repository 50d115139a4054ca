"""A booster's compiled loop grows its trees a batch at a time, so that it can be cancelled."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from chalkstep.engine.algorithms.shared.trees.growing import DEEPEST, Rules, Sorted, watched
from chalkstep.engine.algorithms.shared.trees.stack import Stack, check_size, joined
from chalkstep.engine.base.arrays import Floats, Ints, frozen
from chalkstep.engine.base.progress import report, staying_at

SHARE = 2_000_000  # steps × outputs × rows × columns in a batch


def most_nodes(table: Sorted, rules: Rules) -> int:
    """That one tree can have."""
    widest = max(2, int(table.levels.max()))
    return 2 * int(min(table.columns.shape[1], widest ** (rules.max_depth or DEEPEST)))


def in_batches(
    batch: Callable[[int, Ints], Sequence[Any]],
    table: Sorted,
    outputs: int,
    steps: int,
    key: str,
    is_over: Callable[[Floats], bool] = lambda figures: False,
) -> tuple[Stack, Floats]:
    """All the trees, and a row of figures for each step. `key` is the setting for `steps`.

    `batch(count, watch)` gives the first fields of `Stack` and those figures. It may end the run by
    doing fewer steps, or by a last row that `is_over`.
    """
    stacks, figures = list[Stack](), list[Floats]()
    share = max(1, SHARE // (table.columns.size * outputs))
    for done in range(0, steps, share):
        report(done / steps)
        count = min(share, steps - done)
        *arrays, own = watched(partial(batch, count), table, staying_at(done / steps))
        stacks.append(Stack._make([*(each.copy() for each in arrays), frozen(table.levels > 0)]))
        figures.append(own)
        if len(own) < count or is_over(own[-1]):
            break
        if not done:
            check_size(sum(each.nbytes for each in arrays) // count, steps, key)
    return joined(stacks), frozen(np.vstack(figures))
