"""A sheet: a node's impurity, what each column can gain, and which one splits it.

Every column is asked about at every node, as a missing one would tell an earlier split.
"""

import numpy as np

from chalkstep.engine.algorithms.decision_tree.candidates import (
    Branches,
    branches_of,
    by_ratio,
    measure_of,
    summary,
)
from chalkstep.engine.algorithms.decision_tree.explain import (
    GAIN,
    IMPURITY,
    LATEX,
    RATIO,
    REMAINDER,
    named,
)
from chalkstep.engine.algorithms.decision_tree.own_node import OwnNode, Split
from chalkstep.engine.algorithms.decision_tree.training import Growth, TreeMoment, shown_at
from chalkstep.engine.algorithms.shared.sheets import names_of, squared_gap
from chalkstep.engine.algorithms.shared.trees.sheets import read_numbers
from chalkstep.engine.algorithms.shared.trees.shown import ShownTree
from chalkstep.engine.algorithms.shared.trees.working import SYMBOL, mixture, share
from chalkstep.engine.base.arithmetic import Expr, num
from chalkstep.engine.base.arrays import Ints
from chalkstep.engine.base.rules import Rule
from chalkstep.engine.contract.paper import Paper, UnworkableError
from chalkstep.engine.contract.terms import FAR, Choice, Term, added, at_most, below, rule_of

RULES = (
    "Find each column’s best question. A threshold lies midway between two neighbouring values, "
    "and of equally good ones take the lowest. A column that cannot split the node gains 0. "
    "Of equally good columns, take the first."
)


def set_questions(paper: Paper[Growth], moment: TreeMoment) -> None:
    state, measure = moment.state, measure_of(moment)
    if state.step >= state.tree.total:
        raise UnworkableError("only cuts are left")
    shown = shown_at(state, moment.job, state.tree.total)
    read_numbers(paper, state.attributes, state.columns)
    formulas = [IMPURITY[measure], REMAINDER % LATEX[measure], GAIN % LATEX[measure]]
    prompt = RULES
    if by_ratio(moment):
        formulas.append(RATIO)
        prompt += " The split information is the entropy of the branches’ sizes."
        if moment.job.settings.above_average:
            prompt += " Only a column that gains at least the average can win."
    splits: dict[int, Split] = {}
    for before, after in paper.parts():
        node = int(state.tree.splits.node[before.step])
        paper.exercise(f"split {after.step}", prompt, *formulas)
        splits[node] = _ask_split(paper, moment, shown, node, splits)
        if after.step == state.tree.total:
            return


def _ask_split(
    paper: Paper[Growth], moment: TreeMoment, shown: ShownTree, node: int, splits: dict[int, Split]
) -> Split:
    tree, symbol = shown.tree, SYMBOL[measure_of(moment)]
    rows, path = np.sort(tree.rows(node)), [splits[n] for n in tree.path(node) if n in splits]
    above, theirs = [split.choice for split in path], OwnNode(moment, path, int(rows[0]))
    it = named(shown, node) if not above else ""
    if above:
        it = f"the branch of {above[-1]} that holds point {names_of(shown.data)[rows[0]]}"
    paper.about("this node", f"The node is {it}.")
    own = float(tree.nodes.impurity[node])
    impurity = paper.ask(symbol, theirs.impurity(_impurity(moment, rows)), own, after=above)
    ranks = {tree.test(node, rank)[0]: rank for rank in reversed(tree.candidates(node))}
    first = len(paper.answers) + 1
    gains: list[Expr] = []
    merits: list[Term] = []
    cuts: dict[int, Rule] = {}
    for column, attribute in enumerate(shown.attributes):
        paper.about(f"“{attribute.name}”", f"For “{attribute.name}” in {it}:")
        left, branches = impurity, None
        if column in ranks:
            branches = branches_of(moment, shown, node, ranks[column])
            threshold = tree.test(node, ranks[column])[1]
            left = _remainder(moment, branches)
            if not attribute.levels:
                cut = paper.ask(
                    "threshold", theirs.threshold(threshold, column), threshold, after=above
                )
                left, cuts[column] = _at_threshold(paper, moment, rows, column, cut), rule_of(cut)
            elif not (threshold or above):
                parts = zip(*branches, strict=True)
                mixed = [paper.ask(f"{symbol}({one})", _impurity(moment, r)) for one, r in parts]
                left = _remainder(moment, branches, mixed)
        left = theirs.remainder(left, column, cuts.get(column))
        remainder = paper.ask("remainder", left, show=False, after=above)
        gains.append(paper.ask("gain", impurity - remainder))
        merits.append(gains[-1])
        if by_ratio(moment):
            information = mixture(branches.sizes, "entropy") if branches else num(0)
            information = theirs.information(information, column, cuts.get(column))
            information = paper.ask("split information", information, after=above)
            ratio = paper.when(below(0, information), gains[-1] / information, 0)
            merits[-1] = paper.ask("ratio", ratio)
    if by_ratio(moment) and moment.job.settings.above_average:
        mean = added([gains[column] for column in ranks]) / len(ranks)
        merits = [paper.when(at_most(mean, g), m, -FAR) for g, m in zip(gains, merits, strict=True)]
    paper.about("", f"For {it}:")
    names = [attribute.name for attribute in shown.attributes]
    rivals, winner = list(zip(names, merits, strict=True)), names[tree.test(node)[0]]
    if len(names) == 1:  # its threshold was the decision
        return Split(rows, Choice(first, winner), cuts)
    choice = paper.pick("Which column splits it?", rivals, winner, greatest=True)
    return Split(rows, choice, cuts)


def _impurity(moment: TreeMoment, rows: Ints) -> Expr:
    tally, measure = summary(moment, rows)[0], measure_of(moment)
    if measure != "mse":
        return mixture(tally, measure)
    y = moment.job.data.y[rows].ravel()
    return squared_gap(y, np.tile(tally, len(rows))) / len(y)


def _remainder(moment: TreeMoment, branches: Branches, mixed: list[Expr] | None = None) -> Expr:
    mixed = mixed or [num(summary(moment, rows)[1]) for rows in branches.rows]
    whole = branches.sizes.sum()
    return added([share(n, whole) * each for n, each in zip(branches.sizes, mixed, strict=True)])


def _at_threshold(
    paper: Paper[Growth], moment: TreeMoment, rows: Ints, column: int, cut: Expr
) -> Expr:
    """The remainder of whichever threshold was given."""
    values, left = moment.state.columns[column, rows], None
    for value in np.unique(values)[:0:-1].tolist():
        own = _remainder(moment, Branches([], [rows[values < value], rows[values >= value]]))
        left = own if left is None else paper.when(below(cut, value), own, left)
    assert left is not None
    return left
