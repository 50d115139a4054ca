"""Fitting a data set to an algorithm."""

from dataclasses import replace
from typing import Any

from chalkstep.engine.base.errors import Fix, InputError, UnavailableError
from chalkstep.engine.base.settings import Settings
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.records import Job
from chalkstep.engine.data.class_columns import taking_classes
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.distances import given_distances, placed, refusal
from chalkstep.engine.data.headings import AS_HEADINGS, has_typed_headings
from chalkstep.engine.data.pipeline import EXAMPLE
from chalkstep.engine.data.prepared import no_rows, prepare

# On wider data no index narrows a search for neighbours, and a run could take minutes to start.
WIDEST_SEARCHED, MOST_PAIRED_VALUES = 32, 1_200_000
KINDS = {"table": "a table", "images": "a set of images", "picture": "a picture", "text": "a text"}


def make_job(
    algorithm: AnyAlgorithm,
    dataset: Dataset,
    settings: Settings,
    seed: int,
    like: Job[Any] | None = None,
) -> Job[Any]:
    """Prepare the data, or take it from the job `like` if that would give the same."""
    if why := algorithm.why_unavailable():
        raise UnavailableError(why)
    if not algorithm.suits(dataset):
        held = KINDS[dataset.layout.kind]
        raise InputError(
            f"{algorithm.title} reads {KINDS[algorithm.reads[0]]}, and “{dataset.name}” is {held}.",
            EXAMPLE,
        )
    task = algorithm.task(settings, dataset)
    dataset = algorithm.recast(settings, dataset)
    scaling = algorithm.scaling_for(settings, dataset)
    if like and (like.dataset, like.data.task, like.scaling) == (dataset, task, scaling):
        data = like.data
    elif not algorithm.reads or dataset.layout.kind == "text":
        data = no_rows(task)
    elif given := given_distances(dataset):
        if "distances" not in algorithm.reads:
            raise refusal(algorithm.title)
        data = placed(dataset, given)
    else:
        whole = dataset if "table" in algorithm.reads else _with_every_pixel(dataset)
        try:
            data = prepare(whole, task, scaling, algorithm.sensitivity)
        except InputError as error:
            if has_typed_headings(dataset):
                error.fixes = (AS_HEADINGS,)
            elif task == "classification" and dataset.natural_task == "regression":
                error.fixes = (*taking_classes(dataset), *error.fixes)
            elif task == "classification":
                error.fixes = (*_fitting_a_number(algorithm, dataset, settings), *error.fixes)
            raise
    most, width, why = algorithm.most_rows or len(data), len(data.names), ""
    if algorithm.compares_pairs and width > WIDEST_SEARCHED:
        affordable = max(1000, MOST_PAIRED_VALUES // width // 100 * 100)
        if affordable < most:
            most, why = affordable, f" of {width:,} features"
    if len(data) > most:
        raise InputError(
            f"{algorithm.title} takes up to {most:,} points{why}, and there are {len(data):,}.",
            Fix(f"Use a sample of {most:,}", sample=most),
        )
    return Job(dataset, data, settings, seed, scaling)


def _fitting_a_number(
    algorithm: AnyAlgorithm, dataset: Dataset, settings: Settings
) -> tuple[Fix, ...]:
    from chalkstep.engine.data.numeric_targets import read_as_number  # it loads the reader

    numeric = read_as_number(dataset)
    if numeric is None or algorithm.task(settings, numeric) != "regression":
        return ()
    return (Fix("Read it as a number", command="numbers"),)


def _with_every_pixel(dataset: Dataset) -> Dataset:
    """An algorithm that reads images needs them whole, whatever features were chosen."""
    untouched = {"unused": (), "best": 0, "derived": (), "logs": (), "bins": (), "fills": ()}
    return replace(dataset, preparation=dataset.preparation.changed(untouched))
