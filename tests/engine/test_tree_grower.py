"""The shared grower against its textbook and scikit-learn, and stacks of its trees."""

from itertools import product

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from chalkstep.engine.algorithms.shared.textbook import trees
from chalkstep.engine.algorithms.shared.textbook.chance import shuffled
from chalkstep.engine.algorithms.shared.trees.growing import Rules, grow, grow_stack, sort_columns
from chalkstep.engine.algorithms.shared.trees.stack import joined, stacked
from chalkstep.engine.algorithms.shared.trees.textbook import TreeRules, grow_tree

LEVELS = np.array([0, 3, 0, 11, 90])


def rows(rng, count, criterion, outputs):
    x = rng.normal(size=(count, 5)).round(1)
    x[:, 1], x[:, 3] = rng.integers(3, size=count), rng.integers(11, size=count)
    x[:, 4] = rng.choice([0, 30, 52, 53, 64, 89], count)
    signal = x[:, 4] % 2 + x[:, 0] + x[:, 1] % 2 + np.sin(x[:, 3]) + rng.normal(size=count)
    if criterion == "mse":
        return x, signal[:, None] + rng.normal(size=(count, outputs - 1))
    return x, signal.argsort().argsort() * outputs // count


@pytest.mark.parametrize("criterion", ["entropy", "gini", "error", "mse", "gain-ratio"])
@pytest.mark.parametrize("weighing", ["none", "counts", "shares"])
def test_it_grows_the_textbooks_tree(criterion, weighing):
    for seed, (outputs, binary, drawn) in enumerate(product((2, 3), (False, True), (0, 2))):
        rng = np.random.default_rng(seed)
        x, y = rows(rng, 70, criterion, outputs)
        w = {"none": np.ones(70, int), "counts": rng.integers(3, size=70), "shares": rng.random(70)}
        leaf, depth, guard = int(rng.choice([1, 3])), int(rng.choice([3, 50])), seed % 3 == 0
        rules = Rules(criterion, depth, leaf, binary, drawn, guard)
        tree = grow(sort_columns(x.T, LEVELS), y, rules, w[weighing], key=seed)

        asks = dict.fromkeys((1, 3), trees.in_two if binary else trees.each_value)
        asks[4] = trees.one_against_rest if binary else trees.each_value
        plain = TreeRules(criterion, depth, leaf, asks)
        if criterion == "gain-ratio":
            merit = trees.ratio_above_average if guard else trees.gain_ratio
            plain = plain._replace(criterion="entropy", merit=merit)

        def draw(node, varying, seed=seed):
            return [c for c in shuffled(5, 5, seed, node)[0] if c in varying][:2]

        targets = y if criterion == "mse" else np.eye(outputs)[y]
        nodes = grow_tree(x, targets, w[weighing], plain, draw=draw if drawn else None)
        assert [n.rows.tolist() for n in nodes] == [
            sorted(tree.rows(node)) for node in range(len(tree.nodes.depth))
        ]
        assert tree.values() == pytest.approx(np.array([node.value for node in nodes]))
        assert tree.nodes.impurity == pytest.approx([node.impurity for node in nodes])
        fresh = rows(rng, 40, criterion, outputs)[0]
        said = stacked([tree], [tree.values()]).total(fresh.T)
        assert said == pytest.approx(np.array([nodes[0].predict(row) for row in fresh]))


@pytest.mark.parametrize(
    ("criterion", "outputs"), [("gini", 2), ("entropy", 3), ("mse", 2), ("mse", 4)]
)
def test_weighted_trees_answer_as_scikit_learns(criterion, outputs):
    rng = np.random.default_rng(outputs)
    (x, y), w = rows(rng, 400, criterion, outputs), rng.random(400)
    tree = grow(sort_columns(x.T, 0 * LEVELS), y, Rules(criterion, 4, 9), w)
    limits = {"max_depth": 4, "min_samples_leaf": 9}
    if criterion == "mse":
        peer = DecisionTreeRegressor(**limits).fit(x, y, w)
        said = peer.predict(x).reshape(400, -1)
    else:
        peer = DecisionTreeClassifier(criterion=criterion, **limits).fit(x, y, w)
        said = peer.predict_proba(x)
    assert tree.values()[tree.leaf_of(400)] == pytest.approx(said)
    assert tree.nodes.impurity[0] == pytest.approx(peer.tree_.impurity[0])


def test_weights_too_small_to_subtract_do_not_choose_the_stump():
    x, labels = np.arange(9.0), np.array([0, 0, 0, 1, 1, 1, 1, 0, 2])
    weights = np.array([1e-200, *[0.1] * 6, 1e-30, 1e-300])
    for criterion, y in [
        ("mse", labels * 1.0),
        *product(("gini", "entropy"), (labels, labels % 2)),
    ]:
        stump = grow(sort_columns(x[None], np.zeros(1)), y, Rules(criterion, 1), weights)
        assert stump.test(0) == (0, 2.5)


@pytest.mark.parametrize("criterion", ["gini", "mse"])
def test_a_stack_grown_at_once_has_the_same_trees(criterion):
    rng = np.random.default_rng(0)
    x, y = rows(rng, 90, criterion, 2)
    table, rules = sort_columns(x.T, LEVELS), Rules(criterion, binary=True, drawn=2)
    counts, keys = rng.integers(3, size=(5, 90)), np.arange(5) - 2
    each = [grow(table, y, rules, w, key) for w, key in zip(counts, keys, strict=True)]
    watch = np.zeros(2, np.int64)
    parts = [grow_stack(table, y, rules, counts[s], keys[s], watch) for s in np.s_[:2, 2:]]
    stack, gains = joined([part[0] for part in parts]), np.vstack([part[1] for part in parts])
    for ours, theirs in zip(stack, stacked(each, [tree.values() for tree in each]), strict=True):
        assert np.array_equal(ours, theirs)
    assert gains.sum(axis=1) == pytest.approx([tree.falls().sum() for tree in each])
    reached, drawn = stack.reached(x.T), counts[3] > 0
    assert np.array_equal((reached[3] - stack.starts[3])[drawn], each[3].leaf_of(90)[drawn])
    many = np.tile(x, (4000, 1)).T  # enough to be shared among the cores
    assert stack.total(many, 1, 4)[-90:] == pytest.approx(stack.values[reached[1:4]].sum(axis=0))
    assert not stack.total(x.T, last=0).any()


@pytest.mark.parametrize("criterion", ["gini", "mse"])
def test_sorting_at_every_node_grows_the_same_tree(criterion):
    rng = np.random.default_rng(1)
    x, y = rows(rng, 900, criterion, 3)
    x = np.column_stack([x, rng.normal(size=(900, 6)), rng.random((900, 5)) < 0.02])
    levels, rules = np.append(LEVELS, [0] * 11), Rules(criterion, drawn=2)
    tables, counts = (
        [sort_columns(x.T, levels, drawn) for drawn in (0, 2)],
        rng.integers(3, size=900),
    )
    assert [table.by_row for table in tables] == [False, True]
    usual, wide = (grow(table, y, rules, counts, 5) for table in tables)
    assert np.array_equal(usual.leaf_of(900), wide.leaf_of(900))
    assert wide.splits.threshold == pytest.approx(usual.splits.threshold)
