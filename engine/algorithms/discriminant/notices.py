"""Banners: a flat ellipse with its cause and cure, and the end of the run."""

import numpy as np

from chalkstep.engine.algorithms.discriminant.training import COVARIANCES, Bells, BellsJob
from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.contract.records import Notice

SHARE = Fix("Share one covariance", {"covariance": "shared"})
SEPARATE = Fix("Give each class its own", {"covariance": "separate"})
SHRINK = Fix("Shrink by 0.1", {"shrinkage": 0.1})


def notice(state: Bells, job: BellsJob) -> Notice | None:
    if state.step >= COVARIANCES and state.flat.any():
        return _singular(state, job)
    if state.status == "running":
        return None
    shared = job.settings.shared
    how = "one shared ellipse" if shared else "an ellipse for each class"
    right = f"{np.count_nonzero(~state.wrong):,} of {counted(len(job.data), 'training row')}"
    fix = SEPARATE if shared else SHARE
    return Notice(f"With {how}, it gets {right} right.", (fix,), trouble=False)


def _singular(state: Bells, job: BellsJob) -> Notice:
    data, shared, k = job.data, job.settings.shared, int(state.flat.argmax())
    whose = "The shared covariance" if shared else f"The covariance of “{data.classes[k]}”"
    rows, classes = (len(data), len(state.sizes)) if shared else (int(state.sizes[k]), 1)
    kept, spreads = state.roots.shape[2], state.covariances[k].diagonal()
    whole = state.pooled.diagonal() + state.means.var(axis=0)
    still = np.flatnonzero((spreads <= 1e-8 * whole) & (whole > 0))
    if rows - classes < kept and not job.settings.shrinkage:
        why = f"{counted(rows, 'row')} cannot spread in {counted(kept, 'direction')}"
        why += f" about {classes} means" if shared else ""
    elif len(still):
        why = f"“{data.names[still[0]]}” never varies within {'a' if shared else 'that'} class"
    else:
        why = f"within {'each' if shared else 'that'} class, some features follow from the others"
    fixes = [] if shared else [SHARE]
    # Shrinking is towards the pooled variances, so it cannot help where those are 0.
    if job.settings.shrinkage < 0.1 and np.all(state.pooled.diagonal() >= 1e-8 * whole):
        fixes.append(SHRINK)
    return Notice(
        f"{whose} is singular, as {why}. Its flat ellipse is given a hair’s width, so that one "
        "direction outweighs all the other evidence.",
        tuple(fixes),
    )


def notes(state: Bells) -> tuple[str, ...]:
    if not state.dropped:
        return ()
    note = (
        f"{counted(state.dropped, 'direction')} left out of the covariance: a feature is constant "
        "or follows from others, as the last of a category’s does."
    )
    return (note,)
