"""The loss as a map over two weights, with the paths that descent takes or the grid's tries."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from chalkstep.engine.algorithms.linear_regression import grid, selection
from chalkstep.engine.algorithms.linear_regression.bowl import Bowl
from chalkstep.engine.algorithms.linear_regression.race import OPTIMIZERS
from chalkstep.engine.algorithms.linear_regression.training import (
    LinearMoment,
    LinearState,
    batches_goal,
    times_penalised,
)
from chalkstep.engine.algorithms.shared.descent.steps import Problem
from chalkstep.engine.base.arithmetic import figure, sub
from chalkstep.engine.base.arrays import Bytes, Floats
from chalkstep.engine.contract.canvas import contour, grid_shape
from chalkstep.engine.scene.geometry import Axis, Rect, View
from chalkstep.engine.scene.marks import (
    ColourBar,
    Curve,
    Image,
    Ink,
    Key,
    Lines,
    Mark,
    Points,
    Scene,
)

CELLS = 9000
CONTOURS = 8  # at least, and fewer than twice as many
MOST_DOTS = 30
ARROW = 42.0  # pixels
RACE_INKS: dict[str, Ink] = dict(zip(OPTIMIZERS, ("warning", 2, 3, "text"), strict=True))


def draw_map(moment: LinearMoment, view: View) -> Scene:
    state, pair, solver = moment.state, selection.pair(moment), moment.job.settings.solver
    bounds = map_bounds(moment, view)
    aspect = None if solver == "grid" else 1.0
    window = view.fit(bounds, aspect)
    pixel, l1 = window.width / view.width, state.problem.recipe.l1

    ground, bar = _ground(
        state.bowl, tuple(pair), l1, state.problem.times_mean, window, grid_shape(view, CELLS)
    )
    marks = list(ground)
    if solver == "grid":
        marks += _tries(moment, view)
    if not l1:  # which would move the lowest place away from the bowl's
        marks.append(Points(state.bowl.bottom[None, pair], "text", 13.0, "star"))
    if (goal := batches_goal(state, moment.job)) is not None:
        marks.append(Points(goal[None, pair], "text", 13.0, "cross"))
    for name, ink, path in paths(moment):
        marks += _path(path, ink, pixel, view, name)
    if state.last and moment.name == "gradient":
        here, downhill = state.last.before[pair], -state.last.gradient[pair]
        if downhill.any():
            tip = here + downhill / np.hypot(*downhill) * ARROW * pixel
            marks.append(Lines(np.array([[here, tip]]), "text", 2.0, arrow=True))

    first, second = (Axis(_title(moment, index)) for index in pair)
    click = "start" if solver == "descent" else None
    return Scene(
        marks, bounds, (first, second), aspect, _caption(moment), keys(moment), facts(moment),
        click, colour_bar=bar,
    )  # fmt: skip


def paths(moment: LinearMoment) -> list[tuple[str, Ink, Floats]]:
    """For each runner, the chosen one last: an id, a colour, and its places on the map."""
    state, pair = moment.state, selection.pair(moment)
    if moment.job.settings.solver != "descent":
        return [("now", "warning", selection.weights(moment)[None, pair])] if state.step else []

    def path(runner: LinearState) -> Floats:
        early = runner.last and moment.name != "update" and runner.status != "diverged"
        here = runner.params_in(moment.name) if early else runner.params
        return np.vstack([runner.trail.weights[: -1 if early else None, pair], here[pair]])

    names = [rival.problem.recipe.optimizer for rival in state.rivals]
    rivals = [(n, RACE_INKS[n], path(r)) for n, r in zip(names, state.rivals, strict=True)]
    own = RACE_INKS[moment.job.settings.optimizer] if rivals else "warning"
    return [*rivals, ("now", own, path(state))]


def keys(moment: LinearMoment) -> list[Key]:
    settings, state = moment.job.settings, moment.state
    if state.rivals:
        names = settings.declared()["optimizer"].names
        out = [r.problem.recipe.optimizer for r in state.rivals if r.status == "diverged"]
        return [
            Key(names[name] + (" ×" if name in out else ""), ink) for name, ink in RACE_INKS.items()
        ]
    own = {
        "descent": [Key("start", "text", "ring"), Key("now", "warning", "circle")],
        "grid": [Key("this try", "warning", "circle"), Key("best try", "text", "ring")],
        "exact": [],
    }[settings.solver]
    if batches_goal(state, moment.job) is not None:
        own.append(Key("batches’ goal", "text", "cross"))
    return own + ([Key("best", "text", "star")] if not settings.l1 else [])


def facts(moment: LinearMoment) -> list[tuple[str, str]]:
    state, problem = moment.state, moment.state.problem
    if moment.job.settings.solver == "grid":
        return [("tried", f"{state.step:,} of {grid.tries(problem):,}")]
    recipe = problem.recipe
    if moment.job.settings.solver == "exact" or state.rivals or recipe.optimizer in OPTIMIZERS[2:]:
        return []
    if recipe.batches(len(problem.examples)) > 1:  # the limit then depends on the draw
        return []
    return [("largest stable rate", figure(state.bowl.stable_rate(problem), 3))]


def _caption(moment: LinearMoment) -> str:
    state, solver = moment.state, moment.job.settings.solver
    sliced = grid.free_weights(state.problem) > 2
    if solver == "grid":
        return "Each dot is a try. Less colour is less loss, which the search cannot see."
    if solver == "exact":
        return "Less colour is less loss. Least squares goes straight to the bottom."
    if moment.name == "gradient":
        exact = not sliced and len(selection.batch(moment)) == len(moment.job.data)
        way = "straight downhill" if exact else "only roughly down this map"
        if not state.problem.network.bias and selection.pair(moment)[0] == 0:
            way = "along the slope alone, as the bias is held"
        return f"The arrow points against the gradient: {way}."
    if batches_goal(state, moment.job) is not None:
        return (
            f"Each of the {times_penalised(state, moment.job):,} batches pays the whole penalty, "
            "so descent heads for the cross and not the star. Click to start there."
        )
    if state.rivals:
        return "Four optimisers from one start; × marks one that exploded. Click to start there."
    if sliced:
        return "Colour is the loss with the other weights at their best. Click to start there."
    return "Each place is one model, and less colour is less loss. Click to start there."


def _title(moment: LinearMoment, index: int) -> str:
    state = moment.state
    if index:
        name = "slope" if len(state.params) == 2 else state.features.names[index - 1]
    elif state.problem.network.bias:
        name = "bias, for scaled features" if state.problem.units.scaled else "bias"
    else:
        name = f"bias, held at {figure(state.params[0])}"
    return f"{sub('w', index)} ({name})"


def _path(path: Floats, ink: Ink, pixel: float, view: View, name: str) -> list[Mark]:
    now = Points(path[-1:], ink, 10.0, "circle", id=name)
    if len(path) == 1:
        return [now]
    visible = thinned(path, pixel)
    strides = np.hypot(*np.diff(visible, axis=0).T) / pixel
    tangled = strides.sum() > 3 * view.width  # a bold line would be a blot, and slow to paint
    apart = strides > 7  # updates with room for a dot
    apart[MOST_DOTS:] = False
    return [
        Curve(visible, ink, 1.0 if tangled else 1.6, opacity=0.45 if tangled else 1.0),
        Points(visible[1:-1][apart[:-1]], ink, 5.5, "circle"),
        Points(path[:1], "text", 11.0, "ring"),
        now,
    ]


def _tries(moment: LinearMoment, view: View) -> list[Mark]:
    state, pair = moment.state, selection.pair(moment)
    sheet = min(grid.tries(state.problem), len(grid.VALUES) ** 2)  # a third weight makes 21 sheets
    number, done = divmod(max(state.step - 1, 0), sheet)
    places = _sheet(state.problem, number * sheet, sheet)[:, pair]
    done += bool(state.step)
    size = float(np.clip(view.height / 45, 4, 8))
    return [
        Points(places[done:], "muted", size - 1, "circle", opacity=0.35),
        Points(places[:done], "accent", size, "circle"),
        Points(state.params[None, pair][: state.step], "text", 15.0, "ring"),
    ]


@lru_cache(maxsize=2)
def _sheet(problem: Problem, first: int, count: int) -> Floats:
    return np.array([grid.tried(problem, number) for number in range(first, first + count)])


def start_at(moment: LinearMoment, xy: tuple[float, float]) -> tuple[float, ...]:
    """The `init` for a place on the map. The weights that it does not show are at their best."""
    state, pair = moment.state, selection.pair(moment)
    weights = state.bowl.bottom.copy()
    # Rounded to about a pixel, which keeps the first step's arithmetic short.
    nearness = max(math.dist(xy, weights[pair]), 1e-300)
    weights[pair] = [round(value, 2 - math.floor(math.log10(nearness))) for value in xy]
    return tuple(state.problem.to_users(weights).tolist())


def map_bounds(moment: LinearMoment, view: View) -> Rect:
    """Around the bottom and zero. It holds still, unless the start would be out of sight."""
    state, pair = moment.state, selection.pair(moment)
    if moment.job.settings.solver == "grid":
        return _grid_bounds(state.problem, tuple(pair))
    bottom, start = state.bowl.bottom[pair], state.trail.weights[0, pair]
    reach = float(np.abs(bottom).max()) or 1.0
    x, y = bottom * 0.7
    usual = Rect(x - reach, x + reach, y - reach, y + reach)
    seen = View(view.width, view.height).fit(usual, 1.0)
    over = max(abs(start[0] - x) / seen.width, abs(start[1] - y) / seen.height) * 2
    return usual if over <= 1 else usual.resized(2.3 * reach * over, 2.3 * reach * over)


@lru_cache(maxsize=2)
def _grid_bounds(problem: Problem, pair: tuple[int, ...]) -> Rect:
    ends = np.array(np.meshgrid(*[(0, 20 * 21**i) for i in range(grid.free_weights(problem))]))
    corners = np.array([grid.tried(problem, number) for number in ends.sum(axis=0).ravel()])
    return Rect.around(corners[:, pair], 0.05)


def rise_at(bowl: Bowl, pair: Sequence[int], l1: float, times: float, places: Floats) -> Floats:
    """So many `times` the bowl's rise, with what an L1 penalty on these two weights adds."""
    penalised = [index > 0 for index in pair]
    rise: Floats = bowl.rise(list(pair), places) * times
    rise += l1 * np.abs(places[..., penalised]).sum(axis=-1)
    return rise


