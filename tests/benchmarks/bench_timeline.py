"""Seeking anywhere in a 100,000-epoch run, and the memory that its history takes."""

import math
import random
from statistics import median
from time import perf_counter

from chalkstep.engine.data.generated import generate
from chalkstep.engine.session.session import Session

EPOCHS = 100_000
SEEKS = 100
NETWORKS = {"2-4-2-1": (4, 2), "6 × 8": (8,) * 6}


def seek_ms(timeline, step):
    """The best of two, each from the far end so that the position itself is no help."""
    times = []
    for _ in range(2):
        timeline.seek(EPOCHS)
        began = perf_counter()
        timeline.seek(step)
        times.append(perf_counter() - began)
        assert timeline.stop.state.step == step
    return 1000 * min(times)


def measure():
    rows = []
    for title, hidden in NETWORKS.items():
        settings = {"hidden": hidden, "batch_size": 10, "learning_rate": 0.03, "tolerance": 0}
        timeline = Session("network", generate("spiral", 250), settings).timeline
        timeline.forward(math.inf, step=EPOCHS)
        times = [seek_ms(timeline, step) for step in random.Random(0).sample(range(EPOCHS), SEEKS)]
        history = timeline.history
        size = timeline.checkpoints.nbytes + history.steps.nbytes + history.values.nbytes
        rows.append(
            {
                "work": f"Worst of {SEEKS} seeks in {EPOCHS:,} epochs of a {title} net",
                "ours_ms": max(times),
                "peer": None,
                "peer_ms": None,
                "target": "about 50 ms, history under 256 MB",
                "note": f"median {median(times):.1f} ms, history {size / 1e6:.1f} MB",
            }
        )
    return rows
