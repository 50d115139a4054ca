"""One family: a weighted sum, then an activation, then a layer of those, on the same data."""

from engine.data.dataset import Dataset
from engine.errors import Fix
from engine.scene.marks import Panel

# All three have this tab, so the window stays on it while the model grows.
DIAGRAM = Panel("diagram", "Network", "diagram")

ADD_ACTIVATION = Fix(
    "Add the activation",
    algorithm="logistic-regression",
    tip="Pass the weighted sum through a sigmoid. That is logistic regression.",
)
REMOVE_LAYERS = Fix(
    "Remove the layers",
    algorithm="logistic-regression",
    tip="Keep only one sigmoid unit. That is logistic regression.",
)


def has_two_classes(dataset: Dataset) -> bool:
    return dataset.natural_task == "classification" and len(dataset.classes.levels) == 2


def add_layer(dataset: Dataset) -> Fix:
    # Sigmoids have gentle slopes, and so take a higher rate than the network's usual one.
    rate = 0.5 if dataset.natural_task == "classification" else 0.1
    return Fix(
        "Add a layer",
        {"hidden": (4,), "activation": "sigmoid", "learning_rate": rate},
        algorithm="network",
        tip="Put four such units side by side, and weigh what they say. That is a network.",
    )


def remove_activation(dataset: Dataset) -> Fix:
    return Fix(
        "Remove the activation",
        {"fit_classes": has_two_classes(dataset)},
        algorithm="linear-regression",
        tip="Keep only the weighted sum. That is linear regression.",
    )
