"""An epoch of the CNN through the timeline, against a bare torch loop on the same model."""

import math
from dataclasses import replace

import torch
from torch.nn.functional import cross_entropy

from engine.algorithms.cnn.images import design_of, images_of
from engine.data.catalogue import load_data
from engine.data.editing import sample_rows
from engine.data.preparation import Preparation
from engine.deep.library import tensor
from engine.session import Session
from tests.benchmarks.bench_clustering import best_ms

ROUNDS = 7


def measure() -> list[dict]:
    dataset = replace(sample_rows(load_data("mnist"), 1000), preparation=Preparation())
    session = Session("cnn", dataset, {"augment": False})
    timeline, job = session.timeline, session.timeline.first.job
    design = design_of(job)
    module = design.build()
    optimiser = torch.optim.Adam(module.parameters(), job.settings.learning_rate)
    images, labels = tensor(images_of(job, job.data.x)), tensor(job.data.labels)

    def bare():
        for rows in torch.randperm(len(images)).split(job.settings.batch_size):
            x, y = images[rows], labels[rows]
            optimiser.zero_grad()
            loss = cross_entropy(design.forward(module, x)[-1], y)
            (loss + cross_entropy(design.rival(module, x), y)).backward()
            optimiser.step()

    def ours():
        timeline.forward(math.inf, step=timeline.stop.state.step + 1)

    timeline.forward(math.inf, seconds=5)  # until history is full, as it is for most of a run
    ours()  # to the end of the epoch under way
    times = [(best_ms(ours, 1), best_ms(bare, 1)) for _ in range(ROUNDS)]
    ours_ms, peer_ms = map(min, zip(*times, strict=True))
    work = f"CNN epoch, {len(images):,} images of 28 x 28"
    return [
        {"work": work, "ours_ms": ours_ms, "peer": "torch", "peer_ms": peer_ms, "target": "0.9×"}
    ]
