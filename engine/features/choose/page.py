"""The leaderboard as a picture, and what its result means."""

from itertools import takewhile

from chalkstep.engine.base.arithmetic import call, counted, figure, num, score_text
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.features.choose.contest import BASELINE, Contest
from chalkstep.engine.features.choose.leaderboard import Leaderboard, Row
from chalkstep.engine.features.choose.standing import UNTRIED
from chalkstep.engine.features.evaluate.pages.page import PART_NAMES, Page, message_page
from chalkstep.engine.features.tune.board import ERRORS
from chalkstep.engine.features.tune.explain import flattery
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.grid import Cell, text_grid, whole_rows
from chalkstep.engine.scene.marks import Ink, Mark, Scene

PICK = "model"
NOISY = "too noisy to tell"
TALLEST, TWO_LINES = 46, 27  # the heights of a row
PURPOSE = (
    "Which algorithm predicts {} best? Cross-validation trains each afresh on the same folds, and "
    "scores it on the rows that it did not see."
)


def leaderboard_page(board: Leaderboard, view: View) -> Page:
    if not board.rows:
        why = "This data has no target to predict, so there are no models to rank."
        return message_page(why, PURPOSE.format("a target"), view)
    return Page(Scene(_table(board, view), view.pixels, caption=_caption(board)), _explain(board))


def _table(board: Leaderboard, view: View) -> list[Mark]:
    some = next(row.standing.scores for row in board.rows if row.name == BASELINE)
    header = [Cell("model", "as it stands")]
    for part in board.parts:
        size = counted(len(some[part].rows), "row") if part in some else ""
        header.append(Cell(PART_NAMES[part], size))
    header.append(Cell("cross-validated", "mean ± spread"))
    rows, area = [_cells(row, board) for row in board.rows], Rect(4, view.width - 4, view.height, 0)
    widths = [max(72.0, 0.13 * view.width)] * len(board.parts) + [max(112.0, 0.2 * view.width)]
    if view.height < TWO_LINES * (len(rows) + 1):
        header = [*(Cell(cell.text) for cell in header), Cell("")]
        rows = [_on_one_line(row, cells) for row, cells in zip(board.rows, rows, strict=True)]
        word = 86.0 if any(_folds(row, board.contest)[1] for row in board.rows) else 4.0
        widths = [max(62.0, 0.11 * view.width)] * len(board.parts) + [102.0, word]
    lit = whole_rows([i for i, row in enumerate(board.rows) if row.name == board.shown], header)
    return text_grid(header, rows, area, lit, PICK, range(len(rows)), widths=widths, pitch=TALLEST)


def _cells(row: Row, board: Leaderboard) -> list[str | Cell]:
    ink: Ink = "muted" if row.name == BASELINE else "text"
    only_in_folds = row.standing is UNTRIED and row.board.fits
    about = " · ".join(filter(None, ("" if only_in_folds else row.standing.where, row.settings)))
    cells: list[str | Cell] = [Cell(row.title, about, ink, row.name == board.shown)]
    for part in board.parts:
        scored = part in row.standing.scores
        cells.append(Cell(_text(row, row.score(part)), ink=ink) if scored else "")
    leads = row.name in _at_the_top(board.contest)
    ink = "accent" if leads else "muted" if row.board.stale else ink
    return [*cells, Cell(*_folds(row, board.contest), ink, leads)]


def _on_one_line(row: Row, cells: list[str | Cell]) -> list[str | Cell]:
    """The word on the folds gets a column, and a model that has scores says how far it has got."""
    name, folds = (cell if isinstance(cell, Cell) else Cell(cell) for cell in (cells[0], cells[-1]))
    scores = cells[1:-1]
    where = row.standing.where if any(scores) and row.name != BASELINE else ""
    name = name._replace(text=" · ".join(filter(None, (name.text, where))), note="")
    word = "too noisy" if folds.note == NOISY else folds.note
    return [name, *scores, folds._replace(note=""), Cell(word, ink="muted")]


def _text(row: Row, value: float | None) -> str:
    if value is None:
        return "undefined"
    return figure(value, 4) if row.board.score in ERRORS else score_text(value)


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
    if row.name in (top := _at_the_top(contest)):
        return text, "tied for best" if len(top) > 1 else "best"
    if row.name in contest.leaders:
        return text, NOISY
    return text, "worse" if contest.leaders else ""


def _at_the_top(contest: Contest) -> list[str]:
    """The leaders above every model that is worse. Any below owe their tie to their own noise."""
    return list(takewhile(contest.leaders.__contains__, contest.ranking))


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
        dataset = board.rows[0].board.setup.dataset
        sentence = PURPOSE.format(f"“{dataset.table.names[dataset.targets[0]][:40]}”")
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
    tie = "a tie" if other in _at_the_top(contest) else NOISY
    verdict = f"within the margin: {tie}" if gap.tie else "more than the margin"
    return [
        f"{rows[other].title} trails by {figure(gap.mean)}, which is {verdict}.",
        Worked("margin", margin, gap.margin),
        "A corrected paired t-test at 5%; sd is of the folds' differences.",
    ]
