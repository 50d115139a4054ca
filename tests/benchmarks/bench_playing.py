"""Frames a second while each algorithm plays flat out in the real window; three seconds each.

One that is worked out at once is played at 60 steps a second, or it would end in a frame.
"""

from chalkstep.engine.algorithms import MODULES
from chalkstep.engine.data.generated import generate
from tests.benchmarks.stage import Stage

ENDLESS = {"tolerance": 0}
# The algorithm, the data if it is not the example, and settings.
PARTS = {name: (name, (), {}) for name in MODULES} | {
    "linear-regression": ("linear-regression", ("line",), ENDLESS),
    "perceptron": ("perceptron", ("moons",), ENDLESS),
    "network": ("network", ("moons",), ENDLESS),
    "network-6x8": ("network", ("spiral",), {"hidden": (8,) * 6, **ENDLESS}),
    "hierarchical-20000": ("hierarchical", ("blobs", 20_000), {}),
    "transformer-architecture": ("transformer", (), {"showing": "architecture"}),
}


def measure(parts=tuple(PARTS)):
    rows = []
    with Stage() as stage:
        for part in parts:
            name, recipe, changes = PARTS[part]
            stage.load(name, generate(*recipe) if recipe else None, changes)
            gaps = stage.play(flat_out=not stage.window.controller.algorithm.constructive)
            rows.append(stage.row(f"Frame while playing {part}", gaps, 60))
    return rows
