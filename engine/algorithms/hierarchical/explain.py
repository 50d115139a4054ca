"""The arithmetic of a merge."""

import numpy as np

from engine.algorithms.hierarchical.distances import centre_gap, deciding_pairs
from engine.algorithms.hierarchical.tree import HMoment, merged_so_far, node_name, shown_merge
from engine.arithmetic import call, counted, figure, num, squared_distance, total, vector
from engine.explanation import Explanation, Worked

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


def phase(moment: HMoment) -> Explanation:
    tree, method, merge = moment.state, moment.job.settings.linkage, shown_merge(moment)
    if merge is None:
        sentence = (
            "Every point starts as its own cluster, and the closest two clusters merge at each "
            f"step. Closeness is {MEASURES[method]}."
        )
        plan = f"{counted(tree.points, 'point')}: {counted(len(tree.merges), 'merge')} to make."
        return Explanation(sentence, [FORMULAS[method]], [plan, *_selected_point(moment)])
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
    return Explanation(sentence, [FORMULAS[method]], lines)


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
    if pairs == 1:  # every linkage agrees about two points
        return [Worked(name, call("√", squared_distance(data.x[left], data.x[right])), height)]
    if method in ("centroid", "ward"):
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
        return [f"{point} at {vector(moment.job.data.x[node])} is still on its own."]
    return [f"{point} is in {_described(moment, node)}, made at {figure(tree.heights[node])}."]
