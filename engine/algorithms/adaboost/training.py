"""All the stumps, found at the start and shown a round at a time.

A row's weight follows from the say that its own class has had, so no weights are stored.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from chalkstep.engine.algorithms.adaboost.settings import AdaBoostSettings
from chalkstep.engine.algorithms.shared.boosting.batches import in_batches, most_nodes
from chalkstep.engine.algorithms.shared.boosting.cuts import KEPT
from chalkstep.engine.algorithms.shared.descent.classes import leaning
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
from chalkstep.engine.base.arrays import Bools, Floats, Ints, freeze_fields
from chalkstep.engine.base.progress import staying_at
from chalkstep.engine.contract.records import Job, Moment, State
from chalkstep.engine.data.prepared import Data

SCALES = {"half": 0.5, "whole": 1.0}  # of α

AdaJob = Job[AdaBoostSettings]


@dataclass(frozen=True, eq=False)
class Committee:
    """Arrays have an entry for each stump."""

    attributes: tuple[Attribute, ...]
    table: Sorted
    stack: Stack  # a node's values are α for its class, and 0 for the others
    alphas: Floats
    errors: Floats  # weighted
    mistakes: Ints  # on the training rows, by its vote with those before it

    def __post_init__(self) -> None:
        freeze_fields(self)

    def answers(self, values: Floats, count: int) -> Ints:
        """The class that each of the first so many stumps gives one row."""
        nodes = self.stack.reached(values[:, None], last=count)[:, 0]
        return np.asarray(self.stack.values[nodes].argmax(axis=1))


@dataclass(frozen=True, eq=False, kw_only=True)
class Boosted(State):
    """The first `step` stumps have a say."""

    committee: Committee


AdaMoment = Moment[AdaBoostSettings, Boosted]


def rules_of(settings: AdaBoostSettings) -> Rules:
    return Rules(settings.criterion, settings.max_depth, binary=settings.categories == "binary")


def learner(settings: AdaBoostSettings) -> str:
    return "stump" if settings.max_depth == 1 else "tree"


def boosted(job: AdaJob) -> Boosted:
    from chalkstep.engine.algorithms.adaboost.kernel import boost

    data, settings, attributes = job.data, job.settings, attributes_of(job)
    columns = columns_of(attributes, data, data.x)
    table = sort_columns(columns, levels_of(attributes), progress=staying_at(0))
    rules, votes = rules_of(settings), np.zeros((len(data), len(data.classes)))
    problem = (
        *problem_of(table, data.labels, rules, votes),
        table.levels > 0,
        SCALES[settings.alpha],
    )
    stack, figures = in_batches(
        lambda rounds, watch: boost(*problem, rounds, most_nodes(table, rules), votes, watch),
        table,
        len(data.classes),
        settings.rounds,
        "rounds",
        is_over=lambda last: not last[1],
    )
    alphas, errors, mistakes = figures.T
    committee = Committee(attributes, table, stack, alphas, errors, mistakes.astype(np.int64))
    return Boosted(committee=committee, status="running" if stack.trees else "finished")


def _weights(votes: Floats, data: Data, convention: str) -> Floats:
    from chalkstep.engine.algorithms.adaboost.kernel import weigh

    weights = np.empty(len(data))
    weigh(votes, np.ascontiguousarray(data.labels), SCALES[convention], weights)
    return weights


def predictions(committee: Committee, job: AdaJob, count: int, x: Floats) -> Floats:
    """Each class's share of the first so many stumps' vote, or before any, of the rows."""
    data = job.data
    if count:
        votes = committee.stack.total(columns_of(committee.attributes, data, x), last=count)
    else:
        votes = np.tile(np.bincount(data.labels), (len(x), 1))
    return leaning(votes / votes.sum(axis=1, keepdims=True), job.settings.threshold)


@dataclass(frozen=True, eq=False)
class Round:
    """All that is shown of one round, which the stack does not keep: it is worked out again."""

    committee: Committee
    data: Data
    rules: Rules
    convention: str
    index: int

    @property
    def alpha(self) -> float:
        return float(self.committee.alphas[self.index])

    @property
    def error(self) -> float:
        return float(self.committee.errors[self.index])

    @cached_property
    def earlier_votes(self) -> Floats:
        return self.committee.stack.total(self.committee.table.columns, last=self.index)

    @cached_property
    def weights(self) -> Floats:
        """Those that the stump was fitted to."""
        return _weights(self.earlier_votes, self.data, self.convention)

    @cached_property
    def shown(self) -> ShownTree:
        committee, rules = self.committee, replace(self.rules, kept=KEPT)
        tree = grow(committee.table, self.data.labels, rules, self.weights)
        answers = np.sign(committee.stack.values[slice(*committee.stack.starts[self.index :][:2])])
        return ShownTree(tree, committee.attributes, self.data, tree.total, outputs=answers)

    @cached_property
    def said(self) -> Ints:
        return self.shown.said(self.shown.tree.leaf_of(len(self.data)))

    @cached_property
    def wrong(self) -> Bools:
        return np.asarray(self.said != self.data.labels)

    @cached_property
    def votes(self) -> Floats:
        return np.asarray(
            self.earlier_votes + self.alpha * np.eye(len(self.data.classes))[self.said]
        )

    @cached_property
    def factors(self) -> Floats:
        right = -self.alpha if self.convention == "half" else 0.0
        return np.exp(np.where(self.wrong, self.alpha, right))

    @property
    def normaliser(self) -> float:
        return float(self.weights @ self.factors)

    @cached_property
    def new_weights(self) -> Floats:
        """A stump that makes no mistake leaves them as they were."""
        return _weights(self.votes, self.data, self.convention) if self.error else self.weights


def round_of(state: Boosted, job: AdaJob, index: int) -> Round:
    return _round(state.committee, job.data, rules_of(job.settings), job.settings.alpha, index)


_round = lru_cache(maxsize=2)(Round)
