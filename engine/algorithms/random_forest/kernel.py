"""Drawing rows with replacement, and judging each row by the trees that did not draw it."""

from numba import types

from chalkstep.engine.base.arrays import Bytes, Floats, Ints
from chalkstep.engine.kernels.chance import scramble
from chalkstep.engine.kernels.signatures import IN_INTS, IN_TABLE, INTS, TABLE, VECTOR, WHOLE
from chalkstep.engine.kernels.simd.compiling import compiled

COUNTS = types.uint8[:, ::1]


@compiled(WHOLE, WHOLE, INTS, COUNTS)
def draw(seed: int, first: int, keys: Ints, drawn: Bytes) -> None:
    """For the trees from number `first`: the key for its columns, and its draws of each row."""
    rows = drawn.shape[1]
    for tree in range(len(keys)):
        keys[tree] = scramble(seed, first + tree)
        for i in range(rows):
            drawn[tree, (scramble(~keys[tree], i) & 0xFFFFFFFFF) * rows >> 36] += 1


@compiled(COUNTS, IN_INTS, IN_TABLE, IN_INTS, IN_TABLE, TABLE, INTS, VECTOR, VECTOR, INTS)
def judge(
    drawn: Bytes, reached: Ints, values: Floats, labels: Ints, targets: Floats, sums: Floats,
    voters: Ints, losses: Floats, totals: Floats, judged: Ints,
) -> None:  # fmt: skip
    """Add these trees' votes on the rows that they left out, whose nodes are `reached` in turn.

    After each tree, `totals` gets the sum of the rows' losses, and `judged` how many have one.
    """
    turn = 0
    for tree in range(len(drawn)):
        total, count = 0.0, 0
        for row in range(len(losses)):
            if not drawn[tree, row]:
                voters[row] += 1
                best, squares = 0, 0.0
                for o in range(sums.shape[1]):
                    sums[row, o] += values[reached[turn], o]
                    if not len(labels):
                        squares += (sums[row, o] / voters[row] - targets[row, o]) ** 2
                    elif sums[row, o] > sums[row, best]:
                        best = o
                losses[row] = best != labels[row] if len(labels) else squares / sums.shape[1]
                turn += 1
            total, count = total + losses[row], count + (voters[row] > 0)
        totals[tree], judged[tree] = total, count
