"""Each metric's formula with a model's own numbers, or the reason why it is undefined."""

import numpy as np

from chalkstep.engine.base.arithmetic import Expr, call, counted, num, percent, total
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.scoring.scores import LEAST_CHANCE, Scored

# By key: the name, what it means, and the formula.
METRICS = {
    "mse": (
        "MSE",
        "The mean squared error. One large miss counts for much.",
        r"\mathrm{MSE} = \frac{1}{n}\sum (\hat{y} - y)^2",
    ),
    "rmse": (
        "RMSE",
        "The root of the MSE: a typical miss, in the target's units.",
        r"\mathrm{RMSE} = \sqrt{\mathrm{MSE}}",
    ),
    "mae": (
        "MAE",
        "The mean size of a miss. Outliers sway it less than the RMSE.",
        r"\mathrm{MAE} = \frac{1}{n}\sum |\hat{y} - y|",
    ),
    "mape": (
        "MAPE",
        "The mean miss as a share of the true value. It has no direction.",
        r"\mathrm{MAPE} = \frac{1}{n}\sum \frac{|\hat{y} - y|}{|y|}",
    ),
    "r2": (
        "R²",
        "The share of the variation explained. Below 0 is worse than these rows' mean.",
        r"R^2 = 1 - \frac{\sum (\hat{y} - y)^2}{\sum (y - \bar{y})^2}",
    ),
    "accuracy": (
        "accuracy",
        "The share of rows that are right. It flatters when one class is rare.",
        r"\mathrm{accuracy} = \frac{\mathrm{right}}{\mathrm{all}}",
    ),
    "balanced_accuracy": (
        "balanced accuracy",
        "The mean recall of the classes, so a rare class counts in full.",
        r"\frac{1}{K}\sum_k \frac{\mathrm{right}_k}{\mathrm{rows}_k}",
    ),
    "precision": (
        "precision",
        "Of the rows called positive, the share that are.",
        r"\mathrm{precision} = \frac{TP}{TP + FP}",
    ),
    "recall": (
        "recall",
        "Of the positive rows, the share that are found. Also called sensitivity.",
        r"\mathrm{recall} = \frac{TP}{TP + FN}",
    ),
    "specificity": (
        "specificity",
        "Of the negative rows, the share that are cleared.",
        r"\mathrm{specificity} = \frac{TN}{TN + FP}",
    ),
    "f1": (
        "F1",
        "The harmonic mean of precision and recall.",
        r"F_1 = \frac{2\,TP}{2\,TP + FP + FN}",
    ),
    "auc": (
        "AUC",
        "The area under the ROC curve: how often a positive row outscores a negative one.",
        r"\mathrm{AUC} = \frac{\mathrm{won} + \mathrm{tied}/2}{P \cdot N}",
    ),
    "loss": (
        "cross-entropy",
        "The mean surprise at the true class, given its chance p. No threshold enters.",
        r"L = -\frac{1}{n}\sum \ln p",
    ),
}
OVERFLOW = "the predictions are too large to work with"


def metric_keys(score: Scored) -> list[str]:
    loss = ["loss"] if score.loss_name == "cross-entropy" else []
    return [key for key in score.metrics if key in METRICS] + loss


def usual_score(score: Scored) -> str:
    return "r2" if score.rows.task == "regression" else "accuracy"


def explain_metric(score: Scored, key: str, part: str) -> Explanation:
    name, meaning, formula = METRICS[key]
    rows, value = score.rows, score.value(key)
    where = f"On {counted(len(rows), part + ' row')}"
    if key in ("precision", "recall", "specificity", "f1", "auc"):
        two = len(rows.classes) == 2
        where += f", with “{rows.classes[1]}” as positive" if two else ", class by class"
    if value is None:
        why = f"{where}, {name} is undefined: {_reason(score, key)}."
        return Explanation(meaning, [formula], [why])
    working = _errors(score, key) if rows.task == "regression" else _classes(score, key)
    remark = f"or {percent(value)}" if key == "accuracy" else ""  # as the canvas gives it
    return Explanation(meaning, [formula], [Worked(name, working, value, remark), f"{where}."])


