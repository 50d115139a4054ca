"""The node that a student's own earlier splits lead to, as rules for follow-through marks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from chalkstep.engine.algorithms.decision_tree.candidates import measure_of
from chalkstep.engine.algorithms.decision_tree.training import TreeMoment, rules_of
from chalkstep.engine.base.arithmetic import Expr, num
from chalkstep.engine.base.arrays import Ints
from chalkstep.engine.base.decisions import flags
from chalkstep.engine.base.rules import Rule
from chalkstep.engine.contract.terms import Choice, Ruled, Term


@dataclass(frozen=True)
class Split:
    """What was asked of a node: which column splits it, and by column any threshold."""

    rows: Ints
    choice: Choice
    cuts: Mapping[int, Rule]


class OwnNode:
    """The rows that share every branch above with the row by which the sheet names the node.

    Each method takes the key's answer, and gives it the rule for that node.
    """

    def __init__(self, moment: TreeMoment, above: Sequence[Split], row: int) -> None:
        data, self._measure = moment.job.data, measure_of(moment)
        self._columns, self._attributes = moment.state.columns.tolist(), moment.state.attributes
        self._targets = (data.y[:, 0] if self._measure == "mse" else data.labels * 1.0).tolist()
        self._inside: Rule | None = None
        if above and _plain(moment):
            top = flags(each in above[0].rows for each in range(len(data)))
            self._inside = "in all", top, *(self._beside(split, row) for split in above)

    def impurity(self, key: Term) -> Expr:
        return self._ruled(key, "remainder", self._measure, self._targets, self._undivided)

    def threshold(self, key: Term, column: int) -> Expr:
        return self._ruled(key, "threshold", self._measure, self._targets, self._columns[column])

    def remainder(self, key: Term, column: int, cut: Rule | None) -> Expr:
        branches = self._branches(column, cut)
        return self._ruled(key, "remainder", self._measure, self._targets, branches)

    def information(self, key: Term, column: int, cut: Rule | None) -> Expr:
        branches = self._branches(column, cut)
        return self._ruled(key, "remainder", "entropy", branches, self._undivided)

    @property
    def _undivided(self) -> list[Rule]:
        return [0.0] * len(self._targets)

    def _branches(self, column: int, cut: Rule | None) -> list[Rule]:
        """Each row's. A number for which no threshold was asked is not cut."""
        if cut is not None:
            return [("<", cut, value) for value in self._columns[column]]
        return self._columns[column] if self._attributes[column].levels else self._undivided

    def _beside(self, split: Split, row: int) -> Rule:
        sides: list[Rule] = []
        for column, attribute in enumerate(self._attributes):
            if column in split.cuts:
                values = self._columns[column]
                side: Rule = "side", split.cuts[column], values[row], *values
            else:
                branches = self._branches(column, None)
                side = flags(branch == branches[row] for branch in branches)
            sides += split.choice.is_(attribute.name), side
        return ("greatest", *sides) if len(self._attributes) > 1 else sides[1]

    def _ruled(self, key: Term, name: str, measure: str, *columns: Sequence[Rule]) -> Expr:
        if self._inside is None:
            return num(key)
        cells = (cell for row in zip(*columns, strict=True) for cell in row)
        return Ruled(num(key), (name, measure, self._inside, *cells))


def _plain(moment: TreeMoment) -> bool:
    """Whether any cut of a number is allowed, and a category has just one way to split."""
    rules, data = rules_of(moment.job), moment.job.data
    subsets = moment.job.settings.categories == "binary" and any(
        len(attribute.levels) > 2 for attribute in moment.state.attributes
    )
    one_target = data.task != "regression" or data.y.shape[1] == 1
    return one_target and rules.min_leaf == 1 and not subsets
