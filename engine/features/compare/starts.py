"""Comparisons worth a click, worked out from the settings that an algorithm declares."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin

from chalkstep.engine.algorithms import FAMILIES, MODULES, algorithm_named
from chalkstep.engine.base.arithmetic import figure, rounded
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.settings import Settings, Ui
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.data.dataset import Dataset

MOST_RUNS = 4
MOST_SETTINGS = 4


@dataclass(frozen=True)
class Entrant:
    """What one run begins with."""

    algorithm: str
    settings: Settings
    seed: int


@dataclass(frozen=True)
class Start:
    """A comparison to begin, with the words for its button."""

    title: str
    tip: str
    entrants: tuple[Entrant, ...]


def starts_for(
    algorithm: AnyAlgorithm, settings: Settings, dataset: Dataset, seed: int
) -> tuple[Start, ...]:
    """The best comes first. There is always one."""
    keys = list(dict.fromkeys([*settings.trials.compared, *settings.declared()]))
    keys.sort(key=lambda key: isinstance(getattr(settings, key), bool))  # switches teach least
    varied = (_varying(algorithm, settings, key, seed, dataset) for key in keys)
    starts = [start for start in varied if start][:MOST_SETTINGS]
    if algorithm.random:
        random = settings.changed(algorithm.random_start(settings))
        entrants = tuple(Entrant(algorithm.name, random, seed + index) for index in range(3))
        starts.append(Start("Random starts", "The same settings from three seeds", entrants))
    others = rivals(algorithm, settings, dataset)[: MOST_RUNS - 1]
    if others or not starts:
        entrants = (
            Entrant(algorithm.name, settings, seed),
            *(Entrant(other.name, other.settings(), seed) for other in others),
        )
        tip = ", ".join(one.title for one in (algorithm, *others))
        starts.append(Start("Algorithms", tip, entrants))
    return tuple(starts)


def rivals(algorithm: AnyAlgorithm, settings: Settings, dataset: Dataset) -> list[AnyAlgorithm]:
    """The other algorithms of its family that do the same task on this data, the suitable first."""
    family = next((names for names in FAMILIES.values() if algorithm.name in names), {})
    others = (algorithm_named(name) for name in family if name in MODULES)
    task = algorithm.task(settings, dataset)
    alike = [
        other
        for other in others
        if other is not algorithm
        and bool(other.reads) == bool(algorithm.reads)
        and (other.reads or other.kept_from(settings))  # without data, a world must be shared
        and other.suits(dataset)
        and not other.why_unavailable()
        and other.task(other.settings(), dataset) == task
    ]
    return sorted(alike, key=lambda other: not other.worth_trying(dataset))


def in_words(value: object, ui: Ui, between: str = ", ") -> str:
    """A setting's value as its control would name it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        flat = all(isinstance(item, int) for item in value)
        return (between.join(map(str, value)) or "none") if flat else "set by hand"
    return ui.names.get(value, figure(value) if isinstance(value, float) else str(value))


def _varying(
    algorithm: AnyAlgorithm, settings: Settings, key: str, seed: int, dataset: Dataset
) -> Start | None:
    ui, trials = settings.declared()[key], settings.trials
    applies = ui.applies(settings, algorithm.class_count(settings, dataset))
    applies = applies and key not in algorithm.unused_settings(dataset)
    if ui.hidden or not applies or (ui.folded and key not in trials.values):
        return None
    # Weights or centroids placed by hand fit only one size of model.
    loose = algorithm.random_start(settings) if ui.effect == "restart" else {}
    loose = {k: v for k, v in loose.items() if isinstance(getattr(settings, k), tuple)}
    values: Sequence[Any] = trials.values.get(key) or _values(settings, key, ui)
    if key in trials.per_feature:
        values = [min(value, len(dataset.features)) for value in values]
    entrants, words = [], []
    for value in dict.fromkeys(values):
        try:
            entrants.append(Entrant(algorithm.name, settings.changed(loose | {key: value}), seed))
        except InputError:
            continue
        words.append(in_words(value, ui))
    if len(entrants) < 2:
        return None
    tip = " · ".join(words[:MOST_RUNS])
    return Start(ui.label, tip, tuple(entrants[:MOST_RUNS]))


def _values(settings: Settings, key: str, ui: Ui) -> Sequence[object]:
    """A few values, far enough apart to tell."""
    now = getattr(settings, key)
    if ui.slider is None:
        return _choices(type(settings).model_fields[key].annotation)
    low, high = ui.slider
    if isinstance(now, int):
        return _counts(now, int(low), int(high), ui)
    if not ui.log or low <= 0:
        return [rounded(low + share * (high - low), 1) for share in (0.1, 0.4, 0.8)]
    if isinstance(now, float) and now > 0:
        middle = min(max(now, 10 * low), high / 10)
        return [rounded(middle * factor, 2) for factor in (0.1, 1, 10)]
    return [rounded(low * (high / low) ** share, 1) for share in (0.45, 0.67, 0.89)]


def _counts(now: int, low: int, high: int, ui: Ui) -> list[int]:
    if low == 0 and 0 in ui.names:  # such as "all" or "any"
        return [1, now if now > 1 else round(high**0.5), 0]
    if high < 10:
        first = max(low, min(now - 1, high - 3))
        return list(range(first, first + MOST_RUNS))
    factor = 5 if high >= 25 else 3
    first = max(1, low, min(now // factor, high // factor**2))
    return [first * factor**power for power in range(3)]


def _choices(annotation: Any) -> list[object]:
    if annotation is bool:
        return [True, False]
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    if get_origin(annotation) is tuple:
        return []
    return [value for option in get_args(annotation) for value in _choices(option)]
