"""One family: a weighted sum, then an activation, then a layer of those, on the same data."""

from chalkstep.engine.base.errors import Fix
from chalkstep.engine.base.settings import Settings
from chalkstep.engine.contract.description import classes_in
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.scene.marks import Panel

# All three have this tab, so the window stays on it while the model grows.
DIAGRAM = Panel("diagram", "Network", "diagram")
ADDED_UNITS = 4
SHARED = ("degree", "scaling")  # these make the inputs, which stay as they are


def add_activation(settings: Settings) -> Fix:
    tip = "Pass the weighted sum through a sigmoid. That is logistic regression."
    return Fix("Add the activation", _kept(settings), "logistic-regression", tip=tip)


def add_layer(settings: Settings, dataset: Dataset) -> Fix:
    # Sigmoids have gentle slopes, and so take a higher rate than the network's usual one.
    rate = 0.5 if dataset.natural_task == "classification" else "auto"
    changes = _kept(settings) | {
        "hidden": (ADDED_UNITS,),
        "activation": "sigmoid",
        "learning_rate": rate,
    }
    tip = "Put four such units side by side, and weigh what they say. That is a network."
    return Fix("Add a layer", changes, "network", tip=tip)


def remove_layers(settings: Settings) -> Fix:
    tip = "Keep only one sigmoid unit. That is logistic regression."
    return Fix("Remove the layers", _kept(settings), "logistic-regression", tip=tip)


def remove_activation(settings: Settings, dataset: Dataset) -> Fix:
    changes = _kept(settings) | {"fit_classes": classes_in(dataset) == 2}
    tip = "Keep only the weighted sum. That is linear regression."
    return Fix("Remove the activation", changes, "linear-regression", tip=tip)


def _kept(settings: Settings) -> dict[str, object]:
    return {key: getattr(settings, key) for key in SHARED}
