"""How an exported script calls the textbook."""

import numpy as np

from chalkstep.engine.algorithms.decision_tree.attributes import columns_of
from chalkstep.engine.algorithms.decision_tree.settings import DEEPEST
from chalkstep.engine.algorithms.decision_tree.textbook import Node
from chalkstep.engine.algorithms.shared.scripts.rows import (
    compare_scores,
    unscaled_rows,
    winner,
    write_rows,
)
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.run import Run
from chalkstep.engine.contract.script import Script, literal
from chalkstep.engine.data.prepared import Data


def write_script(script: Script, run: Run) -> None:
    state, settings = run.state, run.job.settings
    script.include(show)
    write_rows(script, run, _attributes, tuple(each.name for each in state.attributes))
    script.add(
        """
        LEVELS = $levels  # what the codes of any categories mean
        Y, gini = np.eye($classes)[y], $gini
        nodes = grow(X, Y, LEVELS, gini, depth=$depth, leaf=$leaf, splits=$splits)
        leaves = [node for node in nodes if not node.children]
        left = sum(len(leaf.rows) * impurity(leaf.counts, gini) for leaf in leaves)
        show(nodes[0], FEATURES, LEVELS, CLASSES)
        """,
        levels=literal({i: each.levels for i, each in enumerate(state.attributes) if each.levels}),
        classes=len(run.job.data.classes),
        gini=settings.criterion == "gini",
        depth=settings.max_depth or DEEPEST,
        leaf=settings.min_leaf,
        splits=state.step,
    )
    script.compare("impurity", "left / len(X)", state.curve[state.step])
    script.compare("leaves", "len(leaves)", run.result["leaves"])
    compare_scores(script, run, winner(run, "predict(nodes[0], $rows)"))


def show(node: Node, names: list[str], levels: dict[int, list[str]], classes: list[str]) -> None:
    """Print the tree: a line for each branch, with its commonest class."""
    for answer, child in node.children.items():
        if node.column in levels:
            test = f"= {levels[node.column][int(answer)]}"
        else:
            test = f"{'>' if answer else '<='} {node.cut:.4g}"
        commonest = classes[child.counts.argmax()]
        print("|   " * node.depth + f"{names[node.column]} {test}: {commonest}")
        show(child, names, levels, classes)


def _attributes(run: Run, part: Data) -> Floats:
    """A category as one column of codes, and numbers exactly as the user gave them."""
    table, raw = columns_of(run.state.attributes, run.job.data, part.x).T, unscaled_rows(run, part)
    categories = [bool(each.levels) for each in run.state.attributes]
    return np.where(categories, table, raw[:, [each.feature for each in run.state.attributes]])
