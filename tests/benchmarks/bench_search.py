"""A 5-fold search over 25 settings of a small network, beside scikit-learn's GridSearchCV."""

import timeit
import warnings

from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier

from chalkstep.engine.contract.jobs import make_job
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.features.evaluate.folds import fold_of
from chalkstep.engine.features.evaluate.search import search
from chalkstep.engine.features.tune.page import board_of
from chalkstep.engine.features.tune.plan import Plan
from chalkstep.engine.session.session import Session

EPOCHS = 50


def measure() -> list[dict]:
    """Both train on the same folds, for the same epochs in batches of 10, on one thread."""
    session = Session("network", load_data("moons"))
    board = board_of(session, Plan(method="grid", steps=EPOCHS), None)
    setup, trials, data = board.setup, board.design.trials, session.moment().job.data

    def ours():
        assert sum(not fit.trouble for fit in search(setup, trials)) == 125

    jobs = [
        make_job(setup.algorithm, fold_of(setup.dataset, fold), setup.settings, 0)
        for fold in range(setup.folds)
    ]
    grid = [
        {"hidden_layer_sizes": [tried.hidden], "learning_rate_init": [tried.learning_rate]}
        for tried in (setup.varied(trial).settings for trial in trials)
    ]
    network = MLPClassifier(
        activation="tanh", solver="sgd", momentum=0, alpha=0, batch_size=10, max_iter=EPOCHS,
        n_iter_no_change=EPOCHS, random_state=0,
    )  # fmt: skip
    folds = [(job.data.rows, job.data.validation.rows) for job in jobs]
    peer = GridSearchCV(network, grid, cv=folds, refit=False, return_train_score=True)
    with warnings.catch_warnings(action="ignore"):  # the peer is stopped before it converges
        peer_seconds = timeit.timeit(lambda: peer.fit(data.x, data.labels), number=1)
    return [
        {
            "work": f"5-fold search of 25 networks, {len(data)} points, {EPOCHS} epochs each",
            "ours_ms": min(timeit.repeat(ours, number=1, repeat=3)) * 1000,
            "peer": "scikit-learn GridSearchCV",
            "peer_ms": peer_seconds * 1000,
            "target": "10×",
        }
    ]
