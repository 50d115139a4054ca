"""Networks of several sizes side by side, judged on points that none of them has seen."""

import numpy as np

from chalkstep.engine.algorithms.network.problem import predictions
from chalkstep.engine.algorithms.network.selection import NetworkMoment
from chalkstep.engine.base.arithmetic import counted, figure
from chalkstep.engine.base.arrays import Floats, random_rows
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.marks import Boxes, Curve, Labels, Mark, Points, Scene
from chalkstep.engine.scoring.fresh import unseen_rows

HEADER, FOOTER = 22.0, 38.0
MOST_SCORED, MOST_DRAWN = 2000, 200


def draw_capacity(moment: NetworkMoment, view: View) -> Scene:
    job, state, plane = moment.job, moment.state, moment.plane.flat
    unseen, bounds = unseen_rows(job.dataset, job.data), plane.bounds
    sets = {"training": (job.data.x, job.data.y)}
    kind = "validation" if job.data.validation else "fresh"
    if unseen:
        sets[kind] = unseen.x, unseen.y
    line = np.column_stack([np.linspace(bounds.left, bounds.right, 100), np.zeros(100)])
    width = view.width / len(state.rivals)
    bottom = max(view.height - FOOTER, HEADER + 10)
    marks: list[Mark] = []
    frames, scores = [], []
    for index, rival in enumerate(state.rivals):
        frame = Rect(index * width + 3, (index + 1) * width - 3, bottom, HEADER)
        model = rival.problem, job, state.features, rival.params
        if unseen:
            x, y = unseen.x[:MOST_DRAWN], unseen.y[:MOST_DRAWN]
            xy = _placed(np.column_stack([plane.project(x)[:, 0], y[:, 0]]), bounds, frame)
            marks.append(Points(xy, "plus", 3.0, "circle", opacity=0.4))
        trained = plane.xy[random_rows(len(plane.xy), MOST_DRAWN)]
        fit = np.column_stack([line[:, 0], predictions(*model, plane.lift(line))[:, 0]])
        title = counted(rival.problem.network.sizes[1], "unit")
        texts = [title + (", diverged" if rival.status == "diverged" else "")]
        for name, (x, y) in sets.items():
            rows = random_rows(len(x), MOST_SCORED)
            error = float(np.sqrt(np.mean((predictions(*model, x[rows]) - y[rows]) ** 2)))
            about = "≈ " if len(rows) < len(x) else ""
            texts.append(f"{name} {about}{figure(error, 3)}")
        places = np.array([(frame.centre[0], y) for y in (11, bottom + 12, bottom + 28)])
        marks += [
            Points(_placed(trained, bounds, frame), "text", 4.0, "circle", opacity=0.7),
            Curve(_placed(fit, bounds, frame), "accent", 2.0),
            Labels(places[:1], texts[:1], bold=True),
            Labels(places[1 : len(texts)], texts[1:]),
        ]
        frames.append([(frame.left, frame.top), (frame.right, frame.bottom)])
        scores.append(error)
    marks.append(Boxes(np.array(frames)))
    caption = "The figures are RMSE. Split the data to judge them on validation rows."
    if unseen:
        caption = f"The figures are RMSE. The best on the {kind} points (blue) is framed."
        if state.step:
            marks.append(Boxes(np.array(frames)[[int(np.argmin(scores))]], "accent", width=2.0))
    return Scene(marks, view.pixels, caption=caption)


def _placed(xy: Floats, bounds: Rect, frame: Rect) -> Floats:
    """From the canvas's units to pixels, kept within a frame."""
    shares = ((xy - (bounds.left, bounds.bottom)) / (bounds.width, bounds.height)).clip(0, 1)
    pixels: Floats = shares * (frame.width, frame.height) + (frame.left, frame.bottom)
    return pixels
