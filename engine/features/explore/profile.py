"""What has been worked out about one table, each part only when it is first shown."""

from functools import cached_property

import numpy as np

from chalkstep.engine.base.arrays import Ints
from chalkstep.engine.base.errors import Progress
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.features.explore.correlation import Correlations, correlations
from chalkstep.engine.features.explore.summary import Summary, summarise
from chalkstep.engine.scene.marks import Key

MOST_COLOURED = 8  # classes


class Profile:
    """Belongs to one version of the data."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self._summaries: dict[int, Summary] = {}
        self.correlated: Correlations | None = None

    @cached_property
    def keys(self) -> tuple[Key, ...]:
        """The classes by which bars are coloured, if there are few enough."""
        if self.dataset.natural_task != "classification":
            return ()
        classes = self.dataset.classes
        if len(classes.used_levels) > MOST_COLOURED:
            return ()
        return tuple(Key(classes.levels[code], code, "class") for code in classes.used_levels)

    @cached_property
    def _groups(self) -> Ints:
        """Each row's place in `keys`, from 1; 0 for a row without a class."""
        groups = np.zeros(len(self.dataset.table), np.int64)
        for place, key in enumerate(self.keys, 1):
            groups[self.dataset.classes.values == key.ink] = place
        return groups

    def summary(self, index: int) -> Summary:
        if index not in self._summaries:
            self._summaries[index] = summarise(self.dataset.table.columns[index], self._groups)
        return self._summaries[index]

    def correlations(self, progress: Progress) -> Correlations:
        if self.correlated is None:
            self.correlated = correlations(self.dataset.table, progress)
        return self.correlated
