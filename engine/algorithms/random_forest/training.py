"""A forest that is grown whole, on all cores, and shown a tree at a time."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from chalkstep.engine.algorithms.random_forest.settings import ForestSettings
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
    grow_stack,
    sort_columns,
    watched,
)
from chalkstep.engine.algorithms.shared.trees.shown import ShownTree
from chalkstep.engine.algorithms.shared.trees.stack import Stack, check_size, joined
from chalkstep.engine.base.arrays import Bytes, Floats, Ints, freeze_fields
from chalkstep.engine.base.progress import report, staying_at
from chalkstep.engine.contract.records import Job, Moment, State
from chalkstep.engine.data.prepared import Data

SHARE = 100_000  # trees × rows × columns that a core takes at a time
KEPT = 4  # candidates recorded for each split of the tree on show

ForestJob = Job[ForestSettings]


@dataclass(frozen=True, eq=False)
class Woods:
    """All the trees. Arrays have a row for each."""

    attributes: tuple[Attribute, ...]
    table: Sorted
    stack: Stack
    drawn: Bytes  # how often it drew each training row
    keys: Ints  # by which its nodes draw columns
    gains: Floats  # the impurity that it removes by each attribute
    errors: Floats  # out of bag, of it and the trees before it
    judged: Ints  # how many rows that is of

    def __post_init__(self) -> None:
        freeze_fields(self)


@dataclass(frozen=True, eq=False, kw_only=True)
class Forest(State):
    """The first `step` trees have a vote."""

    woods: Woods


ForestMoment = Moment[ForestSettings, Forest]


def columns_tried(job: ForestJob, width: int) -> int:
    wanted = job.settings.features_per_split
    if isinstance(wanted, int):
        return min(wanted, width)
    return math.isqrt(width) if wanted == "auto" and job.data.task == "classification" else width


def rules_of(job: ForestJob) -> Rules:
    settings = job.settings
    return Rules(
        "mse" if job.data.task == "regression" else settings.criterion,
        settings.max_depth,
        settings.min_leaf,
        binary=settings.categories == "binary",
        drawn=columns_tried(job, len(attributes_of(job))),
    )


def by_majority(job: ForestJob) -> bool:
    return job.settings.voting == "majority" and job.data.task == "classification"


def _targets(data: Data) -> Floats | Ints:
    return data.y if data.task == "regression" else data.labels


def planted(job: ForestJob) -> Forest:
    from chalkstep.engine.algorithms.random_forest.kernel import draw
    from chalkstep.engine.kernels.cores import in_shares

    data, count, attributes, rules = job.data, job.settings.trees, attributes_of(job), rules_of(job)
    columns = columns_of(attributes, data, data.x)
    table = sort_columns(columns, levels_of(attributes), rules.drawn, staying_at(0))

    def some(first: int, drawn: Bytes, keys: Ints, watch: Ints) -> tuple[Stack, Floats, Ints]:
        draw(job.seed, first, keys, drawn)
        stack, gains = grow_stack(table, _targets(data), rules, drawn.astype(np.int64), keys, watch)
        if by_majority(job):
            stack = stack._replace(values=np.eye(len(data.classes))[stack.values.argmax(axis=1)])
        return stack, gains, stack.reached_by(table.columns, drawn == 0)

    own, keys = np.zeros((1, len(data)), np.uint8), np.empty(count, np.int64)
    parts = [watched(partial(some, 0, own, keys[:1]), table, staying_at(0))]
    check_size(parts[0][0].nbytes + 4 * len(data), count, "trees")  # before the time is spent
    drawn, watch = np.zeros((count, len(data)), np.uint8), np.zeros(2, np.int64)
    drawn[:1] = own
    parts += in_shares(
        lambda s: some(1 + s.start, drawn[1:][s], keys[1:][s], watch),
        count - 1,
        max(1, SHARE // table.columns.size),
        report,
        stop=lambda: watch.fill(1),
    )

    errors, judged = _out_of_bag(data, drawn, [(stack, reached) for stack, _, reached in parts])
    stack, gains = joined([part[0] for part in parts]), np.vstack([part[1] for part in parts])
    return Forest(woods=Woods(attributes, table, stack, drawn, keys, gains, errors, judged))


def _out_of_bag(data: Data, drawn: Bytes, parts: list[tuple[Stack, Ints]]) -> tuple[Floats, Ints]:
    """After each tree: the error, and how many rows it is of."""
    from chalkstep.engine.algorithms.random_forest.kernel import judge

    totals, judged, done = np.empty(len(drawn)), np.empty(len(drawn), np.int64), 0
    sums, voters = np.zeros((len(data), len(prior(data)))), np.zeros(len(data), np.int64)
    losses, y = np.zeros(len(data)), np.ascontiguousarray(data.y)
    for stack, reached in parts:
        own, done = slice(done, done + stack.trees), done + stack.trees
        votes = drawn[own], reached, stack.values
        judge(*votes, data.labels, y, sums, voters, losses, totals[own], judged[own])
    return np.where(judged > 0, totals / judged.clip(min=1), prior_error(data)), judged


def prior(data: Data) -> Floats:
    """The answer before there is a tree: each class's share, or each target's mean."""
    if data.task == "regression":
        return np.asarray(data.y.mean(axis=0))
    return np.asarray(np.bincount(data.labels) / len(data))


def prior_error(data: Data) -> float:
    return float(data.y.var(axis=0).mean() if data.task == "regression" else 1 - prior(data).max())


def predictions(woods: Woods, job: ForestJob, trees: int, x: Floats) -> Floats:
    """Of the first so many trees, for scaled rows."""
    if not trees:
        return decided(job, np.tile(prior(job.data), (len(x), 1)))
    columns = columns_of(woods.attributes, job.data, x)
    return decided(job, woods.stack.total(columns, last=trees) / trees)


def decided(job: ForestJob, means: Floats) -> Floats:
    """Mean votes as scores of which the highest wins."""
    return means if job.data.task == "regression" else leaning(means, job.settings.threshold)


def votes_on(woods: Woods, trees: int, columns: Floats) -> Floats:
    """Of the first so many trees, (trees, rows, outputs)."""
    return np.asarray(woods.stack.values[woods.stack.reached(columns, last=trees)])


def left_out_votes(woods: Woods, trees: int, rows: Ints) -> tuple[Floats, Ints]:
    """For training rows: the sum of the votes of the trees that did not draw them, and how many."""
    unseen = woods.drawn[:trees, rows] == 0
    votes = votes_on(woods, trees, woods.table.columns[:, rows])
    return np.sum(votes * unseen[..., None], axis=0), unseen.sum(axis=0)


def importances(woods: Woods, trees: int) -> Floats:
    """Each attribute's share of the impurity that a tree removes, averaged over the trees."""
    gains = woods.gains[:trees]
    gains = gains[gains.any(axis=1)]
    shares = gains / gains.sum(axis=1, keepdims=True)
    return np.asarray(shares.sum(axis=0) / max(1, len(shares)))


def tree_of(woods: Woods, job: ForestJob, index: int) -> ShownTree:
    """One tree with all that is shown of it, which the stack does not keep: it is grown again."""
    return _tree(woods, job.data, rules_of(job), job.settings.threshold, index)


@lru_cache(maxsize=2)
def _tree(woods: Woods, data: Data, rules: Rules, threshold: float, index: int) -> ShownTree:
    weights, key = woods.drawn[index].astype(np.int64), int(woods.keys[index])
    tree = grow(woods.table, _targets(data), replace(rules, kept=KEPT), weights, key)
    return ShownTree(tree, woods.attributes, data, tree.total, threshold)
