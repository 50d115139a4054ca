"""What `--features` and `--target` do to a data set's roles."""

from collections.abc import Sequence
from dataclasses import replace

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.table import Table

Keys = str | Sequence[str]  # names or positions; in one text, with commas between


def with_roles(
    dataset: Dataset, features: Keys | None, target: Keys | None, supervised: bool
) -> Dataset:
    """The data with the columns asked for. The option that was left out gives way to the other."""
    if features is None and target is None:
        return dataset
    table = dataset.table
    targets = dataset.targets if target is None else find_columns(table, target, "--target")
    if features is None:
        freed = [i for i in dataset.targets if table.columns[i].kind != "text"]
        inputs = tuple(sorted({*dataset.features, *freed} - {*targets}))
    else:
        inputs = find_columns(table, features, "--features")
    if both := [table.names[i] for i in inputs if i in targets]:
        if target is not None:
            raise InputError(f"“{both[0]}” cannot be both a feature and the target.")
        if supervised:
            inputs = tuple(i for i in inputs if i not in targets)
        if not inputs:
            raise InputError(f"“{both[0]}” is the target by default. Name another with --target.")
    guess = dataset.guess if target is None else None
    return replace(dataset, features=inputs, targets=targets if supervised else (), guess=guess)


def find_columns(table: Table, keys: Keys, option: str) -> tuple[int, ...]:
    if isinstance(keys, str):  # a column's own name may have a comma in it
        keys = [keys] if keys in table.names else keys.split(",")
    found = tuple(map(table.find, keys))
    if twice := [index for index in found if found.count(index) > 1]:
        raise InputError(f"{option} names “{table.names[twice[0]]}” twice.")
    return found
