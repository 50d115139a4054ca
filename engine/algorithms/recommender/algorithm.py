"""A recommender: fill the gaps in a grid of ratings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from chalkstep.engine.algorithms.recommender import factors, neighbours, quiz, reading, tables
from chalkstep.engine.algorithms.recommender.explain import (
    explain,
    explain_cell,
    explain_cold_start,
)
from chalkstep.engine.algorithms.recommender.factors import Factors
from chalkstep.engine.algorithms.recommender.grid import RatingsJob, grid_of, strangers
from chalkstep.engine.algorithms.recommender.neighbours import Filling, first_gaps, neighbourhood_of
from chalkstep.engine.algorithms.recommender.panels.ratings import draw_ratings
from chalkstep.engine.algorithms.recommender.panels.tastes import draw_map, draw_picks, sides_of
from chalkstep.engine.algorithms.recommender.script import write_script
from chalkstep.engine.algorithms.recommender.selection import (
    CELL,
    Model,
    RatingsMoment,
    filled,
    guesses,
    rmse,
)
from chalkstep.engine.algorithms.recommender.settings import MOST_EPOCHS, RecommenderSettings
from chalkstep.engine.base.arithmetic import counted, figure, rounded
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.base.hand_in import HandIn
from chalkstep.engine.contract.algorithm import Algorithm
from chalkstep.engine.contract.editing import Editing
from chalkstep.engine.contract.phases import untraced
from chalkstep.engine.contract.question import Question
from chalkstep.engine.contract.records import Edit, Notice
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus, Panel, Scene

MAP, PICKS = Panel("map", "Map"), Panel("picks", "Top picks", "diagram")
PICTURES = {"canvas": draw_ratings, MAP.key: draw_map, PICKS.key: draw_picks}
MOST_LISTED = 2_000_000  # cells in a result, which a saved file holds too
HOLD_OUT = Fix(
    "Hold out a fifth",
    preparation={"split": (80, 20, 0)},
    tip="Hide a fifth of the ratings, to see how well they are predicted.",
)

ZERO_GAPS = Fix("Read 0 as not rated", {"zero": "gap"})


class Recommender(Algorithm[RecommenderSettings, Model], Editing[RecommenderSettings, Model]):
    """Its rows are single ratings, so that a split holds out cells and not whole users."""

    name = "recommender"
    title = "Recommender"
    summary = "Fills the gaps in a grid of ratings, from similar users or items, or learnt tastes."
    also_called = "collaborative filtering matrix factorisation factorization ratings SVD"
    settings = RecommenderSettings
    example = "film-ratings"
    reads = ("table",)
    canvas = Panel("canvas", "Ratings", "diagram")
    panels = (MAP, PICKS)
    sensitivity = "nothing"
    step_name, part_name, curve_name = "step", "rating", "training RMSE"
    horizon = MOST_EPOCHS
    write_script = staticmethod(write_script)

    def task(self, settings: RecommenderSettings, dataset: Dataset) -> Task:
        return "regression"

    def recast(self, settings: RecommenderSettings, dataset: Dataset) -> Dataset:
        ratings = reading.as_ratings(dataset)
        return reading.without_zeros(ratings) if settings.zero == "gap" else ratings

    def worth_trying(self, dataset: Dataset) -> bool:
        return self.suits(dataset) and reading.holds_ratings(dataset)

    def step_name_for(self, settings: RecommenderSettings) -> str:
        return "epoch" if settings.method == "factors" else "gap"

    def pace_for(self, settings: RecommenderSettings) -> int:
        return 7 if settings.method == "factors" else self.pace

    def panels_for(self, settings: RecommenderSettings, dataset: Dataset) -> tuple[Panel, ...]:
        return self.panels if settings.method == "factors" else (PICKS,)

    def offers(self, settings: RecommenderSettings, dataset: Dataset) -> tuple[Fix, ...]:
        return () if dataset.preparation.holds_out else (HOLD_OUT,)

    def start(self, job: RatingsJob) -> Model:
        if self.trains(job):
            return factors.begin(job)
        return neighbours.carried(Filling(), job)

    def trains(self, job: RatingsJob) -> bool:
        return job.settings.method == "factors"

    def parts(self, job: RatingsJob) -> int:
        return len(job.data) if self.trains(job) else 1

    def advance(self, state: Model, job: RatingsJob, count: int) -> tuple[Model, Floats]:
        if isinstance(state, Factors):
            return factors.advance(state, job, count)
        after = replace(state.revealed(count, len(first_gaps(grid_of(job)))), fresh=True)
        return after, np.full(after.step - state.step, self.measure(state, job))

    def measure(self, state: Model, job: RatingsJob) -> float:
        return rmse(state, job, job.data)

    def adapt(self, state: Model, old: RatingsJob, new: RatingsJob) -> Model:
        if isinstance(state, Factors):
            return factors.carried(state, old, new)
        return neighbours.carried(state, new)

    def simpler(self, state: Model, job: RatingsJob) -> Iterable[Fix]:
        more = min(100.0, max(0.1, 2 * job.settings.l2))
        return [Fix(f"Raise λ to {figure(more)}", {"l2": more})] if self.trains(job) else []

    def predict(self, state: Model, job: RatingsJob, x: Floats) -> Floats:
        grid, cold = grid_of(job), strangers(x).any(axis=1)
        said = guesses(state, job, grid.cells_of(x))
        if cold.any():
            rows, each = np.unique(x[cold], axis=0, return_inverse=True)
            said[cold] = np.array([grid.known_ratings(row).mean() for row in rows])[each]
        return said[:, None]

    def result(self, state: Model, job: RatingsJob) -> dict[str, Any]:
        grid = grid_of(job)
        ratings = None
        if len(grid.users) * len(grid.items) <= MOST_LISTED:
            said = filled(state, job, *map(np.arange, grid.shape))
            whole = np.where(np.isnan(grid.ratings), said, grid.ratings)
            ratings = np.where(np.isnan(whole), np.array(None), whole).tolist()
        users, items = reading.names_in(job.dataset)
        result = {"users": list(users), "items": list(items), "ratings": ratings}
        if not isinstance(state, Factors):
            return result
        return result | {
            "mean": grid.mean,
            "user_biases": state.users[:, 0].tolist(),
            "item_biases": state.items[:, 0].tolist(),
            "user_factors": state.users[:, 1:].tolist(),
            "item_factors": state.items[:, 1:].tolist(),
        }

    def phases(self, state: Model, job: RatingsJob) -> tuple[str, ...]:
        if isinstance(state, Factors):
            return untraced(state) if state.before is None else ("predict", "error", "update")
        return ("similarity", "nearest", "average") if state.fresh else untraced(state)

    def explain(self, moment: RatingsMoment) -> Explanation:
        return explain(moment)

    def explain_query(self, moment: RatingsMoment, x: Floats) -> Explanation:
        if strangers(x).any():
            return explain_cold_start(moment, x)
        user, item = grid_of(moment.job).cells_of(x).tolist()
        return explain_cell(moment, (user, item))

    def question(self, before: RatingsMoment, after: RatingsMoment) -> Question | None:
        return quiz.ask(after) or super().question(before, after)

    def draw(self, panel: str, moment: RatingsMoment, view: View) -> Scene:
        return PICTURES[panel](moment, view)

    def tables(self, moment: RatingsMoment) -> Sequence[HandIn]:
        return tuple(tables.tables(moment))

    def variables(self, moment: RatingsMoment) -> Mapping[str, ArrayLike]:
        return tables.variables(moment)

    def notes(self, state: Model, job: RatingsJob) -> tuple[str, ...]:
        told = reading.how_it_was_read(job.dataset.as_given)
        if self.trains(job) or job.settings.overlap:
            return told
        return (
            *told,
            f"A similarity needs {neighbourhood_of(job).overlap} ratings in common.",
        )

    def notice(self, state: Model, job: RatingsJob) -> Notice | None:
        if state.status == "diverged":
            rate = rounded(job.settings.learning_rate / 10, 1)
            slower = Fix(f"Use a rate of {figure(rate)}", {"learning_rate": rate}, command="reset")
            return Notice(
                "The steps are too long for ratings of this size, and overflow.", (slower,)
            )
        if reading.zeros_look_like_gaps(job.dataset):
            return Notice("No cell is empty, and each 0 is being learnt as a rating.", (ZERO_GAPS,))
        if state.status == "running":
            return None
        grid = grid_of(job)
        if isinstance(state, Filling) and not len(first_gaps(grid)):
            return Notice("There is no gap to fill. Empty a cell, or hold some ratings out.")
        if held := job.data.validation:
            error, many = figure(rmse(state, job, held), 3), counted(len(held), "held-out rating")
            return Notice(f"Every gap is filled. On {many}, the RMSE is {error}.", trouble=False)
        return Notice(
            "Every gap is filled. The training RMSE flatters, as those ratings helped to predict "
            "themselves. Only held-out ratings give an honest error.",
            trouble=False,
        )

    def react(self, moment: RatingsMoment, handle: Focus, xy: tuple[float, float]) -> Edit | None:
        placed = isinstance(moment.state, Factors) and handle.kind in ("user", "item")
        return Edit(handle.kind, handle.key, xy) if placed else None

    def apply(self, state: Model, job: RatingsJob, edit: Edit) -> Model:
        assert isinstance(state, Factors)
        users, items = state.users.copy(), state.items.copy()
        moved = users if edit.kind == "user" else items
        moved[edit.key[0] : edit.key[0] + 1, sides_of(state)] = edit.values
        return replace(state, users=users, items=items)

    def rewritten(self, dataset: Dataset, handle: Focus, value: float) -> Dataset | None:
        if handle.kind != CELL:
            return None
        return reading.with_rating(dataset, handle.key[0], handle.key[1], value)


ALGORITHM = Recommender()
