"""The tables to hand in: responsibilities, densities, components, and those step by step."""

import numpy as np

from chalkstep.engine.algorithms.mixture.maximising import SLIGHT
from chalkstep.engine.algorithms.mixture.selection import (
    MMoment,
    example_component,
    example_row,
    sharing,
    shown,
)
from chalkstep.engine.algorithms.mixture.settings import MJob
from chalkstep.engine.algorithms.mixture.training import Mixture, log_likelihood, log_stretch
from chalkstep.engine.algorithms.shared.listing import by_centre
from chalkstep.engine.base.arithmetic import sub
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.hand_in import MOST_COLUMNS, MOST_ROWS, Entry, HandIn, first_rows
from chalkstep.engine.data.distances import point_name
from chalkstep.engine.data.prepared import Data

MOST_LISTED = MOST_COLUMNS - 3  # components, side by side
LARGEST_LOG = 700.0  # of a number that can be held


def tables(moment: MMoment) -> list[HandIn]:
    data, state = moment.job.data, moment.state
    gaussians, tally, x = sharing(moment), (state.trace or state).tally, data.x[:MOST_ROWS]
    shares, logs = gaussians.shared(x)
    joint, logs = gaussians.log_joint(x) - log_stretch(data), logs - log_stretch(data)
    counts = tally.counts[:MOST_LISTED].tolist()
    numbers, note = range(1, len(counts) + 1), "From before the components move. "
    note = (note if state.trace else "") + first_rows(len(data))
    lit = []
    if moment.name == "maximise" and (j := example_component(moment)) < MOST_LISTED:
        lit = [(row, j + 1) for row in range(len(x))]
    elif moment.name == "expect" and (row := example_row(moment)) < len(x):
        lit = [(row, column) for column in range(len(counts) + 1)]
    responsibilities = HandIn(
        "Responsibilities",
        ["point", *(sub("r", j) for j in numbers)],
        _by_point(data, np.where(shares < SLIGHT, 0, shares)[:MOST_LISTED]),
        [["N", *counts]],
        lit,
        f"Less than {SLIGHT:.5f} is written as 0. {note}".strip(),
    )
    plain = np.abs(logs).max() < LARGEST_LOG
    densities = HandIn(
        "Densities",
        ["point", *(sub("p" if plain else "ln p", j) for j in numbers), "ln p(x)"],
        _by_point(data, np.vstack([(np.exp(joint) if plain else joint)[:MOST_LISTED], logs])),
        [["ℓ", *[""] * len(counts), log_likelihood(tally, data)]],
        lit,
        f"Each weight times its density, in your units. {note}".strip(),
    )
    return [responsibilities, densities, _components(moment)]


def _by_point(data: Data, columns: Floats) -> list[list[Entry]]:
    return [[point_name(data, row), *values] for row, values in enumerate(columns.T.tolist())]


def _components(moment: MMoment) -> HandIn:
    """A column for each, so that any number of features fit."""
    gaussians, data = shown(moment), moment.job.data
    names, size = data.names[: MOST_ROWS // 3], data.scale.size
    means, variances = data.scale.undo(gaussians.means), gaussians.variances * size**2
    lines = [("weight π", gaussians.weights)]
    lines += [(f"mean {name}", means[:, f]) for f, name in enumerate(names)]
    lines += [(f"variance {name}", variances[:, f]) for f, name in enumerate(names)]
    if gaussians.covariances.shape[2] > 1:
        lines += [
            (
                f"covariance {names[f]}, {names[g]}",
                gaussians.covariances[:, f, g] * size[f] * size[g],
            )
            for f, g in np.column_stack(np.triu_indices(len(names), 1))[:MOST_ROWS].tolist()
        ]
    rows: list[list[Entry]] = [[name, *each[:MOST_LISTED].tolist()] for name, each in lines]
    header = ["component", *map(str, range(1, len(rows[0])))]
    note = "In your units." + (
        " The first features." if len(rows) > MOST_ROWS or names != data.names else ""
    )
    return HandIn("Components", header, rows[:MOST_ROWS], note=note)


def step_row(state: Mixture, job: MJob) -> dict[str, Entry]:
    data, gaussians = job.data, state.gaussians
    row = by_centre(data, data.scale.undo(gaussians.means))
    if len(data.names) == 1:
        row |= _numbered("σ", "²", gaussians.variances[:, 0] * data.scale.size**2)
    row |= _numbered("π", "", gaussians.weights)
    return dict(list(row.items())[: MOST_COLUMNS - 2]) | {"ℓ": log_likelihood(state.tally, data)}


def _numbered(symbol: str, power: str, values: Floats) -> dict[str, Entry]:
    return {sub(symbol, j) + power: value for j, value in enumerate(values.tolist(), 1)}
