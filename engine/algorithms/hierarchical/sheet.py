"""A sheet: the distances, and then each merge and its height.

To list the clusters would tell the earlier merges, so a cluster goes by its first point.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import combinations

import numpy as np

from chalkstep.engine.algorithms.hierarchical.explain import MEASURES, formulas
from chalkstep.engine.algorithms.hierarchical.selection import HMoment
from chalkstep.engine.algorithms.hierarchical.training import Tree
from chalkstep.engine.algorithms.shared.sheets import MOST_PAIRS, ask_distances, gap, names_of
from chalkstep.engine.base.arithmetic import Expr, call, num
from chalkstep.engine.base.rules import Rule
from chalkstep.engine.contract.paper import MOST_QUESTIONS, Paper
from chalkstep.engine.contract.terms import Choice, Ruled, added, as_in_key, least, most, rule_of

SIDES = "Which is the earlier of the two that merge?", "Which is the later of the two that merge?"
Table = Mapping[tuple[int, int], Expr]


def set_questions(paper: Paper[Tree], moment: HMoment) -> None:
    tree, data, settings = moment.state, moment.job.data, moment.job.settings
    names, table = names_of(data), ask_distances(paper, data, settings.distance)
    if tree.step:
        sets = ("{" + ", ".join(names[row] for row in one) + "}" for one in _clusters(tree))
        paper.givens.append(f"The clusters are {', '.join(sets)}.")
    prompt = (
        f"The closest two clusters merge, by {MEASURES[settings.linkage]}. Call each cluster by "
        "whichever of its points comes first in the table. Of equally close pairs, take the first."
    )
    paper.exercise("merges", prompt, *formulas(moment))
    every = [f"{a} and {b}" for a, b in combinations(names, 2)]
    made: list[Choice] = []
    gaps = [rule_of(table[pair]) for pair in combinations(range(len(names)), 2)]

    def own(wanted: str, merges: Sequence[Choice]) -> Rule:
        """What follows from the student's own merges."""
        chosen = (("Q", merge.number) for merge in merges)
        return "merge", settings.linkage, wanted, len(names), *names, *gaps, *chosen

    for before, after in paper.parts(MOST_QUESTIONS):
        paper.about(f"merge {after.step}")
        apart = {
            (names[a[0]], names[b[0]]): _linkage(moment, table, a, b)
            for a, b in combinations(_clusters(before), 2)
        }
        nodes = tree.layout.children[before.step]
        pair = [names[row] for row in sorted(tree.layout.members(node).min() for node in nodes)]
        earlier = tuple(made)
        rivals, engine = (
            [(" and ".join(two), term) for two, term in apart.items()],
            " and ".join(pair),
        )
        pick = partial(paper.pick, rivals=rivals, engine=engine, after=earlier)
        if len(every) <= MOST_PAIRS:
            made.append(pick("Which merge?", options=every, astray=own("pair", earlier)))
        else:  # too many pairs to list
            for side, words in enumerate(SIDES):
                called = {" and ".join(two): two[side] for two in apart}
                astray = own(("earlier", "later")[side], earlier)
                made.append(pick(words, options=names, called=called, astray=astray))
        closest = rule_of(least(list(apart.values())))
        rule = "if", as_in_key(made), closest, own("height", made)
        height = Ruled(apart[pair[0], pair[1]], rule)
        paper.ask("height", height, tree.merges[before.step, 2], after=earlier)


def _clusters(tree: Tree) -> list[list[int]]:
    holders = tree.holders(tree.step)
    return sorted(np.flatnonzero(holders == node).tolist() for node in np.unique(holders))


def _linkage(moment: HMoment, table: Table, a: list[int], b: list[int]) -> Expr:
    method, x = moment.job.settings.linkage, moment.job.data.x
    gaps = [table[one, other] for one in a for other in b]
    if method == "single" or len(gaps) == 1:
        return least(gaps)
    if method == "complete":
        return most(gaps)
    if method == "average":
        return added(gaps) / len(gaps)
    centres = gap(x[a].mean(axis=0), x[b].mean(axis=0), "euclidean")
    if method == "centroid":
        return centres
    return call("√", num(2) * len(a) * len(b) / (num(len(a)) + len(b))) * centres
