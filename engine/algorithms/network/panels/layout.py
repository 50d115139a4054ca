"""Where the diagram's units stand."""

from dataclasses import dataclass

import numpy as np

from chalkstep.engine.algorithms.network.selection import (
    NetworkMoment,
    Spot,
    output_names,
)
from chalkstep.engine.algorithms.shared.descent.tiles import (
    FILL,
    FOOTER,
    HEADER,
    LARGEST,
    margin,
)
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.scene.geometry import View

LEAST_PITCH = 17.0
MOST_SHOWN = 12  # units of one layer
# A network with numbers on its edges keeps so many pixels over and under a unit, for two more.
NUMBERED_ROOM, NUMBERED_TILE = 34.0, 14.0


@dataclass(frozen=True, eq=False)
class Diagram:
    """For each layer, the units that fit and where they stand."""

    units: list[Ints]
    centres: list[Floats]
    size: float  # of a tile
    pitch: float  # from one tile to the next below
    gap: float  # from one layer to the next
    margins: tuple[float, float]  # for the names of the inputs and of the outputs

    def centre(self, layer: int, unit: int) -> Floats:
        place: Floats = self.centres[layer][np.searchsorted(self.units[layer], unit)]
        return place


def lay_out(moment: NetworkMoment, spot: Spot, view: View, *, numbered: bool = False) -> Diagram:
    sizes = moment.state.problem.network.sizes
    height = max(view.height - HEADER - FOOTER, 3 * LEAST_PITCH)
    room = min(int(height // LEAST_PITCH), MOST_SHOWN)
    # A layer that does not fit gives its last place to a count, and always shows the unit at issue.
    units = [np.arange(size if size <= room else room - 1) for size in sizes]
    for layer, unit in ((spot.layer, spot.unit), (spot.layer - 1, spot.slot - 1)):
        units[layer][-1] = max(units[layer][-1], unit)
    places = [min(size, room) for size in sizes]
    pitch = min(height / max(places), 84.0)

    widest = view.width * (0.25 if len(sizes) < 5 else 0.19 if len(sizes) < 7 else 0.1)
    left, right = (
        margin(moment.state.features.names, widest),
        margin(output_labels(moment), widest),
    )
    width = max(view.width - left - right, 10.0 * len(sizes))
    size = min(pitch * FILL, (0.4 if max(sizes) <= 2 else 0.5) * width / len(sizes), LARGEST)
    if numbered:
        size = max(min(size, pitch - NUMBERED_ROOM, 0.3 * width / len(sizes)), NUMBERED_TILE)
    gap = (width - size) / (len(sizes) - 1)
    centres = []
    for layer, (shown, count) in enumerate(zip(units, places, strict=True)):
        ys = HEADER + height / 2 + (np.arange(len(shown)) - (count - 1) / 2) * pitch
        centres.append(np.column_stack([np.full(len(ys), left + size / 2 + layer * gap), ys]))
    return Diagram(units, centres, size, pitch, gap, (left, right))


def output_labels(moment: NetworkMoment) -> tuple[str, ...]:
    """A lone class name beside the only output would not say what that unit gives."""
    names, kind = output_names(moment), moment.state.problem.network.activations[-1]
    if moment.job.data.task != "classification" or len(names) > 1:
        return names
    return (f"P({names[0]})" if kind == "sigmoid" else "net",)
