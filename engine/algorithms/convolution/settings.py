"""The settings of convolution by hand."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.settings import Formerly, Ui, Unscaled

LONGEST_SIDE, LONGEST_KERNEL = 12, 5
LARGEST_WEIGHT = 1000
COLOURS, FRAMES = ("red", "green", "blue"), ("first", "second", "third")
PULSES = (2, 2, 3, 9, 9, 8, 9, 3, 2, 7, 2, 2)

Level = Annotated[int, Field(ge=0, le=255)]
Colour = Annotated[
    tuple[Level, Level, Level],
    BeforeValidator(lambda value: value if isinstance(value, list | tuple) else (value,) * 3),
]
Weight = Annotated[float, Field(ge=-LARGEST_WEIGHT, le=LARGEST_WEIGHT)]
# A whole number stays whole, so that its box reads 2 and not 2.0.
Typed = Annotated[Weight, AfterValidator(lambda value: int(value) if value % 1 == 0 else value)]
Kernel = tuple[tuple[Weight, ...], ...]

PRESETS: dict[str, Kernel] = {
    "Vertical edges": ((-1, 0, 1), (-1, 0, 1), (-1, 0, 1)),
    "Horizontal edges": ((-1, -1, -1), (0, 0, 0), (1, 1, 1)),
    "Outline": ((-1, -1, -1), (-1, 8, -1), (-1, -1, -1)),
    "Sharpen": ((0, -1, 0), (-1, 5, -1), (0, -1, 0)),
    "Blur": ((1 / 9,) * 3,) * 3,
}
TAPS = {"Slope": (-1, 0, 1), "Moving average": (1 / 3,) * 3, "Spikes": (-1, 2, -1)}


def _rectangle(rows: tuple[tuple[Any, ...], ...]) -> tuple[tuple[Any, ...], ...]:
    if len({len(row) for row in rows}) > 1 or not all(rows):
        raise ValueError("Its rows must be equally long, and not empty")
    if rows and max(len(rows), len(rows[0])) > LONGEST_SIDE:
        raise ValueError(f"It can have up to {LONGEST_SIDE} rows and columns")
    return rows


def _square(rows: Kernel) -> Kernel:
    if not 1 <= len(rows) <= LONGEST_KERNEL or any(len(row) != len(rows) for row in rows):
        raise ValueError(f"It must be square, with 1 to {LONGEST_KERNEL} rows")
    return rows


class ConvolutionSettings(Unscaled):
    """The image, the kernel, and how it slides."""

    input: Annotated[
        Literal["picture", "signal", "video"],
        Ui(
            "Input",
            "A video is three frames of an animated GIF, or else a spot crossing the picture.",
            names={"picture": "Picture", "signal": "Signal (1-D)", "video": "Video"},
        ),
        Formerly("picture"),
    ] = "picture"
    colour: Annotated[
        Literal["binary", "grey", "rgb"],
        Ui(
            "Pixels",
            "A pixel is 0 or 1, a brightness from 0 to 255, or three of those.",
            names={"binary": "Binary", "grey": "Grey", "rgb": "Red, green and blue"},
            when={"input": ("picture",)},
        ),
    ] = "grey"
    stride: Annotated[
        int,
        Field(ge=1, le=LONGEST_SIDE),
        Ui("Stride S", "How many cells the kernel moves at a time.", slider=(1, 4)),
    ] = 1
    padding: Annotated[
        int, Field(ge=0, le=2), Ui("Padding P", "Rings of zeros round the picture.", slider=(0, 2))
    ] = 0
    pooling: Annotated[
        Literal["max", "average", "sum", "none"],
        Ui(
            "Pooling",
            "How each window of the feature map becomes one number.",
            names={"max": "Max", "average": "Average", "sum": "Sum", "none": "None"},
        ),
    ] = "max"
    pool_size: Annotated[
        int,
        Field(ge=2, le=4),
        Ui(
            "Pool window",
            "Its side, which is also its stride.",
            slider=(2, 4),
            folded=True,
            when={"adaptive": (False,)},
        ),
    ] = 2
    size: Annotated[
        int,
        Field(ge=1, le=LONGEST_SIDE),
        Ui(
            "Grid size",
            "A larger picture is shrunk to this.",
            slider=(2, 12),
            folded=True,
            when={"input": ("picture", "video")},
        ),
    ] = 8
    kernel: Annotated[
        Kernel, AfterValidator(_square), Ui("Kernel", "Its rows of weights.", hidden=True)
    ] = Field(PRESETS["Vertical edges"], validate_default=True)
    image: Annotated[
        tuple[tuple[Colour, ...], ...],
        AfterValidator(_rectangle),
        Ui("Image", "Rows of levels or colours, to use instead of the picture.", hidden=True),
    ] = ()
    drawn_on: Annotated[
        str, Ui("Drawn on", "If named, the only picture that `image` stands in for.", hidden=True)
    ] = ""
    brush: Annotated[Colour, Ui("Brush", "What is painted.", "view", hidden=True)] = (255, 255, 255)
    channel: Annotated[
        int, Field(ge=0, le=2), Ui("Channel", "The colour on show, from 0.", "view", hidden=True)
    ] = 0
    signal: Annotated[
        tuple[Typed, ...],
        Field(min_length=1, max_length=LONGEST_SIDE),
        Ui("Signal", f"Up to {LONGEST_SIDE} numbers.", when={"input": ("signal",)}, made=True),
        Formerly(PULSES),
    ] = Field(PULSES, validate_default=True)
    taps: Annotated[
        tuple[Weight, ...],
        Field(min_length=1, max_length=LONGEST_KERNEL),
        Ui("Taps", "The kernel for a signal.", hidden=True),
        Formerly((-1, 0, 1)),
    ] = Field((-1, 0, 1), validate_default=True)
    frame_weights: Annotated[
        tuple[Typed, ...],
        Field(min_length=len(FRAMES), max_length=len(FRAMES)),
        Ui(
            "Weights in time",
            "Each frame's kernel is the kernel times its number here.",
            when={"input": ("video",)},
        ),
        Formerly((-1, 0, 1)),
    ] = Field((-1, 0, 1), validate_default=True)
    adaptive: Annotated[
        bool,
        Ui("Adaptive pooling", "Fixes the pooled size, and fits the windows to it.", folded=True),
        Formerly(value=False),
    ] = False
    pooled_size: Annotated[
        int,
        Field(ge=1, le=4),
        Ui(
            "Pooled side",
            "However large the map is.",
            slider=(1, 4),
            folded=True,
            when={"adaptive": (True,)},
        ),
        Formerly(2),
    ] = 2

    @property
    def channels(self) -> tuple[str, ...]:
        """Their names, if there are several."""
        if self.input == "picture":
            return COLOURS if self.colour == "rgb" else ()
        return FRAMES if self.input == "video" else ()

    @property
    def weights(self) -> Floats:
        """The kernel that is edited."""
        return np.array([self.taps] if self.input == "signal" else self.kernel, dtype=float)

    @property
    def kernels(self) -> Floats:
        """One for each channel."""
        factors = self.frame_weights if self.input == "video" else (1,) * (len(self.channels) or 1)
        return np.multiply.outer(factors, self.weights) + 0.0

    @property
    def rings(self) -> tuple[int, int]:
        """The padding of rows and of columns."""
        return 0 if self.input == "signal" else self.padding, self.padding

    @property
    def pool_sides(self) -> tuple[int, int]:
        """Of a window or, if adaptive, of the pooled map."""
        side = self.pooled_size if self.adaptive else self.pool_size
        return 1 if self.input == "signal" else side, side

    def with_weights(self, weights: Floats) -> dict[str, Any]:
        """The changes that make this the kernel that is edited."""
        return (
            {"taps": weights[0].tolist()}
            if self.input == "signal"
            else {"kernel": weights.tolist()}
        )
