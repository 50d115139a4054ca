"""Cross-validating every algorithm that suits the data, all on the same folds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from chalkstep.engine.algorithms import MODULES, algorithm_named
from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.base.settings import Settings
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.jobs import make_job
from chalkstep.engine.contract.records import Job
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.distances import given_distances
from chalkstep.engine.data.prepared import Data, prepare
from chalkstep.engine.data.series import is_lagged, lagged, lagged_if_possible
from chalkstep.engine.features.choose.ties import Gap
from chalkstep.engine.features.evaluate.folds import fit_fold, fold_of, part_of
from chalkstep.engine.features.evaluate.search import DIVERGED, Fit, scores_of
from chalkstep.engine.features.tune.board import Board, Results, score_of
from chalkstep.engine.features.tune.plan import Plan
from chalkstep.engine.scoring.scores import Scored, baseline
from chalkstep.engine.session.snapshot import Snapshot

BASELINE = "baseline"
MOST_STEPS = 1_000_000
ROWS_SEEN = 500_000  # by a fold's model, over all its steps, before its run may be cut short


class Kept(BaseModel):
    """The leaderboard's choices and results, as a file keeps them."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    score: str | None = None
    folds: Annotated[int, Field(ge=2, le=20)] = 5
    results: dict[str, Results] = Field(default_factory=dict)  # by algorithm, and the baseline's
    steps: dict[str, PositiveInt] = Field(default_factory=dict)  # that the folds were trained for


class BaselineBoard(Board):
    """Of its setup only the data counts."""

    @cached_property
    def blank(self) -> Results:
        dataset, question = self.setup.dataset, f"{self.setup.folds} folds"
        if forecasts(dataset):
            question += " of the naive forecast"
        return Results(question=question, stamp=data_stamp(dataset))


def forecasts(dataset: Dataset) -> bool:
    """Whether the models learn from the target's earlier values."""
    return is_lagged(lagged_if_possible(dataset, dataset.natural_task))


def data_stamp(dataset: Dataset) -> str:
    """Equal for data sets that give every model the same rows."""
    roles = dataset.features, dataset.targets, dataset.preparation.stated()
    return repr((dataset.table.checksum, int(dataset.table.ids.sum()), *roles))


def learns_target(algorithm: AnyAlgorithm, settings: Settings, dataset: Dataset) -> bool:
    """Whether it answers the question that the data's target asks, so that scores compare."""
    asked = dataset.natural_task
    if asked == "clustering" or not algorithm.reads or given_distances(dataset):
        return False
    if not algorithm.suits(dataset) or algorithm.task(settings, dataset) != asked:
        return False
    try:  # a model that makes a row of each cell is not scored on the table's rows
        return algorithm.recast(settings, dataset).table.ids is dataset.table.ids
    except InputError:
        return True  # its own line says why it cannot train


def suited(dataset: Dataset) -> list[AnyAlgorithm]:
    """The algorithms that are worth trying with their defaults."""
    worthy = (one for one in map(algorithm_named, MODULES) if one.worth_trying(dataset))
    return [one for one in worthy if learns_target(one, one.settings(), dataset)]


