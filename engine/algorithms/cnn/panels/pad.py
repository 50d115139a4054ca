"""The pad on which the student draws, beside what the network makes of the drawing."""

import math
from typing import Any

import numpy as np

from chalkstep.engine.algorithms.cnn.panels.canvas import bars, crisp, shade
from chalkstep.engine.algorithms.cnn.selection import CnnMoment, shown_at
from chalkstep.engine.algorithms.cnn.settings import MOST_DABS, Ink
from chalkstep.engine.algorithms.shared.deep.library import Singles
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Boxes, Button, Curve, Labels, Mark, Points, Scene

MARGIN = 8
SHORTEST_MOVE = 0.015  # of the pad's side


def pad_side(view: View) -> float:
    return max(min(view.height - 2 * MARGIN, 0.5 * view.width), 1)


def stroked(moment: CnnMoment, xy: tuple[float, float]) -> dict[str, Any] | None:
    """The settings once the pen has reached a place in the panel."""
    side, drawing = pad_side(moment.views.get("draw", View())), moment.job.settings.drawing
    across, down = ((np.array(xy) - MARGIN) / side).round(3).tolist()
    if not (0 <= across <= 1 and 0 <= down <= 1) or sum(map(len, drawing)) >= MOST_DABS:
        return None
    before = moment.dragged_from
    if moment.job.settings.picture:  # it lies over the pad until it is cleared
        return None
    if not (drawing and before and all(MARGIN <= each <= MARGIN + side for each in before)):
        return {"drawing": (*drawing, ((across, down),)), "image": 0}
    if math.dist(drawing[-1][-1], (across, down)) < SHORTEST_MOVE:
        return None
    return {"drawing": (*drawing[:-1], (*drawing[-1], (across, down))), "image": 0}


def draw_pad(moment: CnnMoment, view: View) -> Scene:
    shown, side, drawing = shown_at(moment), pad_side(view), moment.job.settings.drawing
    classes, pen = moment.job.data.classes, side / 40
    marks: list[Mark] = [Boxes(MARGIN + np.array([[[0, 0], [side, side]]]), "muted", radius=6)]
    if picture := moment.job.settings.picture:
        middle = MARGIN + side / 2
        marks += crisp(shade(_squared(picture)), middle, middle, max(2, round(side) - 8), "grey")
    for stroke in () if picture else drawing:
        xy = MARGIN + side * np.array(stroke)
        marks.append(Curve(xy, "text", pen) if len(xy) > 1 else Points(xy, "text", pen, "circle"))
    if not (drawing or picture):
        places = MARGIN + side / 2 + np.array([[0, -9], [0, 9]])
        marks.append(Labels(places, ["Draw a digit here,", "or open a picture"], "muted", 13))
    wipe = {"picture": ()} if picture else {"drawing": ()}
    spare = view.width - side - 2 * MARGIN
    x, small = MARGIN + side + 0.25 * spare, max(2, round(min(0.36 * spare, 0.36 * side)))
    y = MARGIN + small / 2
    places = np.array([[x, y + small / 2 + 11], [x, MARGIN + 0.68 * side]])
    rows = MARGIN + (np.arange(len(classes)) + 0.5) * side / len(classes)
    starts = np.column_stack([np.full(len(rows), MARGIN + side + 0.6 * spare), rows])
    marks += [
        *crisp(shade(shown.maps[0][0]), x, y, small, "grey"),
        Labels(places[:1], [shown.title], "muted", 11),
        Labels(places[1:], [classes[shown.chances.argmax()]], "accent", 40, bold=True, room=small),
        Button(
            (x, MARGIN + side - 11),
            "Clear",
            "Wipe the pad.",
            wipe if drawing or picture else {},
            60,
        ),
        *bars(shown.chances, classes, starts, 0.4 * spare),
    ]
    what = "picture" if picture else "drawing"
    caption = f"Your {what} is centred and scaled like the training images, then read."
    if not moment.state.updates:
        caption = "The network is untrained, so it only guesses. Press Play to train it."
    return Scene(marks, view.pixels, caption=caption, click="pen")


def _squared(picture: Ink) -> Singles:
    ink = np.array(picture, np.float32) / 255
    spare = max(ink.shape) - np.array(ink.shape)
    return np.pad(ink, [(each // 2 + 3, each - each // 2 + 3) for each in spare])
