"""A tree of which the first few splits are on show."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from chalkstep.engine.algorithms.decision_tree.attributes import (
    Attribute,
    attributes_of,
    columns_of,
)
from chalkstep.engine.algorithms.decision_tree.settings import DEEPEST, TreeSettings
from chalkstep.engine.algorithms.shared.descent.classes import leaning
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.contract.records import Job, Moment, State
from chalkstep.engine.data.prepared import Data

if TYPE_CHECKING:
    from chalkstep.engine.algorithms.decision_tree.kernel import Tree

NOISE = 1e-12


@dataclass(frozen=True, eq=False, kw_only=True)
class Growth(State):
    """The first `step` splits have happened. Methods take the number `done` that are on show."""

    tree: "Tree"
    attributes: tuple[Attribute, ...]
    columns: Floats  # (attributes, rows)
    curve: Floats  # the mean impurity of the leaves, after no splits, one, two …

    @property
    def total(self) -> int:
        return len(self.tree.splits.node)

    def size(self, node: int) -> int:
        return int(self.tree.nodes.end[node] - self.tree.nodes.start[node])

    def rows(self, node: int) -> Ints:
        return self.tree.order[self.tree.nodes.start[node] : self.tree.nodes.end[node]]

    def said(self, nodes: Ints, threshold: float) -> Ints:
        """The class that each node answers with."""
        counts = self.tree.nodes.counts[nodes]
        classes: Ints = leaning(counts / counts.sum(axis=1, keepdims=True), threshold).argmax(
            axis=1
        )
        return classes

    def majority(self, node: int, threshold: float = 0.5) -> int:
        return int(self.said(np.array([node]), threshold)[0])

    def children(self, node: int, done: int) -> range:
        split, made = self.tree.nodes.split[node], self.tree.splits.made
        return range(made[split], made[split + 1]) if 0 <= split < done else range(0)

    def leaves(self, done: int) -> int:
        return int(self.tree.splits.made[done]) - done

    def path(self, node: int) -> list[int]:
        """The nodes from the root to this one."""
        path = [node]
        while path[-1]:
            path.append(int(self.tree.nodes.parent[path[-1]]))
        return path[::-1]

    def candidates(self, node: int) -> range:
        """The ranks of the questions recorded for a node that is split."""
        return range(np.count_nonzero(self.tree.splits.column[self.tree.nodes.split[node]] >= 0))

    def test(self, node: int, rank: int = 0) -> tuple[int, float]:
        """The attribute and threshold of a node's best question, or of a runner-up."""
        splits, split = self.tree.splits, self.tree.nodes.split[node]
        return int(splits.column[split, rank]), float(splits.threshold[split, rank])

    def question(self, node: int, rank: int = 0, digits: int = 4) -> str:
        column, threshold = self.test(node, rank)
        return self.attributes[column].question(threshold, digits)

    def remainder(self, node: int, rank: int = 0) -> float:
        return float(self.tree.splits.remainder[self.tree.nodes.split[node], rank])

    def gain(self, node: int, rank: int = 0) -> float:
        gain = float(self.tree.nodes.impurity[node]) - self.remainder(node, rank)
        return gain if gain > NOISE else 0.0

    def reached(self, columns: Floats, done: int) -> Ints:
        from chalkstep.engine.algorithms.decision_tree.kernel import descend

        return descend(self.tree, columns, done)

    def shares(self, data: Data, done: int, x: Floats) -> Floats:
        """For scaled rows, each class's share of the node that they reach."""
        counts = self.tree.nodes.counts[self.reached(columns_of(self.attributes, data, x), done)]
        shares: Floats = counts / counts.sum(axis=1, keepdims=True)
        return shares

    def wrong(self, done: int, threshold: float = 0.5) -> int:
        """How many training rows are not of the class that their leaf answers with."""
        nodes, made = self.tree.nodes, self.tree.splits.made[done]
        leaves = np.flatnonzero((nodes.split[:made] < 0) | (nodes.split[:made] >= done))
        right = nodes.counts[leaves, self.said(leaves, threshold)]
        return int(nodes.counts[leaves].sum() - right.sum())


TreeJob = Job[TreeSettings]
TreeMoment = Moment[TreeSettings, Growth]


def grown(job: TreeJob) -> Growth:
    from chalkstep.engine.algorithms.decision_tree.kernel import grow

    data, settings, attributes = job.data, job.settings, attributes_of(job)
    columns = columns_of(attributes, data, data.x)
    tree = grow(
        columns,
        np.array([bool(attribute.levels) for attribute in attributes]),
        data.labels,
        gini=settings.criterion == "gini",
        max_depth=settings.max_depth or DEEPEST,
        min_leaf=settings.min_leaf,
    )
    nodes, split = tree.nodes, tree.splits.node
    gains = nodes.impurity[split] - tree.splits.remainder[:, 0]
    falls = gains * (nodes.end - nodes.start)[split] / len(data)
    curve = nodes.impurity[0] - np.append(0, falls.cumsum())
    return Growth(
        tree=tree,
        attributes=attributes,
        columns=columns,
        curve=np.where(curve > NOISE, curve, 0.0),
        status="running" if len(split) else "finished",
    )


def nested(state: Growth, data: Data, node: int = 0) -> dict[str, Any]:
    """A node and all below it, as JSON."""
    nodes, children = state.tree.nodes, state.children(node, state.step)
    record: dict[str, Any] = {
        "feature": None,
        "threshold": None,
        "gain": None,
        "impurity": float(nodes.impurity[node]),
        "counts": nodes.counts[node].tolist(),
        "class": data.classes[state.majority(node)],
        "children": [],
    }
    if children:
        column, threshold = state.test(node)
        attribute = state.attributes[column]
        record["feature"], record["gain"] = attribute.name, state.gain(node)
        record["threshold"] = None if attribute.levels else threshold
        for child in children:
            branch = (attribute.levels or ("<=", ">"))[int(nodes.branch[child])]
            record["children"].append({"branch": branch} | nested(state, data, child))
    return record
