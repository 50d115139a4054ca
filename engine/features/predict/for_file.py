"""A model's answers for the rows of another table, and the file that holds them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from chalkstep.engine.base.arithmetic import counted, figure
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.records import Job, State
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.new_rows import (
    UNSEEN,
    NewRows,
    inputs_of,
    matching,
    targets_in,
    values_as,
)
from chalkstep.engine.data.reading.names import is_id_name
from chalkstep.engine.data.reading.notes import quoted
from chalkstep.engine.data.table import Column, Table
from chalkstep.engine.features.export.orders import write_files
from chalkstep.engine.features.export.tables import table_csv
from chalkstep.engine.scoring.outputs import chances, predictions
from chalkstep.engine.scoring.scores import EVEN, threshold_of, without_threshold

ROWS_AT_ONCE = 2000
CHANCE_DECIMALS = 6  # in a file
ROW_NUMBERS = -1  # stands for a column that counts the new rows


@dataclass(frozen=True, eq=False)
class Predictions:
    """One answer for each of the new rows, in their order."""

    job: Job[Any]
    rows: NewRows
    outputs: Floats
    chances: Floats | None  # (rows, classes), before any threshold
    warning: str  # why these are not to be handed in, if they are not
    two_answers: bool  # whether the model tells only one class from the rest
    chances_note: str

    @property
    def answers(self) -> list[Any]:
        return predictions(self.job.data, self.outputs)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.warning, *self.remarks)))

    @cached_property
    def remarks(self) -> tuple[str, ...]:
        """The notes, without the warning."""
        reading = *self._numbering(), *self._lumping(), *self._threshold()
        reading += (self.chances_note,) if self.chances_note else ()
        return (*self.rows.notes, *reading, *self._overflows(), *self._score())

    @cached_property
    def id_column(self) -> int:
        """The column that names the rows: by its name, or as the first unused one that could."""
        table, dataset = self.rows.table, self.job.dataset
        read = matching(table, dataset, inputs_of(self.job.data))
        taken = {*read.values(), *targets_in(table, dataset).values()}
        named = [i for i, name in enumerate(table.names) if is_id_name(name)]
        spare = [i for i in range(len(table.columns)) if i not in taken]
        return next((i for i in named + spare if _all_differ(table.columns[i])), ROW_NUMBERS)

    def sheet(self, kept: tuple[int, ...], with_chances: bool) -> Dataset:
        """The `kept` columns of the new rows, then the predictions as the targets."""
        table = self.rows.table
        numbers = Column("row", "number", table.ids.astype(float))
        columns = [numbers if index == ROW_NUMBERS else table.columns[index] for index in kept]
        said = self._said()
        added = said + self._chance_columns() if with_chances else said
        # Beside the file's features a prediction must not pass for the true value.
        for place, column in enumerate(added):
            name = (
                f"predicted {column.name}" if place < len(said) and len(kept) > 1 else column.name
            )
            while name in (other.name for other in columns):
                name = f"predicted {name}"
            columns.append(replace(column, name=name))
        targets = tuple(range(len(kept), len(kept) + len(said)))
        others = tuple(index for index in range(len(columns)) if index not in targets)
        return Dataset("Predictions", Table(tuple(columns), table.ids), others, targets)

    def _said(self) -> list[Column]:
        data, outputs = self.job.data, self.outputs
        if data.task == "regression":
            finite = np.where(np.isfinite(outputs), outputs, np.nan)
            known = self.job.dataset.table
            trained = (known.columns[known.names.index(name)] for name in data.target_names)
            return [replace(c, values=v) for c, v in zip(trained, finite.T, strict=True)]
        winners = np.where(np.isnan(outputs).any(axis=1), np.nan, outputs.argmax(axis=1))
        if data.task == "clustering":
            return [Column("cluster", "number", winners)]
        return [Column(data.target_names[0], "category", winners, data.classes)]

    def _chance_columns(self) -> list[Column]:
        if self.chances is None:
            return []
        pairs = zip(self.job.data.classes, self.chances.round(CHANCE_DECIMALS).T, strict=True)
        return [Column(f"chance of {name}", "number", values) for name, values in pairs]

    def _numbering(self) -> Iterator[str]:
        if self.job.data.task == "clustering":
            yield "Clusters count from 0 here, as in Python: 0 is cluster 1 of the pictures."

    def _lumping(self) -> Iterator[str]:
        if self.two_answers and (classes := len(self.job.data.classes)) > 2:
            yield (
                "This model tells only one class from the rest, and names all the rest after the "
                f"commonest of them. To predict all {classes} classes, use logistic regression."
            )

    def _threshold(self) -> Iterator[str]:
        if (threshold := threshold_of(self.job)) not in (None, EVEN):
            yield (
                f"The threshold is {threshold:g}, not {EVEN}: “{self.job.data.classes[1]}” is "
                "predicted where its chance is at least that."
            )

    def _overflows(self) -> Iterator[str]:
        if lost := int(np.isnan(self._said()[0].values).sum()):
            yield f"The model overflows on {counted(lost, 'row')}, left without an answer."

    def _score(self) -> Iterator[str]:
        """How the answers compare with the file's own targets, if it has any."""
        data, table = self.job.data, self.rows.table
        places = targets_in(table, self.job.dataset)
        for said in self._said() if data.target_names else ():
            if (place := places.get(said.name)) is None:
                continue
            with suppress(InputError), np.errstate(all="ignore"):  # a target that cannot be read
                truth = values_as(said, table.columns[place], [])
                errors = (said.values - truth)[~np.isnan(truth)]
                if not len(errors):
                    continue
                lead = f"“{said.name}” is known for {counted(len(errors), 'new row')}"
                if data.task != "classification":
                    yield f"{lead}: the RMSE is {figure(float(np.sqrt(np.mean(errors**2))))}."
                    continue
                strange = np.flatnonzero(truth == UNSEEN)
                example = quoted(table.columns[place].cell(strange[0])) if len(strange) else ""
                if len(strange) == len(errors):
                    yield (
                        f"“{said.name}” holds no class that the model knows, so there is no score: "
                        f"it has {example}, and training had labels like {quoted(said.levels[0])}."
                    )
                    continue
                yield f"{lead}: {np.mean(errors == 0):.1%} are predicted rightly."
                if len(strange):
                    yield (
                        f"A class that training never saw, such as {example}, counts as wrong in "
                        f"{counted(len(strange), 'row')}."
                    )


