"""A comparison to and from what its tab keeps in a saved file."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any, Literal

from pydantic import Field, InstanceOf

from engine.comparing.comparison import Comparison
from engine.comparing.run import Fork, Run
from engine.data.dataset import Dataset
from engine.saving.parts import Count, Part
from engine.saving.snapshot import Snapshot, capture, revive

Letter = Literal["A", "B", "C", "D"]
Amount = Annotated[float, Field(ge=0, le=1e18)]


class KeptRun(Part):
    """The file holds `experiment` in a folder of its own."""

    experiment: InstanceOf[Snapshot]
    seconds: Annotated[tuple[tuple[Count, Amount], ...], Field(min_length=1)]
    fork: tuple[Letter, Amount] | None = None
    own_points: bool = False
    patience: Count = 0


class Kept(Part):
    """What `kept` gives, checked, with what the tab adds."""

    runs: Annotated[dict[Letter, KeptRun], Field(min_length=1)]
    clock: tuple[Count, Annotated[int, Field(gt=0, lt=2**63)]]
    same_data: bool = True  # the experiment's data was not replaced since the runs were shown
    selected: Letter = "A"
    alone: bool = False  # points are edited in one run only
    panel: str = ""


def kept(comparison: Comparison) -> dict[str, Any]:
    """JSON values and snapshots, none of which ever changes."""
    runs = {
        run.letter: {
            "experiment": capture(run.session, 0, waypoints=True),
            "seconds": run.ledger[:],
            "fork": run.fork and (run.fork.parent, run.fork.step),
            "own_points": run.own_points,
            "patience": run.session.timeline.patience if run.session.timeline else 0,
        }
        for run in comparison.runs
    }
    return {"runs": runs, "clock": comparison.lockstep.clock.as_integer_ratio()}


def work_in(saved: Mapping[str, Any]) -> list[object]:
    """Equal for comparisons that differ only in what is being looked at."""
    return [(letter, run["experiment"].work) for letter, run in saved["runs"].items()]


def reopened(saved: Kept, dataset: Dataset) -> Comparison:
    """`dataset` stands in for the shared points if every run has its own."""
    runs = []
    for letter, one in sorted(saved.runs.items()):
        session = revive(one.experiment)
        session.stop_early(one.patience)
        fork = Fork(*one.fork) if one.fork else None
        runs.append(Run(letter, session, list(one.seconds), fork, one.own_points))
    shared = next((run.session.dataset for run in runs if not run.own_points), dataset)
    comparison = Comparison(shared, runs)
    comparison.lockstep.clock = Fraction(*saved.clock)
    return comparison
