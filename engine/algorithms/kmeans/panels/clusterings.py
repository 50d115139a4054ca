"""Pictures that compare clusterings: the elbow, the silhouette, and starts side by side."""

from dataclasses import replace

import numpy as np

from chalkstep.engine.algorithms.kmeans.panels.picture import colours_of, in_colour
from chalkstep.engine.algorithms.kmeans.selection import KMoment
from chalkstep.engine.algorithms.kmeans.survey import (
    STARTS,
    STARTS_PER_K,
    Outcome,
    over_k,
    over_starts,
    sample_rows,
)
from chalkstep.engine.algorithms.shared.class_colours import counting_axis
from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.arrays import Floats, random_rows
from chalkstep.engine.contract.canvas import spotlight
from chalkstep.engine.scene.geometry import Axis, Rect, View
from chalkstep.engine.scene.grid import message_scene
from chalkstep.engine.scene.marks import Boxes, Curve, Key, Labels, Mark, Points, Scene

ACROSS = 4
MOST_DOTS = 300
SAME = 1.001  # an inertia within this factor of the best is as good


def elbow(moment: KMoment, view: View) -> Scene:
    survey = over_k(moment.job, wait=view.fine)
    if survey is None:
        return _waiting("Trying each k…", view)
    xy = np.array([(k, outcome.inertia) for k, outcome in enumerate(survey, 1)])
    advice = "The elbow is where more clusters stop helping much."
    return _over_k(moment, xy, "inertia", advice)


def silhouette(moment: KMoment, view: View) -> Scene:
    survey = over_k(moment.job, wait=view.fine)
    if survey is None:
        return _waiting("Trying each k…", view)
    known = [(k, one.silhouette) for k, one in enumerate(survey, 1) if one.silhouette is not None]
    if not known:
        return message_scene("A silhouette needs at least two different points.", view)
    advice = "Near 1, points are far closer to their own cluster than to the next."
    return _over_k(moment, np.array(known), "mean silhouette", advice)


def _waiting(text: str, view: View) -> Scene:
    return replace(message_scene(text, view), rough=True)


def _sampled(moment: KMoment) -> str:
    count = len(sample_rows(moment.job))
    return f" Found on a sample of {count:,}." if count < len(moment.job.data) else ""


def _over_k(moment: KMoment, xy: Floats, title: str, advice: str) -> Scene:
    chosen, most = xy[xy[:, 0] == moment.job.settings.k], int(xy[-1, 0])
    return Scene(
        [Curve(xy, "accent"), Points(xy, "accent", 8.0, "circle"), spotlight(chosen, "text")],
        Rect(
            0.5,
            most + 0.5,
            min(0.0, xy[:, 1].min()) - 0.08 * xy[:, 1].max(),
            1.15 * xy[:, 1].max() or 1.0,
        ),
        (counting_axis(f"k (each the best of {STARTS_PER_K} starts)", most), Axis(title)),
        caption=f"{advice} Click a k to see it.{_sampled(moment)}",
        legend=[Key("your k", "text", "ring")],
        facts=[(f"best run’s {title}", figure(value)) for value in chosen[:, 1]],
        click="k",
    )


def starts(moment: KMoment, view: View) -> Scene:
    survey, plane = over_starts(moment.job, wait=view.fine), moment.plane
    if survey is None:
        return _waiting("Trying several starts…", view)
    if not survey:
        return message_scene("Too few different points were sampled for this many clusters.", view)
    size, cells = _cell_size(view), np.arange(STARTS)
    corners = np.column_stack([cells % ACROSS, cells // ACROSS]) * size
    frames = np.stack([corners + 3, corners + size - (3, 17)], axis=1)
    room = (frames[0, 1] - frames[0, 0]).clip(1)
    window = View(*room.astype(int).tolist()).fit(Rect.around(plane.xy), plane.aspect)

    def shrunk(xy: Floats, cell: int) -> Floats:
        shares = (xy - (window.left, window.top)) / (window.width, -window.height)
        places: Floats = frames[cell, 0] + shares * room
        return places

    rows = sample_rows(moment.job)
    some = random_rows(len(rows), MOST_DOTS)
    dots = [
        Points(
            shrunk(plane.xy[rows[some]], cell),
            one.labels[some].astype(np.int64),
            3.0,
            "circle",
            colours=colours_of(plane.data, one.centroids) if in_colour(moment) else None,
        )
        for cell, one in enumerate(survey)
    ]
    centroids = np.concatenate(
        [shrunk(plane.project(one.centroids), i) for i, one in enumerate(survey)]
    )
    inertias = np.array([one.inertia for one in survey])
    least = inertias.min()
    if len(rows) == len(plane.data):  # runs on a sample always end a little worse than the real one
        least = min(least, moment.state.assignment.inertia)
    worse, under = inertias > SAME * least, corners + size * (0.5, 1) - (0, 9)
    marks: list[Mark] = [
        Boxes(frames, "faint"),
        Boxes(frames[[_on_show(moment, one) for one in survey]], "accent", 2.0),
        *dots,
        Points(centroids, "text", 5.0, "circle"),
        Labels(under[~worse], [figure(value) for value in inertias[~worse]], size=11),
        Labels(
            under[worse], [figure(value) for value in inertias[worse]], "warning", 11, bold=True
        ),
    ]
    verdict = "Red ones are stuck in a local optimum." if worse.any() else "Here they all agree."
    caption = (
        f"{STARTS} random starts, and the inertia each ends at. {verdict} Click one to see it."
    )
    return Scene(marks, view.pixels, caption=caption + _sampled(moment), click="start")


def _cell_size(view: View) -> Floats:
    return np.array([view.width / ACROSS, view.height / (STARTS // ACROSS)])


def _on_show(moment: KMoment, outcome: Outcome) -> bool:
    labels = moment.state.assignment.labels[sample_rows(moment.job)]
    return bool((labels == outcome.labels).mean() > 0.97)


def clicked(moment: KMoment, kind: str, xy: tuple[float, float]) -> Outcome | None:
    """The clustering at a place on one of these pictures."""
    if kind == "k":
        survey, index = over_k(moment.job, wait=True), round(xy[0]) - 1
    else:
        column, row = np.array(xy) // _cell_size(moment.views.get("starts", View()))
        survey = over_starts(moment.job, wait=True)
        index = int(row * ACROSS + min(max(column, 0), ACROSS - 1))
    return survey[index] if survey and 0 <= index < len(survey) else None
