"""The node that the pictures and the arithmetic are about."""

from dataclasses import dataclass
from functools import lru_cache

from chalkstep.engine.algorithms.decision_tree.training import TreeMoment


@dataclass(frozen=True)
class Subject:
    """The selection, or else the node that this step splits."""

    done: int  # splits on show
    node: int
    scored: bool = False  # its candidates are on show
    rank: int = 0  # the candidate to work out
    row: int | None = None  # a selected point, whose leaf is `node`


@lru_cache(maxsize=1)
def subject_of(moment: TreeMoment) -> Subject:
    state, nodes = moment.state, moment.state.tree.nodes
    done = state.step - (moment.name not in ("start", "split"))
    if (row := moment.point) is not None:
        return Subject(done, int(state.reached(state.columns[:, [row]], done)[0]), row=row)
    node, rank = int(state.tree.splits.node[state.step - 1]) if state.step else 0, None
    key = moment.selected("node") or moment.selected("candidate")
    if key and key[0] < state.tree.splits.made[done]:
        node, rank = key[0], key[1] if len(key) > 1 else None
    scored = bool(0 <= nodes.split[node] < state.step)
    if scored and rank is not None and rank in state.candidates(node):
        return Subject(done, node, scored, rank)
    return Subject(done, node, scored)


def stage(moment: TreeMoment) -> str:
    """How far the subject's own split has got: one of the phases, or "leaf"."""
    subject = subject_of(moment)
    if not subject.scored:
        return "leaf"
    return "split" if moment.state.children(subject.node, subject.done) else moment.name
