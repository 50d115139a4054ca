"""The torch models on the timeline, against bare torch loops on the same models and batches."""

import math
from dataclasses import replace
from functools import partial
from time import thread_time
from timeit import timeit

import numpy as np
import torch
from torch.nn.functional import cross_entropy, mse_loss

from chalkstep.engine.algorithms.autoencoder.training import rows_of
from chalkstep.engine.algorithms.cnn.training import RIVAL, design_of, images_of
from chalkstep.engine.algorithms.shared.deep.library import tensor
from chalkstep.engine.algorithms.shared.rivals import changed
from chalkstep.engine.algorithms.transformer.corpus import batch_of
from chalkstep.engine.algorithms.translator import pairs
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.preparation import Preparation
from chalkstep.engine.session.session import Session

ROUNDS = 15


def reading(job):
    design = design_of(job)
    images, labels = tensor(images_of(job, job.data.x)), tensor(job.data.labels)

    def loss(module, rows):
        x, y = images[rows], labels[rows]
        return sum(cross_entropy(design.forward(one, x)[-1], y) for one in module)

    return torch.randperm(len(images)).split(job.settings.batch_size), loss


def rebuilding(job):
    batches = torch.tensor(rows_of(job)).split(job.settings.batch_size)
    return batches, lambda module, x: mse_loss(module(x), x)


def predicting(job):
    rng = np.random.default_rng(0)
    batches = [torch.tensor(batch_of(job, rng)) for _ in range(20)]
    return batches, lambda module, batch: module(batch)


def translating(job):
    rng = np.random.default_rng(0)
    batches = [torch.tensor(pairs.batch_of(job, rng)) for _ in range(20)]
    return batches, lambda module, batch: module(batch)


def compared(name, data, task, count, **changes):
    session = Session(name, replace(load_data(data), preparation=Preparation()), changes)
    timeline, job = session.timeline, session.timeline.first.job
    module, (batches, loss) = session.algorithm.blueprint(job).build(), task(job)
    if name == "cnn":
        module = torch.nn.ModuleList([module, design_of(changed(job, RIVAL)).build()])
    adam = torch.optim.Adam(module.parameters(), job.settings.learning_rate)

    def bare():
        for index in range(count):
            adam.zero_grad()
            loss(module, batches[index % len(batches)]).backward()
            adam.step()

    timeline.forward(math.inf, seconds=5)  # so that history fills, as it is for most of a run
    # Short rounds in turn, by this thread's clock, so that other programs slow both alike.
    both = partial(timeline.forward, count), bare
    rounds = [[timeit(work, timer=thread_time, number=1) for work in both] for _ in range(ROUNDS)]
    ours_ms, peer_ms = (1000 * np.min(rounds, axis=0)).tolist()
    return {
        "work": f"{name}, {count} batches of {data}",
        "ours_ms": ours_ms,
        "peer": "bare torch",
        "peer_ms": peer_ms,
        "target": "0.9×",
    }


PARTS = {
    "cnn": partial(compared, "cnn", "mnist", reading, 25, augment=False),
    "autoencoder": partial(compared, "autoencoder", "digits", rebuilding, 116),
    "transformer": partial(compared, "transformer", "tiny-text", predicting, 25),
    "translator": partial(compared, "translator", "phrase-book", translating, 25),
}


def measure(parts=tuple(PARTS)) -> list[dict]:
    return [PARTS[part]() for part in parts]
