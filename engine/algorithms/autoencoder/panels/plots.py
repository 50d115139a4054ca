"""The code space, and the points beside their reconstructions."""

import numpy as np

from chalkstep.engine.algorithms.autoencoder.selection import (
    facts_of,
    probe_of,
    subject_of,
    survey_of,
)
from chalkstep.engine.algorithms.autoencoder.training import (
    CodeMoment,
    by_pca,
    decoded,
    inputs_of,
    rows_of,
)
from chalkstep.engine.algorithms.shared.class_colours import (
    class_inks,
    class_names,
    colour_keys,
    grey_images,
)
from chalkstep.engine.algorithms.shared.deep.library import Singles
from chalkstep.engine.algorithms.shared.deep.training import shown_weights
from chalkstep.engine.base.arrays import Floats, random_rows
from chalkstep.engine.contract.canvas import canvas_scene, data_points, spotlight
from chalkstep.engine.data.picture_folders import palette_of
from chalkstep.engine.scene.geometry import Axis, Rect, View
from chalkstep.engine.scene.marks import Curve, Key, Lines, Mark, Points, Scene, Tiles

MOST_LINES = 300
PROBE_PIXELS = 64


def _flat(codes: Singles | Floats) -> Floats:
    """The first two numbers of each code; a code of one lies along a line."""
    xy = np.zeros((len(codes), 2))
    xy[:, : codes.shape[1]] = codes[:, :2]
    return xy


def draw_codes(moment: CodeMoment, view: View) -> Scene:
    job, survey, inputs = moment.job, survey_of(moment), inputs_of(moment.job)
    (code, rebuilt), xy = probe_of(moment), _flat(survey.codes)
    probe, bounds = _flat(code[None]), Rect.around(xy, 0.12)
    inks = class_inks(job.dataset, job.data)[survey.rows]
    marks: list[Mark] = [
        # Points cover most of the plane, so a drag that begins on one also moves the star.
        Points(xy, inks, pick="point", drag=True, keys=job.data.ids[survey.rows], id="codes"),
        spotlight(_flat(subject_of(moment).code[None])),
    ]
    if inputs.pixels:
        window = view.fit(bounds)
        towards = np.where(probe < window.centre, 1, -1)  # the middle, so that it stays in view
        pixel = np.array([window.width / view.width, window.height / view.height])
        at = probe + towards * pixel * (PROBE_PIXELS / 2 + 10)
        image = grey_images(job.dataset, job.data, inputs.scaled(rebuilt[None]))
        marks.append(class_names(job.dataset, xy, inks, pixel, scatter=np.inf))
        marks.append(Tiles(at, image, PROBE_PIXELS, palette_of(job.dataset)))
    marks.append(Points(probe, "text", 20.0, "star", pick="probe", drag=True))
    second = Axis("code number 2") if len(code) > 1 else Axis("", ("",))
    return Scene(
        marks,
        bounds,
        (Axis("code number 1"), second),
        caption="Each row lies at its code. Drag anywhere to decode the code under the star.",
        facts=facts_of(moment) if inputs.pixels else (),
        click="probe",
    )


def draw_points(moment: CodeMoment, view: View) -> Scene:
    job, plane, survey, subject = moment.job, moment.plane, survey_of(moment), subject_of(moment)

    def placed(seen: Singles | Floats) -> Floats:
        return plane.project(inputs_of(job).scaled(seen))

    some = random_rows(len(survey.rows), MOST_LINES)
    rows, rebuilt = survey.rows[some], placed(survey.rebuilt[some])
    marks: list[Mark] = [Lines(np.stack([plane.xy[rows], rebuilt], axis=1), "muted", opacity=0.5)]
    legend = [Key("rebuilt", "accent", "circle"), Key("your code", "text", "star")]
    if len(subject.code) == 1:
        codes = np.linspace(survey.codes.min(), survey.codes.max(), 150)[:, None]
        straight = placed(by_pca(job, rows_of(job)[rows]))
        ends = straight[np.lexsort(straight.T[::-1])[[0, -1]]]
        marks.append(Curve(ends, "muted", 1.5, dashed=True))
        marks.append(
            Curve(placed(decoded(job, shown_weights(moment), codes)), "accent", id="curve")
        )
        legend.append(Key("PCA", "muted", "dashed"))
    marks += [
        data_points(plane, class_inks(job.dataset, job.data)),
        Points(rebuilt, "accent", 5.0, "circle", id="rebuilt"),
        Lines(placed(np.array([subject.given, subject.rebuilt]))[None], "text", 2, arrow=True),
        spotlight(plane.xy[subject.row]),
        Points(placed(probe_of(moment)[1][None]), "text", 18.0, "star"),
    ]
    caption = "Each point is joined to what the decoder rebuilds from its code."
    legend += colour_keys(job.dataset, class_inks(job.dataset, job.data))
    return canvas_scene(plane, marks, facts_of(moment), legend, caption)
