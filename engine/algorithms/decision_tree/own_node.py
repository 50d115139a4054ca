"""The node that a student's own earlier splits lead to, as rules for follow-through marks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from chalkstep.engine.algorithms.decision_tree.candidates import measure_of
from chalkstep.engine.algorithms.decision_tree.training import TreeMoment, rules_of
from chalkstep.engine.base.arithmetic import Expr, num
from chalkstep.engine.base.arrays import Ints
from chalkstep.engine.base.rules import Rule
from chalkstep.engine.contract.terms import Choice, Ruled, Term


@dataclass(frozen=True)
class Split:
    """What was asked of a node: its column, and for each column the branch that each row takes."""

    rows: Ints
    choice: Choice
    branches: Mapping[str, Sequence[Rule]]

    def together(self, row: int, other: int) -> Rule:
        tests = {name: ("=", each[row], each[other]) for name, each in self.branches.items()}
        if len(tests) == 1:
            return tests[self.choice.answer]
        return "greatest", *(
            x for name, same in tests.items() for x in (self.choice.is_(name), same)
        )


class OwnNode:
    """The rows that share every branch above with the row by which the sheet names the node."""

    def __init__(self, moment: TreeMoment, above: Sequence[Split], row: int) -> None:
        data, self._measure = moment.job.data, measure_of(moment)
        self._columns, self._attributes = moment.state.columns, moment.state.attributes
        self._targets = (data.y[:, 0] if self._measure == "mse" else data.labels * 1.0).tolist()
        self._inside: list[Rule] = [
            ("min", 1.0, 1.0, *(split.together(each, row) for split in above))
            if above and each in above[0].rows
            else 0.0
            for each in range(len(data))
        ]
        self._follows = bool(above) and _plain(moment)

    def branches(self, column: int, cut: Rule | None) -> list[Rule]:
        """Each row's. A number is cut where the student said, and is uncut if none was asked."""
        values = self._columns[column].tolist()
        if self._attributes[column].levels:
            return list(values)
        return [0.0 if cut is None else ("<", cut, value) for value in values]

    def impurity(self, key: Term) -> Expr:
        return self.remainder(key, [0.0] * len(self._targets))

    def threshold(self, key: Term, column: int) -> Expr:
        return self._or(key, self._rule("threshold", self._columns[column].tolist()))

    def remainder(self, key: Term, branches: Sequence[Rule]) -> Expr:
        return self._or(key, self._rule("remainder", branches))

    def information(self, key: Term, branches: Sequence[Rule]) -> Expr:
        rows = zip(self._inside, branches, strict=True)
        return self._or(key, ("remainder", "entropy", *(x for row in rows for x in (*row, 0.0))))

    def _rule(self, name: str, third: Sequence[Rule]) -> Rule:
        rows = zip(self._inside, self._targets, third, strict=True)
        return name, self._measure, *(each for row in rows for each in row)

    def _or(self, key: Term, rule: Rule) -> Expr:
        return Ruled(num(key), rule) if self._follows else num(key)


def _plain(moment: TreeMoment) -> bool:
    """Whether any cut of a number is allowed, and a category has just one way to split."""
    rules, data = rules_of(moment.job), moment.job.data
    subsets = moment.job.settings.categories == "binary" and any(
        len(attribute.levels) > 2 for attribute in moment.state.attributes
    )
    one_target = data.task != "regression" or data.y.shape[1] == 1
    return one_target and rules.min_leaf == 1 and not subsets
