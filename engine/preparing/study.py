"""What a step of preparation is shown from, and the page that it makes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arithmetic import figure
from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.data.pipeline import Account
from engine.data.preparation import Preparation
from engine.data.prepare import Data
from engine.data.table import Column
from engine.errors import Fix
from engine.explanation import Explanation
from engine.scene.geometry import View
from engine.scene.grid import message_scene
from engine.scene.marks import Scene

HOUSES = Fix("Try the house prices", data="house-prices", tip="Gaps, outliers and a category")
SPAM = Fix("Try the spam messages", data="spam", tip="Text, in classes of unequal size")


@dataclass(frozen=True)
class Request:
    """The step to show, what the user has chosen in it, and the room there is."""

    step: str
    column: int | None
    chart: View
    table: View


@dataclass(frozen=True, eq=False)
class Page:
    """One step: two charts, some rows before and after, and the arithmetic."""

    before: Scene
    after: Scene
    table: Scene
    explanation: Explanation
    columns: Sequence[int] = ()  # those that the step can be shown for
    column: int | None = None
    offers: tuple[Fix, ...] = ()  # other data to load, or changes to the preparation


def empty_page(request: Request, reason: str, *offers: Fix, formulas: Sequence[str] = ()) -> Page:
    """The page of a step that has nothing to do."""
    chart = message_scene("This step has nothing to work on.", request.chart)
    return Page(
        chart,
        chart,
        message_scene("No rows to show.", request.table),
        Explanation(reason, formulas),
        offers=offers,
    )


@dataclass(frozen=True, eq=False)
class Study:
    """Prepared data, with the user's choices."""

    dataset: Dataset
    data: Data
    account: Account
    request: Request
    selected: int | None  # a row of the table

    @property
    def options(self) -> Preparation:
        return self.dataset.preparation

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.dataset.table.columns

    @property
    def source(self) -> list[str]:
        """A line on which rows the step learns from, if any are held out."""
        if not self.options.holds_out:
            return []
        if self.options.leak:
            return ["Leaking: this step also learns from the validation and test rows."]
        return ["Learnt from the training rows only. Held-out rows have no say."]

    def choose(self, columns: Sequence[int], interest: Sequence[float] | None = None) -> int:
        """The user's column if it is among these, or else the most interesting."""
        if self.request.column is not None and self.request.column in columns:
            return self.request.column
        return columns[0 if interest is None else int(np.argmax(interest))]

    def subject(self, *candidates: Ints) -> int:
        """The row that the arithmetic is about: the selected one, or the first candidate."""
        first = next(int(rows[0]) for rows in candidates if len(rows))
        return first if self.selected is None else self.selected

    def point(self, row: int) -> str:
        return f"point {self.dataset.table.ids[row]}"

    def features(self, row: int, column: int) -> Floats:
        """What one cell is encoded as, before any feature is left out or scaled."""
        encoder = next(e for e in self.account.candidates if e.column == column)
        encoded: Floats = encoder.encode(self.columns[column].values[[row]])[0]
        return encoded


def shown(column: Column, value: float) -> str:
    """A cell as a table shows it."""
    if np.isnan(value):
        return "–"
    return figure(value, 5) if column.kind == "number" else column.levels[int(value)]


def brief(text: str, most: int = 40) -> str:
    """The user's text in quotes, cut short if it is long."""
    text = " ".join(text.split())
    return f"“{text if len(text) <= most else text[: most - 1] + '…'}”"
