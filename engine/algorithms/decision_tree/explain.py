"""A split's arithmetic: impurity, remainder and gain. Also a leaf, and a point's path."""

import numpy as np

from chalkstep.engine.algorithms.decision_tree.selection import Subject, stage, subject_of
from chalkstep.engine.algorithms.decision_tree.settings import DEEPEST
from chalkstep.engine.algorithms.decision_tree.training import NOISE, Growth, TreeMoment
from chalkstep.engine.algorithms.shared.sums import Count
from chalkstep.engine.base.arithmetic import (
    IN_FULL,
    Expr,
    call,
    counted,
    figure,
    num,
    rounded,
    total,
)
from chalkstep.engine.base.arrays import Ints
from chalkstep.engine.base.explanation import Explanation, Worked

SYMBOL = {"entropy": "H", "gini": "G"}
IMPURITY = {"entropy": r"H = -\Sigma\; p_c \log_2 p_c", "gini": r"G = 1 - \Sigma\; p_c^2"}
REMAINDER = r"\text{remainder} = \Sigma\; (n_b / n) \times %s_b"
GAIN = r"\text{gain} = %s - \text{remainder}"
MOST_LINES = 3


def explain(moment: TreeMoment) -> Explanation:
    state, subject, now = moment.state, subject_of(moment), stage(moment)
    node, rank, criterion = subject.node, subject.rank, moment.job.settings.criterion
    if subject.row is not None:
        return _path(moment, subject.row, node)
    if now in ("leaf", "impurity"):
        held = f"{'This node' if node else 'The root'} holds {_census(moment, node)}."
        # On paper no picture points at the node, so it is named.
        it = _named(state, node) if IN_FULL.get() else "it"
        ask = f"How mixed is {it}? Each class has a share p."
        own = _impurity(moment, "", state.tree.nodes.counts[node], state.tree.nodes.impurity[node])
        why = ask if subject.scored else _fate(moment, node)
        return Explanation(f"{held} {why}", [IMPURITY[criterion]], [own])

    symbol, question = SYMBOL[criterion], state.question(node, rank)
    branches, remainder = _remainder(moment, subject)
    if now == "remainder":
        return Explanation(
            f"Try “{question}”. The remainder is the impurity left in its branches, each weighted "
            "by its share of the points.",
            [REMAINDER % symbol],
            [*branches[:MOST_LINES], remainder],
        )
    drop = num(state.tree.nodes.impurity[node]) - state.remainder(node, rank)
    lines = [remainder, Worked("gain", drop, state.gain(node, rank))]
    if rank:
        text = f"“{question}” ranks {rank + 1}, behind “{state.question(node)}”."
        text += _tie(state, node, rank)
    elif now == "gain":
        text = f"The gain is the impurity that a question removes. “{question}” gains most."
        text += _tie(state, node, 1)
    else:
        sizes = [f"{state.size(child):,}" for child in state.children(node, subject.done)]
        into = (
            f"{', '.join(sizes[:-1])} and {sizes[-1]}" if len(sizes) < 6 else f"{len(sizes)} sets"
        )
        text = f"“{question}” has the highest gain, so it splits {state.size(node):,} points into "
        text += f"{into}.{_tie(state, node, 1)}"
    if not state.gain(node):
        text = f"No question gains anything here, so “{state.question(node)}”, the first, is asked "
        text += "in the hope that a later one will."
    return Explanation(text, [GAIN % symbol], lines)


def _named(state: Growth, node: int) -> str:
    """A node, by the answers that lead to it."""
    nodes, answers = state.tree.nodes, []
    for child in state.path(node)[1:]:
        (column, threshold), branch = state.test(nodes.parent[child]), nodes.branch[child]
        attribute = state.attributes[column]
        if attribute.levels:
            answers.append(f"“{attribute.name} = {attribute.answer(branch)}”")
        else:
            answers.append(f"“{attribute.name} {'≤>'[int(branch)]} {figure(threshold)}”")
    return f"the node where {' and '.join(answers)}" if node else "the root"


def _share(part: int, whole: int) -> Expr:
    return Count(float(part)) / Count(float(whole))


def _tie(state: Growth, node: int, rank: int) -> str:
    tied = rank in state.candidates(node) and state.gain(node) - state.gain(node, rank) <= NOISE
    return " Of equal gains, the earlier column wins." if tied else ""


def _census(moment: TreeMoment, node: int) -> str:
    counts, classes = moment.state.tree.nodes.counts[node], moment.job.data.classes
    present, points = np.flatnonzero(counts), counted(moment.state.size(node), "point")
    if len(present) > 3:
        return f"{points} of {len(present)} classes"
    return f"{points}: " + ", ".join(f"{counts[c]:,} “{classes[c]}”" for c in present)


