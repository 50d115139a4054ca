"""Linear regression's arithmetic: predict, loss, gradient, update."""

from dataclasses import replace

import numpy as np

from engine.algorithms.descent.explain import explain_update, update_lines, with_penalty_slope
from engine.algorithms.linear_regression import shown
from engine.algorithms.linear_regression.state import LinearMoment
from engine.arithmetic import Expr, call, counted, dot, num, sub, total
from engine.arrays import Floats
from engine.explanation import Explanation, Worked
from engine.models.descent import Update

LINE = r"\hat{y} = w_0 + w_1 x, \qquad e = \hat{y} - y"
PLANE = r"\hat{y} = w_0 + w_1 x_1 + w_2 x_2 + \dots, \qquad e = \hat{y} - y"
LOSS = r"L = \frac{1}{n} \sum e^2"
PENALTIES = r" + \lambda_1 \sum |w| + \lambda_2 \sum w^2"
GRADIENT = (
    r"g_0 = \frac{\partial L}{\partial w_0} = \frac{2}{n} \sum e, \qquad"
    r" g_j = \frac{\partial L}{\partial w_j} = \frac{2}{n} \sum e\, x_j"
)


def explain(moment: LinearMoment) -> Explanation:
    last = moment.state.last
    if last is None or moment.name == "predict":
        return _predict(moment)
    return {"loss": _loss, "gradient": _gradient, "update": _update}[moment.name](moment, last)


def _predict(moment: LinearMoment) -> Explanation:
    data, row, weights = moment.job.data, shown.row(moment), shown.weights(moment)
    guess, target = shown.predictions(moment, data.x[row : row + 1])[0], data.y[row, 0]
    rows, point = shown.batch(moment), f"point {data.ids[row]}"
    if moment.state.last is None:
        sentence = (
            "The model is a weighted sum, and training will move its weights to shrink the errors. "
            f"As it stands, for {point}:"
        )
    elif len(rows) == len(data):
        sentence = (
            f"Predict every point, and take each error e: prediction minus truth. For {point}:"
        )
    else:
        sentence = (
            f"This update uses only {counted(len(rows), 'point')} of {len(data):,}. Predict, and "
            f"take the error e. For {point}{'' if row in rows else ', which is not in this batch'}:"
        )
    lines = [
        Worked("ŷ", dot(weights[1:], data.x[row], weights[0]), guess),
        Worked("e", num(guess) - target, guess - target),
    ]
    return Explanation(sentence, [LINE if len(weights) == 2 else PLANE], [*lines, *_units(moment)])


def _errors(moment: LinearMoment, last: Update) -> tuple[Floats, int | None]:
    """The batch's errors, and where the selected point is among them."""
    data = moment.job.data
    errors = shown.predictions(moment, data.x.take(last.rows, axis=0)) - data.y[last.rows, 0]
    places = np.flatnonzero(last.rows == shown.row(moment))
    return errors, int(places[0]) if len(places) else None


def _loss(moment: LinearMoment, last: Update) -> Explanation:
    errors, first = _errors(moment, last)
    recipe, slopes = moment.state.problem.recipe, last.before[1:]
    loss = total(errors**2, lambda i: num(errors[i]) ** 2, first=first) / len(errors)
    if recipe.l1:
        sizes = total(np.abs(slopes), lambda j: call("abs", slopes[j]), show=1)
        loss += num(recipe.l1, "L1") * sizes
    if recipe.l2:
        loss += num(recipe.l2, "L2") * total(slopes**2, lambda j: num(slopes[j]) ** 2, show=1)
    penalised = bool(recipe.l1 or recipe.l2)
    whose = "" if len(errors) == len(moment.job.data) else " over this batch"
    return Explanation(
        "Square each error, so that none cancel and large ones count most. The loss L is their "
        f"mean{whose}{', plus the penalty' * penalised}.",
        [LOSS + PENALTIES * penalised],
        [Worked("L", loss, last.loss)],
    )


def _gradient(moment: LinearMoment, last: Update) -> Explanation:
    errors, first = _errors(moment, last)
    index = shown.slope_index(moment)
    x = moment.job.data.x[last.rows, index - 1]
    share: Expr = num(2) / len(errors)
    bias = share * total(errors, lambda i: num(errors[i]), 2, first)
    slope = share * total(errors * x, lambda i: num(errors[i]) * x[i], 2, first)
    slope = with_penalty_slope(slope, moment.state.problem.recipe, last.before[index])
    return Explanation(
        "The gradient g is how fast the loss rises with each weight. Every error pulls on the "
        "line, and turns it more where x is large.",
        [GRADIENT],
        [
            Worked("g₀", bias, last.gradient[0]),
            Worked(sub("g", index), slope, last.gradient[index]),
        ],
    )


def _update(moment: LinearMoment, last: Update) -> Explanation:
    recipe, index = moment.state.problem.recipe, shown.slope_index(moment)
    slope = explain_update(last, recipe, index, sub("w", index))
    # The other optimisers take several lines for a weight, which leaves no room for the bias.
    bias = update_lines(last, recipe, 0, "w₀") if recipe.optimizer == "sgd" else []
    return replace(slope, lines=[*bias, *slope.lines, *_units(moment)])


def _units(moment: LinearMoment) -> list[str]:
    problem = moment.state.problem
    if not problem.units.scaled:
        return []
    return [f"In the data’s own units, {shown.equation(problem.to_users(shown.weights(moment)))}"]
