"""The marks that every picture is made of.

Positions are in scene units and must be finite; sizes, widths and offsets are in pixels. Marks
are painted in order. One with an `id` glides from its place in the frame before at slow speeds.
One with `pick` can be selected: a click on item i gives `Focus(pick, keys[i])`, or `(i,)` without
keys. With `drag` as well, dragging it sends that focus to the algorithm's `react`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from chalkstep.engine.base.arrays import Bools, Bytes, Floats, Ints
from chalkstep.engine.scene.geometry import Axis, Rect

MOST_SHAPES = 2500  # more points than this in view are painted as dots, without rings


@dataclass(frozen=True)
class Blend:
    """One class's look, with a share of another's colour mixed in."""

    first: int
    second: int
    share: float


# A colour of the theme, the number of a class, or red, green and blue. "plus" and "minus" are the
# two ends of the signed palette, and are also the colours of classes 1 and 0.
Rgb = tuple[int, int, int]
Ink = Literal["text", "muted", "faint", "paper", "accent", "warning", "plus", "minus"] | int | Rgb
# "class" gives each point its class's own shape, and "hollow" its outline.
Shape = Literal["class", "hollow", "circle", "ring", "centroid", "cross", "star"]
# How an image's bytes become colours:
#   signed   0 is "minus", 128 is clear and 255 is "plus"
#   classes  16 × (class mod 16) + strength from 0 (clear) to 15; always soft
#   heat     0 is clear and 255 is the accent
#   grey     0 is the paper and 255 is the text colour
#   brightness, darkness   black to white, and white to black, whatever the theme
Palette = Literal["signed", "classes", "heat", "grey", "brightness", "darkness"]


@dataclass(frozen=True)
class Focus:
    """What the user selected, such as `Focus("point", (id,))` or `Focus("weight", (1, 0, 2))`."""

    kind: str
    key: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class BaseMark:
    """What every mark has."""

    id: str | None = None
    pick: str | None = None
    keys: Ints | None = None  # (items,) or (items, numbers per key)
    drag: bool = False
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Points(BaseMark):
    """Markers. `ink` may give a class per point, where −1 is no class."""

    xy: Floats
    ink: Ink | Ints = "muted"
    size: float | Floats | None = None  # across; None suits the number of points
    shape: Shape = "class"
    ringed: Bools | None = None  # misclassified points
    hollow: bool = False  # outlined only, as points that were held out of training are
    colours: Bytes | None = None  # (inks, 3): with these, `ink` gives each point's place in them
    room: float | None = None  # pixels to the next point, which no marker or ring may outgrow
    offset: tuple[float, float] = (0.0, 0.0)  # rightwards and downwards, to stand beside a label
    blends: Sequence[Blend] = ()  # with these too, `ink` gives each point's place in them


@dataclass(frozen=True, eq=False)
class Lines(BaseMark):
    """Separate segments, (segments, 2 ends, 2). `ink` may give a class per segment.

    `strength`, from −1 to 1, overrides `ink`: its sign picks "plus" or "minus", and its size thins
    and fades the segment. Thousands of segments are quick only at width 1.
    """

    xy: Floats
    ink: Ink | Ints = "text"
    width: float = 1.0
    strength: Floats | None = None
    dashed: bool = False
    arrow: bool = False
    flow: int = 0  # at slow speeds a pulse runs along each segment: 1 forwards, −1 backwards


@dataclass(frozen=True, eq=False)
class Curve(BaseMark):
    """Joined points. With `fill`, a closed shape whose inside has that opacity."""

    xy: Floats
    ink: Ink = "text"
    width: float = 2.0
    dashed: bool = False
    fill: float = 0.0
    by_step: bool = False  # x only rises, so on screen a few points for each pixel are enough


@dataclass(frozen=True, eq=False)
class Image(BaseMark):
    """Bytes, (rows from the bottom edge, columns), stretched over a rectangle.

    With a third axis of red, green and blue they are true colour, and the palette is not used.
    """

    codes: Bytes
    rect: Rect
    palette: Palette = "grey"
    smooth: bool = True
    colours: Bytes | None = None  # (codes, 3): a palette of the picture's own


@dataclass(frozen=True, eq=False)
class Tiles(BaseMark):
    """Small framed images, (tiles, rows from the bottom, columns), centred on `xy`."""

    xy: Floats
    codes: Bytes
    size: float
    palette: Palette = "signed"


@dataclass(frozen=True, eq=False)
class Boxes(BaseMark):
    """Rectangles, (boxes, 2 opposite corners, 2): outlined at `width`, filled at opacity `fill`."""

    xy: Floats
    ink: Ink | Ints = "faint"
    width: float = 1.0
    fill: float = 0.0
    radius: float = 3.0


@dataclass(frozen=True, eq=False)
class Labels(BaseMark):
    """Plain text, about 6.5 pixels a character at size 12. Text wider than `room` is shortened."""

    xy: Floats
    texts: Sequence[str]
    ink: Ink = "text"
    size: float = 12.0
    align: Literal["left", "centre", "right"] = "centre"
    offset: tuple[float, float] = (0.0, 0.0)  # rightwards and downwards
    bold: bool = False
    backed: bool = False  # on a patch of paper, to stay readable over other marks
    room: float | None = None
    angle: float = 0.0  # degrees anticlockwise, about each place


@dataclass(frozen=True, eq=False)
class Button(BaseMark):
    """A button 20 pixels high, centred on `at`, that changes settings. With none it is off."""

    at: tuple[float, float]
    text: str
    tip: str
    changes: Mapping[str, object] = field(default_factory=dict)
    width: float = 20.0


@dataclass(frozen=True, eq=False)
class Dial(BaseMark):
    """A number to type over, 20 pixels high and centred on `at`; with a `span`, a slider too.

    A new value goes to `react` as `focus` dragged to (value, 0).
    """

    at: tuple[float, float]
    value: float
    focus: Focus
    span: tuple[float, float] | None = None
    width: float = 60.0
    cell: bool = False  # it lies unseen over a cell that is drawn anyway, and may be empty: NaN


Mark = Points | Lines | Curve | Image | Tiles | Boxes | Labels | Button | Dial


@dataclass(frozen=True)
class Key:
    """One entry of a legend."""

    label: str
    ink: Ink
    sign: Literal["line", "dashed"] | Shape = "line"


@dataclass(frozen=True)
class Rule:
    """An upright line through a whole plot, however it is zoomed."""

    x: float
    ink: Ink = "muted"
    dashed: bool = False
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class ColourBar:
    """What colours stand for: `codes` are the palette's bytes at even steps from low to high."""

    title: str
    low: float
    high: float
    palette: Palette
    codes: Bytes

    @classmethod
    def of(
        cls, title: str, low: float, high: float, palette: Palette, code: Callable[[Floats], Bytes]
    ) -> "ColourBar | None":
        """`code` is what colours the picture itself. A single value needs no bar."""
        if not high - low > 1e-12 * abs(high):
            return None
        return cls(title, low, high, palette, code(np.linspace(low, high, 64)))


