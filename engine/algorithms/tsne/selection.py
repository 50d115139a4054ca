"""The map and the point that a moment is about."""

import numpy as np

from chalkstep.engine.algorithms.tsne.settings import TsneSettings
from chalkstep.engine.algorithms.tsne.training import Embedding, Trace
from chalkstep.engine.base.arrays import Ints
from chalkstep.engine.contract.records import Moment

SHOWN_NEIGHBOURS = 8

TMoment = Moment[TsneSettings, Embedding]


def shown_map(moment: TMoment) -> Embedding | Trace:
    state = moment.state
    return state.trace if state.trace and moment.name == "forces" else state


def example_row(moment: TMoment) -> int:
    return moment.point or 0


def both_neighbours(moment: TMoment) -> tuple[Ints, Ints]:
    """The example point's nearest in the data, and its nearest on the map."""
    row, xy = example_row(moment), shown_map(moment).xy
    in_data = moment.state.alike.neighbours[row, :SHOWN_NEIGHBOURS]
    gaps = np.hypot(*(xy - xy[row]).T)
    gaps[row] = np.inf
    on_map = np.argpartition(gaps, len(in_data) - 1)[: len(in_data)]
    return in_data, on_map[np.argsort(gaps[on_map])]
