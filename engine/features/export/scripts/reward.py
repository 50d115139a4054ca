"""Value iteration and Q-learning, in plain NumPy."""

import numpy as np

from chalkstep.engine.algorithms.q_learning.settings import PATIENCE
from chalkstep.engine.algorithms.shared.grid_world.world import World, world_of
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.features.export.scripts import dice
from chalkstep.engine.features.export.scripts.run import Loop, Run
from chalkstep.engine.features.export.scripts.script import Script, filled, literal

WORLD = '''
# The world: . floor, # wall, + goal, - pit, $ reward, S start.
grid = np.array([list(row) for row in [
    $grid
]])
PAY = $pay
SLIP, DISCOUNT = $slip, $discount
HEADINGS = [(-1, 0), (0, 1), (1, 0), (0, -1)]  # up, right, down, left
rewards = np.array([[PAY[symbol] for symbol in row] for row in grid])
floor = ~np.isin(grid, ["#", "+", "-"])

def lead(cell, way):
    """Where a move ends. Into a wall or the edge, it stays put."""
    row, column = cell[0] + HEADINGS[way % 4][0], cell[1] + HEADINGS[way % 4][1]
    inside = 0 <= row < grid.shape[0] and 0 <= column < grid.shape[1]
    return (row, column) if inside and grid[row, column] != "#" else cell
'''

SWEEPS = '''
def expected(values, cell, action):
    """What an action leads to on average, given that it may slip to either side."""
    aside = values[lead(cell, action - 1)] + values[lead(cell, action + 1)]
    return (1 - SLIP) * values[lead(cell, action)] + SLIP / 2 * aside

values = $values
for sweep in range($count):
    before = values.copy()
    for cell in zip(*np.nonzero(floor)):
        best = max(expected(before, cell, action) for action in range(4))
        values[cell] = rewards[cell] + DISCOUNT * best
'''

EPISODE = """
cell, dice = START, scramble(scramble($seed, 0), episode)
for move in range($moves):
    whim, pick, footing = (roll(dice, 3 * move + i) for i in range(3))
    action = int(4 * pick)
    if whim >= EPSILON:  # the best action; of equals, the next clockwise
        action = (action + np.roll(q[cell], -action).argmax()) % 4
    slide = -1 if footing < SLIP / 2 else 1 if footing < SLIP else 0
    landing = lead(cell, action + slide)

    tries[cell][action] += 1
    alpha = $alpha
    target = rewards[cell] + DISCOUNT * q[landing].max()
    q[cell][action] += alpha * (target - q[cell][action])
    cell = landing
    if not floor[cell]:
        break
"""
FIRST_VALUES = "np.where(floor, 0.0, rewards)"


def value_iteration(script: Script, run: Run) -> None:
    start, world = run.stretches(script)[0].state, _write_world(script, run)
    values = (
        script.array("values", start.values.reshape(world.shape)) if start.step else FIRST_VALUES
    )
    script.add(SWEEPS, values=values, count=run.state.step - start.step)
    _compare_values(script, world, run.state.values)


def q_learning(script: Script, run: Run) -> None:
    stops, settings = run.stretches(script, "learning_rate"), run.job.settings
    start, world = stops[0].state, _write_world(script, run)
    loop = Loop.over(run, stops, [stop.job.settings.learning_rate for stop in stops])
    q, tries = f"np.dstack([{FIRST_VALUES}] * 4)", "np.zeros(q.shape)"
    if start.step:
        q = script.array("q", start.q.reshape(*world.shape, 4))
        tries = script.array("tries", start.tries.reshape(*world.shape, 4))
    falling = f" * min(1, {PATIENCE} / tries[cell][action])"
    alpha = "rate" + falling * settings.decay
    script.add(dice.SCRAMBLE)
    script.add(
        """
        def roll(key, count):
            return (scramble(key, count) >> 11) / 2**53  # from 0 up to 1

        START, EPSILON, rate = $start, $epsilon, $rate
        q = $q
        tries = $tries
        $loop
        values = q.max(axis=2)
        """,
        start=divmod(world.start, world.shape[1]),
        epsilon=repr(settings.epsilon),
        rate=repr(loop.first_rate),
        q=q,
        tries=tries,
        loop=loop.source(filled(EPISODE, seed=run.job.seed, moves=settings.max_moves, alpha=alpha)),
    )
    _compare_values(script, world, run.state.q.max(axis=1))


def _write_world(script: Script, run: Run) -> World:
    s = run.job.settings
    pay = {"+": s.goal_reward, "-": s.pit_reward, "$": s.cell_reward, "#": 0.0}
    script.add(
        WORLD,
        grid="\n".join(f"{literal(row)}," for row in s.grid),
        pay=literal(dict.fromkeys(".S", s.step_reward) | pay),
        slip=repr(s.slip),
        discount=repr(s.discount),
    )
    return world_of(s)


def _compare_values(script: Script, world: World, values: Floats) -> None:
    row, column = divmod(world.start, world.shape[1])
    script.compare("value of the start", f"values[{row}, {column}]", values[world.start])
    script.compare("values", "values", np.reshape(values, world.shape), whole=True)
