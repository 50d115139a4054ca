"""The arithmetic of a merge."""

import numpy as np

from chalkstep.engine.algorithms.hierarchical.distances import (
    affordable,
    between,
    centre_gap,
    deciding_pairs,
    distance_table,
    has_table,
)
from chalkstep.engine.algorithms.hierarchical.selection import (
    HMoment,
    merged_so_far,
    node_name,
    shown_merge,
)
from chalkstep.engine.algorithms.hierarchical.settings import BY_CENTRES
from chalkstep.engine.algorithms.shared.distance import distance_formula, distance_line
from chalkstep.engine.base.arithmetic import (
    Expr,
    call,
    counted,
    figure,
    num,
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


def formulas(moment: HMoment) -> list[str]:
    settings, given = moment.job.settings, isinstance(moment.job.data, Placed)
    text = FORMULAS[settings.linkage]
    if settings.distance == "euclidean" and not given:
        return [text]
    text = text.replace(r"\lVert a - b \rVert", "d(a, b)")
    return [text] if given else [text, distance_formula(settings.distance, "a", "b")]


def phase(moment: HMoment) -> Explanation:
    tree, method, merge = moment.state, moment.job.settings.linkage, shown_merge(moment)
    if merge is None:
        sentence = (
            "Every point starts as its own cluster, and the closest two clusters merge at each "
            f"step. Closeness is {MEASURES[method]}."
        )
        plan = f"{counted(tree.points, 'point')}: {counted(len(tree.merges), 'merge')} to make."
        return Explanation(sentence, formulas(moment), [plan, *_selected_point(moment)])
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
    lines = [*_working(moment, merge), *_tie(moment, merge), *_selected_point(moment)]
    return Explanation(sentence, formulas(moment), lines)


def _tie(moment: HMoment, merge: int) -> list[str]:
    """A book may have taken another pair first, and then its tree can differ."""
    tree = moment.state
    if merge != merged_so_far(moment) or not has_table(moment, merge):
        return []
    nodes = np.unique(tree.holders(merge))
    level = np.triu(distance_table(moment, nodes) <= tree.merges[merge, 2] * (1 + 1e-9), 1)
    pairs = (nodes[pair].tolist() for pair in np.argwhere(level))
    other = next((pair for pair in pairs if set(pair) != set(tree.layout.children[merge])), None)
    if other is None:
        return []
    a, b = (node_name(moment, node) for node in other)
    return [f"A tie: {a} and {b} are as close, and could have merged first."]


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

    def measured(a: int, b: int, value: float, title: str = "") -> Worked:
        title = title or f"d({point_name(data, a)}, {point_name(data, b)})"
        return distance_line(title, data.x[a], data.x[b], moment.job.settings.distance, value)

    if pairs == 1:  # every linkage agrees about two points
        return [measured(left, right, height)]
    if method in BY_CENTRES:
        return _between_centres(moment, merge, name)
    found = deciding_pairs(moment, merge)
    if found is None:
        return [Worked(name, num(height), height, f"from {pairs:,} pairs of points")]
    rows, distances = found
    a, b = rows[0]
    if method == "average" or pairs <= MOST_TERMS:
        return [measured(a, b, distances[0]), _from_the_table(moment, merge, name)]
    which = "closest" if method == "single" else "farthest"
    ends = f"{point_name(data, a)} and {point_name(data, b)}"
    return [f"Of {pairs:,} pairs, the {which} is points {ends}:", measured(a, b, height, name)]


def _from_the_table(moment: HMoment, merge: int, name: str) -> Worked:
    """The linkage of the distances between points, each with the names of its two."""
    tree, data, method = moment.state, moment.job.data, moment.job.settings.linkage
    a, b = (tree.layout.members(node) for node in tree.layout.children[merge])
    height, pairs = tree.merges[merge, 2], len(a) * len(b)
    if pairs == 1 or not affordable(moment, pairs):
        remark = "from the table" if pairs == 1 else f"from {pairs:,} pairs of points"
        return Worked(name, num(height), height, remark)
    distances = between(moment, a, b).ravel()

    def ends(pair: int) -> str:
        return f"{point_name(data, a[pair // len(b)])} to {point_name(data, b[pair % len(b)])}"

    def term(pair: int) -> Expr:
        return num(distances[pair], ends(pair) if pairs <= MOST_TERMS else "")

    if method == "average":
        return Worked(name, total(distances, term) / pairs, height)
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
    length = call("√", total(gap**2, lambda i: num(gap[i]) ** 2))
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
