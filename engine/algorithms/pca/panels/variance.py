"""The pictures beside PCA's canvas."""

from functools import lru_cache

import numpy as np

from chalkstep.engine.algorithms.pca.selection import (
    PMoment,
    covariances,
    example_cell,
    example_row,
    flat_of,
)
from chalkstep.engine.algorithms.pca.settings import correlates, lost_rows
from chalkstep.engine.algorithms.pca.training import Components
from chalkstep.engine.algorithms.shared.class_colours import (
    NO_IMAGE,
    class_inks,
    counting_axis,
    grey_images,
    has_images,
    upright,
)
from chalkstep.engine.algorithms.shared.descent.tiles import told_apart
from chalkstep.engine.base.arithmetic import figure, sub
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.canvas import signed_codes, spotlight
from chalkstep.engine.data.distances import point_name
from chalkstep.engine.data.picture_folders import palette_of
from chalkstep.engine.scene.geometry import Axis, Rect, View
from chalkstep.engine.scene.grid import message_scene, rows_that_fit, text_grid
from chalkstep.engine.scene.marks import (
    Boxes,
    Curve,
    Key,
    Labels,
    Lines,
    Mark,
    Points,
    Scene,
    Tiles,
)

MOST_BARS = 100
MOST_FIGURES = 8  # more bars than this carry no percentages


def scree(moment: PMoment, view: View) -> Scene:
    state = moment.state
    shares = 100 * state.spectrum.shares[: max(MOST_BARS, state.wanted)]
    count, at = len(shares), np.arange(1.0, len(shares) + 1)
    bars = np.stack([np.column_stack([at - 0.35, 0 * at]), np.column_stack([at + 0.35, shares])], 1)
    kept = np.column_stack([at, shares.cumsum()])
    marks: list[Mark] = [
        Boxes(bars[state.step :], "muted", width=0, fill=0.25, radius=0),
        Boxes(bars[: state.step], "accent", width=0, fill=0.85, radius=0),
        Curve(kept, "text", 1.2),
        Points(kept[state.wanted - 1 : state.wanted], "text", 12.0, "ring"),
    ]
    legend = [Key("running total", "text"), Key("last to keep", "text", "ring")]
    if count <= MOST_FIGURES:
        texts = [f"{share:.1f}%" for share in shares]
        marks.append(Labels(np.column_stack([at, shares]), texts, size=11, offset=(0, -14)))
    if moment.name == "turn":
        variance = flat_of(moment).variance(moment.job.settings.angle)
        level = 100 * variance / state.spectrum.variances.sum()
        marks.append(
            Lines(np.array([[[0, level], [count + 1, level]]]), "accent", 1.6, dashed=True)
        )
        legend.insert(0, Key("your axis", "accent", "dashed"))
    return Scene(
        marks,
        Rect(0.4, count + 0.6, 0, 118),
        (counting_axis("component", count), Axis("% of the variance")),
        caption="Each bar is one component's share of the variance. Click one to keep that many.",
        legend=legend,
        click="bar",
    )


def angles(moment: PMoment, view: View) -> Scene:
    flat, degrees = flat_of(moment), np.linspace(0, 180, 91)
    both = np.array([moment.job.settings.angle, flat.best_angle])
    yours, best = np.column_stack([both, flat.variance(both)])
    marks: list[Mark] = [
        Curve(np.column_stack([degrees, flat.variance(degrees)]), "muted"),
        Points(best[None], "text", 14.0, "ring"),
        Points(yours[None], "accent", 10.0, "circle"),
    ]
    return Scene(
        marks,
        Rect(-4, 184, 0, 1.15 * best[1] or 1.0),
        (Axis("angle of the axis, degrees"), Axis("variance")),
        caption="The variance of the shadows at every angle on the canvas. Drag to turn the axis.",
        legend=[Key("your axis", "accent", "circle"), Key("the most", "text", "ring")],
        click="angle",
    )


def covariance(moment: PMoment, view: View) -> Scene:
    area, names = Rect(8, view.width - 8, view.height - 4, 4), moment.job.data.names
    count = max(1, min(view.width // 70 - 1, rows_that_fit(area), len(names)))
    matrix = covariances(moment.job.data, lost_rows(moment.job), tuple(range(count)))
    short = told_apart(names[:count], area.width / (count + 1))
    rows = [[short[i], *(figure(value) for value in row)] for i, row in enumerate(matrix)]
    a, b = example_cell(moment)
    lit = [(a, b + 1)] if moment.name == "covariance" and max(a, b) < len(rows) else []
    caption = "How every two features vary together."
    if correlates(moment.job):
        caption = "Of standardised features, these are the correlations."
    caption += " In the covariance phase, click for the sum."
    if len(rows) < len(names):
        caption += f" These are the first {len(rows)} of {len(names):,} features."
    marks = text_grid(["", *short], rows, area, lit, pick="cell")
    return Scene(marks, view.pixels, caption=caption)


@lru_cache(maxsize=1)
def _two_scores(state: Components) -> tuple[Floats, Rect]:
    xy = state.scores[:, [0, state.step - 1]] * (1, state.step > 1)
    return xy, Rect.around(xy)


def scores(moment: PMoment, view: View) -> Scene:
    """The first score across, and the latest up."""
    state, job = moment.state, moment.job
    if not state.step:
        return message_scene("The points' scores appear with the first component.", view)
    xy, bounds = _two_scores(state)
    points = Points(xy, class_inks(job.dataset, job.data), id="z", pick="point", keys=job.data.ids)
    up = Axis(f"score {sub('z', state.step)}") if state.step > 1 else Axis("", ("",))
    return Scene(
        [points, spotlight(xy[example_row(moment)])],
        bounds if state.step > 1 else bounds.resized(bounds.width, bounds.width / 10),
        (Axis("score z₁"), up),
        1.0,
        "The points in their new coordinates, with the components as the axes.",
    )


def images(moment: PMoment, view: View) -> Scene:
    """One image and its reconstruction, above the latest components as images."""
    state, dataset, data = moment.state, moment.job.dataset, moment.job.data
    row = example_row(moment)
    if not has_images(dataset, data):
        return message_scene(NO_IMAGE, view)
    spectrum, size = state.spectrum, 0.34 * view.height
    shown = np.array(
        [data.x[row], spectrum.mean, spectrum.rebuilt(state.scores[row, : state.step])]
    )
    top = np.column_stack([view.width * np.array([0.25, 0.5, 0.75]), np.full(3, 0.7 * size)])
    titles = [f"point {point_name(data, row)}", "the mean", f"rebuilt from {state.step}"]
    small = 0.6 * size
    latest = np.arange(state.step)[-max(1, int(view.width / (small + 8))) :]
    across = view.width / 2 + (small + 8) * (np.arange(len(latest)) - (len(latest) - 1) / 2)
    below = np.column_stack([across, np.full(len(latest), 2.1 * size)])
    directions = spectrum.directions[latest]
    codes = signed_codes(upright(dataset, directions / abs(directions).max(1, keepdims=True)))
    marks: list[Mark] = [
        Tiles(top, grey_images(dataset, data, shown), size, palette_of(dataset)),
        Labels(top, titles, offset=(0, size / 2 + 10)),
        Tiles(below, codes, small),
        Labels(below, [sub("u", index + 1) for index in latest], offset=(0, small / 2 + 10)),
    ]
    caption = (
        "An image is the mean plus so much of each component: blue adds ink, orange removes it."
    )
    return Scene(marks, view.pixels, caption=caption)
