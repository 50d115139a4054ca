"""The folds as a table, one setting as a curve, and two as a heat map."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chalkstep.engine.base.arithmetic import as_shown, figure, score_text
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.data.series import in_time_order
from chalkstep.engine.features.tune.board import Board, Part
from chalkstep.engine.scene.curves import LOG_RATIO
from chalkstep.engine.scene.geometry import Axis, Rect, View
from chalkstep.engine.scene.marks import (
    Boxes,
    ColourBar,
    Curve,
    Ink,
    Key,
    Labels,
    Lines,
    Mark,
    Points,
    Scene,
)
from chalkstep.engine.scene.shapes import boxes_at, shade_codes, text_at

PICK = "result"
STALE_OPACITY = 0.35
LOAD = "Click a result to load its model."


def draw_board(board: Board, chosen: int | None, view: View) -> Scene:
    """`view` is the room for a diagram; a curve has axes, and so takes what room it gets."""
    scene = (_folds, _curve, _heat_map)[len(board.design.sides)](board, chosen, view)
    if not board.stale:
        return scene
    marks = [replace(mark, opacity=mark.opacity * STALE_OPACITY) for mark in scene.marks]
    return replace(scene, marks=marks, facts=(), caption="Out of date: the experiment has changed.")


def _text(value: float | None, digits: int = 4) -> str:
    if value is None:
        return "–"
    return score_text(value) if 0.01 <= value <= 1 and digits > 2 else figure(value, digits)


def _folds(board: Board, chosen: int | None, view: View) -> Scene:
    """A row for each fold: how the rows are dealt, and the two scores."""
    count, tested = board.setup.folds, board.setup.dataset.preparation.split[2] > 0
    height = min(40.0, (view.height - 30) / (count + 1))
    size, ys = min(13.0, height), 30 + height * (np.arange(count + 1) + 0.5)
    columns = view.width - np.array([150.0, 52.0])
    left, right = 68, columns[0] - 46 - 44 * tested
    timed = in_time_order(board.setup.dataset.preparation)
    blocks = count + 1 if timed else count  # in time, the first block is only ever learnt from
    width = (right - left) / blocks
    xs = left + width * (np.arange(blocks) + 0.5)
    cells = boxes_at(np.stack(np.meshgrid(xs, ys[:-1]), axis=-1), width - 2, height * 0.55)
    held = np.eye(count, blocks, blocks - count, dtype=bool).ravel()
    learnt = np.tri(count, blocks, dtype=bool).ravel() if timed else ~held
    rows = boxes_at(
        np.column_stack([np.full(count, view.width / 2), ys[:-1]]), view.width - 6, height
    )
    names = [f"Fold {fold + 1}" for fold in range(count)] + ["Mean ± spread"]
    marks: list[Mark] = [
        Boxes(rows, width=0, pick=PICK),
        Boxes(rows[[chosen or 0]], "accent", width=0, fill=0.12, radius=6),
        Boxes(cells[learnt], "faint", width=0, fill=0.8, radius=2),
        Boxes(cells[held], "accent", width=0, fill=0.9, radius=2),
        Labels(np.column_stack([np.full(count + 1, 12), ys]), names, size=size, align="left"),
        text_at((left + right) / 2, 18, "the rows in time" if timed else "the rows", "muted"),
        Labels(np.column_stack([columns, [18, 18]]), ["training", "validation"], "muted"),
    ]
    if tested:
        apart = np.column_stack([np.full(count, right + 24), ys[:-1]])
        marks.append(Boxes(boxes_at(apart, 36, height * 0.55), "faint", radius=2))
        marks.append(text_at(right + 24, 18, "test", "muted"))
    parts: tuple[Part, ...] = ("train", "validation")
    for x, part in zip(columns, parts, strict=True):
        texts = [_text(score) for score in board.scores(0, part)]
        if part == "validation":
            troubles = map(board.trouble, board.fits)
            texts = [t[0] if t else text for t, text in zip(troubles, texts, strict=True)]
        texts += [""] * (count - len(texts))
        summary = board.summary(0, part)
        texts.append(f"{_text(summary[0])} ± {_text(summary[1], 2)}" if summary else "")
        xy, held_out = np.column_stack([np.full(count + 1, x), ys]), part == "validation"
        ink: Ink = "text" if held_out else "muted"
        marks.append(Labels(xy, texts, ink, min(size, 12), bold=held_out, room=100))
    caption = "Each fold trains on the grey parts and is scored on the coloured one. Click a fold."
    return Scene(marks, view.pixels, caption=caption)


def _curve(board: Board, chosen: int | None, view: View) -> Scene:
    side, places = board.design.sides[0], [spot.place[0] for spot in board.design.spots]
    across, ends = Axis(side.title, side.words), (-0.5, len(side.words) - 0.5)
    if values := _wide_range(side.words):
        places = [float(spot.words[0]) for spot in board.design.spots]
        spare = (max(values) / min(values)) ** 0.1
        across, ends = Axis(side.title, log=True), (min(values) / spare, max(values) * spare)
    order = sorted(board.means, key=places.__getitem__)
    held = np.array([(places[i], *(board.summary(i) or ())) for i in order]).reshape(-1, 3)
    trained = [(places[i], found[0]) for i in order if (found := board.summary(i, "train"))]
    train, means = np.array(trained).reshape(-1, 2), held[:, :2]
    bars = means[:, None] + held[:, 2, None, None] * np.array([[0, -1], [0, 1]])
    every = np.concatenate([train, bars.reshape(-1, 2)])
    around = Rect.around(every, 0.12) if len(every) else Rect(0, 1, 0, 1)
    bounds = replace(around, left=ends[0], right=ends[1])
    failed = [i for i in range(board.done) if i not in board.means]
    floor = np.array([(places[i], bounds.bottom + bounds.height / 25) for i in failed])
    floor = floor.reshape(-1, 2)
    marks: list[Mark] = [
        Lines(bars, "accent", opacity=0.5),
        Curve(train, "muted", 1.5, dashed=True),
        Points(train, "muted", 4.0, "circle"),
        Curve(means, "accent"),
        Points(means, "accent", 9.0, "circle", pick=PICK, keys=np.array(order)),
        Points(floor, "warning", 9.0, "cross", pick=PICK, keys=np.array(failed)),
    ]
    if board.design.method == "grid":
        words = [_word(board, i) for i in failed]
        marks.append(Labels(floor, words, "warning", 11, offset=(0, -14), backed=True))
    if chosen in order or chosen in failed:
        at = np.concatenate([means, floor])[[*order, *failed].index(chosen)]
        marks.append(Points(at[None], "text", 19.0, "ring"))
    legend = [Key("validation", "accent"), Key("training", "muted", "dashed")]
    if failed:
        legend.append(Key("no score", "warning", "cross"))
    sizes = board.design.method == "sizes"
    action = "Click a point to see its first fold." if sizes else LOAD
    return Scene(
        marks,
        bounds,
        (across, Axis(board.score_name)),
        caption=f"Each point is the mean of {board.setup.folds} folds, and its bar is their "
        f"spread. {action}",
        legend=legend,
        facts=() if sizes else _best(board),
    )


def _wide_range(words: Sequence[str]) -> list[float]:
    """The numbers that the words are, if they call for a log axis."""
    try:
        values = [float(word) for word in words]
    except ValueError:
        return []
    return values if 0 < LOG_RATIO * min(values) < max(values) < 1e100 else []


def _heat_map(board: Board, chosen: int | None, view: View) -> Scene:
    """The first setting runs down, and the second across. Random tries are dots on the same map."""
    down, across = board.design.sides
    left = min(110, max(30, 7 * max(map(len, down.words))) + 18)
    corner = np.array([left, 42])
    cell = (np.array([view.width - 10, view.height - 4]) - corner) / (
        len(across.words),
        len(down.words),
    )
    centres = corner + cell * (np.array([spot.place[::-1] for spot in board.design.spots]) + 0.5)
    xs = left + cell[0] * (np.arange(len(across.words)) + 0.5)
    ys = corner[1] + cell[1] * (np.arange(len(down.words)) + 0.5)
    tops = np.column_stack([xs, np.full(len(xs), 32)])
    sides = np.column_stack([np.full(len(ys), left - 8), ys])
    marks: list[Mark] = [
        text_at(view.width - 12, 12, f"{across.title} →", align="right"),
        text_at(8, 12, f"↓ {down.title}", align="left"),
        Labels(tops, across.words, "muted", room=cell[0] - 2),
        Labels(sides, down.words, "muted", align="right", room=left - 10),
    ]
    grid = board.design.method == "grid"
    width, height = cell - 3 if grid else (17, 17)
    boxes, radius = boxes_at(centres, width, height), 4 if grid else 8.5
    if not grid:
        rules = [[(x, corner[1]), (x, view.height - 4)] for x in xs]
        rules += [[(left, y), (view.width - 10, y)] for y in ys]
        marks.append(Lines(np.array(rules), "faint", opacity=0.6))
    marks.append(Boxes(boxes, "faint", radius=radius, pick=PICK))
    shades, bar = _shades(board)
    for i in range(board.done):
        at, shade = centres[i : i + 1], shades.get(i)
        ink: Ink = "warning" if shade is None else "accent"
        marks.append(Boxes(boxes[i : i + 1], ink, 0, shade or 0.1, radius))
        if shade is None:
            word = _word(board, i) if width > 52 else "×"
            marks.append(Labels(at, [word], "warning", 11))
        elif width > 28:
            text, size = _text(board.means[i], 3), 12 if width > 44 else 10
            ink = "paper" if shade > 0.65 and not board.stale else "text"
            marks.append(Labels(at, [text], ink, size, bold=i == board.best, room=width))
    if chosen is not None:
        marks.append(
            Boxes(boxes_at(centres[chosen], width + 2, height + 2), "text", 2, 0, radius + 1)
        )
    caption = f"Mean {board.score_name} of {board.setup.folds} folds; more colour is better. {LOAD}"
    return Scene(marks, view.pixels, caption=caption, facts=_best(board), colour_bar=bar)


def _shades(board: Board) -> tuple[dict[int, float], ColourBar | None]:
    """Even in the score as written. The scale stops short of dreadful results, which would make
    all the others look alike."""
    if board.best is None:
        return {}, None
    scores = {trial: as_shown(mean, 3) for trial, mean in board.means.items()}
    best = scores[board.best]
    gaps = np.unique(list(scores.values())) - best
    usual = 3 * np.median(np.abs(gaps))
    low, high = (best + gaps[[0, -1]].clip(-usual, usual)).tolist()

    def shade(values: Floats) -> Floats:
        return 0.93 - 0.87 * np.minimum(1, np.abs(values - best) / (high - low or 1))

    title = board.score_name
    if np.abs(gaps).max() > usual:
        title += f" (faintest: {figure(high if best == low else low, 3)} or worse)"
    bar = ColourBar.of(title, low, high, "heat", lambda at: shade_codes(shade(at)))
    return dict(zip(scores, shade(np.array([*scores.values()])).tolist(), strict=True)), bar


def _word(board: Board, trial: int) -> str:
    trouble = board.trouble(*board.fits_of(trial))
    return trouble[0] if trouble else ""


def _best(board: Board) -> list[tuple[str, str]]:
    if board.best is None:
        return []
    words = ", ".join(board.design.spots[board.best].words)
    return [("best", f"{_text(board.means[board.best])} at {words}")]
