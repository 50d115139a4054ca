"""Experiments that are ready to be evaluated."""

from dataclasses import dataclass, replace

from chalkstep.engine.base.errors import Fix
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.dataset import Dataset


@dataclass(frozen=True)
class Study:
    """An algorithm, its settings and data, with the split to use."""

    fix: Fix
    split: tuple[int, int, int] = (100, 0, 0)

    def dataset(self) -> Dataset:
        data = load_data(self.fix.data or "")
        return replace(data, preparation=data.preparation.changed({"split": self.split}))


def _sine(units: int) -> Study:
    changes = {"hidden": (units,), "optimizer": "adam", "learning_rate": 0.03, "batch_size": 0}
    tip = f"A network with {units} hidden units on a noisy sine. Train it, then try fresh points."
    return Study(Fix(str(units), changes, "network", "sine", tip=tip))


BREAST_CANCER = Study(
    Fix(
        "Breast-cancer study",
        {"hidden": (5,), "l2": 0.001},
        "network",
        "breast-cancer",
        tip="Five hidden units with weight decay, split 60/20/20. Train, go to the best epoch, "
        "choose the threshold under Confusion, and only then uncover the test score.",
    ),
    (60, 20, 20),
)
CAPACITIES = tuple(map(_sine, (3, 5, 10)))
