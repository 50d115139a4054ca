"""Which algorithm a new table is given to, and how to say so."""

from chalkstep.engine.algorithms import stand_in
from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.settings import Settings
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.target_guess import aimed, lacks_classes
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.distances import given_distances
from chalkstep.engine.data.reading.notes import quoted


def with_suitable_target(algorithm: AnyAlgorithm, settings: Settings, dataset: Dataset) -> Dataset:
    """A guess by place gives way to the algorithm. To a name like "price", the algorithm does."""
    weak = dataset.guessed and dataset.guessed.by == "place" and "table" in algorithm.reads
    return aimed(algorithm, settings, dataset) if weak else dataset


def task_of(algorithm: AnyAlgorithm, settings: Settings, dataset: Dataset) -> Task:
    """What will be done with the table, by this algorithm or by the one that takes over."""
    if _obstacle(algorithm, settings, dataset):
        return dataset.natural_task
    return algorithm.task(settings, dataset)


def plan(algorithm: AnyAlgorithm, settings: Settings, dataset: Dataset) -> tuple[str, str]:
    """The name of the algorithm to use, and a sentence or two on what it will do."""
    if given_distances(dataset):
        if "distances" in algorithm.reads:
            return algorithm.name, f"{algorithm.title} will work from these distances."
        other = stand_in("distances")
        return other.name, f"{algorithm.title} needs coordinates, so {other.title} takes over."
    if obstacle := _obstacle(algorithm, settings, dataset):
        other = stand_in(dataset.natural_task)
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
    if lacks_classes(algorithm, settings, dataset):
        return "needs classes as its target"
    if task == "classification":
        return ""
    numeric = dataset.table.columns[dataset.targets[0]].kind == "number"
    return "" if numeric else "needs a number as its target"


def _aim(algorithm: AnyAlgorithm, settings: Settings, dataset: Dataset) -> str:
    roles = dataset.roles(algorithm.task(settings, dataset))
    if not roles.features:
        return "has no feature to learn from yet: click a heading to choose one"
    if not roles.targets:
        aim = f"will look for structure in {counted(len(roles.features), 'column')}"
        if not dataset.targets:
            return aim
        used = dataset.targets[0] in roles.features
        return f"{aim}, {'including' if used else 'without'} the target"
    target = quoted(dataset.table.columns[roles.targets[0]].name)
    return f"will learn to predict {target} from {counted(len(roles.features), 'feature')}"
