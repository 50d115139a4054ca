"""The pictures of t-SNE: the map, and one point's neighbours there and in the data."""

from dataclasses import replace

import numpy as np

from chalkstep.engine.algorithms.shared.class_colours import (
    class_inks,
    class_names,
    colour_keys,
    grey_images,
    has_images,
    two_rows,
)
from chalkstep.engine.algorithms.shared.figures import spokes
from chalkstep.engine.algorithms.tsne.selection import (
    TMoment,
    both_neighbours,
    example_row,
    shown_map,
)
from chalkstep.engine.algorithms.tsne.settings import EARLY
from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.contract.canvas import canvas_scene, data_points, spotlight
from chalkstep.engine.data.picture_folders import palette_of
from chalkstep.engine.scene.geometry import Axis, Rect, View
from chalkstep.engine.scene.marks import Boxes, Key, Labels, Lines, Mark, Points, Scene, Tiles
from chalkstep.engine.scene.shapes import boxes_at

HOVER_PIXELS = 14
ARROW_PIXELS = 70
MOST_NAMES = 20
IN_DATA = Key("nearest in the data", "accent")
ON_MAP = Key("nearest on the map", "text", "ring")


def canvas(moment: TMoment, view: View) -> Scene:
    job, shown, row = moment.job, shown_map(moment), example_row(moment)
    xy, inks = shown.xy, class_inks(job.dataset, job.data)
    bounds = Rect.around(xy, 0.06)
    pixel = view.fit(bounds, 1.0).width / view.width
    marks: list[Mark] = [Points(xy, inks, id="map", pick="point", keys=job.data.ids)]
    if 0 <= inks.max() < MOST_NAMES:  # a class is named once it has gathered in one place
        names = class_names(job.dataset, xy, inks, np.full(2, pixel), 0.6 * xy.std(axis=0).max())
        marks.append(replace(names, offset=(0, -22)))
    legend = [IN_DATA]
    if moment.name == "forces":
        marks += _arrows(moment, row, pixel)
        legend = [Key("pull", "accent"), Key("push", "warning")]
    else:
        marks.append(_links(xy, row, both_neighbours(moment)[0]))
    legend += colour_keys(job.dataset, inks)
    marks += [spotlight(xy[row]), *_hovered(moment, xy, view.fit(bounds, 1.0), pixel)]
    caption = (
        "Near points are alike, but the sizes of groups and the gaps between them mean little."
    )
    if inks.max() >= 0:
        caption += " t-SNE never sees the classes that colour them."
    if 0 < moment.state.step < EARLY and job.settings.exaggeration > 1:
        caption = f"The pull is exaggerated until iteration {EARLY}, so groups may shrink to dots."
    facts = [("loss", figure(shown.forces.loss))]
    facts.append(("perplexity", figure(moment.state.alike.perplexity, 3)))
    caption += " Click a point for its neighbours."
    return Scene(marks, bounds, (Axis("map y₁"), Axis("map y₂")), 1.0, caption, legend, facts)


def _links(xy: Floats, row: int, others: Ints) -> Lines:
    return Lines(spokes(xy[row], xy[others]), "accent", 1.4, id="links")


def _arrows(moment: TMoment, row: int, pixel: float) -> list[Mark]:
    """The two forces on a point, to one scale."""
    trace = moment.state.trace
    assert trace is not None
    forces = np.array([trace.exaggeration * trace.forces.pull[row], trace.forces.push[row]])
    here = trace.xy[row]
    pull, push = here + forces / (np.hypot(*forces.T).max() or 1.0) * ARROW_PIXELS * pixel
    return [
        Lines(np.array([[here, pull]]), "accent", 2.5, arrow=True),
        Lines(np.array([[here, push]]), "warning", 2.5, arrow=True),
    ]


def _hovered(moment: TMoment, xy: Floats, window: Rect, pixel: float) -> list[Mark]:
    """The number of the point under the pointer, and its image, on the side that has room."""
    if moment.pointer is None:
        return []
    gaps = np.hypot(*(xy - moment.pointer).T)
    row, dataset, data = int(gaps.argmin()), moment.job.dataset, moment.job.data
    if gaps[row] > HOVER_PIXELS * pixel:
        return []
    image = has_images(dataset, data)
    at = xy[[row]] + np.where(xy[row] > window.centre, -1, 1) * (52 if image else 26) * pixel
    name = [f"point {data.ids[row]}"]
    marks: list[Mark] = [
        Points(xy[[row]], "text", 14.0, "ring"),
        Labels(at, name, offset=(0, 42 * image), backed=True),
    ]
    if image:
        marks.append(Tiles(at, grey_images(dataset, data, data.x[[row]]), 64, palette_of(dataset)))
    return marks


def neighbours(moment: TMoment, view: View) -> Scene:
    """The point, then a row of its nearest in each space."""
    dataset, data, row = moment.job.dataset, moment.job.data, example_row(moment)
    in_data, on_map = both_neighbours(moment)
    count, rows = len(in_data), np.concatenate([[row], in_data, on_map])
    pitch = min(view.width / (count + 1.8), view.height / 4)
    left = (view.width - pitch * (count + 1.4)) / 2
    names = "Nearest in the data", "Nearest on the map"
    xy, titles = two_rows(view, names, count, left + 1.4 * pitch, pitch)
    xy = np.vstack([(left + pitch / 2, xy[:, 1].mean()), xy])
    shared = np.isin(rows, np.intersect1d(in_data, on_map))
    corners = boxes_at(xy, 0.92 * pitch, 0.92 * pitch)
    look: Mark = Points(xy, class_inks(dataset, data)[rows], pitch / 2.5)
    if has_images(dataset, data):
        look = Tiles(xy, grey_images(dataset, data, data.x[rows]), 0.8 * pitch, palette_of(dataset))
    marks: list[Mark] = [
        titles,
        Boxes(corners, "faint", width=0, pick="point", keys=data.ids[rows]),
        Boxes(corners[shared], "accent", 2.0),
        look,
        Labels(xy, [str(i) for i in data.ids[rows]], "muted", 11, offset=(0, pitch / 2 + 8)),
    ]
    return Scene(
        marks,
        view.pixels,
        caption="Framed neighbours are in both rows. Click one to move on to it.",
        facts=[("neighbours kept", f"{shared.sum() // 2} of {count}")],
    )


def in_the_data(moment: TMoment, view: View) -> Scene:
    plane, job, row = moment.plane, moment.job, example_row(moment)
    in_data, on_map = both_neighbours(moment)
    marks: list[Mark] = [
        data_points(plane, class_inks(job.dataset, job.data), size=5.0),
        _links(plane.xy, row, in_data),
        Points(plane.xy[on_map], "text", 11.0, "ring"),
        spotlight(plane.xy[row]),
    ]
    caption = "The same points before t-SNE."
    if plane.hidden:
        caption += f" Distances use all {len(job.data.names):,} features, not just these two."
    return canvas_scene(plane, marks, legend=[IN_DATA, ON_MAP], caption=caption)