def _reason(score: Scored, key: str) -> str:
    rows = score.rows
    if key == "mape" and not rows.y.all():
        name = rows.name_of(int(rows.ids[(rows.y == 0).any(axis=1)][0]))
        return f"point {name} has y = 0, and MAPE divides by y"
    if key == "r2" and not np.ptp(rows.y, axis=0).all():
        return "every target is the same, so there is no variation to explain"
    if rows.task == "regression" or key == "loss":
        return OVERFLOW
    for label in _positives(score):
        (tp, fp, fn, tn), name = _counts(score, label), f"“{rows.classes[label]}”"
        if key == "precision" and not tp + fp:
            return f"no row is predicted {name}, so TP + FP = 0"
        if key in ("recall", "auc") and not tp + fn:
            return f"no row is {name}, so TP + FN = 0"
        if key in ("specificity", "auc") and not tn + fp:
            return f"every row is {name}, so TN + FP = 0"
    return f"no row is “{rows.classes[-1]}” or is predicted to be"


def _errors(score: Scored, key: str) -> Expr:
    truth, said = score.rows.y.ravel(), score.outputs.ravel()
    misses = np.abs(said - truth)

    def miss(i: int) -> Expr:
        return num(said[i]) - float(truth[i])

    match key:
        case "mse":
            return total(misses**2, lambda i: miss(i) ** 2, 2) / len(truth)
        case "rmse":
            return call("√", score.metrics["mse"])
        case "mae":
            return total(misses, lambda i: call("abs", miss(i)), 2) / len(truth)
        case "mape":
            sizes = np.abs(truth)
            return total(misses / sizes, lambda i: call("abs", miss(i)) / sizes[i], 2) / len(truth)
    y = score.rows.y
    left, spread = ((score.outputs - y) ** 2).sum(axis=0), ((y - y.mean(axis=0)) ** 2).sum(axis=0)
    return _mean([num(1) - num(a) / b for a, b in zip(left, spread, strict=True)])


def _classes(score: Scored, key: str) -> Expr:
    confusion = np.array(score.metrics["confusion"])
    hits, actual = confusion.diagonal().astype(float), confusion.sum(axis=1)
    if key == "accuracy":
        return total(hits, lambda k: num(hits[k]), 4) / len(score.rows)
    if key == "balanced_accuracy":
        return _mean([num(hits[k]) / actual[k] for k in np.flatnonzero(actual)])
    if key == "loss":
        chances = np.fmax(np.exp(-score.losses), LEAST_CHANCE)
        return -total(-score.losses, lambda i: call("ln", chances[i]), 2) / len(chances)
    return _mean([_ratio(score, key, label) for label in _positives(score)])


def _ratio(score: Scored, key: str, label: int) -> Expr:
    tp, fp, fn, tn = _counts(score, label)
    match key:
        case "precision":
            return num(tp) / (num(tp) + fp)
        case "recall":
            return num(tp) / (num(tp) + fn)
        case "specificity":
            return num(tn) / (num(tn) + fp)
        case "f1":
            return num(2) * tp / (num(2) * tp + fp + fn)
    scores, positive = score.ranking[:, label], score.rows.labels == label
    theirs = np.sort(scores[~positive])
    won, unbeaten = (np.searchsorted(theirs, scores[positive], s).sum() for s in ("left", "right"))
    return (num(won) + num(unbeaten - won) / 2) / (num(tp + fn) * (tn + fp))


def _positives(score: Scored) -> list[int]:
    confusion = np.array(score.metrics["confusion"])
    occurring: list[int] = np.flatnonzero(confusion.sum(axis=0) + confusion.sum(axis=1)).tolist()
    return [1] if len(confusion) == 2 else occurring


def _counts(score: Scored, label: int) -> tuple[int, int, int, int]:
    """TP, FP, FN and TN with this class as the positive one."""
    confusion = score.metrics["confusion"]
    tp = confusion[label][label]
    fp, fn = sum(row[label] for row in confusion) - tp, sum(confusion[label]) - tp
    return tp, fp, fn, len(score.rows) - tp - fp - fn


def _mean(terms: list[Expr]) -> Expr:
    values: Floats = np.array([term.value() for term in terms])
    return terms[0] if len(terms) == 1 else total(values, terms.__getitem__, 2) / len(terms)
