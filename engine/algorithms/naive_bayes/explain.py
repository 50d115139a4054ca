"""The arithmetic: counts, chances, bells, and their product."""

import math
import operator
from functools import reduce

import numpy as np

from chalkstep.engine.algorithms.naive_bayes.selection import (
    Evidence,
    column_of,
    evidence_for,
    evidence_of,
    kind_of,
    terms_shown,
)
from chalkstep.engine.algorithms.naive_bayes.training import NEVER, RULED_OUT, BayesMoment
from chalkstep.engine.algorithms.shared.bayes_rule.posterior import (
    PINNED,
    Subject,
    class_asked,
    leading,
    verdict,
)
from chalkstep.engine.algorithms.shared.bayes_rule.priors import prior_of, priors_explained
from chalkstep.engine.algorithms.shared.sums import Count, softmax_share
from chalkstep.engine.base.arithmetic import Expr, call, counted, figure, num, total
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.base.explanation import Explanation, Worked

Lines = list[Worked | str]

MOST_FRACTIONS = 6
MOST_FACTORS = 8  # of a product; more are added as logs
SMALLEST = -200.0  # the log of a product that is still written as one
MOST_TERMS = 3  # labels or words that are worked out
CHANCE = r"P(v \mid c) = \frac{n_{cv}}{n_c}"
SMOOTHED = r"P(v \mid c) = \frac{n_{cv} + \alpha}{n_c + \alpha V}"
MEAN = r"\mu_c = \frac{1}{n_c} \sum x"
VARIANCES = (
    r"\sigma_c^2 = \frac{1}{n_c} \sum (x - \mu_c)^2",
    r"\sigma_c^2 = \frac{1}{n_c - 1} \sum (x - \mu_c)^2",
)
BELL = r"p(x \mid c) = e^{-(x - \mu_c)^2 / 2\sigma_c^2} \,/\, \sqrt{2\pi\sigma_c^2}"
PRODUCT = r"P(c \mid x) \propto P(c) \, P(x_1 \mid c) \, P(x_2 \mid c) \cdots"
LOGS = r"\ln \text{score} = \ln P(c) + \ln P(x_1 \mid c) + \ln P(x_2 \mid c) + \cdots"


def explain(moment: BayesMoment) -> Explanation:
    evidence, column = evidence_of(moment), column_of(moment)
    if moment.name == "prior":
        return priors_explained(moment, "Each step then weighs the evidence of one more column.")
    if moment.name == "evidence" and moment.selected("column") != (column,):
        return _product(moment, evidence)
    # A selected column is shown at the same stage as this step's.
    if kind_of(moment.job.data.encoders[column]) == "number":
        return (_mean, _variance, _heights)[min(moment.phase, 2)](moment, evidence, column)
    return (_chance if moment.phase else _count)(moment, evidence, column)


def explain_query(moment: BayesMoment, x: Floats) -> Explanation:
    if not moment.state.step:
        return priors_explained(moment, "So far, that is all there is for the query. Step or play.")
    return _product(moment, evidence_for(moment.state, Subject(PINNED, x)))


def _classes(evidence: Evidence, moment: BayesMoment) -> list[int]:
    """Those that the arithmetic follows: the likeliest once this step is done."""
    return list(leading(evidence.chances[evidence.count(moment.state.step)]).tolist())


def _gaps(moment: BayesMoment, column: int) -> str:
    state = moment.state
    count = int(state.sizes.sum() - state.totals[:, state.starts[column]].sum())
    if kind_of(moment.job.data.encoders[column]) == "words" or not count:
        return ""
    return (
        f" {counted(count, 'row')} with nothing to count {'is' if count == 1 else 'are'} skipped."
    )


def _terms(moment: BayesMoment, evidence: Evidence, column: int) -> Ints:
    """The labels or words that are worked out: the row's own, or else the commonest."""
    most = min(max(len(evidence.within(column)), 1), MOST_TERMS)
    return terms_shown(moment.state, evidence, column, most)


def _count(moment: BayesMoment, evidence: Evidence, column: int) -> Explanation:
    state, data, encoder = moment.state, moment.job.data, moment.job.data.encoders[column]
    first, what = state.starts[column], "word" if kind_of(encoder) == "words" else "value"
    lines: Lines = []
    for k in _classes(evidence, moment):
        counts = [
            (encoder.terms[j - first], state.sums[k, j]) for j in _terms(moment, evidence, column)
        ]
        for name, count in [*counts, (f"all {what}s", state.totals[k, first])]:
            lines.append(Worked(f"{name} in {data.classes[k]}", num(count), count))
    sentence = f"Count how often each {what} of “{encoder.name}” occurs in each class."
    return Explanation(sentence + _gaps(moment, column), (), lines)


