"""The arithmetic of the M step."""

from collections.abc import Callable, Iterator

import numpy as np

from chalkstep.engine.algorithms.mixture.gaussians import diagonals
from chalkstep.engine.algorithms.mixture.selection import (
    MMoment,
    example_component,
    responsibilities,
)
from chalkstep.engine.algorithms.mixture.training import (
    NO_FLOOR,
    Step,
    floor_of,
    narrowest_variance,
)
from chalkstep.engine.algorithms.shared.sums import Count
from chalkstep.engine.base.arithmetic import MOST_TERMS, Expr, figure, num, sub, total
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.explanation import Explanation, Worked

MEAN = r"\mu_j = \textstyle\sum_x r_j \, x \,/\, N_j"
VARIANCE = r"\sigma_j^2 = \textstyle\sum_x r_j \, (x - \mu_j)^2 \,/\, N_j"
COVARIANCE = r"\Sigma_j = \textstyle\sum_x r_j \, (x - \mu_j)(x - \mu_j)^T \,/\, N_j"
SLIGHT = 1e-5  # a responsibility that is left out, where that changes no digit of the answer


def maximise(moment: MMoment, trace: Step) -> Explanation:
    data, j, after = moment.job.data, example_component(moment), moment.state.gaussians
    tally, shares, single = trace.tally, responsibilities(moment)[j], len(data.names) == 1
    count, mean, shape = tally.counts[j], after.means[j], moment.job.settings.covariance
    points = "points" if data.scale.method == "none" else "scaled points"
    sentence = f"M step: each component is refitted to its shares of the {points}."
    formulas = [MEAN, COVARIANCE if tally.spreads.shape[2] > 1 else VARIANCE]
    if not count:
        told = f"{sub('μ', j + 1)} is responsible for no point, so it stays where it is."
        return Explanation(sentence, formulas, [told])

    def summed(
        values: Floats, term: Callable[[float, int], Expr], whole: float, over: float
    ) -> Expr:
        rows = np.flatnonzero(shares >= SLIGHT)
        if not len(rows) or figure(float(shares[rows] @ values[rows]) / over) != figure(whole):
            rows = np.flatnonzero(shares)
        if len(rows) > MOST_TERMS:  # only the first few are written, so let them be the weightiest
            rows = rows[np.argsort(shares[rows] < 0.5 * shares.max(), kind="stable")]
        first = next(iter(np.flatnonzero(rows == moment.point).tolist()), None)
        return total(
            shares[rows] * values[rows], lambda i: term(shares[rows[i]], rows[i]), first=first
        )

    def averaged(name: str, values: Floats, value: Callable[[int], Expr], whole: float) -> Worked:
        return Worked(
            name, summed(values, lambda r, i: num(r) * value(i), whole, count) / count, whole
        )

    def named(symbol: str, *features: int) -> str:
        return symbol if single else f"{symbol} of {' and '.join(data.names[f] for f in features)}"

    def centre(f: int) -> Worked:
        column = data.x[:, f]
        return averaged(named(sub("μ", j + 1), f), column, lambda i: num(column[i]), mean[f])

    def spread(f: int, g: int) -> Worked:
        def product(i: int) -> Expr:
            gap: Expr = num(data.x[i, f]) - mean[f]
            return gap**2 if f == g else gap * (num(data.x[i, g]) - num(mean[g]))

        products = (data.x[:, f] - mean[f]) * (data.x[:, g] - mean[g])
        if f == g:
            name = named(f"{sub('σ', j + 1)}²", f)
            return averaged(name, products, product, diagonals(tally.spreads)[j, f])
        return averaged(named("covariance", f, g), products, product, tally.spreads[j, f, g])

    # Where the sums are cut anyway, one feature stands for both, unless a point is asked about.
    both, brief = _on_canvas(moment), moment.point is None and len(data) > MOST_TERMS
    features = both[:1] if brief else both
    varied = [
        f for f in features if diagonals(tally.spreads)[j, f] > NO_FLOOR * narrowest_variance(data)
    ]
    lines: list[Worked | str] = [
        Worked(sub("N", j + 1), summed(np.ones(len(data)), lambda r, _: num(r), count, 1), count),
        Worked(sub("π", j + 1), num(count) / Count(len(data)), after.weights[j]),
        *map(centre, features),
        *(spread(f, f) for f in varied),
        *(f"{named(sub('σ', j + 1) + '²', f)} is all but 0." for f in features if f not in varied),
    ]
    if tally.spreads.shape[2] > 1 and len(varied) > 1:
        lines.append(spread(*varied))
    lines += [_likewise(moment, trace, both[0], f) for f in both[len(features) :]]
    if shape == "spherical" and varied and not single:
        each = diagonals(tally.spreads)[j]
        pooled = total(each, lambda f: num(each[f])) / Count(len(each))
        lines.append(Worked(f"{sub('σ', j + 1)}²", pooled, each.mean(), "shared by the features"))
    return Explanation(sentence, formulas, [*lines, *_remarks(moment, shares)])


def _likewise(moment: MMoment, trace: Step, worked: int, other: int) -> str:
    j, spreads = example_component(moment), trace.tally.spreads
    results = [
        f"{sub('μ', j + 1)} = {figure(moment.state.gaussians.means[j, other])}",
        f"{sub('σ', j + 1)}² = {figure(diagonals(spreads)[j, other])}",
    ]
    if spreads.shape[2] > 1:
        results.append(f"covariance = {figure(spreads[j, worked, other])}")
    return f"Likewise for {moment.job.data.names[other]}: {', '.join(results)}."


def _remarks(moment: MMoment, shares: Floats) -> Iterator[str]:
    if shares.min() < SLIGHT:
        yield "Shares too small to change an answer are left out."
    if moment.state.gaussians.floored[example_component(moment)]:
        yield f"Any variance under the floor, {figure(floor_of(moment.job))}, is raised to it."


def _on_canvas(moment: MMoment) -> list[int]:
    """The feature that counts most along each side."""
    sides = np.abs(moment.plane.dual.T)
    return sorted({int(side.argmax()) for side in sides if side.any()})