def can_predict(algorithm: AnyAlgorithm, state: State, job: Job[Any]) -> bool:
    """A table of distances has no encoders, and no way to place a new row."""
    data = job.data
    return bool(data.encoders) and algorithm.predict(state, job, data.x[:1]) is not None


def check_predicts(algorithm: AnyAlgorithm, state: State, job: Job[Any]) -> None:
    if not can_predict(algorithm, state, job):
        raise InputError(f"{algorithm.title} cannot predict for new rows of this data.")


def still_learning(algorithm: AnyAlgorithm, state: State) -> bool:
    """Whether further steps would change the model."""
    return state.status == "running" and not algorithm.answers_queries


def predict_rows(
    algorithm: AnyAlgorithm,
    state: State,
    job: Job[Any],
    rows: NewRows,
    progress: Progress = lambda _: None,
) -> Predictions:
    """For a model that passes `check_predicts`."""

    def outputs_for(asked: Job[Any]) -> Floats:
        pieces = []
        for start in range(0, len(rows.x), ROWS_AT_ONCE):
            progress(start / len(rows.x))
            with np.errstate(all="ignore"):  # far from the training rows, a model may overflow
                piece = algorithm.predict(state, asked, rows.x[start : start + ROWS_AT_ONCE])
            assert piece is not None
            pieces.append(piece)
        return np.concatenate(pieces)

    outputs, even = outputs_for(job), without_threshold(job)
    shares = chances(algorithm, job, outputs if even is job else outputs_for(even))
    warning, note = _warning(algorithm, state), algorithm.chances_note
    return Predictions(job, rows, outputs, shares, warning, algorithm.two_classes, note)


def save_sheet(sheet: Dataset, path: Path, progress: Progress) -> list[Path]:
    """A spreadsheet needs a mark to know UTF-8, but a marking script may trip over it."""
    table = sheet.table
    plain = all(text.isascii() for c in table.columns for text in (c.name, *c.levels))
    pieces = chain([] if plain else ["\ufeff"], table_csv(table, progress))
    return write_files({path: (text.encode(errors="replace") for text in pieces)}, progress)


def _warning(algorithm: AnyAlgorithm, state: State) -> str:
    if state.status == "diverged":
        return "The run diverged, so these predictions mean little. Lower the learning rate."
    if still_learning(algorithm, state) and not state.step:
        return "The model has not been trained yet, so these predictions are only its first guess."
    return ""


def _all_differ(column: Column) -> bool:
    return not column.has_gaps and len(np.unique(column.values)) == len(column.values)
