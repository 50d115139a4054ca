"""The perceptron's arithmetic, phase by phase."""

from chalkstep.engine.algorithms.perceptron.training import (
    PerceptronMoment,
    Turn,
    rescaled,
    sign,
    sums,
)
from chalkstep.engine.base.arithmetic import call, dot, figure, num, sub, vector
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.explanation import Explanation, Worked

SUM = r"z = w_0 + w_1 x_1 + w_2 x_2 + \dots"
SIGN = r"\hat{y} = \text{+1 if } z \geq 0, \qquad \hat{y} = \text{−1 if } z < 0"
RULE = r"w_j \leftarrow w_j - \gamma\,(\hat{y} - y)\,x_j \qquad (x_0 = 1)"


def signed(label: float) -> str:
    return "+1" if label > 0 else "−1"


def shown_weights(moment: PerceptronMoment) -> Floats:
    """The weights in this phase's pictures."""
    return moment.state.turn().before if moment.name in ("sum", "predict") else moment.state.weights


def subject(moment: PerceptronMoment) -> Turn:
    """The sample that this phase is about. One that is not taking its turn changes nothing."""
    state = moment.state
    if state.fresh and (moment.name == "update" or moment.point in (None, state.turn().row)):
        return state.turn()
    row = int(state.order[state.part]) if moment.point is None else moment.point
    return trial(moment, row)


def trial(moment: PerceptronMoment, row: int) -> Turn:
    """What the weights on show make of a row."""
    weights = shown_weights(moment)
    z = float(sums(weights, moment.job.data.x[row : row + 1])[0])
    return Turn(row, weights, z, float(moment.state.y[row]), weights)


def explain(moment: PerceptronMoment) -> Explanation:
    turn, data = subject(moment), moment.job.data
    point = f"point {data.ids[turn.row]}"
    waiting = moment.state.fresh and turn.row != moment.state.turn().row
    if moment.name == "update":
        return _update(moment, turn, point)
    if moment.name == "sum":
        whose = f"For the selected {point}," if waiting else f"It is the turn of {point}:"
        return Explanation(
            f"{whose} multiply each input by its weight, and add them up with the bias w₀.",
            [SUM],
            [f"x = {vector(data.x[turn.row])} and w = {vector(turn.before)}", _sum(moment, turn)],
        )
    if moment.name == "predict":
        verdict = "a mistake" if turn.mistaken else "the guess is right"
        return Explanation(
            f"The sum is {'below 0' if turn.z < 0 else '0 or more'}, so the guess for {point} is "
            f"{signed(turn.guess)}. Its label is {signed(turn.y)}: {verdict}.",
            [SIGN],
            [_guess(turn), Worked("ŷ − y", num(turn.guess) - turn.y, turn.guess - turn.y)],
        )
    return Explanation(
        f"The perceptron guesses +1 on one side of a line and −1 on the other, and moves the line "
        f"at each mistake. As it stands, for {point}:",
        [SUM, SIGN],
        [_sum(moment, turn), _guess(turn), *_in_units(moment)],
    )


def _sum(moment: PerceptronMoment, turn: Turn, remark: str = "") -> Worked:
    x = moment.job.data.x[turn.row]
    return Worked("z", dot(turn.before[1:], x, turn.before[0]), turn.z, remark)


def _guess(turn: Turn) -> Worked:
    verdict = "wrong" if turn.mistaken else "right"
    return Worked("ŷ", call("sign", turn.z), sign(turn.z), f"{verdict}: y = {signed(turn.y)}")


def _update(moment: PerceptronMoment, turn: Turn, point: str) -> Explanation:
    data, rate = moment.job.data, moment.job.settings.learning_rate
    extra: list[Worked | str] = [*_in_units(moment)]
    if moment.point is not None and moment.point != turn.row:
        other = trial(moment, moment.point)
        extra = [_sum(moment, other, f"now, at point {data.ids[other.row]}")]
    inputs, count = [1.0, *data.x[turn.row]], len(turn.before)
    chosen = [j for j in moment.selected("weight") or () if 0 <= j < count]
    shown = sorted(list(dict.fromkeys([*chosen, *range(count)]))[:3])
    error = num(turn.guess) - turn.y
    lines = [
        Worked(sub("w", j), num(turn.before[j]) - num(rate) * error * inputs[j], turn.after[j])
        for j in shown
    ]
    if not turn.mistaken:
        sentence = (
            f"{point.capitalize()} was guessed right (z = {figure(turn.z)}), so ŷ − y is 0 and "
            "the weights stay as they are."
        )
    else:
        how, effect = ("added to", "raises") if turn.y > 0 else ("taken from", "lowers")
        sentence = (
            f"{point.capitalize()} is {signed(turn.y)} but was guessed {signed(turn.guess)}, so a "
            f"multiple of its inputs is {how} the weights. That {effect} its z."
        )
    return Explanation(sentence, [RULE], [*lines, *extra])


def _in_units(moment: PerceptronMoment) -> list[str]:
    scale = moment.job.data.scale
    if scale.method == "none":
        return []
    return [f"In the data’s own units, w = {vector(rescaled(moment.state.weights, scale, None))}"]
