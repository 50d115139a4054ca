"""The decision tree: by scikit-learn where that grows the same tree, and otherwise by hand."""

import numpy as np

from chalkstep.engine.algorithms.decision_tree.attributes import columns_of
from chalkstep.engine.algorithms.decision_tree.training import DEEPEST, Growth
from chalkstep.engine.algorithms.shared.scripts.rows import (
    compare_scores,
    unscaled_rows,
    winner,
    write_rows,
)
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.contract.run import Run
from chalkstep.engine.contract.script import Script, literal
from chalkstep.engine.data.prepared import Data

MOST_QUESTIONS = 5000  # at the root; with more, plain Python would take minutes
TIE = 1e-9
IMPURITIES = {
    "entropy": "-sum(p * np.log2(p) for p in mix(rows) if p)",
    "gini": "1 - sum(mix(rows) ** 2)",
}

BY_HAND = '''
LEVELS = $levels  # what the codes of any categories mean

def mix(rows):
    return np.bincount(y[rows], minlength=len(CLASSES)) / len(rows)

def impurity(rows):
    return $impurity

def answers(values, cut):
    """A category has a branch for each value, and a number has two."""
    return values if cut is None else values > cut

def questions(rows):
    """Each way to split some rows, led by the impurity that it leaves."""
    for column, values in enumerate(X[rows].T):
        seen = np.unique(values)
        for cut in [None] if column in LEVELS else (seen[:-1] + seen[1:]) / 2:
            said = answers(values, cut)
            branches = {answer: rows[said == answer] for answer in np.unique(said)}
            if len(branches) > 1 and min(map(len, branches.values())) >= $min_leaf:
                left = sum(len(part) * impurity(part) for part in branches.values())
                yield round(left / len(rows), 12), column, cut, branches

# Level by level. Of equally good questions, the first wins.
nodes, splits = [{"rows": np.arange(len(X)), "depth": 0, "children": {}}], 0
for node in nodes:
    if splits == $splits or node["depth"] == $depth or impurity(node["rows"]) == 0:
        continue
    if best := min(questions(node["rows"]), key=lambda each: each[0], default=None):
        _, node["column"], node["cut"], branches = best
        for answer, rows in branches.items():
            child = {"rows": rows, "depth": node["depth"] + 1, "children": {}}
            node["children"][answer] = child
            nodes.append(child)
        splits += 1
leaves = [node["rows"] for node in nodes if not node["children"]]

def show(node):
    for answer, child in node["children"].items():
        column, cut = node["column"], node["cut"]
        if cut is None:
            test = f"= {LEVELS[column][int(answer)]}"
        else:
            test = f"{'>' if answer else '<='} {cut:.4g}"
        majority = CLASSES[mix(child["rows"]).argmax()]
        print("|   " * node["depth"] + f"{FEATURES[column]} {test}: {majority}")
        show(child)

def vote(row, node):
    answer = answers(row[node["column"]], node["cut"]) if node["children"] else None
    child = node["children"].get(answer)
    return vote(row, child) if child else mix(node["rows"])

def predict(rows):
    return $answer

show(nodes[0])
'''

BY_LIBRARY = """
from sklearn.tree import DecisionTreeClassifier, export_text
tree = DecisionTreeClassifier(
    criterion="$criterion", max_depth=$depth, min_samples_leaf=$min_leaf, random_state=0
).fit(X, y)
print(export_text(tree, feature_names=FEATURES, class_names=CLASSES[: y.max() + 1]))

def predict(rows):
    return $answer
"""


def decision_tree(script: Script, run: Run) -> None:
    state, settings = run.state, run.job.settings
    obstacle = _obstacle(state, run.job.data.labels, gini=settings.criterion == "gini")
    by_hand = obstacle and sum(len(np.unique(c)) for c in state.columns) <= MOST_QUESTIONS
    if by_hand:
        script.warn(f"{obstacle} So the tree is grown by hand.")
        write_rows(script, run, _attributes, tuple(each.name for each in state.attributes))
        script.add(
            BY_HAND,
            levels=literal(
                {i: each.levels for i, each in enumerate(state.attributes) if each.levels}
            ),
            impurity=IMPURITIES[settings.criterion],
            min_leaf=settings.min_leaf,
            splits=state.step,
            depth=settings.max_depth or DEEPEST,
            answer=winner(run, "np.array([vote(row, nodes[0]) for row in rows])"),
        )
        left = "sum(len(rows) * impurity(rows) for rows in leaves) / len(X)"
        script.compare("impurity", left, state.curve[state.step])
    else:
        if obstacle:
            script.warn(f"{obstacle} So its tree and scores can differ from Chalkstep's.")
        write_rows(script, run, names=run.job.data.names)
        script.add(
            BY_LIBRARY,
            criterion=settings.criterion,
            depth=settings.max_depth or None,
            min_leaf=settings.min_leaf,
            answer=winner(run, "tree.predict_proba(rows)"),
        )
    script.compare(
        "leaves", "len(leaves)" if by_hand else "tree.get_n_leaves()", run.result["leaves"]
    )
    compare_scores(script, run)


def _attributes(run: Run, part: Data) -> Floats:
    """A category as one column of codes, and numbers exactly as the user gave them."""
    table, raw = columns_of(run.state.attributes, run.job.data, part.x).T, unscaled_rows(run, part)
    categories = [bool(each.levels) for each in run.state.attributes]
    return np.where(categories, table, raw[:, [each.feature for each in run.state.attributes]])


def _obstacle(state: Growth, labels: Ints, *, gini: bool) -> str:
    """Why scikit-learn would grow another tree, if it would."""
    if any(each.levels for each in state.attributes):
        return "scikit-learn cannot give each value of a category a branch of its own."
    if state.step < state.total:
        return "scikit-learn cannot stop a tree part-way through growing level by level."
    for column in state.columns:
        values = np.unique(column)
        if np.any(np.diff(values) <= 4e-7 * max(1, np.abs(values).max())):
            return "scikit-learn works in single precision, where some of these values are alike."
    if any(_tied(state, node, labels, gini=gini) for node in state.tree.splits.node):
        return "Some questions here are equally good, and scikit-learn picks among such by chance."
    return ""


def _tied(state: Growth, node: int, labels: Ints, *, gini: bool) -> bool:
    """Whether another column, or another threshold on the same one, is as good as the best."""
    best = state.remainder(node)
    if len(state.candidates(node)) > 1 and state.remainder(node, 1) < best + TIE:
        return True
    rows = state.rows(node)
    values = state.columns[state.test(node)[0], rows]
    order = np.argsort(values)
    counts = np.eye(labels.max() + 1)[labels[rows[order]]].cumsum(axis=0)
    below = counts[:-1][np.diff(values[order]) > 0]
    sides = np.array([below, counts[-1] - below])
    shares = sides / sides.sum(axis=2, keepdims=True)
    costs = 1 - shares if gini else -np.log2(shares.clip(TIE))
    remainders = (sides * costs).sum(axis=(0, 2)) / len(rows)
    return bool(np.count_nonzero(np.abs(remainders - best) < TIE) > 1)
