"""The tree and the point that the pictures and the arithmetic are about."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from chalkstep.engine.algorithms.gradient_boosting.training import (
    BoostingMoment,
    Fit,
    Stage,
    fit_after,
    output_names,
    rules_of,
    stage_of,
)
from chalkstep.engine.algorithms.shared.trees.shown import ShownTree


@dataclass(frozen=True)
class Subject:
    """The selection, or else the point with the largest residual."""

    stage: Stage
    shown: ShownTree  # with its leaves' values, once it has them
    row: int
    node: int | None  # if one is selected


def output_of(moment: BoostingMoment) -> int:
    return min(moment.job.settings.output, moment.state.series.outputs - 1)


def for_output(moment: BoostingMoment) -> str:
    """Words to add to a name, if there is more than one tree to a step."""
    names = output_names(moment.job.data)
    return f" for “{names[output_of(moment)]}”" if names[1:] else ""


def steps_added(moment: BoostingMoment) -> int:
    return moment.state.step - (moment.name not in ("start", "add"))


def present_fit(moment: BoostingMoment) -> Fit:
    return fit_after(moment.state.series, steps_added(moment))


@lru_cache(maxsize=1)
def tree_before(moment: BoostingMoment) -> ShownTree:
    """The last step's tree. There must have been two steps."""
    state, job = moment.state, moment.job
    rules = rules_of(job.settings)
    return stage_of(state.series, job.data, rules, state.step - 1, output_of(moment)).valued


def subject_of(moment: BoostingMoment) -> Subject:
    """There must have been a step."""
    state, job = moment.state, moment.job
    stage = stage_of(state.series, job.data, rules_of(job.settings), state.step, output_of(moment))
    row = int(np.abs(stage.residuals).argmax()) if moment.point is None else moment.point
    key = moment.selected("node")
    node = key[0] if key and key[0] < stage.fitted.made else None
    return Subject(stage, stage.fitted if moment.name == "fit" else stage.valued, row, node)
