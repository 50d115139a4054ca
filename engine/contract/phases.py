"""The phases that several algorithms have."""

from chalkstep.engine.contract.records import State

ONE_UPDATE = ("predict", "loss", "gradient", "update")  # of a model without hidden layers


def untraced(state: State) -> tuple[str, ...]:
    """The phase of a state with no part to show: before the first, or just after an edit."""
    return ("ready",) if state.step or state.part else ("start",)
