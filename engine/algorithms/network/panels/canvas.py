"""The network's canvas: its regions or its curve, and the points that the batch uses."""

from dataclasses import replace

import numpy as np

from chalkstep.engine.algorithms.network.problem import answers
from chalkstep.engine.algorithms.network.selection import NetworkMoment, model_of, slice_of, spot_of
from chalkstep.engine.algorithms.shared.descent.facts import (
    Fact,
    accuracy_fact,
    loss_fact,
    scored_rows,
)
from chalkstep.engine.algorithms.shared.figures import fit_key, fit_marks
from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.arrays import Bools, Floats, Ints
from chalkstep.engine.contract.canvas import (
    GRID_CELLS,
    boundary_keys,
    canvas_scene,
    data_points,
    regions,
    spotlight,
)
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Key, Lines, Mark, Points, Scene

GRID_WORK = 30_000_000  # multiplications for the regions; a large network gets a coarser grid
FEWEST_CELLS = 900
STEPPED_CELLS = 100_000  # a threshold's edge cannot be placed between cells, so it needs many
MOST_HALOS = 200


def draw_canvas(moment: NetworkMoment, view: View) -> Scene:
    plane, data, problem = moment.plane, moment.job.data, moment.state.problem
    params = moment.state.params_in(moment.name)
    across, tried = slice_of(moment), scored_rows(data, len(params), view)

    def model(xy: Floats) -> Floats:
        return answers(problem, moment.job, across.outputs(problem.network, params, xy))

    facts, wrong = _scores(moment, tried)
    stepped = data.task == "classification" and "threshold" in problem.network.activations
    marks: list[Mark]
    if data.task == "classification":
        wanted = STEPPED_CELLS if stepped and view.fine else GRID_CELLS
        cells = min(wanted, max(GRID_WORK // across.cost(problem.network), FEWEST_CELLS))
        marks = regions(across.places, view, model, data.styles, cells=cells)
        legend = boundary_keys(plane)
        caption = "Deeper colour is a surer guess."
        if problem.network.activations[-1] == "threshold":
            caption = "A threshold unit is all or nothing."
        elif moment.name == "start":  # half the points are wrong, and ringing them says nothing
            wrong, caption = None, "The network's guess before training. Deeper colour is surer."
    else:
        marks, legend = fit_marks(across.places, view, model), [fit_key(plane, "network")]
        caption = "The curve is the network's prediction. Add or drag points while it trains."
        if plane.hidden:
            caption = ""

    last = moment.state.last
    working = last is not None and moment.name != "update"
    if last and working and len(last.rows) < min(len(data), MOST_HALOS):
        marks.append(Points(plane.at(last.rows), "accent", 20.0, "circle", opacity=0.25))
        legend.append(Key("this batch", "accent", "circle"))
    if working and data.task == "regression":
        row = spot_of(moment).row
        guess = plane.at([row], model_of(moment)(data.x[row][None])[:, 0])
        marks.append(Lines(np.stack([plane.at([row]), guess], axis=1), "warning", 2.0))
    marks.append(data_points(plane, ringed=wrong))
    if moment.point is None and moment.name != "update":
        marks.append(spotlight(plane.at([spot_of(moment).row])))
    scene = canvas_scene(plane, marks, facts, legend, caption)
    return replace(scene, rough=(stepped or len(tried) < len(data)) and not view.fine)


def _scores(moment: NetworkMoment, rows: Ints) -> tuple[list[Fact], Bools | None]:
    """The live figures from these rows, and which points are wrong if those are all of them."""
    data = moment.job.data
    guesses, exact = model_of(moment)(data.x.take(rows, axis=0)), len(rows) == len(data)
    loss = loss_fact([moment.state], [moment.state.params_in(moment.name)], exact=exact)
    if (recipe := moment.state.problem.recipe).l1 or recipe.l2:
        loss = f"{loss[0]} + penalty", loss[1]
    if data.task == "regression":
        error = np.sqrt(np.mean((guesses - data.y[rows]) ** 2))
        return [loss, ("RMSE", ("about " if not exact else "") + figure(error, 3))], None
    accuracy, wrong = accuracy_fact(data, rows, guesses)
    return [loss, accuracy], wrong