def _chance(moment: BayesMoment, evidence: Evidence, column: int) -> Explanation:
    state, data, encoder = moment.state, moment.job.data, moment.job.data.encoders[column]
    alpha, first = moment.job.settings.smoothing, state.starts[column]
    options, added = int(state.used[state.span(column)].sum()), Count(alpha)
    lines: Lines = []
    for j in _terms(moment, evidence, column):
        for k in _classes(evidence, moment):
            name = f"P({encoder.terms[j - first]} | {data.classes[k]})"
            top, bottom = num(state.sums[k, j]), num(state.totals[k, j])
            working = (top + added) / (bottom + added * Count(options)) if alpha else top / bottom
            remark = "" if state.means[k, j] else "a zero count"
            if not state.totals[k, j]:
                working, remark = num(1) / options, "the class has only gaps"
            lines.append(Worked(name, working, state.means[k, j], remark))
    what = counted(options, "different word" if kind_of(encoder) == "words" else "value")
    sentence = f"Each count of “{encoder.name}” becomes a share of its class’s total."
    if alpha:
        sentence += f" Smoothing first adds α = {figure(alpha)} to each of its V = {what}."
    return Explanation(sentence, [SMOOTHED if alpha else CHANCE], lines)


def values_of(moment: BayesMoment, j: int, k: int) -> Floats:
    data = moment.job.data
    values: Floats = data.x[(data.labels == k) & (data.x[:, j] != moment.state.marks[j]), j]
    return values


def _mean(moment: BayesMoment, evidence: Evidence, column: int) -> Explanation:
    state, data, j = moment.state, moment.job.data, int(moment.state.starts[column])

    def line(k: int) -> Worked | str:
        if not len(values := values_of(moment, j, k)):
            return f"{data.classes[k]} has only gaps, and takes the bell of all the rows"
        working = total(values, lambda i: num(values[i])) / Count(len(values))
        return Worked(f"μ of {data.classes[k]}", working, state.means[k, j])

    sentence = f"“{data.names[j]}” is a number, and each class gets a bell curve. First its middle."
    lines = [line(k) for k in _classes(evidence, moment)]
    return Explanation(sentence + _gaps(moment, column), [MEAN], lines)


def _variance(moment: BayesMoment, evidence: Evidence, column: int) -> Explanation:
    state, data, j = moment.state, moment.job.data, int(moment.state.starts[column])
    lost = moment.job.settings.lost
    if not state.used[j]:
        return Explanation(f"“{data.names[j]}” never varies. It says nothing, and is skipped.")

    def line(k: int) -> Worked:
        name, values, mean = f"σ² of {data.classes[k]}", values_of(moment, j, k), state.means[k, j]
        if state.flat[k, j] or not len(values):
            why = "a floor, as it has no spread" if len(values) else "that of all the rows"
            return Worked(name, num(state.variances[k, j]), state.variances[k, j], why)
        squares = total((values - mean) ** 2, lambda i: (num(values[i]) - mean) ** 2, 2)
        below = Count(len(values)) - 1 if lost else Count(len(values))
        return Worked(name, squares / below, state.variances[k, j])

    sentence = f"The variance gives the width of each bell for “{data.names[j]}”."
    return Explanation(sentence, [VARIANCES[lost]], [line(k) for k in _classes(evidence, moment)])


def _heights(moment: BayesMoment, evidence: Evidence, column: int) -> Explanation:
    name, point = moment.job.data.encoders[column].name, evidence.subject.name
    if not (factors := evidence.within(column)):
        return Explanation(f"“{name}” has nothing to say about {point}, and is skipped.")
    lines = [_height(moment, evidence, factors[0], k) for k in _classes(evidence, moment)]
    sentence = f"The likelihood of “{name}” is the height of each class’s bell at {point}."
    return Explanation(sentence, [BELL], lines)


def _height(moment: BayesMoment, evidence: Evidence, factor: int, k: int) -> Worked | str:
    state, j, log = moment.state, evidence.features[factor], evidence.logs[factor, k]
    value, variance = evidence.subject.x[j], state.variances[k, j]
    name = f"p({figure(value)} | {moment.job.data.classes[k]})"
    if log < -1e100:
        return f"{name} is too small to write"
    power = -((num(value) - state.means[k, j]) ** 2 / (num(2) * variance))
    root = call("√", num(2 * math.pi, "2π") * variance)
    if log < SMALLEST:
        return Worked(f"ln {name}", power - call("ln", root), log)
    return Worked(name, call("exp", power) / root, math.exp(log))