@dataclass(frozen=True, eq=False)
class Scene:
    """One panel's picture."""

    marks: Sequence[Mark]
    bounds: Rect  # what to show until the user pans or zooms
    axes: tuple[Axis, Axis] | None = None
    aspect: float | None = None  # vertical units that look as long as one horizontal unit
    caption: str = ""  # how to read and use the picture: at most about 130 characters
    legend: Sequence[Key] = ()
    facts: Sequence[tuple[str, str]] = ()  # live figures, such as ("loss", "0.213")
    click: str | None = None  # a press or drag on the background goes to `react` as Focus(click)
    rough: bool = False  # drawn coarsely for speed; it is asked for again with a `fine` view
    rows: str = ""  # what the facts are of, such as "455 training rows"
    classes: Sequence[Key] = ()  # for an export's legend; the window has one of its own
    locked: bool = False  # its sides are not columns, so no point can be placed or moved
    rules: Sequence[Rule] = ()
    colour_bar: ColourBar | None = None  # it takes its room from the view

    def has_handle(self, handle: Focus) -> bool:
        """Whether a drag in this picture could send this focus to `react`."""
        return handle == Focus(self.click or "") or any(_is_handle(m, handle) for m in self.marks)


def _is_handle(mark: Mark, handle: Focus) -> bool:
    if isinstance(mark, Dial):
        return mark.focus == handle
    if isinstance(mark, Button | Image) or not mark.drag or mark.pick != handle.kind:
        return False
    keys = np.arange(len(mark.xy)) if mark.keys is None else mark.keys
    return list(handle.key) in np.column_stack([keys]).tolist()


@dataclass(frozen=True)
class Panel:
    """A picture beside the canvas. A plot has axes, pans and zooms; a diagram is in pixels."""

    key: str
    title: str
    kind: Literal["plot", "diagram"] = "plot"


CANVAS = Panel("canvas", "Canvas")
AS_BEFORE = "", ""  # in a `brief` view, stands for the fact that was last in its place
