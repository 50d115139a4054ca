"""The settings of the neural network."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from engine.algorithms.descent.settings import BatchSize, DescentSettings, LearningRate, Tolerance
from engine.models.passes import Recipe
from engine.settings import Ui

MOST_LAYERS = 8
MOST_UNITS = 64

Weights = tuple[tuple[tuple[float, ...], ...], ...]


class NetworkSettings(DescentSettings):
    """The shape of the network, beside the settings of gradient descent."""

    learning_rate: LearningRate = 0.1
    batch_size: BatchSize = 10
    tolerance: Tolerance = 0.0
    activation: Annotated[
        Literal["tanh", "sigmoid", "relu", "leaky-relu", "identity"],
        Ui(
            "Activation",
            "The bend that each hidden unit gives its weighted sum. With none, the network can "
            "only draw straight lines.",
            names={"tanh": "tanh", "relu": "ReLU", "leaky-relu": "Leaky ReLU", "identity": "None"},
        ),
    ] = "tanh"
    hidden: Annotated[
        tuple[Annotated[int, Field(ge=1, le=MOST_UNITS)], ...],
        Field(max_length=MOST_LAYERS),
        BeforeValidator(lambda value: (value,) if isinstance(value, int) else value),
        Ui(
            "Hidden layers",
            "The units in each hidden layer, such as [4, 2]. The diagram's buttons change it too.",
            folded=True,
        ),
    ] = (5, 4)
    dropout: Annotated[
        float,
        Field(ge=0, lt=1),
        Ui(
            "Dropout",
            "The chance that a hidden unit is silenced for a training point.",
            "live",
            slider=(0.0, 0.8),
            folded=True,
        ),
    ] = 0.0
    task: Annotated[
        Literal["auto", "classification", "regression"],
        Ui("Task", "Whether to predict a class or a number. Auto goes by the target.", folded=True),
    ] = "auto"
    output: Annotated[
        Literal["auto", "identity", "sigmoid", "softmax"],
        Ui(
            "Output",
            "The last layer's activation. Auto is identity for numbers, sigmoid for two classes "
            "and softmax for more.",
            folded=True,
        ),
    ] = "auto"
    loss: Annotated[
        Literal["auto", "mse", "cross-entropy"],
        Ui(
            "Loss",
            "What training lowers. Auto is squared error for numbers, cross-entropy for classes.",
            folded=True,
            names={"mse": "Squared error"},
        ),
    ] = "auto"
    init: Annotated[
        Literal["random", "zeros"] | Weights,
        Ui(
            "Start",
            "Random weights, zeros, or for each layer a list per unit: its bias, then its weights.",
            folded=True,
        ),
    ] = "random"

    def recipe(self, seed: int) -> Recipe:
        return replace(super().recipe(seed), dropout=self.dropout)

    def reshaped(self, hidden: tuple[int, ...]) -> dict[str, object]:
        """The changes that give these hidden layers; given weights would no longer fit."""
        return {"hidden": hidden, "init": self.init if isinstance(self.init, str) else "random"}
