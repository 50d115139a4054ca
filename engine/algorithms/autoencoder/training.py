"""An hourglass of dense layers, and the rows as it sees them."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from chalkstep.engine.algorithms.autoencoder.settings import AutoencoderSettings
from chalkstep.engine.algorithms.shared.class_colours import has_images
from chalkstep.engine.algorithms.shared.deep.library import Singles, tensor
from chalkstep.engine.algorithms.shared.deep.modules import Blueprint, by_name, module_with
from chalkstep.engine.algorithms.shared.deep.training import DeepState, batch_rows
from chalkstep.engine.algorithms.shared.sampling import all_alike
from chalkstep.engine.algorithms.shared.spectrum import Spectrum, spectrum_of
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.contract.records import Job, Moment
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.prepared import Data

if TYPE_CHECKING:
    from torch import nn

CodeJob = Job[AutoencoderSettings]
CodeMoment = Moment[AutoencoderSettings, DeepState]
LARGEST_CARRIED = 1e4  # a weight that an edit to the points would make larger starts the run again


@dataclass(frozen=True)
class Hourglass(Blueprint):
    """`sizes` runs from the features to the code. Pixels come out through a sigmoid."""

    sizes: tuple[int, ...]
    pixels: bool

    def build(self) -> "nn.Module":
        from chalkstep.engine.algorithms.autoencoder.textbook import autoencoder

        return autoencoder(self.sizes, self.pixels)

    def weight_count(self) -> int:
        return sum(2 * a * b + a + b for a, b in pairwise(self.sizes))

    def activation_count(self) -> int:
        return 4 * sum(self.sizes)


@dataclass(frozen=True, eq=False)
class Inputs:
    """Pixels from 0 to 1; other rows centred, and shrunk alike until their mean square is 1."""

    data: Data
    pixels: bool
    centre: Floats  # in the user's units
    unit: Floats

    def seen(self, x: Floats) -> Floats:
        """From scaled features."""
        return (self.data.scale.undo(x) - self.centre) / self.unit

    def scaled(self, seen: Singles | Floats) -> Floats:
        return self.data.scale.apply(seen * self.unit + self.centre)


@lru_cache(maxsize=4)
def _inputs(dataset: Dataset, data: Data) -> tuple[Inputs, Singles]:
    x, scale = data.x, data.scale
    if all_alike(x):
        raise InputError("An autoencoder needs at least two different points, or nothing varies.")
    if has_images(dataset, data):
        darkest = float(np.abs(scale.undo(x)).max())
        inputs = Inputs(data, True, np.zeros(x.shape[1]), np.full(x.shape[1], darkest))
    else:
        mean = x[0] + (x - x[0]).mean(axis=0)
        reach = np.abs(x - mean).max()  # divided out first, so that squaring cannot overflow
        spread = reach * np.sqrt(np.mean(((x - mean) / reach) ** 2))
        inputs = Inputs(data, False, scale.undo(mean), scale.size * spread)
    return inputs, inputs.seen(x).astype(np.float32)


def inputs_of(job: CodeJob) -> Inputs:
    return _inputs(job.dataset, job.data)[0]


def rows_of(job: CodeJob) -> Singles:
    """Every training row, as the network sees it."""
    return _inputs(job.dataset, job.data)[1]


def hourglass_of(job: CodeJob) -> Hourglass:
    settings, features = job.settings, len(job.data.names)
    latent = settings.latent or (2 if features > 2 else 1)
    return Hourglass((features, *settings.hidden, latent), inputs_of(job).pixels)


def batch_of(
    job: CodeJob, step: int, part: int, rng: np.random.Generator
) -> tuple[Ints, Singles, Singles]:
    """The rows of a batch, what goes in, and what should come out."""
    rows = batch_rows(len(job.data), job.settings.batch_size, job.seed, step, part)
    clean = rows_of(job)[rows]
    return rows, noisy(clean, job.settings.noise, rng), clean


def noisy(clean: Singles, noise: float, rng: np.random.Generator) -> Singles:
    if not noise:
        return clean
    return clean + np.float32(noise) * rng.standard_normal(clean.shape, dtype=np.float32)


def passed(job: CodeJob, weights: Singles, x: Singles | Floats, half: int) -> list[Singles]:
    """What enters each layer of the encoder (half 0) or the decoder (1), then what comes out."""
    import torch

    values = [tensor(x)]
    with torch.no_grad():
        for layer in list(module_with(hourglass_of(job), weights).children())[half].children():
            values.append(layer(values[-1]))
    return [each.numpy() for each in values]


def decoded(job: CodeJob, weights: Singles, codes: Singles | Floats) -> Singles:
    return passed(job, weights, codes, 1)[-1]


def round_trip(job: CodeJob, weights: Singles, x: Singles | Floats) -> tuple[Singles, Singles]:
    """The codes of some rows, and the rows rebuilt from them."""
    codes = passed(job, weights, x, 0)[-1]
    return codes, decoded(job, weights, codes)


def errors_of(rebuilt: Singles | Floats, x: Singles | Floats) -> Floats:
    """Each row's mean squared error."""
    errors: Floats = np.square(rebuilt - x).mean(axis=1).astype(np.float64)
    return errors


def by_pca(job: CodeJob, x: Singles) -> Floats:
    """Rows rebuilt from as many principal components as the code has numbers."""
    spectrum = _spectrum(inputs_of(job))
    return spectrum.rebuilt(spectrum.scores(x.astype(float), hourglass_of(job).sizes[-1]))


def pca_errors(job: CodeJob) -> Floats:
    """Each training row's error when PCA rebuilds it."""
    return _pca_errors(inputs_of(job), hourglass_of(job).sizes[-1])


@lru_cache(maxsize=2)
def _pca_errors(inputs: Inputs, count: int) -> Floats:
    spectrum, x = _spectrum(inputs), inputs.seen(inputs.data.x)
    return errors_of(spectrum.rebuilt(spectrum.scores(x, count)), x)


@lru_cache(maxsize=2)
def _spectrum(inputs: Inputs) -> Spectrum:
    x = inputs.seen(inputs.data.x)
    if not inputs.pixels or len(x) < x.shape[1]:
        return spectrum_of(replace(inputs.data, x=x))
    # Pixels share one scale, so their covariance loses no digits, and it is much the quicker way.
    variances, directions = np.linalg.eigh(np.cov(x.T))
    return Spectrum(x.mean(axis=0), directions.T[::-1].copy(), variances[::-1].copy())


def carried(weights: Singles, old: CodeJob, new: CodeJob) -> Singles | None:
    """Weights that do the same to the user's rows after their centre and spread have changed."""
    before, after = inputs_of(old), inputs_of(new)
    if before.pixels or before is after:
        return weights
    stretch, shift = after.unit / before.unit, (after.centre - before.centre) / before.unit
    changed = weights.copy()
    first, first_bias, *_, last, last_bias = by_name(hourglass_of(new), changed).values()
    with np.errstate(all="ignore"):
        first_bias += first @ shift
        first *= stretch
        last /= stretch[:, None]
        last_bias[:] = (last_bias - shift) / stretch
    return changed if np.abs(changed).max() < LARGEST_CARRIED else None
