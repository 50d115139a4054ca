"""One tree as it is on show: its questions in words, and its answers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from chalkstep.engine.algorithms.shared.descent.classes import leaning
from chalkstep.engine.algorithms.shared.trees.attributes import Attribute, columns_of
from chalkstep.engine.algorithms.shared.trees.stack import Stack, stacked
from chalkstep.engine.algorithms.shared.trees.tree import NumericTree, Tree
from chalkstep.engine.base.arithmetic import digits_within, figure, vector
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.scene.marks import Ink

SPREAD_ROWS = 1000  # to judge how widely a column ranges


@dataclass(frozen=True, eq=False)
class ShownTree:
    """A tree of which the first `done` splits have happened: `tree.total` for all of it."""

    tree: Tree
    attributes: tuple[Attribute, ...]
    data: Data
    done: int
    threshold: float = 0.5  # the share that the second of two classes needs
    outputs: Floats | None = None  # (nodes, outputs) in place of the tree's own values

    @property
    def numeric(self) -> bool:
        return isinstance(self.tree, NumericTree)

    @property
    def made(self) -> int:
        """The number of nodes."""
        return int(self.tree.splits.made[self.done])

    @property
    def leaves(self) -> int:
        return self.made - self.done

    @property
    def depth(self) -> int:
        return int(self.tree.nodes.depth[self.made - 1])

    def children(self, node: int) -> range:
        split, made = self.tree.nodes.split[node], self.tree.splits.made
        return range(made[split], made[split + 1]) if 0 <= split < self.done else range(0)

    def size(self, node: int) -> int:
        """Its rows, each as often as it was drawn if the weights are whole."""
        weight = float(self.tree.weights(node))
        whole = self.tree.nodes.counts.dtype.kind == "i" or self.numeric
        return int(weight) if whole and weight.is_integer() else self.tree.size(node)

    def question(self, node: int, rank: int = 0) -> str:
        column, threshold = self.tree.test(node, rank)
        return self.attributes[column].question(threshold, self._digits(column, threshold))

    def value_text(self, column: int, value: float) -> str:
        """With as many figures as a threshold in its column has."""
        return self.attributes[column].text(value, self._digits(column, value))

    def _digits(self, column: int, threshold: float) -> int:
        """More for a column far from 0, such as a latitude, whose first figures never change."""
        feature = self.attributes[column].feature
        spread = self.data.x[:SPREAD_ROWS, feature].std() * self.data.scale.size[feature]
        return digits_within(threshold, float(spread))

    def answer(self, child: int) -> str:
        """The answer to its parent's question that leads to a node."""
        column, threshold = self.tree.test(self.tree.nodes.parent[child])
        return self.attributes[column].answer(threshold, self.tree.nodes.branch[child])

    def conditions(self, node: int) -> list[str]:
        """What is true of a node's rows, from the root down."""
        nodes, path = self.tree.nodes, self.tree.path(node)[1:]
        tests = ((*self.tree.test(nodes.parent[child]), nodes.branch[child]) for child in path)
        return [
            self.attributes[column].condition(cut, branch, self._digits(column, cut))
            for column, cut, branch in tests
        ]

    def values(self, nodes: ArrayLike) -> Floats:
        """What `predict` gives for rows that stop at these nodes."""
        if self.outputs is not None:
            return np.asarray(self.outputs[np.asarray(nodes, np.int64)])
        values = self.tree.values(nodes)
        return values if self.numeric else leaning(values, self.threshold)

    def said(self, nodes: ArrayLike) -> Ints:
        """The class that each node answers with."""
        classes: Ints = self.values(nodes).argmax(axis=1)
        return classes

    def verdict(self, node: int, digits: int = 4) -> str:
        """A node's class or number."""
        if not self.numeric:
            return self.data.classes[int(self.said([node])[0])]
        values = self.values([node])[0]
        return figure(values[0], digits) if len(values) == 1 else vector(values)

    def inks(self, nodes: ArrayLike) -> Ink | Ints:
        return "accent" if self.numeric else self.data.styles[self.said(nodes)]

    def reached(self, columns: Floats) -> Ints:
        """The node where each row stops: a leaf, or one without a branch for its category."""
        first: Ints = self._stack.reached(columns)[0]
        return first

    def predict(self, x: Floats) -> Floats:
        """For scaled rows."""
        return self.values(self.reached(columns_of(self.attributes, self.data, x)))

    @cached_property
    def _stack(self) -> Stack:
        return stacked([self.tree], [np.empty((self.made, 0))], self.done)
