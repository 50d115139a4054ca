"""The settings of convolution by hand."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from chalkstep.engine.base.settings import Ui, Unscaled

LONGEST_SIDE, LONGEST_KERNEL = 12, 5
LARGEST_WEIGHT = 1000

Level = Annotated[int, Field(ge=0, le=255)]
Colour = Annotated[
    tuple[Level, Level, Level],
    BeforeValidator(lambda value: value if isinstance(value, list | tuple) else (value,) * 3),
]
Weight = Annotated[float, Field(ge=-LARGEST_WEIGHT, le=LARGEST_WEIGHT)]
Kernel = tuple[tuple[Weight, ...], ...]

PRESETS: dict[str, Kernel] = {
    "Vertical edges": ((-1, 0, 1), (-1, 0, 1), (-1, 0, 1)),
    "Horizontal edges": ((-1, -1, -1), (0, 0, 0), (1, 1, 1)),
    "Outline": ((-1, -1, -1), (-1, 8, -1), (-1, -1, -1)),
    "Sharpen": ((0, -1, 0), (-1, 5, -1), (0, -1, 0)),
    "Blur": ((1 / 9,) * 3,) * 3,
}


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

    colour: Annotated[
        Literal["binary", "grey", "rgb"],
        Ui(
            "Pixels",
            "A pixel is 0 or 1, a brightness from 0 to 255, or three of those.",
            names={"binary": "Binary", "grey": "Grey", "rgb": "Red, green and blue"},
        ),
    ] = "grey"
    stride: Annotated[
        int,
        Field(ge=1, le=LONGEST_SIDE),
        Ui("Stride S", "How many cells the kernel moves at a time.", slider=(1, 4)),
    ] = 1
    padding: Annotated[
        int, Field(ge=0, le=2), Ui("Padding P", "Rings of zeros round the image.", slider=(0, 2))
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
        Ui("Pool window", "Its side, which is also its stride.", slider=(2, 4), folded=True),
    ] = 2
    size: Annotated[
        int,
        Field(ge=1, le=LONGEST_SIDE),
        Ui("Grid size", "A larger picture is shrunk to this.", slider=(2, 12), folded=True),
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
