"""The arithmetic of each phase, and of one prediction."""

import math

import numpy as np

from chalkstep.engine.algorithms.svm.likeness import Likeness
from chalkstep.engine.algorithms.svm.selection import (
    NOISE,
    Pair,
    contest,
    pair_of,
    shown_fit,
    shown_fits,
    slacks,
    tidy,
)
from chalkstep.engine.algorithms.svm.training import FEW_ROWS, FINE, Fit, SvmMoment, scores, tally
from chalkstep.engine.base.arithmetic import (
    Expr,
    call,
    counted,
    dot,
    figure,
    num,
    squared_distance,
    sub,
    total,
    vector,
)
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.data.distances import point_name

KERNELS = {
    "linear": r"K(x, z) = x \cdot z",
    "poly": r"K(x, z) = (\gamma\, x \cdot z + r)^d",
    "rbf": r"K(x, z) = \exp(-\gamma\, \|x - z\|^2)",
}
DECISION = r"f(x) = b + \sum_k \alpha_k\, y_k\, K(x_k, x)"
DUAL = r"W = \sum_k \alpha_k - \frac{1}{2} \|w\|^2"
ERROR = r"E_k = f(x_k) - y_k"
TOP = r"\alpha_j^{*} = \alpha_j + y_j\,(E_i - E_j)\,/\,\eta"
CURVATURE = r"\eta = K_{ii} + K_{jj} - 2 K_{ij}"
CLIP = r"\alpha_j' = \min(\max(\alpha_j^{*}, L), H)"
FOLLOW = r"\alpha_i' = \alpha_i + y_i\, y_j\,(\alpha_j - \alpha_j')"
WEIGHTS = r"w = \sum_k \alpha_k\, y_k\, x_k \qquad \text{width} = 2\,/\,\|w\|"
NORM = r"\|w\|^2 = \sum_k \alpha_k\, y_k\,(f(x_k) - b)"
MOST_WEIGHTS, MOST_KERNELS, MOST_CONTESTS = 3, 4, 6  # that get a line each
FAINTEST = 1e-99  # the least that a calculator shows
FAR_OFF = 1e8  # γ‖x‖² beyond which the coordinates are too long to subtract on paper

Line = Worked | str


def explain(moment: SvmMoment) -> Explanation:
    fit, pair, data = shown_fit(moment), pair_of(moment), moment.job.data
    if not moment.state.step:
        told = Explanation(
            "Each point has a multiplier α: how hard it pushes on the boundary. All start at 0. "
            "A step changes two of them, to raise the objective W as far as those two can.",
            [DECISION, KERNELS[fit.likeness.kind]],
            [givens(moment, fit)],
        )
    elif pair is None:
        sentence = f"It ended after {counted(fit.step, 'step')}; another machine takes more."
        told = _standing(moment, fit, sentence)
    else:
        phases = {"choose": _choose, "solve": _solve, "clip": _clip, "update": _update}
        told = phases[moment.name](moment, fit, pair)
    whose = f"The machine for {contest(data, fit.machine)}. " if len(data.classes) > 2 else ""
    return Explanation(whose + told.sentence, told.formulas, [*told.lines, *_selected(moment, fit)])


def givens(moment: SvmMoment, fit: Fit) -> str:
    classes, likeness, c = moment.job.data.classes, fit.likeness, moment.state.c
    parts = [f"y = +1 for “{classes[fit.machine.plus]}”, −1 for “{classes[fit.machine.minus]}”"]
    if math.isfinite(c):
        parts.append(f"C = {figure(c)}")
    if likeness.kind != "linear":
        parts.append(f"γ = {figure(likeness.gamma)}")
    if likeness.kind == "poly":
        parts.append(f"r = {figure(likeness.coef0)};  d = {likeness.degree}")
    return ";  ".join(parts)


def _choose(moment: SvmMoment, fit: Fit, pair: Pair) -> Explanation:
    lines: list[Line] = []
    for letter, one in (("ᵢ", pair.i), ("ⱼ", pair.j)):
        f = _decision(fit, moment.state.x[one.row], f"f(x{letter})", f"point {one.name}")
        lines += [f] if len(fit.support) else []
        lines.append(Worked(f"E{letter}", num(tidy(one.y + one.error)) - one.y, one.error))
    return Explanation(
        f"Of the points whose α can still help, i = point {pair.i.name} has its f furthest "
        f"below its y. Its partner j = point {pair.j.name} is the one with which it can gain most.",
        [DECISION, ERROR],
        lines,
    )


