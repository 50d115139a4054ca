"""Set-ups worth trying, as buttons under the settings."""

from chalkstep.engine.algorithms.network.panels.by_hand import is_gate
from chalkstep.engine.algorithms.network.settings import NetworkSettings
from chalkstep.engine.algorithms.shared.descent.family import remove_layers
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.data.dataset import Dataset

NOR, AND = (0.5, -1.0, -1.0), (-1.5, 1.0, 1.0)

XOR_BY_HAND = Fix(
    "XOR by hand",
    {"hidden": (2,), "activation": "threshold", "init": ((NOR, AND), (NOR,))},
    data="xor",
    tip="NOR(NOR(x₁, x₂), AND(x₁, x₂)), made of three threshold units",
)
GATE_BY_HAND = Fix(
    "Build a gate by hand",
    {"hidden": (), "activation": "threshold", "init": "zeros"},
    data="and",
    tip="One threshold unit: find a bias and two weights that give the truth table",
)
SPIRAL = Fix(
    "Solve the spiral",
    {
        "hidden": (8, 8),
        "inputs": ("x1", "x2", "x1^2", "x2^2", "x1*x2", "sin(x1)", "sin(x2)"),
        "optimizer": "adam",
        "learning_rate": 0.01,
    },
    data="spiral",
    tip="More inputs, more units and Adam",
)
CAPACITY = Fix(
    "3, 5 or 10 units?",
    {
        "hidden": (10,),
        "compare": (3, 5, 10),
        "optimizer": "adam",
        "learning_rate": 0.05,
        "batch_size": 0,
    },
    data="sine",
    tip="Three networks fit a noisy sine side by side, and fresh points judge them",
)
MAZUR = Fix(
    "A worked example",
    {
        "hidden": (2,),
        "activation": "sigmoid",
        "output": "sigmoid",
        "learning_rate": 0.5,
        "init": (((0.35, 0.15, 0.2), (0.35, 0.25, 0.3)), ((0.6, 0.4, 0.45), (0.6, 0.5, 0.55))),
    },
    data="mazur",
    tip="Matt Mazur's 2-2-2 network on one row: step through it a phase at a time",
)


def offers_for(settings: NetworkSettings, dataset: Dataset) -> tuple[Fix, ...]:
    others = (GATE_BY_HAND,) if is_gate(dataset) else (SPIRAL, CAPACITY)
    return XOR_BY_HAND, *others, MAZUR, remove_layers(settings)
