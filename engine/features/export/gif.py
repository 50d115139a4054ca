"""Frames into a GIF: one palette for them all and no dithering, so that only changes are stored."""

import io
import zlib
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Progress

Pixels = NDArray[np.uint32]  # 0xRRGGBB

COLOURS = 255  # one more stands for “as in the frame before”
EXACT = 32  # the commonest colours, such as the paper's and the classes', are kept as they are
FLAT = 6  # the very commonest fill whole regions, where any ghost would show
SAMPLE = 100_000  # about as many pixels choose the rest
UNNOTICED = 6  # a pixel that changes by no more, out of 255, keeps its colour
AT_ONCE = 8192


class Reel:
    """Keeps its frames packed until the palette is known."""

    def __init__(self) -> None:
        self._frames: list[bytes] = []
        self._shape: tuple[int, ...] = ()
        self._colours: Pixels = np.empty(0, dtype=np.uint32)
        self._counts: Floats = np.empty(0)

    def add(self, pixels: Pixels) -> None:
        self._frames.append(zlib.compress(pixels.tobytes(), 1))
        self._shape = pixels.shape
        colours, counts = np.unique(pixels, return_counts=True)
        self._colours, places = np.unique(np.append(self._colours, colours), return_inverse=True)
        self._counts = np.bincount(places, np.append(self._counts, counts)).astype(float)

    def gif(self, durations: Sequence[int], progress: Progress) -> bytes:
        channels = np.column_stack([self._colours >> shift & 255 for shift in (16, 8, 0)])
        palette = _palette(channels.astype(np.uint8), self._counts)
        codes, entries = np.zeros(1 << 24, dtype=np.uint8), palette.astype(float)
        for start in range(0, len(channels), AT_ONCE):
            some = slice(start, start + AT_ONCE)
            distances = (entries**2).sum(axis=1) - 2 * channels[some] @ entries.T
            codes[self._colours[some]] = distances.argmin(axis=1)

        alike = np.abs(entries[:, None] - entries).max(axis=2) <= UNNOTICED
        alike[:, codes[self._colours[np.argsort(-self._counts)[:FLAT]]]] = False

        def frames() -> Iterator[Image.Image]:
            shown = None
            for index, packed in enumerate(self._frames):
                progress(index / len(self._frames))
                pixels = np.frombuffer(zlib.decompress(packed), np.uint32).reshape(self._shape)
                wanted = codes[pixels]
                shown = wanted if shown is None else np.where(alike[shown, wanted], shown, wanted)
                frame = Image.fromarray(shown)
                frame.putpalette(palette.tobytes())
                yield frame

        file, images = io.BytesIO(), frames()
        next(images).save(
            file, "GIF", save_all=True, append_images=images, duration=list(durations), loop=0
        )
        return file.getvalue()


def _palette(colours: NDArray[np.uint8], counts: Floats) -> NDArray[np.uint8]:
    commonest = np.argsort(-counts)
    if len(colours) <= COLOURS:
        return colours[commonest]
    rest = commonest[EXACT:]
    # The root gives small marks a say against wide regions.
    weights = np.sqrt(counts[rest])
    sample = colours[np.random.default_rng(0).choice(rest, SAMPLE, p=weights / weights.sum())]
    reduced = Image.fromarray(sample[None]).quantize(COLOURS - EXACT, Image.Quantize.MAXCOVERAGE)
    chosen = np.array(reduced.getpalette(), dtype=np.uint8).reshape(-1, 3)[: COLOURS - EXACT]
    return np.unique(np.concatenate([colours[commonest[:EXACT]], chosen]), axis=0)
