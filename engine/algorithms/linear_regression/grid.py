"""Grid search: try every combination of weights, in the user's units, and keep the best."""

from dataclasses import replace

import numpy as np

from chalkstep.engine.algorithms.linear_regression.training import LinearState
from chalkstep.engine.algorithms.shared.descent.steps import Problem
from chalkstep.engine.base.arithmetic import counted, figure
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Fix, InputError

VALUES = np.linspace(-5, 5, 21)
MOST_WEIGHTS = 3
MANY = 9  # the weights of a 2-2-1 network
TRIES_A_SECOND = 1000
YEAR = 365.25 * 86400
DESCEND = Fix("Use gradient descent", {"solver": "descent"})


def free_weights(problem: Problem) -> int:
    return problem.network.sizes[0] + problem.network.bias


def tries(problem: Problem) -> int:
    return int(len(VALUES) ** free_weights(problem))


def duration(weights: int) -> str:
    """How long the search would take, in words."""
    seconds = float(len(VALUES) ** weights / TRIES_A_SECOND)
    units = (("years", YEAR), ("days", 86400), ("hours", 3600), ("minutes", 60), ("seconds", 1))
    name, size = next(unit for unit in units if seconds >= 2 * unit[1] or unit[1] == 1)
    return f"{figure(seconds / size, 2)} {name} at {TRIES_A_SECOND:,} tries a second"


def check_size(problem: Problem) -> None:
    weights = free_weights(problem)
    if weights > MOST_WEIGHTS:
        least = min(weights, 30)
        over = "over " if least < weights else ""
        raise InputError(
            f"A grid over {counted(weights, 'weight')} needs {over}"
            f"{figure(21.0**least, 3)} tries, or {duration(least)}: each weight makes it 21 times "
            f"the work. The grid takes up to {MOST_WEIGHTS}; descent copes with millions.",
            DESCEND,
        )


def tried(problem: Problem, number: int) -> Floats:
    """The weights of a try, counted from 0. The first weight changes fastest."""
    free = free_weights(problem)
    users = np.zeros(problem.network.parameter_count)
    users[-free:] = VALUES[number // len(VALUES) ** np.arange(free) % len(VALUES)]
    return problem.from_users(users)


def search(state: LinearState, count: int) -> tuple[LinearState, Floats]:
    """Make more tries. The state holds the best so far, and of equals, the first."""
    problem, best, lowest = state.problem, state.params, state.loss
    end, curve, trial = min(state.step + count, tries(problem)), [], state.trial
    for number in range(state.step, end):
        weights = tried(problem, number)
        trial = problem.loss(weights), lowest
        if trial[0] < lowest or number == 0:
            best, lowest = weights, trial[0]
        curve.append(lowest)
    after = replace(
        state,
        step=end,
        status="finished" if end == tries(problem) else "running",
        learner=replace(state.learner, params=best),
        loss=lowest,
        trial=trial,
    )
    return after, np.array(curve)
