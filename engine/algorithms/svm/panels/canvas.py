"""The boundary, the margin on either side of it, and the points sized by their α."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from chalkstep.engine.algorithms.shared.figures import pixel_size
from chalkstep.engine.algorithms.svm.selection import (
    contest,
    judged,
    pair_of,
    shown_fit,
    shown_fits,
    slacks,
    tidy,
)
from chalkstep.engine.algorithms.svm.training import Fit, SvmMoment, scores
from chalkstep.engine.base.arithmetic import figure, vector
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.contract.canvas import (
    GRID_CELLS,
    GRID_VALUES,
    boundary_keys,
    canvas_scene,
    canvas_window,
    contour,
    data_points,
    grid_shape,
    regions,
    spotlight,
)
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Image, Key, Labels, Lines, Mark, Scene
from chalkstep.engine.scene.shapes import shade_codes

WORK = {False: 6_000_000, True: 200_000_000}  # multiplications on a grid, by whether it is fine
FEWEST_CELLS = 300
MOST_SLACKS = 400
DASH, DASH_PITCH = 7.0, 12.0  # pixels


def draw_canvas(moment: SvmMoment, view: View) -> Scene:
    plane, data, fits, fit = moment.plane, moment.job.data, shown_fits(moment), shown_fit(moment)
    cost = sum(one.cost for one in fits)
    cells = int(np.clip(WORK[view.fine] // cost, FEWEST_CELLS, GRID_CELLS))
    model = partial(scores, fits)
    marks: list[Mark] = []
    legend: list[Key] = []
    points, margins = judged(moment, fit, fine=view.fine)
    whole = len(points) == len(fit.alphas)
    if fit.step:
        marks += regions(plane, view, model, data.styles, shaded=False, cells=cells)
        legend += boundary_keys(plane)
    # With a hard margin, the shaded street is what the boundary really keeps clear.
    clear = min(1.0, float(margins.min())) if math.isinf(moment.state.c) else 1.0
    if fit.width and plane.sliced:
        marks += _street(moment, fit, view, cells, clear)
        legend.append(Key("margin", "text", "dashed"))
        if ties := _slack_lines(moment, fit, points, margins):
            marks.append(ties)
            legend.append(Key("slack", "warning"))

    affordable = len(data) * cost <= WORK[view.fine]
    wrong = model(data.x).argmax(axis=1) != data.labels if affordable and fit.step else None
    drawn = data_points(plane, ringed=wrong)
    sizes = np.full(len(data), point_sizes(fit, len(data), np.zeros(1))[0])
    sizes[fit.machine.rows] = point_sizes(fit, len(data), fit.alphas)
    if plane.sample and plane.sample.chosen is not None:
        sizes = sizes[plane.sample.chosen]
    marks.append(replace(drawn, size=sizes) if fit.step else drawn)
    if (pair := pair_of(moment)) and (moment.name != "update" or moment.state.status == "running"):
        ends = plane.at([pair.i.row, pair.j.row])
        marks += [spotlight(ends), *_pair_names(ends)]

    facts = [("support vectors", f"{len(fit.support):,} of {len(fit.alphas):,}")]
    if fit.width:
        facts.append(("width", figure(fit.width)))
        if whole and math.isfinite(moment.state.c):
            facts.append(("slack", figure(slacks(moment, margins).sum(), 3)))
        elif whole and not fit.settled:
            facts.append(("clear", figure(max(0.0, tidy(clear)) * fit.width)))
        if fit.likeness.kind == "linear" and len(data.names) <= 2 and data.scale.method == "none":
            facts += [("w", vector(fit.weights)), ("b", figure(tidy(fit.bias)))]
    scene = canvas_scene(plane, marks, facts, legend, _caption(moment, fit))
    return replace(
        scene, rough=not view.fine and (cells < GRID_CELLS or not affordable or not whole)
    )


def point_sizes(fit: Fit, count: int, alphas: Floats) -> Floats:
    """Pixels across, among `count` points. Even the least support vector stands out."""
    plain = float(np.interp(np.log10(count), (1, 2.5, 4), (7.5, 5.5, 2.0)))
    shares = np.sqrt(alphas / (fit.alphas.max() or 1.0))
    return plain * np.where(alphas > 0, 1.4 + 0.9 * shares, 1.0)


def _street(moment: SvmMoment, fit: Fit, view: View, cells: int, clear: float) -> list[Mark]:
    plane = moment.plane
    columns, rows = grid_shape(view, min(cells, GRID_VALUES // len(plane.origin)))
    window = canvas_window(plane, view)
    window = window.resized(window.width * (1 + 2 / columns), window.height * (1 + 2 / rows))
    f = fit.values(plane.lift(window.grid(columns, rows))).reshape(rows, columns)
    segments = contour(*window.cells(columns, rows), f, (-1.0, 1.0))
    edges = Lines(_dashes(segments, pixel_size(plane, view)), "text", 1.2)
    if clear <= 0:
        return [edges]
    # A cell that an edge runs through is shaded by its share, so that the edge looks smooth.
    steepness = np.hypot(*np.gradient(f)) + 1e-9
    inside = np.clip((clear - np.abs(f)) / steepness + 0.5, 0, 1)
    return [Image(shade_codes(inside), window, "heat", opacity=0.12), edges]


def _dashes(segments: Floats, pixel: Floats) -> Floats:
    """Even dashes along a contour. A dashed pen would begin again in each of its short pieces."""
    moves = segments[:, 1] - segments[:, 0]
    lengths = np.hypot(*(moves / pixel).T)
    reached = np.cumsum(lengths)
    along = np.arange(1e-6, lengths.sum() - DASH - 1, DASH_PITCH)[:, None] + (0, DASH)
    piece = np.searchsorted(reached, along)
    back = (reached[piece] - along) / lengths[piece]
    ends: Floats = segments[piece, 1] - back[..., None] * moves[piece]
    joined = np.hypot(*((ends[:, 1] - ends[:, 0]) / pixel).T) < DASH + 1  # not across two curves
    return np.asarray(ends[joined])


def _slack_lines(moment: SvmMoment, fit: Fit, points: Ints, margins: Floats) -> Lines | None:
    """From each point that falls short to its own edge, where that is a straight line."""
    plane, short = moment.plane, slacks(moment, margins)
    straight = fit.likeness.kind == "linear" and not plane.lookups
    if not straight or (plane.hidden and plane.look != "sums") or math.isinf(moment.state.c):
        return None
    if not 0 < np.count_nonzero(short) <= MOST_SLACKS:
        return None
    points, short = points[short > 0], short[short > 0]
    rows = fit.machine.rows[points]
    moves = (fit.machine.y[points] * short)[:, None]
    places = plane.at(rows)
    if plane.look == "sums":
        ends = places + moves * (1, 0)
    else:
        ends = plane.project(moment.state.x[rows] + moves * fit.weights / fit.norm)
    return Lines(np.stack([places, ends], axis=1), "warning", 1.0, opacity=0.8)


def _caption(moment: SvmMoment, fit: Fit) -> str:
    job = moment.job
    if not fit.step:
        return "Every α is 0, so there is no boundary yet."
    if len(job.data.classes) > 2:
        return (
            f"Colours show the vote. The margin and sizes are of {contest(job.data, fit.machine)}."
        )
    sized = "Large points are support vectors, sized by α."
    # A point that moves also moves the scaling, and an automatic γ that is not rounded.
    steady = fit.likeness.kind == "linear" or job.settings.gamma or job.dataset.drawn
    still = steady and job.data.scale.method == "none" and not moment.plane.hidden
    if fit.settled and still and len(fit.support) < len(fit.alphas):
        return f"{sized} Drag a small one: outside the margin it changes nothing."
    if math.isinf(moment.state.c) and not fit.settled and moment.plane.sliced:
        return f"{sized} The shaded street is clear of points, and must widen to the dashes."
    return sized


def _pair_names(ends: Floats) -> list[Labels]:
    """Each is on the side away from the other, so they stay apart however close the points are."""
    away = -18 if ends[0, 0] <= ends[1, 0] else 18
    return [
        Labels(end[None], [name], "accent", 14, offset=(side, 14), bold=True, backed=True)
        for end, name, side in zip(ends, "ij", (away, -away), strict=True)
    ]
