"""From Python's values to those that the command line reads from its words."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from chalkstep.engine.api import habits
from chalkstep.engine.api.setting_up import Choices, begun, reopened, revise, unwatched
from chalkstep.engine.api.training import Training
from chalkstep.engine.api.values import as_typed, column_kind, shares, whole_number
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.series import clock_of, in_time_order
from chalkstep.engine.saving import SUFFIX
from chalkstep.engine.saving.open_model import OpenModel

T = TypeVar("T")


def start(
    algorithm: str,
    data: object,
    target: object,
    features: object,
    split: object,
    read: Mapping[str, object] | None,
    choices: Choices,
) -> OpenModel:
    if isinstance(algorithm, str | os.PathLike) and str(algorithm).lower().endswith(SUFFIX):
        raise InputError("That is a saved experiment. `chalkstep.load` opens it.")
    chosen = habits.algorithm_called(algorithm)
    habits.check_settings(chosen, choices.settings)
    habits.check_data(data)
    _check_order(data, target)
    if isinstance(target, int | np.integer):
        target = _name("target", target, data)
    if isinstance(features, Iterable) and not isinstance(features, str):
        features = [_name("features", key, data) for key in features]
    elif features is not None:
        features = _name("features", features, data)
    if isinstance(split, Iterable) and not isinstance(split, str):
        split = "/".join(map(str, split))
    model = begun(
        chosen,
        choices,
        unwatched,
        data=Path(data) if isinstance(data, os.PathLike) else data,
        features=features,
        target=target,
        split=None if split is None else checked("split", shares, split),
        read=[(key, _word(value)) for key, value in _items("read", read).items()],
    )
    _check_dates(data, model.session.dataset)
    return model


def resume(path: str | os.PathLike[str], model: str | None, choices: Choices) -> OpenModel:
    opened = reopened(Path(path), model, unwatched)
    habits.check_settings(opened.session.algorithm, choices.settings)
    revise(opened.session, choices)
    return opened


def trained(model: OpenModel, steps: object, folds: object, choices: Choices) -> Training:
    training = Training(model, unwatched)
    stopping = bool(choices.settings.get("patience"))
    training.train(count_of("steps", steps), count_of("folds", folds), stopping)
    return training


def choices_of(
    settings: Mapping[str, object],
    prepare: Mapping[str, object] | None,
    kinds: Mapping[str, str] | None,
    seed: object,
) -> Choices:
    changes, steps = _plain(settings), _plain(_items("prepare", prepare))
    if "scaling" in steps:  # the Prepare tab's scaling belongs to the algorithm
        changes = {"scaling": steps.pop("scaling")} | changes
    pairs = (f"{column}={kind}" for column, kind in _items("kinds", kinds).items())
    return Choices(
        changes,
        {key: list(v.items()) if isinstance(v, dict) else v for key, v in steps.items()},
        [checked("kinds", column_kind, pair) for pair in pairs],
        count_of("seed", seed),
    )


def checked(name: str, read: Callable[[str], T], value: object) -> T:
    try:
        return read(str(value))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def count(name: str, value: object) -> int:
    return checked(name, whole_number, value)


def count_of(name: str, value: object) -> int | None:
    return None if value is None else count(name, value)


def _check_order(data: object, target: object) -> None:
    """scikit-learn would pair such rows by position and pandas by label, so either may be meant."""
    rows, values = (getattr(one, "index", None) for one in (data, target))
    if not (isinstance(rows, Iterable) and isinstance(values, Iterable)):  # a list's is a method
        return
    if list(rows) != list(values) and Counter(rows) == Counter(values):
        raise InputError(
            "target: its index has the data’s rows in another order. Give target.loc[data.index] "
            "to pair them by label, or target.to_numpy() to pair them by position."
        )


def _check_dates(data: object, dataset: Dataset) -> None:
    """A frame's index is not read, so lags in the rows' order would not follow its dates."""
    index, options = getattr(data, "index", None), dataset.preparation
    if getattr(getattr(index, "dtype", None), "kind", "") != "M":
        return
    by_rows = in_time_order(options) and not options.time and clock_of(dataset).index is None
    dates = np.asarray(index)
    if by_rows and np.any(dates[1:] < dates[:-1]):
        raise InputError("data: the dates of its index are out of order. Give data.sort_index().")


def _name(option: str, key: object, data: object) -> str:
    """A number is refused: Python counts columns from 0, and the command line from 1."""
    if isinstance(key, str) or key in list(getattr(data, "columns", ())):
        return str(key)
    raise InputError(
        f"{option}: give a column’s name, not {key}. An array’s first column is “column 1”."
    )


def _items(option: str, given: object) -> Mapping[str, Any]:
    if not isinstance(given, Mapping | None):
        raise InputError(f"{option}: give a dictionary, not {type(given).__name__}.")
    return given or {}


def _word(value: object) -> str:
    plain = _plain(value)
    return ",".join(map(as_typed, plain)) if isinstance(plain, list) else as_typed(plain)


def _plain(value: Any) -> Any:
    """With lists and Python's numbers in place of arrays and NumPy's."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if hasattr(value, "__array__"):
        return np.asarray(value).tolist()
    return list(map(_plain, value)) if isinstance(value, list | tuple | range) else value
