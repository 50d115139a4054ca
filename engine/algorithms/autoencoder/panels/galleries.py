"""Originals beside reconstructions, the rows rebuilt worst, and a map of what codes decode to."""

import numpy as np

from chalkstep.engine.algorithms.autoencoder.selection import (
    facts_of,
    spoilt,
    subject_of,
    survey_of,
)
from chalkstep.engine.algorithms.autoencoder.training import (
    CodeMoment,
    by_pca,
    decoded,
    inputs_of,
    round_trip,
    rows_of,
)
from chalkstep.engine.algorithms.shared.class_colours import grey_images
from chalkstep.engine.algorithms.shared.deep.library import Singles
from chalkstep.engine.algorithms.shared.deep.training import shown_weights
from chalkstep.engine.algorithms.shared.figures import row_table
from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.arrays import Floats, Ints, even_rows
from chalkstep.engine.data.picture_folders import palette_of
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.grid import rows_that_fit
from chalkstep.engine.scene.marks import Boxes, Labels, Mark, Scene, Tiles

NAMES_WIDTH = 66
COLUMNS = 8


def _gallery(
    moment: CodeMoment, view: View, rows: Ints, strips: dict[str, Singles | Floats | list[str]]
) -> list[Mark]:
    """A column for each row, and a named strip of images or words for each entry."""
    job = moment.job
    pitch = max(min((view.width - NAMES_WIDTH - 6) / COLUMNS, view.height / len(strips)), 6.0)
    xs = NAMES_WIDTH + (np.arange(len(rows)) + 0.5) * pitch
    ys = view.height / 2 + (np.arange(len(strips)) - (len(strips) - 1) / 2) * pitch
    names = np.column_stack([np.full(len(ys), NAMES_WIDTH - 6), ys])
    marks: list[Mark] = [Labels(names, list(strips), "muted", align="right")]
    for y, strip in zip(ys, strips.values(), strict=True):
        xy = np.column_stack([xs, np.full(len(xs), y)])
        if isinstance(strip, list):
            marks.append(Labels(xy, strip, size=11, room=pitch))
        else:
            images = grey_images(job.dataset, job.data, inputs_of(job).scaled(strip))
            marks.append(
                Tiles(
                    xy,
                    images,
                    pitch - 4,
                    palette_of(job.dataset),
                    pick="point",
                    keys=job.data.ids[rows],
                )
            )
    for x in xs[rows == subject_of(moment).row]:
        corners = np.array([[[x, ys[0]], [x, ys[-1]]]]) + np.array([[-pitch], [pitch]]) / 2
        marks.append(Boxes(corners, "accent", 1.5))
    return marks


def draw_rebuilt(moment: CodeMoment, view: View) -> Scene:
    job, subject = moment.job, subject_of(moment)
    rows = even_rows(len(job.data), COLUMNS)
    if subject.row not in rows:
        rows[0] = subject.row
    given = spoilt(job, rows)
    given[rows == subject.row] = subject.given
    strips: dict[str, Singles | Floats | list[str]] = {"original": rows_of(job)[rows]}
    if job.settings.noise:
        strips["with noise"] = given
    strips |= {
        "rebuilt": round_trip(job, shown_weights(moment), given)[1],
        "PCA": by_pca(job, given),
    }
    caption = "Each image rebuilt from its code, and by PCA from as many numbers."
    marks = _gallery(moment, view, rows, strips)
    return Scene(marks, view.pixels, caption=caption, facts=facts_of(moment))


def draw_anomalies(moment: CodeMoment, view: View) -> Scene:
    job, survey = moment.job, survey_of(moment)
    rough = len(survey.rows) < len(job.data) and not view.fine
    if len(survey.rows) < len(job.data) and view.fine:
        survey = survey_of(moment, thorough=True)
    area, pixels = Rect(8, view.width - 8, view.height - 4, 4), inputs_of(job).pixels
    worst = np.argsort(-survey.errors)[: COLUMNS if pixels else rows_that_fit(area)]
    rows, errors, mean = survey.rows[worst], survey.errors[worst], survey.errors.mean() or 1.0
    if pixels:
        strips: dict[str, Singles | Floats | list[str]] = {
            "original": rows_of(job)[rows],
            "rebuilt": survey.rebuilt[worst],
            "error": [figure(error, 2) for error in errors],
        }
        marks = _gallery(moment, view, rows, strips)
    else:
        ids = job.data.ids[rows]
        lines = [
            (str(point), figure(error, 3), figure(error / mean, 3))
            for point, error in zip(ids, errors, strict=True)
        ]
        lit = np.flatnonzero(rows == subject_of(moment).row).tolist()
        marks = row_table(("point", "error", "times the mean"), lines, area, lit, "point", ids)
    caption = f"The worst rebuilt of {len(survey.rows):,}. After training, these are the odd ones."
    return Scene(marks, view.pixels, caption=caption, rough=rough)


def draw_map(moment: CodeMoment, view: View) -> Scene:
    job, codes = moment.job, survey_of(moment).codes
    pitch = max(30, view.height // 7)
    columns, rows = max(1, view.width // pitch), max(1, view.height // pitch)
    rows = rows if codes.shape[1] > 1 else 1
    shares = Rect(0, 1, 0, 1).grid(columns, rows)
    grid, low, high = np.tile(codes.mean(axis=0), (len(shares), 1)), codes.min(0), codes.max(0)
    grid[:, :2] = low[:2] + shares[:, : len(low)] * (high - low)[:2]
    rebuilt = inputs_of(job).scaled(decoded(job, shown_weights(moment), grid))
    xy = (shares - 0.5) * (columns * pitch, -rows * pitch) + view.pixels.centre
    tiles = Tiles(
        xy, grey_images(job.dataset, job.data, rebuilt), pitch - 2, palette_of(job.dataset)
    )
    caption = "What the decoder makes of codes spread evenly over the plot under Bottleneck."
    return Scene([tiles], view.pixels, caption=caption)
