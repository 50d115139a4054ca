"""The autoencoder and the transformer on the timeline, against bare torch loops."""

from functools import partial

import numpy as np
import torch
from torch.nn.functional import cross_entropy, mse_loss

from engine.algorithms.autoencoder.model import rows_of
from engine.algorithms.transformer.corpus import batch_of
from engine.data.catalogue import load_data
from engine.session import Session
from tests.benchmarks.bench_clustering import best_ms


def rebuilding(job):
    batches = torch.tensor(rows_of(job)).split(job.settings.batch_size)
    return batches, lambda module, x: mse_loss(module(x), x)


def predicting(job):
    rng = np.random.default_rng(0)
    batches = [torch.tensor(batch_of(job, rng)) for _ in range(20)]
    return batches, lambda m, x: cross_entropy(m(x[:, :-1]).flatten(0, 1), x[:, 1:].flatten())


def compared(name, data, task, count):
    session = Session(name, load_data(data))
    job = session.moment().job
    module, (batches, loss) = session.algorithm.blueprint(job).build(), task(job)
    adam = torch.optim.Adam(module.parameters(), job.settings.learning_rate)

    def bare():
        for index in range(count):
            adam.zero_grad()
            loss(module, batches[index % len(batches)]).backward()
            adam.step()

    return {
        "work": f"{name}, {count} batches of {data}",
        "ours_ms": best_ms(partial(session.timeline.forward, count), 5),
        "peer": "bare torch",
        "peer_ms": best_ms(bare, 5),
        "target": "0.9x",
    }


def measure() -> list[dict]:
    return [
        compared("autoencoder", "digits", rebuilding, 290),
        compared("transformer", "tiny-text", predicting, 50),
    ]
