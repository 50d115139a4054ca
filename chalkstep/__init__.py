"""Watch machine learning happen.

    run = chalkstep.run("k-means", X, k=3, steps=2)
    run.step()
    run.explain()

`run`, `load` and `Run` are the public interface. The modules beneath them are not.
"""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chalkstep.engine.api.run import Run

__all__ = ["Run", "load", "run"]

# Installed, `engine` and `gui` lie in this folder. In a checkout they lie beside it.
_here = Path(__file__).parent.resolve()
if not (_here / "engine").is_dir():
    __path__.append(str(_here.parent))


def run(
    algorithm: str,
    data: object = None,
    target: object = None,
    *,
    steps: int | None = None,
    seed: int = 0,
    features: str | Sequence[str] | None = None,
    split: str | Sequence[int] | None = None,
    folds: int | None = None,
    prepare: Mapping[str, object] | None = None,
    kinds: Mapping[str, str] | None = None,
    read: Mapping[str, object] | None = None,
    **settings: object,
) -> "Run":
    """Run an algorithm for some steps, or to its end. Bad input raises ValueError.

    `data` is a data set's name, a path, an array, nested lists or a data frame; by default, the
    algorithm's example. `target` is a column's name or an array. The other keywords are the
    options of `chalkstep run`, and the settings that `chalkstep list` shows.
    """
    from chalkstep._display import DISPLAY
    from chalkstep.engine.api import keywords
    from chalkstep.engine.api.run import Run, value_errors

    with value_errors():
        choices = keywords.choices_of(settings, prepare, kinds, seed)
        model = keywords.start(algorithm, data, target, features, split, read, choices)
        return Run(keywords.trained(model, steps, folds, choices), DISPLAY)


def load(
    path: str | os.PathLike[str],
    model: str | None = None,
    *,
    steps: int | None = 0,
    seed: int | None = None,
    folds: int | None = None,
    prepare: Mapping[str, object] | None = None,
    kinds: Mapping[str, str] | None = None,
    **settings: object,
) -> "Run":
    """Open a saved experiment where it stood. Bad input raises ValueError.

    `model` names an algorithm: its model in the file, or a new one on the file's data. Settings
    change as they would in the window. `steps` takes more steps, and None runs to the end.
    """
    from chalkstep._display import DISPLAY
    from chalkstep.engine.api import keywords
    from chalkstep.engine.api.run import Run, value_errors

    with value_errors():
        choices = keywords.choices_of(settings, prepare, kinds, seed)
        opened = keywords.resume(path, model, choices)
        return Run(keywords.trained(opened, steps, folds, choices), DISPLAY)


def __getattr__(name: str) -> object:
    """The engine is imported on first use, so that importing and launching stay quick."""
    if name != "Run":
        raise AttributeError(f"module 'chalkstep' has no attribute {name!r}")
    from chalkstep.engine.api.run import Run

    return Run


def __dir__() -> list[str]:
    """What a notebook offers after `chalkstep.`"""
    return __all__
