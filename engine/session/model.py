"""One algorithm's work on one data set."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.session.snapshot import Snapshot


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
    spare: bool = False  # a copy of a run that was replaced, which undoing brings back anyway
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
    def trained(self) -> bool:
        """By itself, or in a comparison."""
        compared = self.snapshot.comparison
        return self.snapshot.trained or (compared is not None and compared.begun)

    @property
    def holds_work(self) -> bool:
        """Whether it would be missed even on an example."""
        return self.filed or self.snapshot.made or self.behind

    @property
    def progress(self) -> str:
        """How far it has got, such as "epoch 2,000", wherever it is rewound to."""
        snapshot, run = self.snapshot, self.snapshot.run
        if run is None or not snapshot.trained:
            return "set up"
        steps = math.ceil(run.segments[-1].steps_at(run.frontier[1]))
        return f"{self.algorithm.step_name_for(snapshot.settings)} {steps:,}"

    @property
    def work(self) -> object:
        """Equal for states that differ only in what is being looked at."""
        snapshot = self.snapshot
        compared = snapshot.comparison
        runs = compared.work if compared and compared.begun else None
        return snapshot.work, runs, findings_in(self.extras), self.behind


def findings_in(extras: Mapping[str, Extra]) -> dict[str, Extra]:
    return {title: extra for title, extra in extras.items() if extra.work}
