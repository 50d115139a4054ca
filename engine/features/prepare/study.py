"""What a step of preparation is shown from, and the page that it makes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from chalkstep.engine.base.arithmetic import as_shown, figure
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.data.account import Account
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.encoding import Encoder
from chalkstep.engine.data.preparation import Preparation
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.data.row_names import row_names
from chalkstep.engine.data.scaling import Sensitivity
from chalkstep.engine.data.sources import Source
from chalkstep.engine.data.table import Column
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Scene

HOUSES = Fix("Try the house prices", data="house-prices", tip="Gaps, outliers and a category")
SPAM = Fix("Try the spam messages", data="spam", tip="Text, in classes of unequal size")
NOTHING = Scene([], View(1, 1).pixels)


@dataclass(frozen=True)
class StepRequest:
    """The step to show, what the user has chosen in it, and the room there is."""

    step: str
    column: int | None
    chart: View
    table: View


@dataclass(frozen=True)
class ColumnRule:
    """What can be done with the column on show: each choice's words, and the changes it makes."""

    choices: Mapping[str, Mapping[str, Any]]
    chosen: str
    label: str = ""  # if it is about more than that column


@dataclass(frozen=True, eq=False)
class StepPage:
    """One step: two charts, some rows before and after, and the arithmetic."""

    before: Scene
    after: Scene
    table: Scene
    explanation: Explanation
    columns: Sequence[int] = ()  # those that the step can be shown for
    column: int | None = None
    offers: tuple[Fix, ...] = ()  # other data to load, or changes to the preparation
    rule: ColumnRule | None = None
    formula: tuple[str, str] | None = None  # the name and text of the derived column on show
    idle: tuple[str, ...] = ()  # the step's options that have no effect on this data
    trial: bool = False  # the step is not in use, and shows what it would do

    @property
    def empty(self) -> bool:
        return self.before is NOTHING

    @property
    def after_title(self) -> str:
        return "After, if it were used" if self.trial else "After"


def empty_page(
    reason: str, *offers: Fix, formulas: Sequence[str] = (), lines: Sequence[str] = ()
) -> StepPage:
    """The page of a step that has nothing to do."""
    return StepPage(NOTHING, NOTHING, NOTHING, Explanation(reason, formulas, lines), offers=offers)


@dataclass(frozen=True, eq=False)
class StepData:
    """Prepared data, with the user's choices."""

    dataset: Dataset
    data: Data
    account: Account
    request: StepRequest
    selected: int | None  # a row of the table
    sensitivity: Sensitivity  # the algorithm's

    @property
    def options(self) -> Preparation:
        return self.dataset.preparation

    @cached_property
    def sources(self) -> dict[int, Source]:
        return {source.index: source for source in self.account.sources}

    @cached_property
    def columns(self) -> dict[int, Column]:
        """As the steps see them: with logs taken, and derived columns after the table's."""
        made = {index: source.column for index, source in self.sources.items()}
        return dict(enumerate(self.dataset.table.columns)) | made

    def rule(self, key: str, column: int, choices: Mapping[object, str]) -> ColumnRule:
        """The choices for a column under one of the preparation's keys. None is for no rule."""
        name = self.sources[column].key
        changes = {words: self.options.with_rule(key, name, r) for r, words in choices.items()}
        return ColumnRule(changes, choices[dict(getattr(self.options, key)).get(name)])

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

    def row_name(self, row: int) -> str:
        return f"row {self.name(row)}"

    def name(self, row: int) -> str:
        point = int(self.dataset.table.ids[row])
        return row_names(self.dataset).get(point, str(point))

    def features(self, row: int, encoder: Encoder) -> Floats:
        """What one cell is encoded as, before it is scaled."""
        encoded: Floats = encoder.features(encoder.read(self.dataset.table, np.array([row])))[0]
        return encoded


def known(values: Floats) -> Floats:
    return values[~np.isnan(values)]


def cell_figure(value: float) -> str:
    """A number as short as a typed one is given whole."""
    return figure(value, 8 if as_shown(value, 8) == value else 5)


def shown(column: Column, value: float) -> str:
    """A cell as a table shows it."""
    if np.isnan(value):
        return "–"
    return cell_figure(value) if column.kind == "number" else column.levels[int(value)]


def brief(text: str, most: int = 40) -> str:
    """The user's text in quotes, cut short if it is long."""
    text = " ".join(text.split())
    return f"“{text if len(text) <= most else text[: most - 1] + '…'}”"
