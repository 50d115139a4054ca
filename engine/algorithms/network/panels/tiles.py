"""Each unit's own small picture: what it outputs all over the canvas."""

from collections.abc import Sequence

import numpy as np

from chalkstep.engine.algorithms.network.panels.health import dead_units
from chalkstep.engine.algorithms.network.selection import (
    NetworkMoment,
    layers_across,
    selection,
    slice_of,
)
from chalkstep.engine.algorithms.shared.descent.tiles import (
    Picture,
    along_a_line,
    chance_picture,
    signed_picture,
    tile_places,
    within_one,
)
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Boxes, Labels, Mark, Points, Scene, Tiles

TILE_WORK = 10_000_000  # multiplications for all the heat maps together


def unit_tiles(
    moment: NetworkMoment, units: Sequence[Ints], centres: Sequence[Floats], size: float
) -> list[Mark]:
    """For each layer, inputs first, the tiles of some of its units."""
    if along_a_line(moment):
        side = int(np.clip(2 * size, 8, 64))
    else:
        affordable = np.sqrt(TILE_WORK / slice_of(moment).cost(moment.state.problem.network))
        side = int(np.clip(min(size, affordable), 8, 24))
    places = tile_places(moment, side)
    later = zip(layers_across(moment, places), units[1:], strict=True)
    values = [slice_of(moment).inputs(places, units[0]), *(each[shown] for each, shown in later)]
    marks: list[Mark] = []
    for layer, (shown, xy) in enumerate(zip(units, centres, strict=True)):
        if len(shown):
            codes, palette = _picture(moment, layer, values[layer], shown, side)
            keys = np.column_stack([np.full(len(shown), layer), shown])
            marks.append(Tiles(xy, codes, size, palette, pick="unit" if layer else None, keys=keys))
    for dead, shown, xy in zip(dead_units(moment.state), units[1:], centres[1:], strict=False):
        if dead.any():
            marks.append(Points(xy[dead[shown]], "warning", min(size * 0.5, 14), "cross"))
    return marks


def _picture(moment: NetworkMoment, layer: int, own: Floats, shown: Ints, side: int) -> Picture:
    """From the values [unit, place] of the units `shown`."""
    data, network = moment.job.data, moment.state.problem.network
    kinds = ("identity", *network.activations)
    if layer == len(kinds) - 1 and data.task == "classification":
        alone = network.sizes[-1] == 1
        return chance_picture(own, side, data.styles if alone else data.styles[shown])
    if layer == 0:  # a feature that the canvas does not show is left blank
        own = own * (np.ptp(own, axis=1, keepdims=True) > 0)
    if kinds[layer] in ("sigmoid", "threshold"):
        own = 2 * own - 1
    elif kinds[layer] != "tanh":
        own = within_one(own)
    return signed_picture(own, side)


def frame_round(centre: Floats, size: float) -> Boxes:
    """An accent frame round a tile."""
    reach = size / 2 + 2
    return Boxes(np.array([[centre - reach, centre + reach]]), "accent", width=2.0, radius=4.0)


def draw_units(moment: NetworkMoment, view: View) -> Scene:
    """Every unit, however many: a layer to a row, wrapped."""
    sizes, left = moment.state.problem.network.sizes, 62.0
    for pitch in range(120, 3, -1):
        across = max(1, int((view.width - left) // pitch))
        rows = [-(-size // across) for size in sizes[1:]]
        if sum(rows) * pitch + 3 * len(rows) <= view.height:
            break
    tops = np.cumsum([0] + [count * pitch + 3 for count in rows])
    units = [np.arange(0), *(np.arange(size) for size in sizes[1:])]
    centres = [np.empty((0, 2))] + [
        (np.column_stack([shown % across, shown // across]) + 0.5) * pitch + (left, top)
        for shown, top in zip(units[1:], tops, strict=False)
    ]
    size = pitch * 0.88
    names = [f"layer {layer}" for layer in range(1, len(sizes) - 1)] + ["output"]
    places = np.array([(4.0, xy[0, 1]) for xy in centres[1:]])
    marks = [
        *unit_tiles(moment, units, centres, size),
        Labels(places, names, "muted", align="left"),
    ]
    if chosen := selection(moment):
        marks.append(frame_round(centres[chosen[0]][chosen[1]], size))
    caption = "What every unit outputs across the canvas. Click one to follow its arithmetic."
    return Scene(marks, view.pixels, caption=caption)
