"""The tables worked by hand in class: a row for each turn, and the weights by epoch."""

from chalkstep.engine.algorithms.perceptron.notation import (
    as_written,
    error_of,
    label_of,
    weight_names,
)
from chalkstep.engine.algorithms.perceptron.settings import PerceptronSettings
from chalkstep.engine.algorithms.perceptron.training import (
    PerceptronJob,
    PerceptronMoment,
    PerceptronState,
    recent_turns,
)
from chalkstep.engine.base.arithmetic import sub
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.hand_in import MOST_COLUMNS, MOST_ROWS, Entry, HandIn
from chalkstep.engine.data.distances import point_name

MOST_INPUTS = (MOST_COLUMNS - 7) // 2  # each has two columns, and there are seven others


def samples_table(moment: PerceptronMoment) -> HandIn:
    """The turns so far, the last filled in as far as its phase, and the epoch's turns to come."""
    state, data, settings = moment.state, moment.job.data, moment.job.settings
    width = min(len(data.names), MOST_INPUTS)
    header = ["point", "epoch", *(sub("x", j + 1) for j in range(width)), "y"]
    z = len(header)
    header += ["z", "ŷ", error_of(1, 1, settings)[0], *_weights(state.weights, settings)]

    def given(row: int, epoch: int) -> list[Entry]:
        label = label_of(state.y[row], settings)
        return [point_name(data, row), epoch + 1, *data.x[row, :width].tolist(), label]

    turns, rows = recent_turns(state, moment.job), list[list[Entry]]()
    for epoch, turn in turns:
        _, first, second = error_of(turn.y, turn.guess, settings)
        worked = turn.z, label_of(turn.guess, settings), first - second
        rows.append([*given(turn.row, epoch), *worked, *_weights(turn.after, settings).values()])
    lit = []
    if turns:
        spans = {"sum": (z, z + 1), "predict": (z + 1, z + 3), "update": (z + 3, len(header))}
        begin, end = spans[moment.name]
        del rows[-1][end:]
        lit = [(len(rows) - 1, column) for column in range(begin, end)]
    if len(rows) < MOST_ROWS:
        start = _weights(turns[0][1].before if turns else state.weights, settings)
        rows.insert(0, ["before", *[""] * (z + 2), *start.values()])
        lit = [(row + 1, column) for row, column in lit]
    if state.part or not turns:
        waiting = state.order[state.part :][: MOST_ROWS - len(rows)]
        rows += [given(row, state.step) for row in waiting]
    rows = [row + [""] * (len(header) - len(row)) for row in rows]
    return HandIn("Samples", header, rows, lit=lit, note=_note(moment, len(turns), width))


def weights_row(state: PerceptronState, job: PerceptronJob) -> dict[str, Entry]:
    return {**_weights(state.weights, job.settings), "updates": state.updates}


def _weights(weights: Floats, settings: PerceptronSettings) -> dict[str, float]:
    written = as_written(weights[: MOST_INPUTS + 1], settings).tolist()
    return dict(zip(weight_names(len(written), settings), written, strict=True))


def _note(moment: PerceptronMoment, shown: int, width: int) -> str:
    state, data = moment.state, moment.job.data
    note = "Each row ends with the weights after that point’s turn."
    if shown < (done := state.step * len(data) + state.part):
        note += f" The last {shown} of {done:,} turns."
    if width < len(data.names):
        note += f" The first {width} of {len(data.names):,} inputs."
    if data.scale.method != "none":
        note += " Inputs and weights are scaled."
    return note
