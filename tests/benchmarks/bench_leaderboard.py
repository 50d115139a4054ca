"""Cross-validating every suitable algorithm on a table with gaps and categories."""

import time
import timeit
import warnings

import numpy as np
from sklearn import dummy, ensemble, linear_model, neighbors, neural_network, svm, tree
from sklearn.compose import ColumnTransformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_limits

from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.pipeline import run_steps
from chalkstep.engine.data.table import Column, Table
from chalkstep.engine.features.choose.contest import Contest, Kept
from chalkstep.engine.features.evaluate.folds import fold_of

ROWS, NUMBERS, LEVELS = 1000, 7, (2, 4, 5, 9)
TARGETS = {"two classes": 2, "three classes": 3, "a number": 0}
CLASSIFIERS = {
    "perceptron": linear_model.Perceptron(),
    "logistic-regression": linear_model.LogisticRegression(),
    "likelihood": linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky"),
    "network": neural_network.MLPClassifier(),
    "k-nn": neighbors.KNeighborsClassifier(),
    "decision-tree": tree.DecisionTreeClassifier(criterion="entropy"),
    "random-forest": ensemble.RandomForestClassifier(),
    "adaboost": ensemble.AdaBoostClassifier(),
    "gradient-boosting": ensemble.GradientBoostingClassifier(),
    "svm": svm.SVC(),
    "naive-bayes": GaussianNB(),
    "discriminant": LinearDiscriminantAnalysis(),
    "baseline": dummy.DummyClassifier(),
}
REGRESSORS = {
    "linear-regression": linear_model.SGDRegressor(),
    "likelihood": linear_model.LinearRegression(),
    "network": neural_network.MLPRegressor(),
    "k-nn": neighbors.KNeighborsRegressor(),
    "decision-tree": tree.DecisionTreeRegressor(),
    "random-forest": ensemble.RandomForestRegressor(),
    "gradient-boosting": ensemble.GradientBoostingRegressor(),
    "baseline": dummy.DummyRegressor(),
}


def gappy_table(classes: int) -> tuple[np.ndarray, np.ndarray, Dataset]:
    """Skewed numbers and uneven categories, with 8% of the cells empty."""
    rng = np.random.default_rng([7, classes])
    numbers = rng.normal(size=(ROWS, NUMBERS))
    codes = np.column_stack([rng.binomial(count - 1, 0.4, ROWS) for count in LEVELS])
    y = numbers[:, 0] + np.sin(2 * numbers[:, 1]) + numbers[:, 2] * codes[:, 0] + codes[:, 2] % 2
    y += rng.normal(0, 0.7, ROWS)
    target = Column("y", "number", y)
    if classes:
        y = np.digitize(y, np.quantile(y, (0.6, 0.85)[: classes - 1])).astype(float)
        target = Column("y", "category", y, tuple("ABC"[:classes]))
    x = np.hstack([np.exp(numbers / 2) * rng.uniform(1, 200, NUMBERS), codes])
    x[rng.random(x.shape) < 0.08] = np.nan
    columns = [Column(f"x{i}", "number", x[:, i].copy()) for i in range(NUMBERS)]
    for i, count in enumerate(LEVELS, NUMBERS):
        columns.append(Column(f"x{i}", "category", x[:, i].copy(), tuple("abcdefghi"[:count])))
    table = Table.of([*columns, target])
    return x, y, Dataset("gappy", table, tuple(range(x.shape[1])), (x.shape[1],))


def milliseconds(work, repeat) -> float:
    return 1000 * min(timeit.repeat(work, timer=time.process_time, number=1, repeat=repeat))


def our_ms(boards) -> float:
    contest = Contest(boards)
    *_, results = contest.run()
    troubles = {name: fit.trouble for name in results for fit in results[name].fits if fit.trouble}
    assert not troubles, troubles
    return milliseconds(lambda: list(contest.run()), 3)


def rows_for(title: str, classes: int) -> list[dict]:
    """The peer has the same folds, and it too prepares each of them once for all its models."""
    x, y, dataset = gappy_table(classes)
    boards = Contest.of(dataset, [], Kept(steps={"network": 200})).boards  # or the peer takes long
    peers = CLASSIFIERS if classes else REGRESSORS
    accounts = [run_steps(fold_of(dataset, fold), dataset.natural_task) for fold in range(5)]
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    codes = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = ColumnTransformer(
        [("numbers", numbers, slice(NUMBERS)), ("codes", codes, slice(NUMBERS, None))]
    )
    setup = boards["network"].setup
    network = type(peers["network"])(
        hidden_layer_sizes=setup.settings.hidden, activation="tanh", solver="sgd", momentum=0,
        learning_rate_init=0.03, batch_size=setup.settings.batch_size, max_iter=setup.steps,
        n_iter_no_change=setup.steps, random_state=0,
    )  # fmt: skip

    def theirs(models):
        for one in accounts:
            train, held = columns.fit_transform(x[one.train]), columns.transform(x[one.validation])
            for model in models:
                model.fit(train, y[one.train]).score(held, y[one.validation])

    others = {name: board for name, board in boards.items() if name != "network"}
    rest = [peers[name] for name in others]
    work = f"5 folds of {len(boards)} models for {title}, {ROWS:,} rows with gaps and categories"
    row = {"peer": "scikit-learn", "target": "5×"}
    whole = {"work": work, "ours_ms": our_ms(boards)}
    whole["peer_ms"] = milliseconds(lambda: theirs([*rest, network]), 1)
    # The peer spends most of its time on the network, which would hide the others.
    part = {"work": "the same without the network", "ours_ms": our_ms(others), "target": "none"}
    part["peer_ms"] = milliseconds(lambda: theirs(rest), 2)
    return [row | whole, row | part]


def measure() -> list[dict]:
    """In processor time. The peer's network has our layers, batches and epochs."""
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        return [row for case in TARGETS.items() for row in rows_for(*case)]
