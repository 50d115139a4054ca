"""Other models and other rows, laid over a canvas whichever way it draws its own model."""

from dataclasses import replace

import numpy as np

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.canvas import fitted_curve, regions
from chalkstep.engine.data.plane import Plane
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.data.viewpoint import Model
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Curve, Key, Lines, Mark, Points

CELLS = 1600


def refit_marks(plane: Plane, view: View, model: Model, rows: Data, outputs: Floats) -> list[Mark]:
    """One of many fits: its line on a slice, and otherwise its `outputs` for some rows."""
    if plane.sample is None:
        marks: list[Mark] = [fitted_curve(plane, view, model)] if rows.task == "regression" else []
        marks = marks or regions(plane, view, model, plane.data.styles, cells=CELLS)
        return [
            replace(mark, ink="warning", width=1.0, opacity=0.5, id=None)
            for mark in marks
            if isinstance(mark, Curve | Lines) and np.isfinite(mark.xy).all()
        ]
    if rows.task != "regression":
        wrong = outputs.argmax(axis=1) != rows.labels
        return [Points(plane.places(rows)[wrong], "warning", 20.0, "circle", opacity=0.07)]
    if plane.look == "predicted":
        xy = np.column_stack([outputs[:, 0], rows.y[:, 0]])
    else:
        xy = plane.places(rows, outputs[:, 0])
    return [Points(xy[np.isfinite(xy).all(axis=1)], "warning", 4.0, "circle", opacity=0.4)]


def refit_key(plane: Plane) -> Key:
    if plane.sample is None:
        return Key("refits", "warning")
    name = "refits" if plane.data.task == "regression" else "where refits err"
    return Key(name, "warning", "circle")


def answer_halos(plane: Plane, x: Floats, xy: Floats) -> list[Mark]:
    """The shade of their own answers under new points, where the canvas has only its points'."""
    if plane.look != "answers" or plane.data.task != "classification" or plane.model is None:
        return []
    answers = plane.data.styles[plane.model.predict(x).argmax(axis=1)]
    return [Points(xy, "paper", 13.0, "circle"), Points(xy, answers, 13.0, "circle", opacity=0.3)]