def _solve(moment: SvmMoment, fit: Fit, pair: Pair) -> Explanation:
    i, j = pair.i, pair.j
    a, b = moment.state.x[[i.row, j.row]]
    ends = (("Kᵢᵢ", a, a), ("Kⱼⱼ", b, b), ("Kᵢⱼ", a, b))
    ii, jj, ij = (_kernel(fit.likeness, *each) for each in ends)
    lines: list[Line] = [ij] if fit.likeness.kind == "rbf" else [ii, jj, ij]
    eta = num(ii.value) + jj.value - num(2) * ij.value
    if abs(eta.value() - pair.eta) <= 1e-3 * pair.eta:
        lines.append(Worked("η", eta, pair.eta))
    else:
        lines.append(f"To the kernel the two are one point, so η is taken as {figure(pair.eta)}.")
    top = num(j.old) + num(j.y) * (num(i.error) - j.error) / pair.eta
    return Explanation(
        "Only αᵢ and αⱼ may move, and Σαy must stay 0. That leaves W a parabola in αⱼ, with its "
        "top at αⱼ*.",
        [CURVATURE, TOP],
        [*lines, Worked("αⱼ*", top, pair.top)],
    )


def _clip(moment: SvmMoment, fit: Fit, pair: Pair) -> Explanation:
    i, j, c, (low, high) = pair.i, pair.j, pair.c, pair.limits
    held = call("max", pair.top, low)
    if i.y != j.y:
        bounds = [Worked("L", call("max", 0, num(j.old) - i.old), low)]
        if math.isfinite(c):
            bounds.append(Worked("H", call("min", c, num(c) + j.old - i.old), high))
    elif math.isfinite(c):
        both = num(i.old) + j.old
        bounds = [
            Worked("L", call("max", 0, both - c), low),
            Worked("H", call("min", c, both), high),
        ]
    else:
        bounds = [Worked("L", num(0), 0.0), Worked("H", num(i.old) + j.old, high)]
    if math.isfinite(high):
        held = call("min", held, high)
    # Where it lands on 0, it may have been a rounding error away.
    landed = Worked("αⱼ′", held if j.new or not held.value() else num(0), j.new, f"j = {j.name}")
    follows = num(i.old) + num(i.y * j.y) * (num(j.old) - j.new)
    allowed = "between 0 and C" if math.isfinite(c) else "at 0 or above"
    return Explanation(
        f"Both α must stay {allowed}, which sets limits on αⱼ. It goes as near the top as "
        "they allow, and αᵢ follows.",
        [CLIP if math.isfinite(high) else r"\alpha_j' = \max(\alpha_j^{*}, L)", FOLLOW],
        [*bounds, landed, Worked("αᵢ′", follows, i.new, f"i = {i.name}")],
    )


def _update(moment: SvmMoment, fit: Fit, pair: Pair) -> Explanation:
    if fit.settled:
        sentence = "Every point now agrees with the margin, so no pair can do better."
    else:
        sentence = (
            "The boundary follows the new α. The points do not yet agree on the bias, so b is "
            "put midway between what they ask."
        )
    return _standing(moment, fit, sentence)


def _standing(moment: SvmMoment, fit: Fit, sentence: str) -> Explanation:
    if fit.given_up:
        return Explanation(
            "The α keep growing, but their pushes cancel out and w does not grow with them. No "
            "gap can be wider than 2‖w‖ / Σα, so the hard margin is given up.",
            [DUAL],
            [f"Σα = {figure(fit.total)}"],
        )
    lines: list[Line] = []
    linear = fit.likeness.kind == "linear"
    if linear:
        for k, weight in enumerate(fit.weights[:MOST_WEIGHTS]):
            lines.append(Worked(sub("w", k + 1), _over_support(fit, fit.vectors[:, k]), weight))
    lines += _bias(moment, fit)
    if fit.width and linear:
        lines.append(Worked("width", num(2) / call("√", dot(fit.weights, fit.weights)), fit.width))
    elif fit.width:
        if len(fit.support) <= FEW_ROWS:
            sums = fit.values(fit.vectors) - fit.bias
            lines.append(Worked("‖w‖²", _over_support(fit, sums), float(fit.pulls @ sums)))
        width = num(2) / call("√", fit.norm)
        lines.append(Worked("width", width, fit.width, "in the kernel’s space"))
    lines.append(Worked("W", num(fit.total) - num(fit.norm) / 2, fit.total - fit.norm / 2))
    if linear and moment.job.data.scale.method != "none":
        lines.append(f"In the data’s own units, (b, w) = {vector(fit.in_units(moment.job.data))}")
    return Explanation(sentence, [WEIGHTS if linear else NORM, DUAL], lines)


def _bias(moment: SvmMoment, fit: Fit) -> list[Worked]:
    """Midway between the two points that ask most and least of it, to be on their edges."""
    machine, data = fit.machine, moment.job.data
    least, most, bias = (tidy(fit.bias + side * fit.gap / 2) for side in (1, -1, 0))
    midway = Worked("b", (num(least) + most) / 2 if bias or least == -most else num(0), bias)
    if fit.step > machine.plain:
        return [midway]
    x, y = data.x[machine.rows], machine.y
    wishes = y - (fit.values(x) - fit.bias)
    below_c, above_0 = fit.alphas < moment.state.c, fit.alphas > 0

    def asked(name: str, side: float, remark: str) -> Worked:
        able = np.where(side * y > 0, below_c, above_0)
        point = int(np.where(able, side * wishes, -np.inf).argmax())
        working, terms = _weighed(fit, x[point])
        name += f" (point {point_name(data, int(machine.rows[point]))})"
        return Worked(name, num(y[point]) - working, _sum(np.append(y[point], -terms)), remark)

    if abs(fit.gap) <= NOISE:
        return [asked("b", 1, "puts it on its edge")]
    ends = asked("b₁", 1, "asks at least"), asked("b₂", -1, "asks at most")
    return [*ends, midway]


