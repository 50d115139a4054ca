"""The arithmetic of a merge."""

import numpy as np

from chalkstep.engine.algorithms.hierarchical.distances import (
    affordable,
    between,
    centre_gap,
    deciding_pairs,
)
from chalkstep.engine.algorithms.hierarchical.selection import (
    HMoment,
    merged_so_far,
    node_name,
    shown_merge,
)
from chalkstep.engine.algorithms.hierarchical.settings import BY_CENTRES
from chalkstep.engine.base.arithmetic import (
    Expr,
    call,
    counted,
    figure,
    num,
    squared_distance,
    total,
    vector,
)
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.data.distances import Placed, point_name

MOST_TERMS = 6
FORMULAS = {
    "single": r"d(A, B) = \textstyle\min_{a \in A,\, b \in B} \, \lVert a - b \rVert",
    "complete": r"d(A, B) = \textstyle\max_{a \in A,\, b \in B} \, \lVert a - b \rVert",
    "average": r"d(A, B) = \frac{1}{n_A n_B} \sum_{a \in A,\, b \in B} {\lVert a - b \rVert}",
    "centroid": r"d(A, B) = \lVert \mu_A - \mu_B \rVert",
    "ward": r"d(A, B) = \sqrt{2 n_A n_B / (n_A + n_B)} \; {\lVert \mu_A - \mu_B \rVert}",
}
MEASURES = {
    "single": "the distance between their closest points",
    "complete": "the distance between their farthest points",
    "average": "the mean distance over all pairs of their points",
    "centroid": "the distance between their centres",
    "ward": "the distance between their centres, weighted by their sizes",
}


def formula(moment: HMoment) -> str:
    text = FORMULAS[moment.job.settings.linkage]
    if isinstance(moment.job.data, Placed):
        return text.replace(r"\lVert a - b \rVert", "d(a, b)")
    return text


def phase(moment: HMoment) -> Explanation:
    tree, method, merge = moment.state, moment.job.settings.linkage, shown_merge(moment)
    if merge is None:
        sentence = (
            "Every point starts as its own cluster, and the closest two clusters merge at each "
            f"step. Closeness is {MEASURES[method]}."
        )
        plan = f"{counted(tree.points, 'point')}: {counted(len(tree.merges), 'merge')} to make."
        return Explanation(sentence, [formula(moment)], [plan, *_selected_point(moment)])
    a, b = (_described(moment, node) for node in tree.layout.children[merge])
    made = node_name(moment, tree.points + merge)
    if merge == merged_so_far(moment):
        sentence = f"The closest clusters are {a} and {b}, by {MEASURES[method]}."
    else:
        sentence = f"Merge {merge + 1:,} joins {a} and {b} into {made}"
        if tree.inverted(np.array([merge]))[0]:
            sentence += ". It is lower than a merge that it builds on: an inversion."
        else:
            sentence += ". Their distance is the height of its bar in the dendrogram."
    lines = [*_working(moment, merge), *_selected_point(moment)]
    return Explanation(sentence, [formula(moment)], lines)


def _described(moment: HMoment, node: int) -> str:
    name, size = node_name(moment, node), moment.state.layout.sizes[node]
    return f"point {name}" if size == 1 else f"{name} ({size:,} points)"


def _working(moment: HMoment, merge: int) -> list[Worked | str]:
    tree, data, method = moment.state, moment.job.data, moment.job.settings.linkage
    left, right = tree.layout.children[merge]
    name, height = (
        f"d({node_name(moment, left)}, {node_name(moment, right)})",
        tree.merges[merge, 2],
    )
    pairs = int(tree.layout.sizes[left] * tree.layout.sizes[right])
    if isinstance(data, Placed):
        return [_from_the_table(moment, merge, name)]
    if pairs == 1:  # every linkage agrees about two points
        return [Worked(name, call("√", squared_distance(data.x[left], data.x[right])), height)]
    if method in BY_CENTRES:
        return _between_centres(moment, merge, name)
    found = deciding_pairs(moment, merge)
    if found is None:
        return [Worked(name, num(height), height, f"from {pairs:,} pairs of points")]
    rows, distances = found
    a, b = rows[0]
    first = call("√", squared_distance(data.x[a], data.x[b]))
    if method == "average":
        mean = total(distances, lambda i: num(distances[i])) / pairs
        one = Worked(f"d({data.ids[a]}, {data.ids[b]})", first, distances[0])
        return [one, Worked(name, mean, height)]
    which = "closest" if method == "single" else "farthest"
    return [
        f"Of {pairs:,} pairs, the {which} is points {data.ids[a]} and {data.ids[b]}:",
        Worked(name, first, height),
    ]


def _from_the_table(moment: HMoment, merge: int, name: str) -> Worked:
    """The linkage of the given distances, each with the names of its two points."""
    tree, data, method = moment.state, moment.job.data, moment.job.settings.linkage
    a, b = (tree.layout.members(node) for node in tree.layout.children[merge])
    height, pairs = tree.merges[merge, 2], len(a) * len(b)
    if pairs == 1 or not affordable(moment, pairs):
        remark = "from the table" if pairs == 1 else f"from {pairs:,} pairs of points"
        return Worked(name, num(height), height, remark)
    distances = between(data, a, b).ravel()

    def ends(pair: int) -> str:
        return f"{point_name(data, a[pair // len(b)])}–{point_name(data, b[pair % len(b)])}"

    def term(pair: int) -> Expr:
        return num(distances[pair], ends(pair))

    if method == "average":
        return Worked(name, total(distances, term, MOST_TERMS) / pairs, height)
    function, which = ("min", "closest") if method == "single" else ("max", "farthest")
    if pairs <= MOST_TERMS:
        return Worked(name, call(function, *map(term, range(pairs))), height)
    deciding = distances.argmin() if method == "single" else distances.argmax()
    remark = f"{ends(int(deciding))}, the {which} of {pairs:,} pairs"
    return Worked(name, num(height), height, remark)


def _between_centres(moment: HMoment, merge: int, name: str) -> list[Worked | str]:
    tree, height = moment.state, moment.state.merges[merge, 2]
    a, b = (moment.job.data.x[tree.layout.members(node)] for node in tree.layout.children[merge])
    gap = centre_gap(a, b)
    length = call("√", total(gap**2, lambda i: num(gap[i]) ** 2, 2))
    one, other = (vector(tree.centres[node], 2) for node in tree.layout.children[merge])
    centres = f"The centres are {one} and {other}."
    if moment.job.settings.linkage == "centroid":
        return [centres, Worked(name, length, height)]
    apart = float(np.linalg.norm(gap))
    weight = call("√", num(2) * len(a) * len(b) / (num(len(a)) + len(b)))
    return [centres, Worked("their distance", length, apart), Worked(name, weight * apart, height)]


def _selected_point(moment: HMoment) -> list[str]:
    if moment.point is None:
        return []
    tree, point = moment.state, f"Point {node_name(moment, moment.point)}"
    node = tree.holders(merged_so_far(moment))[moment.point]
    if node < tree.points:
        data = moment.job.data
        place = "" if isinstance(data, Placed) else f" at {vector(data.x[node])}"
        return [f"{point}{place} is still on its own."]
    return [f"{point} is in {_described(moment, node)}, made at {figure(tree.heights[node])}."]
