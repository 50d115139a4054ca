"""Training a torch module by Adam, a batch at a time, on the common timeline."""

import math
from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from chalkstep.engine.algorithms.shared.deep.library import Singles, tensor, why_no_torch
from chalkstep.engine.algorithms.shared.deep.modules import Blueprint, bench_with, first_weights
from chalkstep.engine.algorithms.shared.rivals import Rivalled
from chalkstep.engine.base.arithmetic import call, figure, num, rounded
from chalkstep.engine.base.arrays import Floats, Ints, frozen
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.base.explanation import Worked
from chalkstep.engine.contract.algorithm import Algorithm
from chalkstep.engine.contract.learning import DivergedError
from chalkstep.engine.contract.phases import untraced
from chalkstep.engine.contract.records import Job, Moment, Notice, S

if TYPE_CHECKING:
    from torch import Tensor, nn

MEAN_DECAY, SQUARE_DECAY, EPSILON = 0.9, 0.999, 1e-8  # Adam's usual constants
LARGEST_LOSS = 1e6  # beyond this, training has diverged
ADAM_FORMULA = r"w \leftarrow w - \eta\,\hat{m} / (\sqrt{\hat{v}} + \epsilon)"
SHUFFLING, TRAINING = range(2)


@dataclass(frozen=True, eq=False)
class Draft:
    """Weights put by, so that a costly picture of them can be spread over many frames."""

    updates: int
    weights: Singles


@dataclass(frozen=True, eq=False, kw_only=True)
class DeepState(Rivalled):
    """Every array is flat, with a number for each weight. `by_name` gives them their shapes."""

    weights: Singles
    mean: Singles  # Adam's running mean of the gradients
    square: Singles  # and of their squares
    drafts: tuple[Draft, ...]  # the last one or two
    updates: int = 0
    loss_sum: float = 0.0  # over the batches of the step under way
    loss_count: int = 0
    # The trace of the last batch.
    before: Singles | None = None
    gradient: Singles | None = None
    loss: float = 0.0  # with the weights `before`
    rate: float = 0.0
    batch: tuple[int, int] = (0, 0)  # its step and part, from 0


def shown_weights(moment: Moment[Any, DeepState]) -> Singles:
    """Only a batch's last phase shows its update."""
    state = moment.state
    return state.weights if state.before is None or moment.name == "update" else state.before


def randomness(seed: int, step: int, part: int) -> np.random.Generator:
    """The generator that one batch trains with. Ask again to see what that batch saw."""
    return np.random.default_rng([seed, TRAINING, step, part])


