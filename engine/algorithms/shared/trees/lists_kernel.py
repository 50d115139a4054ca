"""Keeping each column's rows in sorted order as a tree grows.

Each column is sorted once. A node owns the same stretch of every sorted list, so all its
thresholds are tried in one pass, and a split only has to deal that stretch out to the children.
An entry of a list is a row's number, with the rank of its value in the upper half. Where a node
tries few of many columns, the lists are `by_row` instead, and it sorts just those that it tries.
"""

from typing import Any

import numpy as np

from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.kernels.signatures import IN_TABLE, INT_TABLE
from chalkstep.engine.kernels.simd.compiling import LEAN, compiled

ROW = 0xFFFFFFFF
FEW = 40  # rows, which are quickest sorted by insertion


@compiled(IN_TABLE, INT_TABLE)
def rank(columns: Floats, lists: Ints) -> None:
    """Add the ranks to lists of rows that are in sorted order."""
    for c in range(len(lists)):
        place, before = 0, columns[c, lists[c, 0]]
        for i in range(lists.shape[1]):
            value = columns[c, lists[c, i]]
            place, before = place + (value != before), value
            lists[c, i] |= place << 32


@compiled(**LEAN)
def sort_rows(by_row: Ints, members: Ints, entries: Ints, spare: Ints, starts: Ints) -> None:
    """Fill `entries` with these members' entries, in order of rank."""
    differences = 0
    for i in range(len(members)):
        entries[i] = by_row[members[i] & ROW]
        differences |= entries[i] ^ entries[0]
    for i in range(1, len(entries) if differences > ROW and len(entries) <= FEW else 0):
        entry, place = entries[i], i
        while place and entries[place - 1] > entry:
            entries[place], place = entries[place - 1], place - 1
        entries[place] = entry
    shift = 32
    while len(entries) > FEW and shift < 64 and differences >> shift:  # a byte of rank at a time
        for digit in range(257):
            starts[digit] = 0
        for i in range(len(entries)):
            spare[i] = entries[i]
            starts[1 + (spare[i] >> shift & 255)] += 1
        for digit in range(256):
            starts[digit + 1] += starts[digit]
        for i in range(len(entries)):
            entries[np.uint64(starts[spare[i] >> shift & 255])] = spare[i]
            starts[spare[i] >> shift & 255] += 1
        shift += 8


@compiled(**LEAN)
def deal(entries: Ints, side: Any, sizes: Ints, filled: Ints, spare: Ints) -> None:
    """Move a stretch of a list into its children's stretches, keeping each in sorted order."""
    left = right = np.uint64(0)
    if len(sizes) == 2:  # with no branch to mispredict
        for i in range(len(entries)):
            entries[left] = spare[right] = entry = entries[i]
            right += np.uint64(side[entry & ROW])
            left = np.uint64(i + 1) - right
    else:
        filled[0] = 0
        for child in range(1, len(sizes)):
            filled[child] = filled[child - 1] + sizes[child - 1]
        for entry in entries:
            spare[filled[side[entry & ROW]]] = entry
            filled[side[entry & ROW]] += 1
    for i in range(len(entries) - np.int64(left)):
        entries[left + np.uint64(i)] = spare[i]
