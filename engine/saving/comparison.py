"""A comparison as its model keeps it, in memory and in a file."""

from typing import Annotated, Any, Literal

from pydantic import Field, InstanceOf

from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.saving.parts import Count, Part
from chalkstep.engine.session.snapshot import Snapshot

Letter = Literal["A", "B", "C", "D"]
Amount = Annotated[float, Field(ge=0, le=1e18)]


class KeptRun(Part):
    """The file holds `experiment` in a folder of its own."""

    experiment: InstanceOf[Snapshot]
    seconds: Annotated[tuple[tuple[Count, Amount], ...], Field(min_length=1)]
    fork: tuple[Letter, Amount] | None = None
    own_points: bool = False


class Kept(Part):
    """A comparison at one moment. Nothing in it changes."""

    runs: Annotated[dict[Letter, KeptRun], Field(min_length=1)]
    clock: tuple[Count, Annotated[int, Field(gt=0, lt=2**63)]] = (0, 1)
    same_data: bool = True  # false in a file whose data was replaced since the runs were shown
    touched: bool = True  # the user has changed its runs
    start: str = ""  # the title of the start that made them, until then
    earlier: tuple["Kept", ...] = ()  # the user's comparisons that this one took the place of

    @property
    def begun(self) -> bool:
        """Whether it is more than opening the tab again would give."""
        trained = any(run.experiment.trained for run in self.runs.values())
        return self.touched or trained or bool(self.earlier)

    @property
    def work(self) -> object:
        """Equal for comparisons that differ only in what is being looked at."""
        runs = {letter: run.experiment.work for letter, run in self.runs.items()}
        return runs, len(self.earlier)

    @property
    def snapshots(self) -> tuple[Snapshot, ...]:
        return tuple(self.runs[letter].experiment for letter in sorted(self.runs))

    def moved_to(self, dataset: Dataset) -> "Kept | None":
        """The user's own choice of runs, at their start on other data."""
        if not self.touched:
            return None
        runs = {
            letter: KeptRun(experiment=run.experiment.restarted_on(dataset), seconds=((0, 0.0),))
            for letter, run in self.runs.items()
        }
        return Kept(runs=runs)

    def saved(self) -> dict[str, Any]:
        """JSON values and snapshots."""
        runs = {letter: dict(run) for letter, run in self.runs.items()}
        return dict(self) | {"runs": runs, "earlier": [one.saved() for one in self.earlier]}
