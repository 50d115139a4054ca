"""Banners: a zero count, a bell with no width, and the end of the run."""

import numpy as np

from chalkstep.engine.algorithms.naive_bayes.training import BayesJob, Counts
from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.data.words import words_in

MOST_READ = 100  # labels of a column, to judge whether they are texts


def phrases(state: Counts, job: BayesJob) -> Notice | None:
    """A typed column starts as a category, even if its entries turn out to be texts."""
    for index, encoder in enumerate(job.data.encoders):
        if encoder.coding != "one-hot" or encoder.edges is not None:
            continue
        labels = encoder.terms[:MOST_READ]
        seldom_repeated = 2 * len(encoder.terms) > state.sums[:, state.span(index)].sum()
        if seldom_repeated and sum(len(words_in(label)) for label in labels) >= 2 * len(labels):
            return Notice(
                f"“{encoder.name}” is a category, so each whole entry counts as one value. Its "
                "entries look like texts, whose words can be counted instead.",
                (Fix("Count its words", text=encoder.column),),
            )
    return None


def notice(state: Counts, job: BayesJob) -> Notice | None:
    data, reached = job.data, state.starts[state.step]
    if len(flat := np.argwhere(state.flat[:, :reached].T)):
        j, k = flat[0]
        why = "has only one value" if state.totals[k, j] == 1 else "never varies"
        return Notice(
            f"In class “{data.classes[k]}”, “{data.names[j]}” {why}, so its bell is a spike that "
            "all but rules out any other value. Add points, or make the column a category."
        )
    zeros = (state.means == 0) & state.used & ~state.numeric
    if len(zeros := np.argwhere(zeros[:, :reached].T)):
        j, k = zeros[0]
        return Notice(
            f"A zero count: no row of class “{data.classes[k]}” has {data.names[j]}. That alone "
            "rules the class out for such a row, whatever the other columns say.",
            (Fix("Add 1 to every count", {"smoothing": 1.0}),),
            trouble=False,
        )
    if state.status == "running":
        return None
    right = f"{np.count_nonzero(~state.wrong):,} of {counted(len(data), 'training row')}"
    return Notice(f"With every column, it gets {right} right.", trouble=False)
