"""Pearson's r for every pair of columns, over the rows that have both."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chalkstep.engine.base.arrays import Floats, Ints, random_rows
from chalkstep.engine.base.errors import Progress
from chalkstep.engine.data.table import Column, Table
from chalkstep.engine.features.explore.summary import unit_scale

MOST_COLUMNS = 1000
MOST_PRODUCTS = 10**10  # rows × columns²; beyond that, a sample of the rows stands in
CELLS_AT_ONCE = 500_000
MOST_RANKED = 30


@dataclass(frozen=True, eq=False)
class Correlations:
    """`r` is NaN for a pair in which a column does not vary."""

    columns: tuple[int, ...]  # of the table
    names: tuple[str, ...]
    r: Floats
    shared: Ints  # for each pair, the rows that have both
    rows: int  # that were read
    more: int  # columns beyond the limit

    @cached_property
    def strongest(self) -> Ints:
        """(pairs, 2), the largest |r| first."""
        pairs = np.argwhere(np.tril(~np.isnan(self.r), -1))
        sizes = np.abs(self.r[pairs[:, 0], pairs[:, 1]])
        return pairs[np.argsort(-sizes, kind="stable")[:MOST_RANKED]]


def correlations(table: Table, progress: Progress) -> Correlations:
    """Of the numbers, and of the categories with two labels, which count as 0 and 1."""
    usable = [index for index, column in enumerate(table.columns) if _is_measured(column)]
    chosen = usable[:MOST_COLUMNS]
    columns, width = [table.columns[index] for index in chosen], len(chosen)
    rows = random_rows(len(table), MOST_PRODUCTS // max(1, width) ** 2)
    # Sums of squares are accurate only about a value that is near the rest.
    origins = []
    for column in columns:
        progress(0.0)
        known = column.values[rows]
        known = known[~np.isnan(known)]
        size = unit_scale(known)
        origins.append(
            (size, np.median(known[:: 1 + len(known) // 999] / size) if len(known) else 0)
        )
    count, sums, squares, products = np.zeros((4, width, width))
    step = CELLS_AT_ONCE // max(1, width)
    for start in range(0, len(rows) if width else 0, step):
        progress(start / len(rows))
        some = rows[start : start + step]
        x = np.array([c.values[some] / s - o for c, (s, o) in zip(columns, origins, strict=True)])
        gaps = np.isnan(x)
        x[gaps] = 0
        present = (~gaps if gaps.any() else ~gaps[:1]).astype(float)  # one row serves for all
        count += present @ present.T
        sums += x @ present.T
        squares += x**2 @ present.T
        products += x @ x.T
    with np.errstate(all="ignore"):
        spread = squares - sums**2 / count
        spread[spread <= 1e-13 * squares] = np.nan
        r = (products - sums * sums.T / count) / np.sqrt(spread * spread.T)
    names, more = tuple(map(_name, columns)), len(usable) - width
    return Correlations(tuple(chosen), names, r.clip(-1, 1), count.astype(int), len(rows), more)


def _is_measured(column: Column) -> bool:
    if column.kind == "category":
        return len(column.used_levels) == 2
    return column.kind != "text"


def _name(column: Column) -> str:
    if column.kind == "category":
        return f"{column.name} = {column.levels[column.used_levels[1]]}"
    return column.name
