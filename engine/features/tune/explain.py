"""What a method is for, and the arithmetic of the chosen result."""

import numpy as np

from chalkstep.engine.base.arithmetic import call, counted, figure, num, total
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.features.tune.board import Board

MEAN = r"\bar{s} = \frac{1}{\text{folds}} \sum s_i"
SPREAD = r"\text{spread} = \sqrt{\frac{1}{\text{folds}} \sum (s_i - \bar{s})^2}"
PURPOSES = {
    "folds": "How well does this model do on rows it has never seen? Each fold in turn is held "
    "out, and a fresh model trains on the rest.",
    "grid": "Which settings are best? Every combination of the values is cross-validated on the "
    "same folds.",
    "random": "Which settings are best? Values are drawn at random across those listed, and each "
    "try is cross-validated on the same folds.",
    "sizes": "Would more data help? The model is cross-validated with more and more of the "
    "training rows. If the validation score is still improving at 100%, it would.",
}


def explain_board(board: Board, chosen: int | None) -> Explanation:
    if board.stale:
        return Explanation(
            "The data or the settings have changed since these scores were worked out. "
            "Run it again to bring them up to date."
        )
    if board.design.method == "folds" and (chosen or 0) < len(board.fits):
        return _fold(board, chosen or 0)
    trial = board.best if chosen is None else chosen
    if trial is None and board.complete:
        trial = 0
    if trial is None or trial >= board.done:
        return Explanation(
            PURPOSES[board.design.method], lines=flattery(board) or [_fairness(board)]
        )
    return _trial(board, trial)


def _fold(board: Board, fold: int) -> Explanation:
    fit, name = board.fits[fold], f"Fold {fold + 1}"
    if trouble := board.trouble(fit):
        return Explanation(f"{name}: {trouble[1]}")
    trained, held = (int(part.get("rows") or 0) for part in (fit.train, fit.validation))
    score = fit.validation[board.score] or 0.0
    working = num(round(score * held), "right") / held if board.score == "accuracy" else num(score)
    own = Worked(f"{board.score_name} of fold {fold + 1}", working, score)
    sentence = f"{name} trains on {counted(trained, 'row')} and is scored on {held:,} others."
    if trouble := board.trouble(*board.fits):
        return Explanation(sentence, lines=[own, f"There is no mean. {trouble[1]}"])
    return Explanation(sentence, [MEAN, SPREAD], [*flattery(board), own, *_summary(board, 0)])


def _trial(board: Board, trial: int) -> Explanation:
    name, fits = board.design.name(trial), board.fits_of(trial)
    if trouble := board.trouble(*fits):
        return Explanation(f"{name}. {trouble[1]}")
    lines: list[Worked | str] = [*flattery(board), *_summary(board, trial)]
    if train := board.summary(trial, "train"):
        lines.append(f"On their own training rows the models average {figure(train[0])}.")
    if board.design.method == "sizes":
        rows = round(sum(fit.train.get("rows") or 0 for fit in fits) / len(fits))
        share = board.design.spots[trial].words[0]
        sentence = f"With {share} of the training rows, each model learns from about {rows:,}."
    elif trial == board.best:
        sentence = f"{'Best' if board.complete else 'Best so far'}: {name}."
        tested = board.setup.dataset.preparation.split[2] > 0
        advice = "judge it on the test rows" if tested else "set test rows aside in Evaluate"
        lines.append(f"The best of many is partly luck, so {advice}.")
    else:
        sentence = f"{name}."
    return Explanation(sentence, [MEAN, SPREAD], lines)


def _summary(board: Board, trial: int) -> list[Worked]:
    if (summary := board.summary(trial)) is None:
        return []
    (mean, spread), scores = summary, np.array(board.scores(trial), dtype=np.float64)
    squares = total((scores - mean) ** 2, lambda i: (num(scores[i]) - mean) ** 2, show=1)
    return [
        Worked("mean", total(scores, lambda i: num(scores[i]), show=4) / len(scores), mean),
        Worked("spread", call("√", squares / len(scores)), spread),
    ]


def flattery(board: Board) -> list[str]:
    """The ways in which a model may have seen the rows that score it."""
    if board.setup.dataset.preparation.leak:
        return ["Leak is on: every row helps to prepare the data, so these scores may flatter."]
    if board.setup.settings.value_for("patience"):
        return ["Early stopping watches the very fold that is scored, so these scores may flatter."]
    return []


def _fairness(board: Board) -> str:
    tests = " The test rows take no part." if board.setup.dataset.preparation.split[2] else ""
    return f"Scaling and the other preparation are fitted anew in each fold.{tests}"
