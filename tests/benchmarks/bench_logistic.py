"""Logistic regression from the table to the weights, beside scikit-learn's SGD."""

import numpy as np
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import log_loss

from tests.benchmarks.bench_network import epoch_ms
from tests.support import dataset, result, run


def row(rows, passes):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, 2))
    y = x @ [1.0, 2.0] + rng.normal(size=rows) > 0
    data = dataset(x, ["AB"[label] for label in y.tolist()])
    peer = SGDClassifier("log_loss", penalty=None, max_iter=passes, tol=None, random_state=0)

    def ours():
        return run("logistic-regression", data, passes, tolerance=0)

    loss = result(ours())["loss"]
    return {
        "work": f"Fit logistic regression, {rows:,} rows, {passes} passes",
        "ours_ms": epoch_ms(ours, 1),
        "peer": "scikit-learn SGDClassifier",
        "peer_ms": epoch_ms(lambda: peer.fit(x, y), 1),
        "target": "2×",
        "note": f"loss {loss:.4f} against {log_loss(y, peer.predict_proba(x)):.4f}",
    }


def measure() -> list[dict]:
    return [row(rows, passes) for rows in (1_000, 100_000) for passes in (20, 100)]