def _selected(moment: SvmMoment, fit: Fit) -> list[Line]:
    point = fit.machine.point(moment.point)
    if point is None or moment.point is None or fit.given_up:
        return []
    alpha, y = fit.alphas[point], fit.machine.y[point]
    name = f"point {point_name(moment.job.data, moment.point)}"
    f = _decision(fit, moment.state.x[moment.point], "f(x)", f"at the selected {name}")
    role = f"a support vector, with α = {figure(alpha)}" if alpha else "no support vector: α = 0"
    slack = float(slacks(moment, np.array(y * f.value)))
    if not slack:
        return [f, f"It is {role}"]
    return [f, Worked("slack", num(1) - num(y) * f.value, slack, role)]


def _kernel(likeness: Likeness, name: str, x: Floats, z: Floats) -> Worked:
    working, value = dot(x, z), float(likeness.between(x, z))
    if likeness.kind == "rbf":
        if value < FAINTEST:
            return Worked(name, num(0), 0.0, "as good as: the two are so far apart")
        squares = squared_distance(x, z)
        if likeness.gamma * float(x @ x) > FAR_OFF:
            squares = num(float((x - z) @ (x - z)))
        working = call("exp", num(-likeness.gamma) * squares)
    elif likeness.kind == "poly":
        scaled = working if likeness.gamma == 1 else num(likeness.gamma) * working
        working = (scaled + likeness.coef0) ** likeness.degree
    return Worked(name, working, value)


def _decision(fit: Fit, x: Floats, name: str, remark: str = "") -> Worked:
    working, terms = _weighed(fit, x)
    bias = tidy(fit.bias)
    return Worked(name, num(bias) + working, _sum(np.append(bias, terms)), remark)


def _weighed(fit: Fit, x: Floats) -> tuple[Expr, Floats]:
    """f without its bias at one point, written out, and its terms."""
    if fit.likeness.kind == "linear":
        return dot(fit.weights, x), fit.weights * x
    alike = fit.likeness.between(fit.vectors, x)
    return _over_support(fit, alike), fit.pulls * alike


def _over_support(fit: Fit, values: Floats) -> Expr:
    """Σ α × y × value. With α apart from its sign, a worksheet can leave it blank."""
    if not len(values):
        return num(0)
    order = _loudest(fit, values)
    pulls, values = fit.pulls[order], values[order]
    return total(pulls * values, lambda k: num(abs(pulls[k])) * np.sign(pulls[k]) * values[k], 2)


def _sum(terms: Floats) -> float:
    value = float(terms.sum())
    return value if abs(value) > min(NOISE * np.abs(terms).sum(), FINE) else 0.0


def _loudest(fit: Fit, alike: Floats) -> Ints:
    """The support vectors with most to say first, or in the table's order if they are few."""
    few = len(alike) <= MOST_KERNELS
    return np.arange(len(alike)) if few else np.argsort(-np.abs(fit.pulls * alike), kind="stable")


def explain_query(moment: SvmMoment, x: Floats) -> Explanation:
    fits, data = shown_fits(moment), moment.job.data
    winner = int(scores(fits, x[None]).argmax())
    answer = f"“{data.classes[winner]}”"
    if len(fits) > 1:
        votes = tally(fits, x[None])[0][:, 0]
        own = sorted(fits, key=lambda fit: winner not in (fit.machine.minus, fit.machine.plus))
        lines: list[Line] = [
            _decision(fit, x, "f", contest(data, fit.machine)) for fit in own[:MOST_CONTESTS]
        ]
        tied = np.count_nonzero(votes == votes.max()) > 1
        return Explanation(
            f"Each of the {len(fits):,} machines votes: for its first class if f ≥ 0. "
            f"{answer} wins with {counted(int(votes.max()), 'vote')}"
            + (", as its worst defeat is the narrowest among those that tie." if tied else "."),
            [DECISION],
            lines,
        )
    fit, lines = fits[0], []
    linear = fit.likeness.kind == "linear"
    if not linear:
        for k in _loudest(fit, fit.likeness.between(fit.vectors, x))[:MOST_KERNELS]:
            name = point_name(data, int(fit.machine.rows[fit.support[k]]))
            lines.append(_kernel(fit.likeness, f"K(point {name}, x)", fit.vectors[k], x))
    side = "0 or more" if winner == fit.machine.plus else "below 0"
    return Explanation(
        f"Only the {counted(len(fit.support), 'support vector')} can have a say. f is {side}, so "
        f"the answer is {answer}.",
        [r"f(x) = b + w \cdot x"] if linear else [DECISION, KERNELS[fit.likeness.kind]],
        [*lines, _decision(fit, x, "f(x)")],
    )
