"""Cross-validating many variations of one model, all on the same folds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pydantic import BaseModel, ConfigDict

from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.base.settings import Settings
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.jobs import make_job
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.features.evaluate.folds import fit_fold, fold_of, part_of
from chalkstep.engine.scoring.scores import Scored, at_most, scored

MOST_TRAINING_ROWS = 5000  # that a training score is taken on
DIVERGED = "Training diverged: the weights grew without bound. A lower learning rate may help."

Scores = dict[str, float | None]


@dataclass(frozen=True)
class Trial:
    """One variation: other settings, or only a share of the training rows."""

    changes: Mapping[str, object] = field(default_factory=dict)
    share: float = 1.0


@dataclass(frozen=True)
class Setup:
    """What every trial begins from. The number of folds is in the data's preparation."""

    algorithm: AnyAlgorithm
    dataset: Dataset
    settings: Settings
    seed: int
    steps: float

    @property
    def folds(self) -> int:
        return self.dataset.preparation.folds

    def varied(self, trial: Trial) -> "Setup":
        """Raises InputError if the trial's settings are not valid."""
        settings, dataset, task = self.settings.changed(trial.changes), self.dataset, self.task
        if self.algorithm.task(settings, dataset) != task:
            raise InputError(f"With these settings the task is no longer {task}.")
        share = dataset.preparation.train_share * trial.share
        dataset = replace(dataset, preparation=dataset.preparation.changed({"train_share": share}))
        return replace(self, dataset=dataset, settings=settings)

    @property
    def task(self) -> str:
        return self.algorithm.task(self.settings, self.dataset)


class Fit(BaseModel):
    """One trial on one fold: every metric, or why there is none."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    train: Scores = {}
    validation: Scores = {}
    trouble: str = ""


def search(
    setup: Setup, trials: Sequence[Trial], progress: Progress = lambda _: None, done: int = 0
) -> Iterator[Fit]:
    """Every fold of the first trial, then of the second …, after those already `done`."""
    count = len(trials) * setup.folds
    for index in range(done, count):
        trial, fold = divmod(index, setup.folds)
        try:
            fit = _fit(setup.varied(trials[trial]), fold, part_of(progress, index, count))
        except InputError as error:
            fit = Fit(trouble=str(error))
        yield fit
        progress((index + 1) / count)


def _fit(setup: Setup, fold: int, progress: Progress) -> Fit:
    job = make_job(setup.algorithm, fold_of(setup.dataset, fold), setup.settings, setup.seed)
    fitted = fit_fold(setup.algorithm, job, setup.steps, progress)
    if fitted.state.status == "diverged":
        return Fit(trouble=DIVERGED)
    train = scored(setup.algorithm, fitted.state, job, at_most(job.data, MOST_TRAINING_ROWS))
    assert train is not None  # the same model has just scored the validation rows
    return Fit(
        train=scores_of(train) | {"rows": len(job.data)}, validation=scores_of(fitted.validation)
    )


def scores_of(answers: Scored) -> Scores:
    return {name: value for name, value in answers.metrics.items() if name != "confusion"}
