"""Whether one data set is another with edited rows, so that a run on it can go on."""

from chalkstep.engine.data.dataset import Dataset


def continues(old: Dataset, new: Dataset) -> bool:
    return old is new or outline_of(old) == outline_of(new)


def outline_of(dataset: Dataset) -> object:
    """All but the rows. A new class is no obstacle, but a feature's new level is a new input."""
    columns = dataset.table.columns
    return (
        (dataset.name, dataset.source, dataset.layout, dataset.preparation),
        (dataset.features, dataset.targets),
        [(column.name, column.kind) for column in columns],
        [columns[index].levels for index in dataset.features],
    )
