"""The network's canvas: its regions or its curve, and the points that the batch uses."""

from dataclasses import replace

import numpy as np

from engine.algorithms.network.spot import NetworkMoment, Spot, affordable_rows, model_of, spot_of
from engine.arithmetic import figure, percent
from engine.arrays import Bools
from engine.scene.canvas import (
    GRID_CELLS,
    Model,
    canvas_scene,
    data_points,
    fitted_curve,
    regions,
    spotlight,
)
from engine.scene.geometry import View
from engine.scene.marks import Key, Lines, Mark, Points, Scene

GRID_WORK = 30_000_000  # multiplications for the regions; a large network gets a coarser grid
FEWEST_CELLS = 900
STEPPED_CELLS = 100_000  # a threshold's edge cannot be placed between cells, so it needs many
MOST_HALOS = 200


def draw_canvas(moment: NetworkMoment, view: View) -> Scene:
    plane, data, problem = moment.plane, moment.job.data, moment.state.problem
    spot = spot_of(moment)
    model = model_of(moment)
    facts, wrong = _scores(moment, spot, model)
    stepped = data.task == "classification" and "threshold" in problem.network.activations
    marks: list[Mark]
    if data.task == "classification":
        wanted = STEPPED_CELLS if stepped and view.fine else GRID_CELLS
        cells = min(wanted, max(GRID_WORK // problem.network.parameter_count, FEWEST_CELLS))
        marks = regions(plane, view, model, data.styles, cells=cells)
        legend = [Key("boundary", "text")]
        caption = "Deeper colour is a surer guess. Thin rings mark the points that it gets wrong."
        if problem.network.activations[-1] == "threshold":
            caption = (
                "A threshold unit is all or nothing. Rings mark the points that it gets wrong."
            )
        elif moment.name == "start":  # half the points are wrong, and ringing them says nothing
            wrong, caption = None, "The network's guess before training. Deeper colour is surer."
    else:
        marks = [fitted_curve(plane, view, model)]
        legend = [Key("network", "accent")]
        caption = "The curve is the network's prediction. Add or drag points while it trains."
    if problem.units.inputs.method != data.scale.method:
        caption = f"The arithmetic uses the inputs standardised. {caption}"

    last = moment.state.last
    working = last is not None and moment.name != "update"
    if last and working and len(last.rows) < min(len(data), MOST_HALOS):
        marks.append(Points(plane.xy[last.rows], "accent", 20.0, "circle", opacity=0.25))
        legend.append(Key("this batch", "accent", "circle"))
    if working and data.task == "regression":
        guess = plane.xy[spot.row, 0], model(data.x[spot.row][None])[0, 0]
        marks.append(Lines(np.array([[plane.xy[spot.row], guess]]), "warning", 2.0))
    marks.append(data_points(plane, ringed=wrong))
    if moment.point is None and moment.name != "update":
        marks.append(spotlight(plane.xy[spot.row]))
    scene = canvas_scene(plane, marks, facts, legend, caption)
    return replace(scene, rough=stepped and not view.fine)


def _scores(
    moment: NetworkMoment, spot: Spot, model: Model
) -> tuple[list[tuple[str, str]], Bools | None]:
    """The live figures, and which points are wrong if all of them could be tried."""
    state, data = moment.state, moment.job.data
    rows = affordable_rows(state.problem)
    guesses, exact = model(data.x[rows]), rows.step == 1
    about = "" if exact else "about "
    if exact:
        facts = [("loss", figure(state.problem.loss(spot.params)))]
    else:
        facts = [("last epoch's loss", figure(state.loss))]
    if data.task == "regression":
        error = np.sqrt(np.mean((guesses - data.y[rows]) ** 2))
        return [*facts, ("RMSE", about + figure(error, 3))], None
    wrong = guesses.argmax(axis=1) != data.labels[rows]
    return [*facts, ("accuracy", about + percent((~wrong).mean()))], wrong if exact else None
