"""All the trees, grown at the start and shown a step at a time.

An output is a target, or a class's score; two classes need only the second's. Each step gives every
output a tree. Scores on the training rows follow from the trees, so none are stored.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from chalkstep.engine.algorithms.gradient_boosting.settings import BoostingSettings
from chalkstep.engine.algorithms.shared.boosting.batches import in_batches, most_nodes
from chalkstep.engine.algorithms.shared.boosting.cuts import KEPT
from chalkstep.engine.algorithms.shared.descent.classes import leaning, one_hot
from chalkstep.engine.algorithms.shared.trees.attributes import (
    Attribute,
    attributes_of,
    columns_of,
    levels_of,
)
from chalkstep.engine.algorithms.shared.trees.growing import (
    Rules,
    Sorted,
    grow,
    problem_of,
    sort_columns,
)
from chalkstep.engine.algorithms.shared.trees.shown import ShownTree
from chalkstep.engine.algorithms.shared.trees.stack import Stack
from chalkstep.engine.base.arrays import Floats, Ints, freeze_fields
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.progress import staying_at
from chalkstep.engine.contract.records import Job, Moment, State
from chalkstep.engine.data.prepared import Data

BoostingJob = Job[BoostingSettings]


@dataclass(frozen=True, eq=False)
class Series:
    """The model is `start` + `rate` × the sum of the trees."""

    attributes: tuple[Attribute, ...]
    table: Sorted
    truth: Floats  # (outputs, rows)
    classes: bool
    start: Floats
    rate: float
    stack: Stack  # step by step, and within a step, output by output
    losses: Floats  # before any step, and after each
    gains: Floats  # (steps, attributes)

    def __post_init__(self) -> None:
        freeze_fields(self)

    @property
    def outputs(self) -> int:
        return len(self.start)

    def trees_of(self, output: int) -> Stack:
        """For predicting only, as its `starts` no longer give the trees' sizes."""
        starts = self.stack.starts
        return self.stack._replace(starts=np.append(starts[output : -1 : self.outputs], starts[-1]))

    def sums(self, columns: Floats, steps: int) -> Floats:
        """Of the first so many steps' trees, (outputs, rows)."""
        return np.array(
            [self.trees_of(k).total(columns, last=steps)[:, 0] for k in range(self.outputs)]
        )

    def scores(self, sums: Floats) -> Floats:
        return np.asarray(self.start[:, None] + self.rate * sums)

    def said(self, sums: Floats) -> Floats:
        """The numbers predicted, or the chances."""
        return _said(self.start, self.rate, sums, self.classes)


@dataclass(frozen=True, eq=False, kw_only=True)
class Boosting(State):
    """The trees of the first `step` steps have been added."""

    series: Series


BoostingMoment = Moment[BoostingSettings, Boosting]


def rules_of(settings: BoostingSettings) -> Rules:
    binary = settings.categories == "binary"
    return Rules("mse", settings.max_depth, settings.min_leaf, binary=binary)


def by_newton(job: BoostingJob) -> bool:
    return job.settings.leaves == "newton" and job.data.task == "classification"


def output_names(data: Data) -> tuple[str, ...]:
    if data.task == "regression":
        return data.target_names
    return data.classes[1:] if len(data.classes) == 2 else data.classes


def _truth(data: Data) -> Floats:
    if data.task == "regression":
        return np.array(data.y.T, order="C")
    if len(data.classes) < 2:
        raise InputError("Gradient boosting needs points of at least two classes.")
    scored = range(len(data.classes) == 2, len(data.classes))
    return np.ascontiguousarray(one_hot(data.labels, scored).T)


def _start(truth: Floats, job: BoostingJob) -> Floats:
    mean: Floats = truth[:, 0] + (truth - truth[:, :1]).mean(axis=1)  # exact for a constant
    if job.settings.init == "zero":
        return np.zeros(len(truth))
    if job.data.task == "regression":
        return mean
    return np.log(mean / (1 - mean) if len(mean) == 1 else mean)


def _said(start: Floats, rate: float, sums: Floats, classes: bool) -> Floats:
    from chalkstep.engine.algorithms.gradient_boosting.kernel import respond

    said = np.empty(sums.shape)
    respond(start, rate, np.ascontiguousarray(sums), classes, said)
    return said


