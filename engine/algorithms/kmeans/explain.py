"""The arithmetic of each phase of k-means."""

import numpy as np

from chalkstep.engine.algorithms.kmeans.selection import (
    KMoment,
    draw_weights,
    example_centroid,
    example_row,
    shown_centroids,
    starts_settled,
    switched,
)
from chalkstep.engine.algorithms.kmeans.silhouette import own_and_next
from chalkstep.engine.algorithms.shared.lloyd import Trace, squared_distances
from chalkstep.engine.base.arithmetic import (
    call,
    counted,
    num,
    squared_distance,
    sub,
    total,
    vector,
)
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.data.scaling import Scale

CHANCE = r"P(x) = D(x)^2 \,/\, \textstyle\sum_i D(x_i)^2"
NEAREST = r"c(x) = \text{argmin}_j \, \lVert x - \mu_j \rVert^2"
MEAN = r"\mu_j = \frac{1}{n_j} \textstyle\sum_{c(x) = j} x"
INERTIA = r"\text{inertia} = \textstyle\sum_x \min_j \, \lVert x - \mu_j \rVert^2"
SILHOUETTE = r"s = (b - a) \,/\, \max(a, b)"
WRITTEN_OUT = 4  # a mean of this many points shows every term


def phase(moment: KMoment) -> Explanation:
    trace = moment.state.trace
    if trace:
        return _assign(moment) if moment.name == "assign" else _move(moment, trace)
    if moment.job.settings.k > 1 and starts_settled(moment):
        return _silhouette(moment)
    return _draw(moment) if moment.name == "draw" else _placed(moment)


def _draw(moment: KMoment) -> Explanation:
    data, number = moment.job.data, moment.phase
    drawn = moment.state.draws[number]
    row = drawn.row if moment.point is None else moment.point
    weight = drawn.weight if row == drawn.row else draw_weights(moment)[row]
    point = f"point {data.ids[row]}"
    chance = Worked(f"P({point})", num(weight) / drawn.total, weight / drawn.total)
    outcome = f"Point {data.ids[drawn.row]} is drawn, and becomes {sub('μ', number + 1)}."
    if number == 0:
        sentence = "k-means++ puts the first centroid on any point, all being equally likely."
        return Explanation(f"{sentence} {outcome}", [r"P(x) = 1 / n"], [chance])
    earlier = moment.state.centroids[:number]
    nearest = int(squared_distances(earlier, data.x[[row]]).argmin())
    working = squared_distance(data.x[row], earlier[nearest])
    return Explanation(
        f"A point's chance is in proportion to D², its squared distance to the nearest centroid "
        f"so far. {outcome}",
        [CHANCE],
        [Worked("D²", working, weight, f"to {sub('μ', nearest + 1)}"), chance],
    )


def _placed(moment: KMoment) -> Explanation:
    state, restarts = moment.state, moment.job.settings.restarts
    if state.step:
        opening = "After your change, k-means goes on from these centroids."
    elif state.draws and restarts > 1:
        opening = f"Of {restarts} starts tried, this one ends with the least inertia."
    else:
        opening = "The centroids are in place; drag one to start elsewhere."
    inertia = state.assignment.inertia
    return Explanation(
        f"{opening} k-means lowers the inertia: the sum of squared distances to the nearest.",
        [INERTIA],
        [*_distances(moment, 1), Worked("inertia", num(inertia), inertia)],
    )


def _silhouette(moment: KMoment) -> Explanation:
    data, row, labels = moment.job.data, example_row(moment), moment.state.assignment.labels
    distances = np.sqrt(squared_distances(data.x, data.x[[row]]))
    (a,), (b,) = own_and_next(distances[None], labels, labels[[row]])
    line: Worked | str = "Alone in its cluster, it has s = 0."
    if moment.state.assignment.counts[labels[row]] > 1:
        line = Worked("s", (num(b) - a) / call("max", a, b), (b - a) / max(a, b))
    return Explanation(
        f"These clusters have settled. Point {data.ids[row]}'s silhouette s compares a, its mean "
        "distance to the rest of its cluster, with b, that to the next best cluster.",
        [SILHOUETTE],
        [line],
    )


def _assign(moment: KMoment) -> Explanation:
    rows, sentence = switched(moment), "Every point joins its nearest centroid."
    if rows is not None:
        sentence += f" {counted(len(rows), 'point') if len(rows) else 'No point'} changed cluster."
    return Explanation(sentence, [NEAREST], _distances(moment, 3))


def _distances(moment: KMoment, most: int) -> list[Worked | str]:
    """The example point, and its squared distances to the nearest few centroids."""
    data, row, centroids = moment.job.data, example_row(moment), shown_centroids(moment)
    squared = squared_distances(centroids, data.x[[row]])
    nearest = np.argsort(squared, kind="stable")[:most].tolist()
    tied = ", first of those tied" if np.count_nonzero(squared == squared.min()) > 1 else ""
    winner = sub("μ", nearest[0] + 1)
    return [
        f"Point {data.ids[row]} at {vector(data.x[row], 3)} is nearest to {winner}{tied}:",
        *(
            Worked(f"to {sub('μ', j + 1)}", squared_distance(data.x[row], centroids[j]), squared[j])
            for j in sorted(nearest)
        ),
    ]


def _move(moment: KMoment, trace: Trace) -> Explanation:
    data, index = moment.job.data, example_centroid(moment)
    name, after = sub("μ", index + 1), moment.state.centroids[index]
    count = int(trace.assignment.counts[index])
    lines: list[Worked | str] = []
    if not count:
        point = data.ids[trace.jumps[index]]
        sentence = f"{name} has no points to average, so it jumps to point {point} instead."
    elif trace.moves.any():
        sentence = (
            f"Each centroid moves to the mean of its points; {name} has {counted(count, 'point')}."
        )
    else:
        sentence = f"Every centroid is already at the mean of its points; {name} has {count:,}."
    for feature in range(min(2, len(after)) if count else 0):
        summed = num(trace.assignment.sums[index, feature], "sum")
        if count <= WRITTEN_OUT:
            values = data.x[trace.assignment.labels == index, feature]
            summed = total(values, [num(value) for value in values].__getitem__, WRITTEN_OUT)
        name_of_mean = f"mean {data.names[feature]}{_units(data.scale, feature)}"
        lines.append(Worked(name_of_mean, summed / count, after[feature]))
    if trace.moves[index]:
        gap = call("√", squared_distance(after, trace.centroids[index]))
        lines.append(Worked(f"{name} moves", gap, trace.moves[index]))
    if data.scale.method != "none":
        lines.append(f"In your units, {name} is at {vector(data.scale.undo(after))}.")
    return Explanation(sentence, [MEAN], lines)


def _units(scale: Scale, feature: int) -> str:
    """Categories may be spared the scaling, so each line says which it is."""
    if scale.method == "none":
        return ""
    if (scale.shift[feature], scale.size[feature]) == (0, 1):
        return " (unscaled)"
    return " (standardised)" if scale.method == "standard" else " (scaled)"
