"""One algorithm's work on one data set."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.algorithms.contract import AnyAlgorithm
from engine.saving.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Extra:
    """What a tab keeps with a model: JSON values, or a pydantic model of them."""

    value: Any
    work: bool = True  # and not only a way of looking


@dataclass(eq=False)
class Model:
    """Fields are replaced and never altered, so any thread may read them.

    Only the thread that runs the models sets `snapshot` and `done`; the window sets the rest.
    """

    snapshot: Snapshot
    extras: Mapping[str, Extra] = field(default_factory=dict)  # by the title of a tab
    panel: str = ""
    camera: tuple[float, float, float, float] | None = None
    filed: bool = False  # it is in the user's file, so it is kept whatever it holds
    asked: int = 0  # changes that may be work, counted as they are asked for
    done: int = 0  # and the latest of them that the snapshot has

    @property
    def algorithm(self) -> AnyAlgorithm:
        return self.snapshot.algorithm

    @property
    def behind(self) -> bool:
        return self.asked > self.done

    @property
    def begun(self) -> bool:
        """Whether it is more than choosing the algorithm again would give."""
        return self.snapshot.begun or self.behind or bool(findings_in(self.extras))

    @property
    def holds_work(self) -> bool:
        """Whether it would be missed even on an example."""
        return self.filed or self.snapshot.made or self.behind or bool(findings_in(self.extras))

    @property
    def progress(self) -> str:
        """Such as "epoch 2,000"."""
        snapshot = self.snapshot
        if snapshot.run is None or not snapshot.trained:
            return "set up"
        state, name = snapshot.run.stop.state, self.algorithm.step_name_for(snapshot.settings)
        return f"{name} {state.step + bool(state.part):,}"

    @property
    def work(self) -> object:
        """Equal for states that differ only in what is being looked at."""
        snapshot = self.snapshot
        compared = snapshot.comparison
        runs = compared.work if compared and compared.begun else None
        return snapshot.work, runs, findings_in(self.extras), self.behind


def findings_in(extras: Mapping[str, Extra]) -> dict[str, Extra]:
    return {title: extra for title, extra in extras.items() if extra.work}
