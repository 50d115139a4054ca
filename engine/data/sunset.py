"""A small picture to compress: a sailing boat at sunset, drawn by formula."""

import numpy as np

from chalkstep.engine.base.arrays import Bools, Floats
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.media import picture_data

HEIGHT, WIDTH, HORIZON = 120, 160, 76
SKY = ((36, 44, 112), (122, 66, 140), (228, 96, 104), (255, 178, 84))
SEA = ((214, 122, 96), (62, 84, 138), (14, 44, 84))


def sunset() -> Dataset:
    y, x = np.mgrid[:HEIGHT, :WIDTH].astype(np.float64)
    depth = (y - HORIZON) / (HEIGHT - HORIZON)
    ripples = np.sin(1.9 * y + 2 * np.sin(x / 9 + y))
    pixels = _blend(SKY, y / HORIZON)

    def paint(where: Floats | Bools, colour: Floats | tuple[int, int, int]) -> None:
        pixels[:] += np.clip(where * 1.0, 0, 1)[..., None] * (colour - pixels)

    from_sun = np.hypot(x - 100, y - 60)
    paint(0.8 * np.exp(-from_sun / 24), (255, 214, 120))
    paint(13 - from_sun, (255, 246, 200))
    paint(y - 50 - (x / 14) ** 2 - 3 * np.sin(x / 6), (58, 52, 92))  # far hills
    paint(y - 62 - (x / 14) ** 2 - 2 * np.sin(x / 4), (24, 74, 64))  # near hills
    paint(depth >= 0, _blend(SEA, depth + 0.07 * ripples))
    glitter = np.exp(-(((x - 100) / (9 + 14 * depth.clip(0))) ** 2)) * (0.55 + 0.4 * ripples)
    paint((depth >= 0) * glitter, (255, 222, 140))
    paint(np.minimum.reduce([x - 55, 98 - y, 0.5 * (y - 66) - (x - 55)]), (244, 238, 228))
    paint(np.minimum.reduce([54 - x, 98 - y, 0.5 * (y - 72) + (x - 54)]), (204, 44, 52))
    paint(np.minimum.reduce([y - 99, 106 - y, 119 - y - np.abs(x - 56)]), (30, 22, 34))
    return picture_data("Sunset", np.rint(pixels).astype(np.uint8))


def _blend(colours: tuple[tuple[int, int, int], ...], share: Floats) -> Floats:
    """A gradient through the colours, as `share` goes from 0 to 1."""
    stops = np.linspace(0, 1, len(colours))
    return np.stack([np.interp(share, stops, channel) for channel in np.transpose(colours)], -1)
