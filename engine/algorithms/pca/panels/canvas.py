"""PCA on the canvas: the axis turned by hand, the components, and the points' shadows."""

import numpy as np

from chalkstep.engine.algorithms.pca.selection import PMoment, example_row, flat_of
from chalkstep.engine.algorithms.shared.class_colours import class_inks, colour_keys
from chalkstep.engine.algorithms.shared.figures import circle, pixel_size
from chalkstep.engine.base.arithmetic import figure, sub
from chalkstep.engine.base.arrays import Floats, Ints, random_rows
from chalkstep.engine.contract.canvas import canvas_scene, data_points, spotlight
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Curve, Ink, Key, Labels, Lines, Mark, Points, Scene

MOST_SHADOWS = 500
MOST_ARROWS = 4
MEAN = Key("mean", "text", "cross")
CAPTIONS = {
    "turn": "Drag the axis to turn it. The wider the shadows spread, the shorter their lines.",
    "centre": "From now on, every point is measured from the mean.",
    "covariance": "The ellipse is the covariance, drawn at one standard deviation.",
    "eigenvalues": "The eigenvalues are the variances along the ellipse and across it.",
    "component": "Each arrow is a component, one standard deviation long.",
    "project": "Each point drops on to the component at a right angle.",
    "reconstruct": "Each line is an error, from a point to where its scores put it.",
}


def canvas(moment: PMoment, view: View) -> Scene:
    plane, state, name = moment.plane, moment.state, moment.name
    mean, rows = plane.project(state.spectrum.mean[None]), _some_rows(moment)
    under: list[Mark] = []
    over: list[Mark] = []
    facts = [("variance kept", f"{state.spectrum.shares[: state.step].sum():.1%}")]
    legend, caption = [MEAN], CAPTIONS[name]
    if name == "turn":
        flat, angle = flat_of(moment), moment.job.settings.angle
        direction = flat.unit(angle) @ flat.sides
        along = (plane.data.x[rows] - state.spectrum.mean) @ direction
        under = _shadows(moment, rows, mean + np.outer(along, direction @ plane.dual))
        over = [*_hand_axis(moment, view, mean[0], direction @ plane.dual), under.pop()]
        variance = float(flat.variance(angle))
        facts = [("variance along it", figure(variance))]
        facts.append(("of all", f"{variance / state.spectrum.variances.sum():.1%}"))
        legend.append(Key("shadow", "accent", "circle"))
    elif not state.step:
        under = _shadows(moment, rows, mean.repeat(len(rows), 0))[:1] if name == "centre" else []
        under += [_ellipse(moment, mean)] if name != "centre" else []
        facts = [("total variance", figure(state.spectrum.variances.sum()))]
    else:
        over = _arrows(moment, view, mean[0])
        used = slice(state.step - 1 if name == "project" else 0, state.step)
        if name == "component":
            under = [_ellipse(moment, mean)]
        elif name == "reconstruct" and not state.spectrum.variances[state.step :].any():
            caption = "Nothing is left out, so every point is rebuilt right where it is."
        elif name == "reconstruct" and plane.shown is None and state.step > 1:
            caption = "Seen along these two components, every point is rebuilt right where it is."
        else:
            places = (
                state.spectrum.mean + state.scores[rows, used] @ state.spectrum.directions[used]
            )
            under = _shadows(moment, rows, plane.project(places))
            if name == "project" and plane.hidden and plane.shown is not None:
                caption = "Each point drops on to the component at a right angle, seen askew here."
            if name == "project" or state.step == 1:  # they all lie on one line
                under.insert(0, _component_line(moment, view, mean[0]))
            else:  # among the points, a dot for each would only look like more points
                own = places[rows == example_row(moment)]
                under = under[:1]
                over.append(Points(plane.project(own), "accent", 7.0, "circle"))
            legend.append(Key("shadow" if name == "project" else "rebuilt", "accent", "circle"))
    inks = class_inks(moment.job.dataset, plane.data)
    points = data_points(plane, inks)
    legend += colour_keys(moment.job.dataset, inks)
    marks = [*under, points, Points(mean, "text", 14.0, "cross"), *over]
    if name in ("centre", "project", "reconstruct"):
        marks.append(spotlight(plane.xy[example_row(moment)]))
    return canvas_scene(plane, marks, facts, legend, caption)


def _some_rows(moment: PMoment) -> Ints:
    return np.union1d(random_rows(len(moment.job.data), MOST_SHADOWS), [example_row(moment)])


def _shadows(moment: PMoment, rows: Ints, xy: Floats) -> list[Mark]:
    ends = np.stack([moment.plane.xy[rows], xy], axis=1)
    return [
        Lines(ends, "muted", opacity=0.45, id="drops"),
        Points(xy, "accent", 6.0, "circle", id="shadows"),
    ]


def _reach(moment: PMoment, view: View, run: Floats) -> Floats:
    """Offsets both ways along `run`, each as long as the canvas."""
    pixels = np.hypot(*run / pixel_size(moment.plane, view))
    return np.outer([-1, 1], run / (pixels or 1.0) * min(view.width, view.height))


def _component_line(moment: PMoment, view: View, mean: Floats) -> Lines:
    run = moment.state.spectrum.directions[moment.state.step - 1] @ moment.plane.dual
    return Lines(mean + 20 * _reach(moment, view, run)[None], "accent", opacity=0.5)


def _hand_axis(moment: PMoment, view: View, mean: Floats, run: Floats) -> list[Mark]:
    reach = _reach(moment, view, run)
    return [
        Lines(mean + 20 * reach[None], "text", 1.4, pick="axis", drag=True),
        Points(mean + 0.4 * reach, "text", 18.0, "ring", pick="axis", drag=True),
    ]


def _ellipse(moment: PMoment, mean: Floats) -> Curve:
    flat = flat_of(moment)
    variances, axes = np.linalg.eigh(flat.covariance)
    outline = circle(89) * np.sqrt(variances.clip(0)) @ axes.T @ (flat.sides @ moment.plane.dual)
    return Curve(mean + outline, "accent", 1.2, fill=0.07)


def _arrows(moment: PMoment, view: View, mean: Floats) -> list[Mark]:
    """The first few components and the latest. One pointing out of the canvas is too short."""
    state, pixel = moment.state, pixel_size(moment.plane, view)
    marks: list[Mark] = []
    for index in (*range(min(state.step, MOST_ARROWS) - 1), state.step - 1):
        length = np.sqrt(state.spectrum.variances[index])
        run = length * state.spectrum.directions[index] @ moment.plane.dual
        ink: Ink = "text" if index == state.step - 1 else "muted"
        if (pixels := np.hypot(*run / pixel)) > 12:
            tip, name = mean + run * (1 + 15 / pixels), sub("u", index + 1)
            marks.append(Lines(np.array([[mean, mean + run]]), ink, 2.2, arrow=True))
            marks.append(Labels(tip[None], [name], ink, 13, bold=True, backed=True))
    return marks
