"""The parabola that one step climbs, and every point's α against its place in the margin."""

import math

import numpy as np

from chalkstep.engine.algorithms.svm.selection import judged, pair_of, shown_fit
from chalkstep.engine.algorithms.svm.training import SvmMoment
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.canvas import spotlight
from chalkstep.engine.scene.geometry import Axis, Rect, View
from chalkstep.engine.scene.marks import Curve, Key, Mark, Points, Rule, Scene


def draw_pair(moment: SvmMoment, view: View) -> Scene:
    if (pair := pair_of(moment)) is None:
        caption = "A step moves one pair of α, along which the objective is a parabola."
        if moment.state.step:
            caption = "This machine has ended. Step back, or choose one that goes on."
        return Scene([], Rect(0, 1, 0, 1), (Axis("αⱼ"), Axis("gain in W")), caption=caption)
    old, new, (low, high) = pair.j.old, pair.j.new, pair.limits
    # A top that lies far beyond the limits would leave no room to see the step.
    reach = min(abs(pair.top - old), 4 * abs(new - old)) or 1.0
    alphas = old + math.copysign(reach, pair.top - old) * np.linspace(-0.25, 2.25, 101)
    curve = np.column_stack([alphas, pair.gain(alphas)])

    def dots(*places: float) -> Floats:
        return np.column_stack([places, pair.gain(np.array(places))])

    marks: list[Mark] = [Curve(curve, "muted", 1.4, dashed=True)]
    legend, rules = [Key("before", "muted", "circle")], []
    if moment.name in ("clip", "update"):
        marks.append(Curve(dots(*np.clip(alphas, low, high)), "text", 2.2))
        rules = [Rule(limit, "warning", True) for limit in (low, high) if math.isfinite(limit)]
        marks.append(Points(dots(new), "accent", 11.0, "circle"))
        legend += [Key("after", "accent", "circle"), Key("limits", "warning", "dashed")]
    if moment.name != "choose":
        marks.append(spotlight(dots(pair.top)))
        legend.append(Key("top", "accent", "ring"))
    marks.append(Points(dots(old), "muted", 9.0, "circle"))
    return Scene(
        marks,
        Rect.around(curve, 0.12),
        (Axis(f"αⱼ, of point {pair.j.name}"), Axis("gain in W")),
        caption=f"The α of point {pair.i.name} moves with it, so that Σαy stays 0.",
        legend=legend,
        rules=rules,
    )


def draw_margins(moment: SvmMoment, view: View) -> Scene:
    fit, data, c = shown_fit(moment), moment.job.data, moment.state.c
    points, margins = judged(moment, fit, fine=view.fine)
    rows, xy = fit.machine.rows[points], np.column_stack([margins, fit.alphas[points]])
    tallest = float(fit.alphas.max()) or min(c, 1.0)
    ceiling = c if c <= 3 * tallest else tallest
    bounds = Rect.around(np.vstack([xy, (-0.2, 0), (2, ceiling)]), 0.08)
    goal = [(1.0, min(c, bounds.top)), (1.0, 0.0), (bounds.right, 0.0)]
    if c <= bounds.top:
        goal.insert(0, (bounds.left, c))
    marks: list[Mark] = [
        Curve(np.array(goal), "muted", 1.4, dashed=True),
        Points(xy, data.styles[data.labels[rows]], pick="point", keys=data.ids[rows]),
    ]
    if pair := pair_of(moment):
        marks.append(spotlight(xy[np.isin(points, (pair.i.point, pair.j.point))]))
    caption = "Training ends with every point on the dashes. Slack is the distance left of 1."
    if len(points) < len(fit.alphas):
        caption += f" {len(points):,} of the points."
    return Scene(
        marks,
        bounds,
        (Axis("y·f: wrong below 0, in the margin below 1"), Axis("α")),
        caption=caption,
        rules=[Rule(0.0, opacity=0.5)],
        rough=not view.fine and len(points) < len(fit.alphas),
    )
