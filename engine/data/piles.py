"""Setting out points that share a place side by side, so that none hides another."""

from dataclasses import dataclass

import numpy as np

from chalkstep.engine.base.arrays import Floats, Ints

FILL = 0.7  # the share of the way to the next value that the largest pile takes
WIDEST_PITCH = 0.06  # as a share of the canvas
MOST_VALUES = 12  # a column with no more is as good as a category
LOOKED_AT = 5000  # rows


@dataclass(frozen=True, eq=False)
class Piles:
    """Every pile has the same pitch, so that its area shows its count."""

    xy: Floats  # of each point
    centres: Floats  # of each pile
    members: Ints  # the pile of each point
    cell: Floats  # the step from one value to the next, across and up
    pitch: Floats  # the step from one point to the next
    feet: Floats  # the middle of each pile's lower edge
    grid: bool  # whether the sides have so few values that the piles stand clear of each other


def is_discrete(values: Floats) -> bool:
    return len(np.unique(values[:: 1 + len(values) // LOOKED_AT])) <= MOST_VALUES


def piled(xy: Floats, order: Floats) -> Piles:
    """Each pile is filled in rising `order`."""
    (across, column), (up, row) = (np.unique(side, return_inverse=True) for side in xy.T)
    _, first, members, counts = np.unique(
        column * len(up) + row, return_index=True, return_inverse=True, return_counts=True
    )
    cell = np.array([np.median(np.diff(v)) if len(v) > 1 else 1.0 for v in (across, up)])
    shares = cell / (np.ptp(xy, axis=0) + cell)  # of the canvas
    most = int(counts.max())
    widest = int(np.clip(np.ceil(np.sqrt(most * shares[0] / shares[1])), 1, most))
    pitch = cell * np.minimum(FILL / np.array([widest, -(-most // widest)]), WIDEST_PITCH / shares)
    widths = np.minimum(np.ceil(widest * np.sqrt(counts / most)), counts).astype(np.int64)
    shapes = np.column_stack([widths, -(-counts // widths)])
    ranked = np.lexsort((order, members))
    rank = np.empty(len(xy), dtype=np.int64)
    rank[ranked] = np.arange(len(xy)) - (counts.cumsum() - counts)[members[ranked]]
    slots = np.column_stack(np.divmod(rank, widths[members])[::-1])
    places, feet = xy + (slots - (shapes[members] - 1) / 2) * pitch, xy[first]
    feet[:, 1] -= shapes[:, 1] / 2 * pitch[1]
    grid = len(across) * len(up) <= MOST_VALUES**2
    return Piles(places, xy[first], members, cell, pitch, feet, grid)
