"""Without a model, the canvas still has the sides that were chosen."""

import numpy as np

from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Points
from chalkstep.engine.session.frame import idle_canvas
from chalkstep.engine.session.session import Session


def test_principal_components_are_never_stood_in_for_by_columns():
    session = Session("logistic-regression", load_data("iris"))
    session.axes = "pca"
    plane = session.moment().plane
    session.change({"degree": 20})
    assert session.problem
    waiting = session.frame({}).scenes["canvas"]
    (points,) = (mark for mark in waiting.marks if isinstance(mark, Points))
    assert waiting.axes == plane.axes and np.allclose(points.xy, plane.xy)
    assert not idle_canvas(
        session.algorithm, session.dataset, "classification", "pca", View()
    ).marks
