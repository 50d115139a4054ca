"""The picture of a table's columns: for each, its figures beside its histogram."""

import numpy as np

from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Progress
from chalkstep.engine.features.explore.profile import Profile
from chalkstep.engine.features.explore.summary import MOST_BARS, Summary
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.marks import Boxes, Ink, Labels, Lines, Mark, Scene
from chalkstep.engine.scene.shapes import text_at

CARD_HEIGHT, LINE = 112, 16
MARGIN, FIGURES_WIDTH = 6, 190


def cards_that_fit(view: View) -> int:
    return max(1, view.height // CARD_HEIGHT)


def columns_scene(profile: Profile, first: int, view: View, progress: Progress) -> Scene:
    """As many columns as fit, from the one at `first`."""
    table, fit = profile.dataset.table, cards_that_fit(view)
    shown, height = range(first, min(first + fit, len(table.columns))), view.height / fit
    marks: list[Mark] = []
    for place, index in enumerate(shown):
        progress(place / fit)
        top = place * height
        marks += _card(profile, index, Rect(MARGIN, view.width - MARGIN, top + height, top))
    caption = f"All {counted(len(table), 'row')}"
    if profile.keys:
        caption += f", coloured by {profile.dataset.classes.name[:30]}"
    caption += "."
    if len(shown) < len(table.columns):
        caption += f" Columns {shown.start + 1:,} to {shown.stop:,} of {len(table.columns):,}."
    return Scene(marks, view.pixels, caption=caption, legend=profile.keys)


def _card(profile: Profile, index: int, area: Rect) -> list[Mark]:
    column, summary = profile.dataset.table.columns[index], profile.summary(index)
    share = summary.gaps / max(1, len(column.values))
    gaps = f"{summary.gaps:,} ({100 * share:.3g}%)" if summary.gaps else "none"
    names, values = zip(*summary.figures, ("gaps", gaps), strict=True)
    y = area.top + 31 + LINE * np.arange(len(names))
    left, head = np.column_stack([np.full(len(y), area.left), y]), area.top + 12
    form = f"number in {column.unit}" if column.unit and column.form == "number" else column.form
    about = f"{form} · {profile.dataset.role_of(index)}"
    room = area.width - 140
    marks: list[Mark] = [
        text_at(area.left, head, column.name[:200], size=13, align="left", bold=True, room=room),
        text_at(area.right, head, about, "muted", 11, "right"),
        Labels(left, names, "muted", 11, "left"),
        Labels(left, values, align="left", offset=(68, 0), room=FIGURES_WIDTH - 72),
        Lines(np.array([[[area.left, area.bottom - 1], [area.right, area.bottom - 1]]]), "faint"),
    ]
    if not len(summary.counts):
        return marks
    chart = Rect(area.left + FIGURES_WIDTH, area.right, area.bottom - 6, area.top + 25)
    inks: list[Ink] = ["muted" if profile.keys else "accent", *(key.ink for key in profile.keys)]
    return marks + (_histogram if summary.binned else _counts)(summary, chart, inks)


def _stacked(summary: Summary, length: float) -> Floats:
    """(groups + 1, bars): where each group's part of a bar begins and ends."""
    ends = np.cumsum(np.pad(summary.counts, ((0, 0), (1, 0))), axis=1).T
    whole = ends[-1].clip(min=1)
    # A bar of one row among a million must still be seen.
    lengths: Floats = ends / whole * np.maximum(whole / whole.max() * length, 1.5)
    return lengths


def _boxes(corners: list[Floats], drawn: Floats, ink: Ink) -> Boxes:
    xy = np.column_stack(corners).reshape(-1, 2, 2)
    return Boxes(xy[drawn > 0], ink, width=0, fill=0.8, radius=0)


def _histogram(summary: Summary, area: Rect, inks: list[Ink]) -> list[Mark]:
    floor, left = area.bottom - 14, area.left + 44
    edges = np.linspace(left, area.right, len(summary.counts) + 1)
    ends = _stacked(summary, floor - area.top)
    marks: list[Mark] = [
        _boxes([edges[:-1], floor - low, edges[1:] - 1, floor - high], high - low, ink)
        for low, high, ink in zip(ends, ends[1:], inks, strict=False)
    ]
    tallest = f"{summary.counts.sum(axis=1).max():,}"
    return [
        *marks,
        Lines(np.array([[[left, floor], [area.right, floor]]]), "faint"),
        text_at(left - 4, area.top + 5, tallest, "muted", 11, "right"),
        text_at(left, floor + 9, f"min {summary.names[0]}", "muted", 11, "left"),
        text_at(area.right, floor + 9, f"max {summary.names[1]}", "muted", 11, "right"),
    ]


def _counts(summary: Summary, area: Rect, inks: list[Ink]) -> list[Mark]:
    pitch, left = (area.bottom - area.top) / MOST_BARS, area.left + 0.36 * area.width
    y = area.top + pitch * (np.arange(len(summary.counts)) + 0.5)
    totals = [f"{count:,}" for count in summary.counts.sum(axis=1)]
    ends = left + _stacked(summary, area.right - left - 6 - 7 * max(map(len, totals)))
    marks: list[Mark] = [
        _boxes([low, y - 0.38 * pitch, high, y + 0.38 * pitch], high - low, ink)
        for low, high, ink in zip(ends, ends[1:], inks, strict=False)
    ]
    names = np.column_stack([ends[0] - 5, y])
    return [
        *marks,
        Labels(names, summary.names, size=11, align="right", room=left - area.left - 5),
        Labels(np.column_stack([ends[-1] + 4, y]), totals, "muted", 11, "left"),
    ]
