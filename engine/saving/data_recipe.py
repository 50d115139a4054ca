"""A data set as the JSON in a file describes it."""

from typing import Annotated, Any, Literal

from pydantic import Field

from chalkstep.engine.data.origin import Guess, Note, Origin
from chalkstep.engine.data.table import Kind
from chalkstep.engine.saving.parts import Count, Part


class Texts(Part):
    """Many or long texts, as two arrays: their bytes, and where each one ends."""

    utf8: str
    ends: str


class SavedColumn(Part):
    """`values` names an array."""

    name: str
    kind: Kind
    values: str
    levels: tuple[str, ...] | Texts = ()
    unit: str = ""


class SavedLayout(Part):
    """What the rows are."""

    kind: Literal["table", "images", "picture", "text"] = "table"
    height: Count = 0
    width: Count = 0


class SavedSource(Part):
    """The generator of the points."""

    recipe: str
    noise: Annotated[float, Field(ge=0, le=1e12)]
    seed: Count


class SavedData(Part):
    """`ids` names an array."""

    name: str
    columns: Annotated[tuple[SavedColumn, ...], Field(min_length=1)]
    ids: str
    features: tuple[Count, ...]
    targets: tuple[Count, ...]
    drawn: bool = False
    credit: str = ""
    layout: SavedLayout = Field(default_factory=SavedLayout)
    preparation: dict[str, Any] = Field(default_factory=dict)
    source: SavedSource | None = None
    notes: tuple[Note, ...] = ()
    guess: Guess | None = None
    origin: Origin | None = None
