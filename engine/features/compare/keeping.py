"""A comparison to and from the form in which its model keeps it."""

from fractions import Fraction
from typing import Any

from chalkstep.engine.data.continuity import continues
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.features.compare.comparison import Comparison
from chalkstep.engine.features.compare.run import Fork, Run
from chalkstep.engine.saving.comparison import Kept
from chalkstep.engine.session.snapshot import capture, revive


def kept(comparison: Comparison, **more: Any) -> Kept:
    runs = {
        run.letter: {
            "experiment": capture(run.session, 0, waypoints=True),
            "seconds": run.ledger,
            "fork": run.fork and (run.fork.parent, run.fork.step),
            "own_points": run.own_points,
        }
        for run in comparison.runs
    }
    clock = comparison.lockstep.clock.as_integer_ratio()
    return Kept.model_validate({"runs": runs, "clock": clock, **more})


def reopened(saved: Kept, dataset: Dataset) -> Comparison:
    """`dataset` stands in for the shared points if every run has its own."""
    runs = []
    for letter, one in sorted(saved.runs.items()):
        session = revive(one.experiment)
        fork = Fork(*one.fork) if one.fork else None
        runs.append(Run(letter, session, list(one.seconds), fork, one.own_points))
    if not continues(runs[0].session.dataset, dataset):
        dataset = runs[0].session.dataset
    shared = next((run.session.dataset for run in runs if not run.own_points), dataset)
    comparison = Comparison(shared, runs)
    comparison.lockstep.clock = Fraction(*saved.clock)
    return comparison