def boosted(job: BoostingJob) -> Boosting:
    from chalkstep.engine.algorithms.gradient_boosting.kernel import boost, compare

    data, settings, attributes = job.data, job.settings, attributes_of(job)
    columns = columns_of(attributes, data, data.x)
    table = sort_columns(columns, levels_of(attributes), progress=staying_at(0))
    truth, classes, rate = _truth(data), data.task == "classification", settings.learning_rate
    start, sums, rules = _start(truth, job), np.zeros(truth.shape), rules_of(settings)
    loss = compare(truth, _said(start, rate, sums, classes), classes, np.empty(truth.shape))
    *inputs, _, terms, numbers = problem_of(table, truth[0], rules, truth[0])
    problem, room = (*inputs, truth, terms, numbers), most_nodes(table, rules)
    model = table.levels > 0, start, rate, classes, by_newton(job)
    stack, figures = in_batches(
        lambda steps, watch: boost(*problem, *model, steps, room, sums, watch),
        table,
        len(truth),
        settings.trees,
        "trees",
    )
    losses, gains = np.append(loss, figures[:, 0]), figures[:, 1:]
    return Boosting(
        series=Series(attributes, table, truth, classes, start, rate, stack, losses, gains)
    )


def decided(job: BoostingJob, said: Floats) -> Floats:
    """(outputs, rows) as `predict` gives them."""
    if job.data.task == "regression" or len(said) > 1:
        return said.T
    return leaning(np.column_stack([1 - said[0], said[0]]), job.settings.threshold)


def predictions(series: Series, job: BoostingJob, steps: int, x: Floats) -> Floats:
    """After so many steps, for scaled rows."""
    return decided(job, series.said(series.sums(columns_of(series.attributes, job.data, x), steps)))


def importances(series: Series, steps: int) -> Floats:
    """Each attribute's share of the residuals' squared error that the splits removed."""
    gains = series.gains[:steps].sum(axis=0)
    return np.asarray(gains / (gains.sum() or 1))


@dataclass(frozen=True, eq=False)
class Fit:
    """The training rows after some steps. Arrays are (outputs, rows)."""

    series: Series
    steps: int

    @cached_property
    def sums(self) -> Floats:
        return self.series.sums(self.series.table.columns, self.steps)

    @cached_property
    def scores(self) -> Floats:
        return self.series.scores(self.sums)

    @cached_property
    def said(self) -> Floats:
        return self.series.said(self.sums)

    @cached_property
    def residuals(self) -> Floats:
        from chalkstep.engine.algorithms.gradient_boosting.kernel import compare

        residuals = np.empty(self.said.shape)
        compare(self.series.truth, self.said, self.series.classes, residuals)
        return residuals


fit_after = lru_cache(maxsize=3)(Fit)


@dataclass(frozen=True, eq=False)
class Stage:
    """One output's tree in one step, with all that is shown of it: it is grown again."""

    series: Series
    data: Data
    rules: Rules
    step: int  # from 1
    output: int

    @property
    def before(self) -> Fit:
        return fit_after(self.series, self.step - 1)

    @property
    def after(self) -> Fit:
        return fit_after(self.series, self.step)

    @property
    def residuals(self) -> Floats:
        """Those that the tree is fitted to."""
        return np.asarray(self.before.residuals[self.output])

    @cached_property
    def fitted(self) -> ShownTree:
        """With each node's mean residual."""
        tree = grow(self.series.table, self.residuals, replace(self.rules, kept=KEPT))
        return ShownTree(tree, self.series.attributes, self.data, tree.total)

    @cached_property
    def valued(self) -> ShownTree:
        """With what each node adds, before the rate."""
        stack, tree = self.series.stack, (self.step - 1) * self.series.outputs + self.output
        return replace(
            self.fitted, outputs=stack.values[stack.starts[tree] : stack.starts[tree + 1]]
        )

    @cached_property
    def leaves(self) -> Ints:
        """Of each training row."""
        return self.fitted.tree.leaf_of(len(self.data))

    @cached_property
    def values(self) -> Floats:
        """Of each training row's leaf."""
        return self.valued.values(self.leaves)[:, 0]


stage_of = lru_cache(maxsize=2)(Stage)
