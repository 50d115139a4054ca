"""Which algorithm a new table is given to, and how to say so."""

from engine.algorithms import algorithm_named
from engine.algorithms.contract import AnyAlgorithm
from engine.arithmetic import counted
from engine.data.dataset import Dataset, Task
from engine.data.reading.notes import quoted
from engine.settings import Settings

STAND_INS: dict[Task, str] = {
    "regression": "linear-regression",
    "classification": "network",
    "clustering": "k-means",
}


def plan(algorithm: AnyAlgorithm, settings: Settings, dataset: Dataset) -> tuple[str, str]:
    """The name of the algorithm to use, and a sentence or two on what it will do."""
    if obstacle := _obstacle(algorithm, settings, dataset):
        other = algorithm_named(STAND_INS[dataset.natural_task])
        aim = _aim(other, other.settings(), dataset)
        return other.name, f"{algorithm.title} {obstacle}, so {other.title} takes over. It {aim}."
    return algorithm.name, f"{algorithm.title} {_aim(algorithm, settings, dataset)}."


def _obstacle(algorithm: AnyAlgorithm, settings: Settings, dataset: Dataset) -> str:
    if "table" not in algorithm.reads:
        return "does not read tables"
    task = algorithm.task(settings, dataset)
    if task == "clustering":
        return ""
    if not dataset.targets:
        return "needs a target"
    if task == "classification":
        return "" if dataset.natural_task == task else "needs classes as its target"
    numeric = dataset.table.columns[dataset.targets[0]].kind == "number"
    return "" if numeric else "needs a number as its target"


def _aim(algorithm: AnyAlgorithm, settings: Settings, dataset: Dataset) -> str:
    roles = dataset.roles(algorithm.task(settings, dataset))
    if not roles.features:
        return "has no feature to learn from yet: click a heading to choose one"
    if not roles.targets:
        return f"will look for structure in {counted(len(roles.features), 'column')}"
    target = quoted(dataset.table.columns[roles.targets[0]].name)
    return f"will learn to predict {target} from {counted(len(roles.features), 'feature')}"
