"""The tree itself. What does not fit is folded away, except on the way to one node."""

from collections import deque
from itertools import pairwise

import numpy as np

from chalkstep.engine.algorithms.shared.trees.shown import ShownTree
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Boxes, Labels, Lines, Mark, Scene
from chalkstep.engine.scene.shapes import shortened

LEAST_SLOT, MOST_SLOT = 58, 120  # the width given to each leaf
LEAST_PITCH, MOST_PITCH = 47, 84  # from one level to the next
HEIGHT, MARGIN, LETTER = 26, 6, 6.2
CORNER = 74  # the width of the button that leads up

Opened = dict[int, range]  # the children on show, by node


def draw_tree(
    shown: ShownTree, view: View, subject: int = 0, *, flowing: bool = False, key: int | None = None
) -> Scene:
    """The `subject` node and its path are lit, and are `flowing` if a row goes that way.

    A click on a node selects `Focus("node", (node,))`, which should then be the subject.
    With a `key`, such as the tree's number, that is `(key, node)`.
    """
    slots = max(2, (view.width - 2 * MARGIN) // LEAST_SLOT)
    levels = max(2, (view.height - HEIGHT - 2 * MARGIN) // LEAST_PITCH + 1)
    top, opened = _unfold(shown, subject, slots, levels)
    places = _places(top, opened)
    nodes, grid = list(places), np.array(list(places.values()))
    slot = min(
        MOST_SLOT, (view.width - 2 * MARGIN) / (1 + sum(len(c) - 1 for c in opened.values()))
    )
    pitch = min(MOST_PITCH, (view.height - HEIGHT - 2 * MARGIN) / max(1, grid[:, 1].max()))
    middle = (grid[:, 0].max() + grid[:, 0].min()) / 2
    xy = (grid - (middle, 0)) * (slot, pitch) + (view.width / 2, MARGIN + HEIGHT / 2)
    xy = xy.round()
    at = dict(zip(nodes, xy, strict=True))

    def keys_of(picked: list[int]) -> Ints:
        return np.array(picked if key is None else [(key, node) for node in picked])

    # A node with branches has at least half a slot more to each side.
    room = np.array([slot * (1.9 if node in opened else 1) - 6 for node in nodes])
    room = np.maximum(room, _free_widths(xy, room, view, cornered=top > 0))
    letters = dict(zip(nodes, (room // LETTER).astype(int).tolist(), strict=True))
    texts = [_text(shown, node, node in opened, letters[node]) for node in nodes]
    widths = np.minimum(room, [max(46, LETTER * len(text) + 14) for text in texts]).clip(min=4)
    half = np.column_stack([widths / 2, np.full(len(nodes), HEIGHT / 2)])
    boxes = np.stack([xy - half, xy + half], axis=1)
    leaf = np.array([not shown.children(node) for node in nodes])
    lit = np.array(nodes) == subject
    marks = [
        *_branches(shown, subject, opened, at, slot, flowing),
        Boxes(boxes, "paper", 0, 1.0, 4, pick="node", keys=keys_of(nodes)),
        Boxes(boxes[~leaf], "muted", radius=4),
        Boxes(boxes[leaf], shown.inks(np.array(nodes)[leaf]), fill=0.18, radius=4),
        _means(shown, nodes, boxes) if shown.numeric else _mixtures(shown, nodes, boxes),
        Boxes(boxes[lit] + np.array([[-2, -2], [2, 2]]), "accent", 2.0, radius=6),
        *(
            Labels(xy[[i]], [text], size=11, offset=(0, -3), room=float(widths[i]) - 2)
            for i, text in enumerate(texts)
        ),
    ]
    bars = "value, from the lowest to the highest" if shown.numeric else "mix of classes"
    caption = f"Bars show each node's {bars}. Click a node to open it"
    folded = any(shown.children(node) for node in nodes if node not in opened)
    caption += "; + counts hidden splits." if folded else "."
    if top:
        above = keys_of([shown.tree.nodes.parent[top]])
        corner = np.array([[MARGIN, MARGIN], [MARGIN + CORNER, MARGIN + 20]], dtype=float)
        marks += [
            Boxes(corner[None], "faint", fill=0.4, radius=6, pick="node", keys=above),
            Labels(corner.mean(axis=0)[None], [f"↑ {shown.tree.nodes.depth[top]} above"], size=11),
        ]
    return Scene(marks, view.pixels, caption=caption)


def _free_widths(xy: Floats, least: Floats, view: View, *, cornered: bool) -> Floats:
    """How wide each node can be, with half of what its level's nodes leave between them."""
    x, y = xy.T
    gaps = np.abs(x[:, None] - x) - (least[:, None] + least) / 2 - 6
    gaps[(y[:, None] != y) | np.eye(len(x), dtype=bool)] = np.inf
    left = np.where(cornered & (y == y.min()), x - CORNER - MARGIN, x)
    edges = 2 * (np.minimum(left, view.width - x) - MARGIN)
    widths: Floats = np.minimum(least + gaps.min(axis=1), edges)
    return widths


def _unfold(shown: ShownTree, subject: int, slots: int, levels: int) -> tuple[int, Opened]:
    """The top node on show and the nodes opened: first the subject's path, then level by level."""
    path = shown.tree.path(subject)
    path = [*path, *shown.children(subject)[:1]][-min(levels, slots) :]
    opened: Opened = {}
    spare = slots - len(path)  # each node on the path needs two branches at least
    for node, child in reversed(list(pairwise(path))):
        children = shown.children(node)
        count = min(len(children), spare + 2)
        first = min(child - children.start, len(children) - count)
        opened[node], spare = children[first : first + count], spare - (count - 2)
    depth, waiting = shown.tree.nodes.depth, deque(path[:1])
    while waiting:
        node = waiting.popleft()
        children = shown.children(node)
        fits = len(children) - 1 <= spare and depth[node] - depth[path[0]] + 1 < levels
        if children and fits and node not in opened:
            opened[node], spare = children, spare - (len(children) - 1)
        waiting += opened.get(node, ())
    return path[0], opened


def _places(top: int, opened: Opened) -> dict[int, tuple[float, int]]:
    """Each node's slot and level. It stands in the middle of the leaves below it."""
    places: dict[int, tuple[float, int]] = {}

    def place(node: int, first: int, level: int) -> int:
        end = first + (node not in opened)
        for child in opened.get(node, ()):
            end = place(child, end, level + 1)
        places[node] = (first + end - 1) / 2, level
        return end

    place(top, 0, 0)
    return places


def brief_question(question: str, letters: int) -> str:
    """With room for too few `letters`, a column's name gives way, and not the number after it."""
    name, sign, cut = question.rpartition(" ≤ ")
    kept = max(letters - len(sign + cut), 4)
    return shortened(name, kept) + sign + cut if len(name) > kept + 1 else question


def _text(shown: ShownTree, node: int, opened: bool, letters: int) -> str:
    children, nodes = shown.children(node), shown.tree.nodes
    if opened:
        return brief_question(shown.question(node), letters)
    if not children:
        verdict, size = shown.verdict(node, 3), f" ({shown.size(node):,})"
        crowded = len(verdict + size) > letters
        return verdict if crowded else verdict + size
    split = shown.tree.splits.node[nodes.split[node] : shown.done]
    below = (nodes.start[split] >= nodes.start[node]) & (nodes.end[split] <= nodes.end[node])
    return f"+ {np.count_nonzero(below):,}"


def _branches(
    shown: ShownTree,
    subject: int,
    opened: Opened,
    at: dict[int, Floats],
    slot: float,
    flowing: bool,
) -> list[Mark]:
    pairs = [(node, child) for node, children in opened.items() for child in children]
    ends = np.array([(at[node], at[child]) for node, child in pairs]).reshape(-1, 2, 2)
    ends += np.array([[0, HEIGHT / 2], [0, -HEIGHT / 2]])
    path = shown.tree.path(subject)
    lit = np.array([child in path for _, child in pairs], dtype=bool)
    answers = []
    for node, child in pairs:
        answer = shown.answer(child)
        every = shown.children(node)
        more = child == opened[node][-1] and len(every) > len(opened[node])
        answers.append(answer + (" …" if more else ""))
    beside = ends[:, 0] * (0.25, 0.45) + ends[:, 1] * (0.75, 0.55)
    return [
        Lines(ends[~lit], "muted"),
        Lines(ends[lit], "accent", 2.2, flow=int(flowing)),
        Labels(beside, answers, "muted", 10, backed=True, room=slot - 6),
    ]


def _means(shown: ShownTree, nodes: list[int], boxes: Floats) -> Boxes:
    """A bar along the foot of each node, longer for a higher value."""
    values = shown.values(nodes)[:, 0]
    shares = (values - values.min()) / np.ptp(values) if np.ptp(values) else np.ones(len(nodes))
    left, width, foot = boxes[:, 0, 0] + 4, boxes[:, 1, 0] - boxes[:, 0, 0] - 8, boxes[:, 1, 1] - 3
    corners = np.column_stack([left, foot - 4, left + width * (0.06 + 0.94 * shares), foot])
    return Boxes(corners.reshape(-1, 2, 2), "accent", 0, 0.7, radius=0)


def _mixtures(shown: ShownTree, nodes: list[int], boxes: Floats) -> Boxes:
    """A bar along the foot of each node, shared out among its classes."""
    shares = shown.tree.values(nodes)
    node, label = np.nonzero(shares)
    left, width = boxes[node, 0, 0] + 4, boxes[node, 1, 0] - boxes[node, 0, 0] - 8
    right = left + width * shares.cumsum(axis=1)[node, label]
    foot = boxes[node, 1, 1] - 3
    corners = np.column_stack([right - width * shares[node, label], foot - 4, right, foot])
    return Boxes(corners.reshape(-1, 2, 2), shown.data.styles[label], 0, 1.0, radius=0)
