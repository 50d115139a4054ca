"""The leaderboard as a picture, and what its result means."""

import numpy as np

from chalkstep.engine.base.arithmetic import call, counted, figure, num, score_text
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.features.choose.contest import BASELINE, Contest
from chalkstep.engine.features.choose.leaderboard import Leaderboard, Row
from chalkstep.engine.features.evaluate.pages.page import PART_NAMES, Page, message_page
from chalkstep.engine.features.tune.board import ERRORS
from chalkstep.engine.features.tune.explain import flattery
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Boxes, Ink, Lines, Mark, Scene
from chalkstep.engine.scene.shapes import boxes_at, text_at

PICK = "model"
MARGIN, HEADER, TALLEST = 10, 40, 46
PURPOSE = (
    "Which algorithm suits this data? Cross-validation trains each afresh on the same folds, and "
    "scores it on the rows that it did not see."
)


def leaderboard_page(board: Leaderboard, view: View) -> Page:
    if not board.rows:
        why = "This data has no target to predict, so there are no models to rank."
        return message_page(why, PURPOSE, view)
    return Page(Scene(_table(board, view), view.pixels, caption=_caption(board)), _explain(board))


def _table(board: Leaderboard, view: View) -> list[Mark]:
    rows, right = board.rows, view.width - MARGIN
    height = min(TALLEST, (view.height - HEADER) / len(rows))
    narrow, wide = max(66.0, 0.13 * view.width), max(112.0, 0.2 * view.width)
    folds = right - wide / 2
    left = right - wide - narrow * len(board.parts)
    xs = left + narrow * (np.arange(len(board.parts)) + 0.5)
    ys = HEADER + height * (np.arange(len(rows)) + 0.5)
    bands = boxes_at([(view.width / 2, y) for y in ys], view.width - 8, height)
    names = [row.name for row in rows]
    models = np.flatnonzero([name != BASELINE for name in names])
    marks: list[Mark] = [
        Lines(np.array([[(MARGIN, y), (right, y)] for y in ys - height / 2]), "faint", opacity=0.6),
        Boxes(bands[[name == board.shown for name in names]], "accent", 0, 0.12, 6),
        Boxes(bands[models], width=0, pick=PICK, keys=models),
    ]

    def cell(x: float, y: float, texts: tuple[str, str], ink: Ink, room: float, bold: bool) -> None:
        """Two lines, or one in the middle."""
        align, gap = "left" if x == MARGIN else "centre", min(8, height / 4.4)
        top = y - gap if texts[1] else y
        marks.append(text_at(x, top, texts[0], ink, bold=bold, align=align, room=room))
        marks.append(text_at(x, y + gap, texts[1], "muted", 11, align=align, room=room))

    some = next(row.standing.scores for row in rows if row.name == BASELINE)
    cell(MARGIN, 21, ("model", "as it stands"), "text", left, True)
    for x, part in zip(xs, board.parts, strict=True):
        size = counted(len(some[part].rows), "row") if part in some else ""
        cell(x, 21, (PART_NAMES[part], size), "text", narrow + 8, True)
    cell(folds, 21, ("cross-validated", "mean ± spread"), "text", wide, True)
    for y, row in zip(ys, rows, strict=True):
        ink: Ink = "muted" if row.name == BASELINE else "text"
        about = " · ".join(filter(None, (row.standing.where, row.settings)))
        room = left - MARGIN if row.standing.scores else right - wide - MARGIN
        cell(MARGIN, y, (row.title, about), ink, room, row.name == board.shown)
        for x, part in zip(xs, board.parts, strict=True):
            if part in row.standing.scores:
                cell(x, y, (_text(row, row.score(part)), ""), ink, narrow, False)
        leads = row.name in board.contest.leaders
        ink = "accent" if leads else "muted" if row.board.stale else ink
        cell(folds, y, _folds(row, board.contest), ink, wide, leads)
    return marks