def _usual_steps(algorithm: AnyAlgorithm, dataset: Dataset) -> int:
    """A small table gets the whole run: cut short, a network would rank far too low on it."""
    enough = min(algorithm.horizon, ROWS_SEEN // max(1, len(dataset.table)))
    return max(enough, Plan().steps_for(algorithm))


def _trained(model: Snapshot) -> int:
    run = model.run
    return int(run.segments[-1].steps_at(run.frontier[1])) if run and model.trained else 0


@dataclass(frozen=True, eq=False)
class Contest:
    """A board for each algorithm by name, and last for the baseline. Empty without a target."""

    boards: Mapping[str, Board]
    outgrown: tuple[str, ...] = ()  # models that have since trained for longer than their folds

    @classmethod
    def of(cls, dataset: Dataset, models: Sequence[Snapshot], kept: Kept) -> "Contest":
        """An algorithm that has a model enters with its settings, and trains at least as long."""
        seed = min((model.seed for model in models), default=0)
        entries = {one.name: (one, one.settings(), seed, 0) for one in suited(dataset)}
        for one in sorted(models, key=lambda model: model.algorithm.name):
            entries[one.algorithm.name] = one.algorithm, one.settings, one.seed, _trained(one)
        boards, outgrown = {}, []
        for name, (algorithm, settings, seed, trained) in entries.items():
            if not learns_target(algorithm, settings, dataset):
                continue
            steps = kept.steps.get(name) or max(_usual_steps(algorithm, dataset), trained)
            plan = Plan(folds=kept.folds, score=kept.score, steps=min(steps, MOST_STEPS))
            setup = plan.setup(algorithm, dataset, settings, seed if algorithm.random else 0)
            parts = setup, plan.design(settings), score_of(plan, setup.task)
            boards[name] = Board(*parts, kept.results.get(name))
            if min(trained, MOST_STEPS) > setup.steps:
                outgrown.append(name)
        if boards:
            boards[BASELINE] = BaselineBoard(*parts, kept.results.get(BASELINE))
        return cls(boards, tuple(outgrown))

    @property
    def steps(self) -> dict[str, int]:
        setups = {name: board.setup for name, board in self.boards.items() if name != BASELINE}
        return {name: int(s.steps) for name, s in setups.items() if not s.algorithm.constructive}

    @property
    def baseline(self) -> Board:
        return self.boards[BASELINE]

    @cached_property
    def current(self) -> dict[str, Results]:
        """The fits that still hold, from which a run goes on."""
        return {
            name: board.blank.model_copy(update={"fits": () if board.stale else board.fits})
            for name, board in self.boards.items()
        }

    @property
    def total(self) -> int:
        return sum(board.total for board in self.boards.values())

    @property
    def done(self) -> int:
        return sum(len(results.fits) for results in self.current.values())

    @property
    def stale(self) -> bool:
        return any(board.stale for board in self.boards.values())

    @cached_property
    def ranking(self) -> list[str]:
        """Those with a mean that is up to date, the best first."""
        merits = {
            name: board.merit(board.means[0])
            for name, board in self.boards.items()
            if board.means and not board.stale
        }
        return sorted(merits, key=lambda name: -merits[name])

    def gap(self, name: str, other: str) -> Gap:
        """Between two of the ranking."""
        scores = (np.array(self.boards[key].scores(0), dtype=np.float64) for key in (name, other))
        return Gap.between(*scores)

    @cached_property
    def leaders(self) -> list[str]:
        """The best, and those that the folds cannot tell from it. Nobody, until all are scored."""
        if self.done < self.total:
            return []
        return [name for name in self.ranking if self.gap(self.ranking[0], name).tie]

    def run(self, progress: Progress = lambda _: None) -> Iterator[dict[str, Results]]:
        """All the results so far, after each of the fits that are missing."""
        results, done = dict(self.current), self.done
        for fold in range(self.baseline.setup.folds):
            rows = _Fold(fold_of(self.baseline.setup.dataset, fold))
            for name, board in self.boards.items():
                fits = results[name].fits
                if len(fits) != fold:
                    continue
                try:
                    part = part_of(progress, done, self.total)
                    fit = rows.baseline() if name == BASELINE else rows.fit(board, part)
                except InputError as error:
                    fit = Fit(trouble=str(error))
                results[name] = results[name].model_copy(update={"fits": (*fits, fit)})
                done += 1
                yield dict(results)
                progress(done / self.total)


class _Fold:
    """One fold's rows, prepared once for all the algorithms that want them in the same form."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._jobs: dict[object, Job[Any]] = {}

    def fit(self, board: Board, progress: Progress) -> Fit:
        setup, algorithm = board.setup, board.setup.algorithm
        form = setup.settings.scaling, algorithm.sensitivity, "table" in algorithm.reads
        job = make_job(algorithm, self._dataset, setup.settings, setup.seed, self._jobs.get(form))
        self._jobs[form] = job
        fitted = fit_fold(algorithm, job, setup.steps, progress)
        if fitted.state.status == "diverged":
            return Fit(trouble=DIVERGED)
        return Fit(validation=scores_of(fitted.validation))

    def baseline(self) -> Fit:
        dataset, data = self._any_form()
        if data.validation is None:
            return Fit(trouble="A fold has no rows left to score. Use fewer folds.")
        unanswered = Scored(data.validation, np.empty((0, 0)), None, "error rate")
        return Fit(validation=scores_of(baseline(dataset, data, unanswered)))

    def _any_form(self) -> tuple[Dataset, Data]:
        for job in self._jobs.values():
            return job.dataset, job.data
        task = self._dataset.natural_task
        dataset = lagged(self._dataset, task)
        return dataset, prepare(dataset, task, "none", "nothing")