@lru_cache(maxsize=4)
def _ground(
    bowl: Bowl, pair: tuple[int, ...], l1: float, times: float, window: Rect, shape: tuple[int, int]
) -> tuple[tuple[Mark, ...], ColourBar | None]:
    """Shading and contours. The square root of the rise spaces a bowl's contours evenly."""
    window = window.resized(window.width * 1.04, window.height * 1.04)
    rise = rise_at(bowl, pair, l1, times, window.grid(*shape)).reshape(shape[::-1])
    height = np.sqrt(rise - (rise.min() if l1 else min(rise.min(), 0)))
    top = float(height.max()) or 1.0
    spacing = 2.0 ** math.floor(math.log2(top / CONTOURS))
    lines = contour(*window.cells(*shape), height, np.arange(spacing, top, spacing).tolist())

    def code(above: Floats) -> Bytes:
        return (np.sqrt(above) / top * 110).astype(np.uint8)

    bar = ColourBar.of("loss above the lowest" + (" here" if l1 else ""), 0, top**2, "heat", code)
    return (Image(code(height**2), window, "heat"), Lines(lines, "accent", opacity=0.4)), bar


def thinned(path: Floats, pixel: float) -> Floats:
    """The path without the updates that stay on the same pixel."""
    moved = np.diff(np.rint(path[:-1] / pixel), axis=0).any(axis=1)
    return np.vstack([path[:1], path[1:-1][moved], path[-1:]])
