"""Which feature would make the best target for a classifier."""

from collections.abc import Collection

from chalkstep.engine.base.errors import Fix
from chalkstep.engine.base.remembering import remembered
from chalkstep.engine.data.dataset import Dataset, class_count
from chalkstep.engine.data.reading.names import LAST_WORDS, TRAITS, is_verdict, words_of
from chalkstep.engine.data.reading.notes import quoted


def likeliest_classes(dataset: Dataset, taken: Collection[int] = ()) -> int | None:
    """The feature that looks most like a target of classes, of those that are not `taken`."""
    columns = dataset.table.columns
    counts = {i: class_count(columns[i]) for i in dataset.features if i not in taken}

    def rank(index: int) -> tuple[bool, ...]:
        column, two = columns[index], counts[index] == 2
        words = words_of(column.name)
        return (
            two and is_verdict(column.name),
            TRAITS.isdisjoint(words),
            not LAST_WORDS.isdisjoint(words[:1] + words[-1:]),
            two,
            index == 0,
            column.kind == "category",
        )

    return max((index for index, count in counts.items() if count > 1), key=rank, default=None)


@remembered
def taking_classes(dataset: Dataset) -> tuple[Fix, ...]:
    """The offer to make that feature the target, if there is one."""
    if (index := likeliest_classes(dataset)) is None:
        return ()
    label = f"Predict {quoted(dataset.table.names[index])}"
    return (Fix(label, target=index, tip="Make this column of classes the target."),)
