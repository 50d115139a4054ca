"""What the family's diagrams share: the place of inputs and outputs, and each unit's picture."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from chalkstep.engine.base.arrays import Bytes, Floats, Ints
from chalkstep.engine.contract.canvas import class_codes, signed_codes
from chalkstep.engine.contract.records import Moment
from chalkstep.engine.scene.geometry import View

Picture = tuple[Bytes, Literal["signed", "classes"]]  # the cells of some tiles, and their palette

HEADER = 26.0  # pixels for the buttons above the layers
FOOTER = 24.0
FILL = 0.84  # a tile's share of the pitch
LARGEST = 60.0  # pixels across a tile
LETTER = 6.5  # pixels across, on average
STRENGTH = 0.85  # of the deepest colour


def margin(names: Sequence[str], widest: float) -> float:
    """The pixels that the names of the inputs, or of the outputs, take beside their tiles."""
    return min(14 + LETTER * max(map(len, names)), widest)


def told_apart(names: Sequence[str], room: float) -> list[str]:
    """Names for `room` pixels. "Outlook = Rain" loses some or all of its column, not its level."""

    def shortened(name: str) -> str:
        column, _, level = name.partition(" = ")
        if not level or len(column) <= 3 or LETTER * len(name) <= room:
            return name
        both = f"{column[:3]}… {level}"
        return both if LETTER * len(both) <= room or len(level) <= 3 else level

    return list(map(shortened, names))


def along_a_line(moment: Moment[Any, Any]) -> bool:
    """Whether only the canvas's horizontal axis is an input, so that a unit is a curve."""
    shown = moment.plane.shown
    one_input = len(moment.job.data.names) == 1 or (shown is not None and shown[1] is None)
    return moment.job.data.task == "regression" or one_input


def tile_places(moment: Moment[Any, Any], side: int) -> Floats:
    """Places all over the canvas, for tiles of `side` cells across."""
    plane, camera = moment.plane, moment.canvas.window
    if not plane.sliced and plane.source:  # the camera is in other units
        plane, camera = plane.source, None
    window = View(1, 1, camera).fit(plane.bounds, plane.aspect)
    return window.grid(side, 1 if along_a_line(moment) else side)


def within_one(values: Floats) -> Floats:
    """Each unbounded unit's values on a scale of its own, from −1 to 1."""
    reach = np.abs(values).max(axis=1, keepdims=True)
    scaled: Floats = values / np.where(reach > 0, reach, 1)
    return scaled


def signed_picture(values: Floats, side: int) -> Picture:
    """For [unit, row] from −1 to 1: heat maps, or the area between the axis and each curve."""
    cells = values.reshape(len(values), -1, side)
    if cells.shape[1] == 1:
        heights = np.linspace(-1.15, 1.15, side)[:, None]
        inside = np.clip((np.abs(cells) - np.abs(heights)) * side / 2.3 + 1, 0, 1)
        cells = np.sign(heights) * inside * (cells * heights > 0)
    return signed_codes(STRENGTH * cells), "signed"


def chance_picture(chances: Floats, side: int, styles: Ints) -> Picture:
    """For [unit, row], in the colour of each unit's class. A lone unit may stand for two."""
    cells = np.broadcast_to(chances.reshape(len(chances), -1, side), (len(chances), side, side))
    if len(styles) > len(chances):
        return class_codes(styles[(cells > 0.5) * 1], np.abs(2 * cells - 1)), "classes"
    return class_codes(styles[:, None, None], cells), "classes"
