"""The state of value iteration."""

from dataclasses import dataclass

import numpy as np

from chalkstep.engine.algorithms.shared.grid_world.base import selected_cell
from chalkstep.engine.algorithms.shared.grid_world.world import world_of
from chalkstep.engine.algorithms.value_iteration.settings import SweepSettings
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.records import Moment, State


@dataclass(frozen=True, eq=False, kw_only=True)
class Values(State):
    """Every cell's value, and the trace of the sweep that gave them."""

    values: Floats
    before: Floats | None = None  # None until there is a sweep to show
    expected: Floats  # (cells, actions): from `before`, or without it from `values`
    change: float = 0.0


VMoment = Moment[SweepSettings, Values]


def values_read(state: Values) -> Floats:
    """The values that `expected` was worked out from."""
    return state.values if state.before is None else state.before


def shown_cell(moment: VMoment) -> int:
    """The selected cell; else the one that changed most, or that has most to gain."""
    state, world, cell = moment.state, world_of(moment.job.settings), selected_cell(moment)
    if cell is not None:
        return cell
    if state.before is None:
        interest = state.expected.max(axis=1) - state.values
    else:
        interest = np.abs(state.values - state.before) * world.bounded
    return int(np.where(world.floor, interest, -np.inf).argmax())
