"""What the user has done, in order, for one Undo and one Redo."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from chalkstep.engine.base.arrays import footprint
from chalkstep.engine.session.experiment import Experiment
from chalkstep.engine.session.model import Extra, Model
from chalkstep.engine.session.reverting import Change, name_of

MOST_ACTIONS = 500
FEWEST_ACTIONS = 3  # however large the data
MOST_BYTES = 2**30


@dataclass(eq=False)
class Action:
    """One thing that the user did. It holds the state on its other side, undone or not."""

    label: str  # follows "Undo"; empty to name it by what it did to the model
    experiment: Experiment
    gesture: int = 0
    changes: dict[Model, Change] = field(default_factory=dict)
    extras: dict[Model, Mapping[str, Extra]] = field(default_factory=dict)
    rearranges: bool = False  # it changed the data, or what is shown
    displaced: list["Action"] = field(default_factory=list)  # could be redone before it

    def __post_init__(self) -> None:
        self.sizes = footprint(self.experiment.project.dataset)

    @property
    def name(self) -> str:
        return self.label or name_of(next(iter(self.changes.values()), Change()))

    @property
    def weight(self) -> int:
        """The bytes that it keeps in memory, some of which other actions may share."""
        return sum(self.sizes.values()) + sum(change.weight for change in self.changes.values())

    @property
    def settled(self) -> bool:
        return all(change.done == change.asked for change in self.changes.values())

    @property
    def idle(self) -> bool:
        """Whether it turned out to change nothing."""
        changes = self.changes.values()
        return not (self.rearranges or self.extras) and all(change.idle for change in changes)


class UndoHistory:
    """The experiment, and the actions that led to it. Changes to runs are left to the caller."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.past: list[Action] = []
        self.future: list[Action] = []

    def begin(self, label: str, gesture: int = 0) -> Action:
        """A new action, or the one that this gesture has begun."""
        if gesture and self.past and self.past[-1].gesture == gesture:
            return self.past[-1]
        self._forget_oldest()
        self.past.append(Action(label, self.experiment, gesture, displaced=self.future))
        self.future = []
        return self.past[-1]

    def rearrange(self, experiment: Experiment) -> None:
        """As part of the latest action."""
        self.experiment, self.past[-1].rearranges = experiment, True

    def forget_idle(self) -> None:
        """A click that changed nothing is no step to undo, and leaves Redo as it was."""
        while self.past and self.past[-1].idle:
            idle = self.past.pop()
            if not self.future:
                self.future = idle.displaced
        if self.past and self.past[-1].settled:
            self.past = [action for action in self.past if not action.idle]
            for action in self.past:
                action.displaced = []

    def undo(self) -> Action | None:
        self.forget_idle()
        if not self.past:
            return None
        action = self.past.pop()
        self.future.append(action)
        return self._swap(action, action.experiment.keeping(self.experiment))

    def redo(self) -> Action | None:
        self.forget_idle()
        if not self.future:
            return None
        action = self.future.pop()
        self.past.append(action)
        return self._swap(action, action.experiment)

    def _swap(self, action: Action, experiment: Experiment) -> Action:
        action.experiment, self.experiment, action.gesture = self.experiment, experiment, 0
        for model, extras in action.extras.items():
            action.extras[model], model.extras = model.extras, extras
        return action

    def _forget_oldest(self) -> None:
        del self.past[:-MOST_ACTIONS]
        # Counting a shared array only once is slow, and seldom needed.
        if sum(action.weight for action in self.past) <= MOST_BYTES:
            return
        sizes: dict[int, int] = {}
        held = 0
        for count, action in enumerate(reversed(self.past)):
            for own in (action.sizes, *(change.sizes for change in action.changes.values())):
                held += sum(size for key, size in own.items() if key not in sizes)
                sizes |= own
            if held > MOST_BYTES and count >= FEWEST_ACTIONS:
                del self.past[: len(self.past) - count]
                return