def _fate(moment: TreeMoment, node: int) -> str:
    """Why a leaf is one."""
    state, settings, nodes = moment.state, moment.job.settings, moment.state.tree.nodes
    said = state.majority(node, moment.job.settings.threshold)
    answer = f"it answers “{moment.job.data.classes[said]}”."
    if nodes.split[node] >= 0:
        return f"Until a question splits it, {answer}"
    if not nodes.impurity[node]:
        return f"It is pure, so {answer}"
    if nodes.depth[node] == (settings.max_depth or DEEPEST):
        return f"It is at the greatest depth allowed, so {answer}"
    if settings.min_leaf > 1:
        return f"No question leaves {settings.min_leaf:,} in every branch, so {answer}"
    return f"No question tells them apart, so {answer}"


def _impurity(moment: TreeMoment, of: str, counts: Ints, value: float | None = None) -> Worked:
    """`value` is the kernel's, where it recorded one."""
    counts, size, criterion = counts[counts > 0], counts.sum(), moment.job.settings.criterion
    p, gini = counts / size, criterion == "gini"
    terms = p * p if gini else p * np.log2(p)

    def term(c: int) -> Expr:
        share = _share(counts[c], size)
        return share**2 if gini else share * call("log₂", share)

    working = num(1) - total(terms, term, 2) if gini else -total(terms, term, 2)
    if value is None:
        value = 1 - terms.sum() if gini else 0 - terms.sum()
    if of and len(counts) == 1:
        return Worked(SYMBOL[criterion] + of, num(0), 0.0, f"all {size:,} of one class")
    return Worked(SYMBOL[criterion] + of, working, value)


def _remainder(moment: TreeMoment, subject: Subject) -> tuple[list[Worked], Worked]:
    """Each branch's impurity under a candidate, and their weighted sum."""
    state, data = moment.state, moment.job.data
    column, threshold = state.test(subject.node, subject.rank)
    attribute, rows, classes = state.attributes[column], state.rows(subject.node), len(data.classes)
    values = state.columns[column, rows]
    branch = (values if attribute.levels else values > threshold).astype(np.int64)
    cells = (branch.max() + 1) * classes
    counts = np.bincount(branch * classes + data.labels[rows], minlength=cells).reshape(-1, classes)
    taken = np.flatnonzero(counts.any(axis=1))
    lines = [_impurity(moment, f"({attribute.answer(int(b))})", counts[b]) for b in taken]
    sizes, mixed = counts[taken].sum(axis=1), np.array([line.value for line in lines])
    working = total(sizes / len(rows) * mixed, lambda b: _share(sizes[b], len(rows)) * mixed[b])
    return lines, Worked("remainder", working, state.remainder(subject.node, subject.rank))


def _path(moment: TreeMoment, row: int, leaf: int) -> Explanation:
    state, data = moment.state, moment.job.data
    path, winner = state.path(leaf), state.majority(leaf, moment.job.settings.threshold)
    steps = [_turn(state, row, child) for child in path[1:]]
    lines: list[Worked | str] = list(steps)
    if len(steps) > MOST_LINES + 1:
        lines = [*steps[:2], f"… {len(steps) - 3} more questions …", steps[-1]]
    truth = data.labels[row]
    verdict = (
        "That is right." if truth == winner else f"That is wrong: it is “{data.classes[truth]}”."
    )
    votes, size = state.tree.nodes.counts[leaf, winner], state.size(leaf)
    return Explanation(
        f"Point {data.ids[row]} answers {counted(len(steps), 'question')} and reaches a leaf that "
        f"says “{data.classes[winner]}”. {verdict}",
        lines=[*lines, Worked(f"share of {data.classes[winner]}", num(votes) / size, votes / size)],
    )


def _turn(state: Growth, row: int, child: int) -> str:
    """One question on a point's path, with its answer."""
    nodes = state.tree.nodes
    column, threshold = state.test(nodes.parent[child])
    attribute, value, branch = (
        state.attributes[column],
        state.columns[column, row],
        nodes.branch[child],
    )
    if attribute.levels:
        return f"{attribute.name}?  {attribute.answer(branch)}"
    digits = next((d for d in range(4, 17) if rounded(value, d) != rounded(threshold, d)), 4)
    question = attribute.question(threshold, digits)
    return f"{question}?  It is {figure(value, digits)}, so {attribute.answer(branch)}."