def batch_count(rows: int, size: int) -> int:
    return -(-rows // size)


def batch_rows(rows: int, size: int, seed: int, step: int, part: int) -> Ints:
    """The rows of one batch. Each step shuffles them all afresh."""
    return _shuffled(rows, seed, step)[part * size : (part + 1) * size]


@lru_cache(maxsize=4)
def _shuffled(rows: int, seed: int, step: int) -> Ints:
    return frozen(np.random.default_rng([seed, SHUFFLING, step]).permutation(rows))


def adam_line(name: str, state: DeepState, index: int) -> Worked:
    """The last update of one weight. Only for a state with a trace."""
    assert state.before is not None
    mean = float(state.mean[index]) / (1 - MEAN_DECAY**state.updates)
    square = float(state.square[index]) / (1 - SQUARE_DECAY**state.updates)
    move = num(state.rate) * mean / (call("√", square) + EPSILON)
    return Worked(name, num(state.before[index]) - move, state.weights[index])


class DeepAlgorithm(Algorithm[S, DeepState]):
    """Give it a blueprint and a batch's loss. The curve is the mean loss of a step's batches."""

    draft_every: ClassVar[int] = 0  # batches; 0 is never

    @abstractmethod
    def blueprint(self, job: Job[S]) -> Blueprint:
        """The model's shape. Must be quick."""

    @abstractmethod
    def batch_size(self, job: Job[S]) -> int:
        """The most rows in a batch. One should take a few milliseconds, to keep play smooth."""

    @abstractmethod
    def batch_loss(
        self, module: "nn.Module", job: Job[S], step: int, part: int, rng: np.random.Generator
    ) -> "Tensor":
        """The loss to descend. Anything random comes from `rng` or from `batch_rows`."""

    @abstractmethod
    def batch_phases(self, job: Job[S]) -> tuple[str, ...]:
        """The phases of a batch before its update."""

    def why_unavailable(self) -> str:
        return why_no_torch()

    def rate(self, job: Job[Any]) -> float:
        """Every such algorithm has the setting `learning_rate`."""
        return float(job.settings.learning_rate)

    def smaller(self, job: Job[S]) -> tuple[Fix, ...]:
        """Remedies for a model that is too large."""
        return ()

    def start(self, job: Job[S]) -> DeepState:
        return self.untrained(job)

    def untrained(self, job: Job[S], after: Blueprint | None = None) -> DeepState:
        blueprint = self.blueprint(job)
        blueprint.check_size(self.batch_size(job), *self.smaller(job))
        weights = first_weights(blueprint, job.seed, after)
        zeros = np.zeros_like(weights)
        return DeepState(weights=weights, mean=zeros, square=zeros, drafts=(Draft(0, weights),))

    def measure(self, state: DeepState, job: Job[S]) -> float:
        module = bench_with(self.blueprint(job), state.weights).module
        return self.batch_loss(module, job, 0, 0, randomness(job.seed, 0, 0)).item()

    def part_loss(self, state: DeepState) -> float | None:
        return None if state.before is None else state.loss

    def advance(self, state: DeepState, job: Job[S], count: int) -> tuple[DeepState, Floats]:
        import torch

        bench, parts = bench_with(self.blueprint(job), state.weights), self.parts(job)
        mean, square = tensor(state.mean), tensor(state.square)
        step, part, updates, drafts = state.step, state.part, state.updates, state.drafts
        loss_sum, loss_count, curve = state.loss_sum, state.loss_count, []
        trace: dict[str, Any] = {}
        for index in range(count):
            if self.draft_every and updates == drafts[-1].updates + self.draft_every:
                drafts = drafts[-1], Draft(updates, frozen(bench.weights.copy()))
            loss = self.batch_loss(bench.module, job, step, part, randomness(job.seed, step, part))
            slopes = torch.autograd.grad(loss, bench.parameters, materialize_grads=True)
            gradient = torch.cat([slope.reshape(-1) for slope in slopes])
            value, rate = loss.item(), self.rate(job)
            if not (abs(value) < LARGEST_LOSS and math.isfinite(gradient.dot(gradient))):
                raise DivergedError(index)
            if index == count - 1:
                before = bench.weights.copy() if index else state.weights
                trace = {"before": before, "gradient": gradient.numpy(), "batch": (step, part)}
                trace |= {"loss": value, "rate": rate}
            updates += 1
            _adam(bench.flat, gradient, mean, square, rate, updates)
            loss_sum, loss_count, part = loss_sum + value, loss_count + 1, part + 1
            if part == parts:
                curve.append(loss_sum / loss_count)
                step, part, loss_sum, loss_count = step + 1, 0, 0.0, 0
        after = replace(
            state,
            step=step,
            part=part,
            weights=bench.weights.copy(),
            mean=mean.numpy(),
            square=square.numpy(),
            drafts=drafts,
            updates=updates,
            loss_sum=loss_sum,
            loss_count=loss_count,
            **trace,
        )
        return after, np.array(curve)

    def adapt(self, state: DeepState, old: Job[S], new: Job[S]) -> DeepState | None:
        blueprint = self.blueprint(new)
        if blueprint != self.blueprint(old):
            return None
        blueprint.check_size(self.batch_size(new), *self.smaller(new))
        return replace(state, before=None, gradient=None)

    def phases(self, state: DeepState, job: Job[S]) -> tuple[str, ...]:
        if state.before is None:
            return untraced(state)
        return (*self.batch_phases(job), "update")

    def notice(self, state: DeepState, job: Job[S]) -> Notice | None:
        if state.status != "diverged":
            return None
        usual = self.settings.model_fields["learning_rate"].default
        lower = min(usual, rounded(self.rate(job) / 10, 1))
        return Notice(
            "Training diverged: the steps were so large that the loss blew up.",
            (Fix(f"Lower the rate to {figure(lower)}", {"learning_rate": lower}, command="reset"),),
        )


def _adam(
    weights: "Tensor", gradient: "Tensor", mean: "Tensor", square: "Tensor", rate: float, count: int
) -> None:
    """One update in place, as `torch.optim.Adam` makes it, but of all the layers at once."""
    mean.lerp_(gradient, 1 - MEAN_DECAY)
    square.mul_(SQUARE_DECAY).addcmul_(gradient, gradient, value=1 - SQUARE_DECAY)
    # The root of a zero is many times slower to take, and one of 1e-30 is lost beside ε.
    size = square.clamp_min(1e-30).sqrt_().div_(math.sqrt(1 - SQUARE_DECAY**count)).add_(EPSILON)
    weights.addcdiv_(mean, size, value=-rate / (1 - MEAN_DECAY**count))
