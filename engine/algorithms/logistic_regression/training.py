"""Training the members. With several, a part is a whole epoch of each, as their sizes differ."""

import math
from dataclasses import replace

import numpy as np

from chalkstep.engine.algorithms.logistic_regression.models import LogisticState, Member
from chalkstep.engine.algorithms.shared.descent import steps
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.learning import DivergedError


def advance(state: LogisticState, count: int) -> tuple[LogisticState, Floats]:
    if len(state.members) == 1:
        only = replace(state.members[0], step=state.step, part=state.part)
        only, curve, _ = steps.advanced(only, count)
        after = replace(state, members=(only,), step=only.step, part=only.part, status=only.status)
        return after, curve
    members, curves, good = [], [], count
    for member in state.members:
        try:
            member, curve = _epochs(member, state.step, count)  # noqa: PLW2901
        except DivergedError as error:
            good = min(good, error.good // _batches(member))
            continue
        members.append(member)
        curves.append(curve)
    if good < count:
        raise DivergedError(good)
    done = max(map(len, curves))
    losses = np.array([np.full(done, member.loss) for member in members])
    for row, curve in zip(losses, curves, strict=True):
        row[: len(curve)] = curve
    settled = all(member.status == "converged" for member in members)
    after = replace(
        state,
        members=tuple(members),
        step=state.step + done,
        status="converged" if settled else "running",
    )
    return after, np.array([math.fsum(epoch) for epoch in losses.T.tolist()]) / len(members)


def _batches(member: Member) -> int:
    return member.problem.recipe.batches(len(member.rows))


def _epochs(member: Member, step: int, count: int) -> tuple[Member, Floats]:
    """A member that has converged waits for the others."""
    if member.status == "converged":
        return member, np.empty(0)
    return steps.advanced(replace(member, step=step, part=0), count * _batches(member))[:2]