def fraction(moment: BayesMoment, k: int, j: int) -> tuple[float, float]:
    """The top and the bottom of a label's or a word's chance, smoothing included."""
    state = moment.state
    alpha = moment.job.settings.smoothing if state.totals[k, j] else 1.0
    column = int(np.searchsorted(state.starts, j, side="right")) - 1
    options = state.used[state.span(column)].sum()
    return float(state.sums[k, j] + alpha), float(state.totals[k, j] + alpha * options)


def _factor(moment: BayesMoment, evidence: Evidence, factor: int, k: int) -> Expr:
    j = evidence.features[factor]
    (top, bottom), times = fraction(moment, k, j), int(evidence.subject.x[j])
    return num(top) / bottom if times == 1 else (num(top) / bottom) ** times


def _product(moment: BayesMoment, evidence: Evidence) -> Explanation:
    state, data = moment.state, moment.job.data
    count, classes = evidence.count(state.step), _classes(evidence, moment)
    chances, logs = evidence.chances[count], evidence.logs[:count, classes]
    sizes = np.where(logs < RULED_OUT, 0, np.abs(logs)).sum(axis=0)
    short = count <= MOST_FACTORS and sizes.max() < -SMALLEST
    lines = (_multiplied if short else _added)(moment, evidence, count, classes)
    which = "every column"
    if state.step < state.last:
        which = f"“{data.encoders[state.step - 1].name}”"
        which += " and the columns before it" if state.step > 1 else ""
    sentence = f"For {evidence.subject.name}, multiply each prior by the likelihood of {which}."
    if not short:
        sentence = f"For {evidence.subject.name}, add the logs of each prior and of {which}."
    if silent := sorted(set(range(state.step)) - set(evidence.columns.tolist())):
        more = f" and {len(silent) - 1:,} more" if silent[1:] else ""
        sentence += (
            f" Skipped, as there is nothing to go on: “{data.encoders[silent[0]].name}”{more}."
        )
    if evidence.is_hopeless(count):
        sentence += " Every class meets a zero count, so the priors stand in for 0 / 0."
    else:
        sentence += " " + verdict(moment.job, chances)
    return Explanation(sentence, [PRODUCT if short else LOGS], lines)


def _zero(moment: BayesMoment, evidence: Evidence, count: int, k: int) -> str:
    """What rules a class out; empty if nothing does."""
    zeros = np.flatnonzero(evidence.logs[:count, k] <= NEVER)
    return f"ruled out by {evidence.name(moment.job.data, zeros[0])}" if len(zeros) else ""


def _multiplied(moment: BayesMoment, evidence: Evidence, count: int, classes: list[int]) -> Lines:
    names, products = moment.job.data.classes, np.exp(evidence.scores[count].clip(max=700))
    lines: Lines = []
    # A query's few counts keep their fractions, as books write them. For a training row, those
    # would give away a worksheet's earlier answers.
    decimals = evidence.subject.row is not None or count > MOST_FRACTIONS
    decimals = decimals or bool(moment.state.numeric[evidence.features[:count]].any())
    for k in classes:
        factors = [num(math.exp(log)) for log in evidence.logs[:count, k]]
        if not decimals:
            factors = [_factor(moment, evidence, factor, k) for factor in range(count)]
        working = reduce(operator.mul, factors, prior_of(moment.state, k))
        remark = _zero(moment, evidence, count, k)
        lines.append(Worked(f"score of {names[k]}", working, products[k], remark))
    if not evidence.is_hopeless(count):
        k = class_asked(moment.job, evidence.subject, evidence.chances[count])
        share = num(products[k]) / total(products, lambda i: num(products[i]))
        lines.append(Worked(f"P({names[k]} | x)", share, evidence.chances[count, k]))
    return lines


def _added(moment: BayesMoment, evidence: Evidence, count: int, classes: list[int]) -> Lines:
    names, scores = moment.job.data.classes, evidence.scores[count]

    def line(k: int) -> Worked | str:
        if zero := _zero(moment, evidence, count, k):
            return f"{names[k]} is {zero}"
        terms = np.append(evidence.scores[0, k], evidence.logs[:count, k])
        return Worked(f"ln score of {names[k]}", total(terms, lambda i: num(terms[i])), scores[k])

    lines = [line(k) for k in classes]
    if not evidence.is_hopeless(count):
        k, left = class_asked(moment.job, evidence.subject, scores), scores > RULED_OUT
        share = softmax_share(scores[left], int(left[:k].sum())) if left[k] else num(0)
        lines.append(Worked(f"P({names[k]} | x)", share, evidence.chances[count, k]))
    return lines