def _text(row: Row, value: float | None) -> str:
    if value is None:
        return "undefined"
    return figure(value, 4) if row.board.score in ERRORS or value < 0 else score_text(value)


def _folds(row: Row, contest: Contest) -> tuple[str, str]:
    """The mean and spread, and a word on them."""
    board, summary = row.board, row.board.summary(0)
    text = "–"
    if summary:
        plain = board.score in ERRORS or summary[1] >= 1
        spread = figure(summary[1], 2) if plain else score_text(summary[1])
        text = f"{_text(row, summary[0])} ± {spread}"
    if board.stale:
        return text, "out of date"
    if trouble := board.trouble(*board.fits):
        return text, "cannot run" if trouble[0] == "invalid" else trouble[0]
    if not board.complete:
        return text, f"{len(board.fits)} of {board.total} done" if board.fits else ""
    if row.name in contest.leaders:
        return text, "tied for best" if len(contest.leaders) > 1 else "best"
    return text, "worse" if contest.leaders else ""


def _caption(board: Leaderboard) -> str:
    contest = board.contest
    lower = ", so lower is better" if contest.baseline.score in ERRORS else ""
    caption = f"Scores are {contest.baseline.score_name}{lower}. Click a model to go to it."
    if board.apart:
        return f"{caption} Not listed, as it predicts something else: {', '.join(board.apart)}."
    if "test" in board.parts:
        return f"{caption} Choosing by the test rows would make their score flatter."
    if contest.baseline.setup.dataset.preparation.split[2]:
        return f"{caption} Test rows are in no fold."
    return caption


def _explain(board: Leaderboard) -> Explanation:
    contest, rows = board.contest, {row.name: row for row in board.rows}
    own = rows.get(board.shown)
    lines: list[Worked | str] = list(flattery((own or rows[BASELINE]).board))
    lines += [
        f"{row.title}: {trouble[1]}"
        for row in sorted(board.rows, key=lambda row: row is not own)
        if not row.board.stale and (trouble := row.board.trouble(*row.board.fits))
    ][:2]
    if contest.stale:
        sentence = "The data or a model's settings have changed since the folds were scored."
    elif contest.leaders:
        sentence = _outcome(contest, rows)
        lines = [*_test(contest, rows, board.shown), *lines]
    else:
        sentence = PURPOSE
    if own:
        setup, training = own.board.setup, ""
        if not setup.algorithm.constructive:
            steps = counted(int(setup.steps), setup.algorithm.step_name_for(setup.settings))
            training = f", up to {steps} in each fold"
        lines.append(f"{own.title}: {own.settings}{training}.")
        if own.name in contest.outgrown:
            lines.append("It has trained for longer since. Bring the folds up to date to match.")
    return Explanation(sentence, lines=lines)


def _outcome(contest: Contest, rows: dict[str, Row]) -> str:
    best, *tied = contest.leaders
    if BASELINE in contest.leaders:
        return "No model beats the baseline by more than chance could explain."
    if not tied:
        return f"{rows[best].title} beats every other by more than chance could explain."
    others = rows[tied[0]].title if len(tied) == 1 else f"{len(tied)} others"
    return f"{rows[best].title} leads, but these folds cannot tell it from {others}."


def _test(contest: Contest, rows: dict[str, Row], shown: str) -> list[Worked | str]:
    """The best against the model on show, or if that is the best, against the next."""
    best, *rest = contest.ranking
    if not rest:
        return []
    other = shown if shown in rest else rest[0]
    gap = contest.gap(best, other)
    root = call("√", num(1) / gap.folds + num(1) / (gap.folds - 1))
    margin = num(gap.critical, "t") * num(gap.deviation, "sd") * root
    verdict = "within the margin: a tie" if gap.tie else "more than the margin"
    return [
        f"{rows[other].title} trails by {figure(gap.mean)}, which is {verdict}.",
        Worked("margin", margin, gap.margin),
        "A corrected paired t-test at 5%; sd is of the folds' differences.",
    ]
