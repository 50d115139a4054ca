"""One column in a few figures and a histogram."""

from dataclasses import dataclass

import numpy as np

from chalkstep.engine.base.arithmetic import digits_within, figure
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.data.table import Column
from chalkstep.engine.features.prepare.charts import bin_edges

MOST_BARS = 5  # of a column of labels; the rarer ones share the last


@dataclass(frozen=True, eq=False)
class Summary:
    """`names` has a label for each bar, or for a histogram its two ends."""

    gaps: int
    figures: tuple[tuple[str, str], ...]
    counts: Ints  # (bars, groups)
    names: tuple[str, ...]
    binned: bool


def summarise(column: Column, groups: Ints) -> Summary:
    """`groups` numbers each row's group from 0, and every bar is counted by group."""
    values, width = column.values, int(groups.max(initial=0)) + 1
    if column.has_gaps:
        known = ~np.isnan(values)
        values, groups = values[known], groups[known]
    gaps = len(column.values) - len(values)
    if not len(values):
        return Summary(gaps, (), np.zeros((0, width), np.int64), (), binned=False)
    binned = not column.levels
    figures, bars, names = _numbers(column, values) if binned else _labels(column, values)
    counts = np.bincount(bars * width + groups, minlength=(bars.max() + 1) * width)
    return Summary(gaps, figures, counts.reshape(-1, width), names, binned)


def unit_scale(values: Floats) -> float:
    """A power of two near the largest value. Dividing by it is exact, and keeps squares finite."""
    return float(np.ldexp(0.5, np.frexp(np.nanmax(np.abs(values), initial=0))[1]))


_Bars = tuple[tuple[tuple[str, str], ...], Ints, tuple[str, ...]]


def _numbers(column: Column, values: Floats) -> _Bars:
    size = unit_scale(values)
    scaled = values / size
    low, first, median, third, high = np.quantile(scaled, [0, 0.25, 0.5, 0.75, 1]) * size

    if column.form == "date":
        middle = np.quantile(values, 0.5, method="lower")
        figures, ends = [("median", column.text(middle))], (column.text(low), column.text(high))
    else:
        deviation = float(scaled.std(ddof=1)) * size if len(values) > 1 else np.nan
        digits = digits_within(median, deviation)
        fuller = max(5, digits)
        figures = [
            ("mean", figure(scaled.mean() * size, fuller)),
            ("sample s.d.", figure(deviation, 5)),
            ("median", figure(median, fuller)),
            ("quartiles", f"{figure(first, digits)}, {figure(third, digits)}"),
        ]
        ends = figure(low, fuller), figure(high, fuller)
    measured = values if size < 1e100 else scaled
    bars = np.searchsorted(bin_edges(measured)[1:-1], measured, side="right")
    return tuple(figures), bars - bars.min(), ends


def _labels(column: Column, values: Floats) -> _Bars:
    codes = values.astype(np.int64)
    counts = np.bincount(codes)
    different = int(np.count_nonzero(counts))
    named = different if different <= MOST_BARS else MOST_BARS - 1
    commonest = np.argsort(-counts, kind="stable")[:named]
    bar_of = np.full(len(counts), named)
    bar_of[commonest] = np.arange(named)
    names = [" ".join(column.levels[code][:60].split()) for code in commonest]
    if different > named:
        names.append(f"{different - named:,} others")
    mode = names[0] if counts.max() > 1 else "none"
    return (("distinct", f"{different:,}"), ("mode", mode)), bar_of[codes], tuple(names)
