"""Setting weights by hand: their dials, and the truth table that a gate must match."""

import numpy as np

from chalkstep.engine.algorithms.network.selection import NetworkMoment, model_of, spot_of
from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.scene.geometry import Rect
from chalkstep.engine.scene.grid import ROW_HEIGHT, text_grid
from chalkstep.engine.scene.marks import Boxes, Dial, Focus, Labels, Mark

TABLE_WIDTH = 132.0


def is_gate(dataset: Dataset) -> bool:
    """Whether the data is a truth table of one or two inputs."""
    columns, rows = dataset.table.columns, len(dataset.table)
    small = 2 <= rows <= 4 and len(columns) <= 3 and dataset.natural_task == "classification"
    return small and all(set(column.values.tolist()) <= {0, 1} for column in columns)


def has_truth_table(moment: NetworkMoment) -> bool:
    return moment.job.data.task == "classification" and is_gate(moment.job.dataset)


def users_weights(moment: NetworkMoment) -> list[Floats]:
    """The weights on show, per layer, in the user's units."""
    problem = moment.state.problem
    return problem.network.layers(problem.to_users(spot_of(moment).params))


def dial(
    weights: list[Floats], key: tuple[int, int, int], at: tuple[float, float], width: float
) -> Dial:
    """For a layer, unit and slot. A wide one has a slider."""
    value = float(weights[key[0] - 1][key[1:]])
    span = (-5.0, 5.0) if width > 100 else None
    return Dial(at, value, Focus("weight", key), span, width)


def truth_table(moment: NetworkMoment, right: float, middle: float) -> list[Mark]:
    """Each row's inputs, target and answer. Wrong answers stand out; a row selects its point."""
    data = moment.job.data
    answers = model_of(moment)(data.x).argmax(axis=1)
    rows = [
        [*map(figure, x), data.classes[label], data.classes[answer]]
        for x, label, answer in zip(
            data.scale.undo(data.x).round(9), data.labels, answers, strict=True
        )
    ]
    left, top = right - TABLE_WIDTH, middle - ROW_HEIGHT * (len(rows) + 2) / 2
    edges = top + ROW_HEIGHT * np.arange(1, len(rows) + 2)
    strips = np.array([[(left, y), (right, y + ROW_HEIGHT)] for y in edges[:-1]])
    wrong = answers != data.labels
    verdict = f"{np.count_nonzero(~wrong)} of {len(rows)} right"
    place = np.array([(left + TABLE_WIDTH / 2, edges[-1] + 12)])
    return [
        Boxes(strips, width=0, pick="point", keys=data.ids),
        Boxes(strips[wrong], "warning", width=0, fill=0.2, radius=0),
        *text_grid([*data.names, "y", "net"], rows, Rect(left, right, edges[-1], top)),
        Boxes(strips[[spot_of(moment).row]], "accent", width=1.5, radius=0),
        Labels(place, [verdict], "warning" if wrong.any() else "text", bold=True),
    ]
