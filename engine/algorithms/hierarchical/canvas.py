"""Merges on the canvas: clusters by colour, the links so far, and the pair being joined."""

import numpy as np

from engine.algorithms.hierarchical.distances import deciding_pairs
from engine.algorithms.hierarchical.tree import (
    HMoment,
    merged_so_far,
    node_name,
    point_inks,
    shown_merge,
)
from engine.arithmetic import figure
from engine.arrays import Floats
from engine.scene.canvas import canvas_scene, canvas_window, data_points
from engine.scene.geometry import View
from engine.scene.marks import Curve, Key, Labels, Lines, Mark, Points, Scene

MOST_LINKS = 400
MOST_NAMES = 30
MOST_PAIRS = 60
# The directions that the sides of an outline face.
_ANGLES = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_FACING = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def canvas(moment: HMoment, view: View) -> Scene:
    tree, plane = moment.state, moment.plane
    merged, merge = merged_so_far(moment), shown_merge(moment)
    links = np.arange(max(0, merged - MOST_LINKS), merged)
    ends = plane.project(tree.centres[tree.layout.children[links]])
    marks: list[Mark] = [
        Lines(ends, "muted", opacity=0.6, pick="merge", keys=links),
        data_points(plane, point_inks(moment), size=12.0 if tree.points <= MOST_NAMES else None),
    ]
    facts = [("clusters", f"{tree.points - merged:,}")]
    if merge is not None:
        marks = [*_outlines(moment, merge, view), *marks, *_measure(moment, merge)]
        facts.append(("distance", figure(tree.merges[merge, 2])))
    if tree.points <= MOST_NAMES:
        names = [node_name(moment, row) for row in range(tree.points)]
        marks.append(Labels(plane.xy, names, offset=(0, -14)))
    return canvas_scene(
        plane,
        marks,
        facts,
        [Key("distance measured", "accent"), Key("earlier merge", "muted")],
        "A grey link joins the centres of two merged clusters; click one to see that merge. "
        "Colours stop merging at the cut.",
    )


def _outlines(moment: HMoment, merge: int, view: View) -> list[Mark]:
    """A band round each of the two clusters, or round both once they have merged."""
    tree, window = moment.state, canvas_window(moment.plane, view)
    pixel = np.array([window.width / view.width, window.height / view.height])
    apart = merge == merged_so_far(moment)
    nodes = tree.layout.children[merge] if apart else [tree.points + merge] * 2
    marks: list[Mark] = []
    bands = {
        node: _band(np.take(moment.plane.xy, tree.layout.members(node), axis=0), pixel)
        for node in set(nodes)
    }
    for side, node in enumerate(nodes):  # two bands either way, so that they glide into one
        marks.append(Curve(bands[node], "accent", 1.0, fill=0.05, id=f"band {merge} {side}"))
    for node, band in bands.items():
        if node >= tree.points:
            top = band[[band[:, 1].argmax()]]
            name = [node_name(moment, node)]
            marks.append(Labels(top, name, "accent", offset=(0, -9), bold=True))
    return marks


def _band(xy: Floats, pixel: Floats, margin: float = 24.0) -> Floats:
    """A rounded polygon that clears the points by a margin in pixels."""
    reach = (_FACING @ ((xy - xy[0]) / pixel).T).max(axis=1) + margin
    # Each corner is where a side meets the next.
    along = (np.roll(reach, -1) - reach * np.cos(_ANGLES[1])) / np.sin(_ANGLES[1])
    corners = _FACING * reach[:, None] + _FACING[:, ::-1] * (-1, 1) * along[:, None]
    band: Floats = xy[0] + corners * pixel
    return band


def _measure(moment: HMoment, merge: int) -> list[Mark]:
    """The distance that decided a merge: between points, or between centres."""
    tree, plane = moment.state, moment.plane
    if moment.job.settings.linkage in ("centroid", "ward"):
        centres = plane.project(tree.centres[tree.layout.children[merge]])
        return [Lines(centres[None], "accent", 2.5), Points(centres, "accent", 10.0, "cross")]
    found = deciding_pairs(moment, merge)
    if found is None:
        return []
    rows = found[0]
    if len(rows) == 1:
        return [Lines(plane.xy[rows], "accent", 2.5)]
    sample = np.linspace(0, len(rows) - 1, min(len(rows), MOST_PAIRS)).astype(int)
    return [Lines(plane.xy[rows[sample]], "accent", opacity=0.6)]
