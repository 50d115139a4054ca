"""Asking the model on show about a typed input, and about the table's own rows."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.expressions import parse
from chalkstep.engine.data.cell_editing import typed_value
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.editing import typical
from chalkstep.engine.data.new_rows import NEVER_SEEN, features_of
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.data.table import Column, Table
from chalkstep.engine.features.predict.for_file import can_predict
from chalkstep.engine.scene.marks import CANVAS, Ink, Labels, Mark, Points
from chalkstep.engine.scoring.outputs import chances
from chalkstep.engine.scoring.scores import without_threshold
from chalkstep.engine.session.frame import Frame
from chalkstep.engine.session.session import Session

MOST_CHANCES = 4
TYPICAL_ROWS = 10_000


@dataclass(frozen=True)
class Query:
    """What was typed, by column. A column without an entry is a gap, filled as in training."""

    entries: tuple[tuple[int, str], ...] = ()
    rows: Sequence[int] = ()  # of the table, to be predicted as well


@dataclass(frozen=True)
class Answer:
    """Without a verdict, the note says why."""

    verdict: str = ""
    note: str = ""
    chances: tuple[tuple[str, float, int], ...] = ()  # the likeliest classes, with their styles
    rows: Mapping[int, str] = field(default_factory=dict)  # verdicts by the row's id


def asked_columns(dataset: Dataset, task: Task) -> list[int]:
    """The features, and any other columns that a derived one is made of."""
    used = {name for _, formula in dataset.preparation.derived for name in parse(formula).names}
    made_of = (index for index, name in enumerate(dataset.table.names) if name in used)
    return sorted({*dataset.roles(task).features, *made_of})


def typical_entry(column: Column) -> str:
    """A rounded mean or the commonest label, from a spread of rows if there are very many."""
    spread = column.values[:: 1 + len(column.values) // TYPICAL_ROWS]
    value = typical(replace(column, values=spread))
    if np.isnan(value):
        return ""
    if column.form != "number":
        return column.text(round(value))
    # The digits that matter depend on the range: longitudes may differ only in their decimals.
    span = float(np.nanmax(spread)) - float(np.nanmin(spread))
    decimals = 2 - math.ceil(math.log10(span / 3)) if 1e-300 < span < math.inf else 15
    return f"{round(value, decimals):z.15g}"


def ask(session: Session, frame: Frame, query: Query) -> tuple[Frame, Answer]:
    """The answer, and the frame with the typed input marked on its canvas."""
    if not session.algorithm.reads:
        return frame, Answer(note=f"{session.algorithm.title} does not use the table.")
    if session.running is None:
        return frame, Answer(note="The prediction appears once there is a model.")
    moment, algorithm = session.on_screen(), session.algorithm
    job, data = moment.job, moment.job.data

    if not can_predict(algorithm, moment.state, job):
        return frame, Answer(note=f"{algorithm.title} gives no prediction for a new input here.")
    ids, rows = session.dataset.table.ids, {}
    wanted = tuple(sorted(row for row in query.rows if row < len(ids)))
    with suppress(InputError):  # rewound to before a column was changed, the model cannot say
        x = _rows_features(session.dataset, wanted, job.dataset, data)
        if wanted and (table := algorithm.predict(moment.state, job, x)) is not None:
            rows = {int(ids[i]): _verdict(data, row) for i, row in zip(wanted, table, strict=True)}
    try:
        x, note = _typed_features(session.dataset, query.entries, job.dataset, data)
    except InputError as error:
        return frame, Answer(note=str(error).removeprefix("New row 1: "), rows=rows)
    outputs = algorithm.predict(moment.state, job, x)
    if outputs is None or not np.isfinite(x).all() or np.isnan(outputs).any():
        return frame, Answer(note="These values are too large for the model.", rows=rows)

    verdict = _verdict(data, outputs[0])
    if frame.track and frame.track.at_start and not note:
        note = "By the model as it is at the start of the run."
    if algorithm.canvas == CANVAS and (canvas := frame.scenes.get(CANVAS.key)):
        xy = moment.plane.put(x, outputs[:, 0] if data.task == "regression" else None)
        marks = _marks(data, xy, outputs[0], verdict)
        marked = replace(canvas, marks=[*canvas.marks, *marks])
        frame = replace(frame, scenes={**frame.scenes, CANVAS.key: marked})
    plain = algorithm.predict(moment.state, without_threshold(job), x)
    assert plain is not None
    return frame, Answer(verdict, note, _likeliest(data, chances(algorithm, job, plain)), rows)


@lru_cache(maxsize=1)  # the rows in view outlast many frames, as does the typed input
def _rows_features(latest: Dataset, rows: tuple[int, ...], trained: Dataset, data: Data) -> Floats:
    return features_of(latest.table.take(np.array(rows, dtype=np.int64)), trained, data)


@lru_cache(maxsize=1)
def _typed_features(
    latest: Dataset, asked: tuple[tuple[int, str], ...], trained: Dataset, data: Data
) -> tuple[Floats, str]:
    """With a note if a label is new to the model."""
    entries, columns = dict(asked), []
    for index, known in enumerate(latest.table.columns):
        column, value = typed_value(known, entries[index]) if index in entries else (known, np.nan)
        columns.append(replace(column, values=np.array([value], dtype=float)))
    notes: list[str] = []
    x = features_of(Table.of(columns), trained, data, notes)
    return x, next((note.partition(", so ")[0] + "." for note in notes if NEVER_SEEN in note), "")


def _verdict(data: Data, outputs: Floats) -> str:
    if np.isnan(outputs).any():
        return ""
    if data.task == "regression":
        return ", ".join(figure(float(value)) for value in outputs)
    winner = int(outputs.argmax())
    return data.classes[winner] if data.classes else f"cluster {winner + 1}"


def _likeliest(data: Data, shares: Floats | None) -> tuple[tuple[str, float, int], ...]:
    if shares is None:
        return ()
    likeliest = np.sort(np.argsort(-shares[0], kind="stable")[:MOST_CHANCES])
    return tuple((data.classes[i], float(shares[0, i]), int(data.styles[i])) for i in likeliest)


def _marks(data: Data, xy: Floats, outputs: Floats, verdict: str) -> list[Mark]:
    ink: Ink = "accent"
    if data.task != "regression":
        ink = int(data.styles[outputs.argmax()] if data.classes else outputs.argmax())
    if not np.isfinite(xy).all():
        return []
    return [
        Points(xy, "text", 27.0, "star"),
        Points(xy, ink, 18.0, "star"),
        Labels(xy, [f"new: {verdict}"], offset=(0, -24), bold=True, backed=True, room=160),
    ]
