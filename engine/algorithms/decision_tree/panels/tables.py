"""A node's candidate questions with their scores, and the rows that it holds."""

import numpy as np

from chalkstep.engine.algorithms.decision_tree.candidates import NAMES, by_ratio, measure_of, merit
from chalkstep.engine.algorithms.decision_tree.selection import subject_of
from chalkstep.engine.algorithms.decision_tree.training import TreeMoment
from chalkstep.engine.algorithms.shared.figures import row_table
from chalkstep.engine.algorithms.shared.trees.diagram import brief_question
from chalkstep.engine.base.arithmetic import counted, figure
from chalkstep.engine.data.distances import point_name
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.grid import LETTER, message_scene, rows_that_fit, text_grid
from chalkstep.engine.scene.marks import Scene

# How many of impurity, remainder and gain each phase has worked out.
KNOWN = {"impurity": 1, "remainder": 2, "gain": 3, "split": 3}
COLUMN_PIXELS = 66


def draw_candidates(moment: TreeMoment, view: View) -> Scene:
    subject = subject_of(moment)
    shown, tree = subject.shown, subject.shown.tree
    if not subject.scored:
        return message_scene("The questions tried on a node appear here as it is split.", view)
    node, known = subject.node, KNOWN[subject.stage]
    area = Rect(6, view.width - 6, view.height - 2, 2)
    ranks = list(tree.candidates(node)[: rows_that_fit(area)])
    if known < 3:  # the ranking would give the answer away
        ranks.sort(key=lambda rank: tree.test(node, rank)[0])
    header = [NAMES[measure_of(moment)], "remainder", "gain"]
    scores = [
        [tree.nodes.impurity[node], tree.remainder(node, r), tree.gain(node, r)] for r in ranks
    ]
    if by_ratio(moment):
        header.append("ratio")
        scores = [
            [*own, merit(moment, shown, node, r)] for r, own in zip(ranks, scores, strict=True)
        ]
    filled = len(header) if known == 3 else known
    letters = int((area.width - COLUMN_PIXELS * len(header)) / LETTER)
    rows = [
        [brief_question(shown.question(node, rank), letters), *map(figure, own[:filled])]
        + [""] * (len(own) - filled)
        for rank, own in zip(ranks, scores, strict=True)
    ]
    lit = [line for line, rank in enumerate(ranks) if rank == subject.rank and known > 1]
    keys = [(node, rank) for rank in ranks]
    marks = row_table(["question", *header], rows, area, lit, "candidate", keys)
    some = f"The best {len(ranks)} columns" if len(ranks) < len(shown.attributes) else "Each column"
    caption = f"{some} that can split this node; a number is tried at its best threshold. "
    return Scene(marks, view.pixels, caption=caption + "Click a row for its arithmetic.")


def draw_rows(moment: TreeMoment, view: View) -> Scene:
    state, data, subject = moment.state, moment.job.data, subject_of(moment)
    tree, area = subject.shown.tree, Rect(6, view.width - 6, view.height - 2, 2)
    held, room = np.sort(tree.rows(subject.node)), rows_that_fit(area)
    first = 0 if subject.row is None else int(np.searchsorted(held, subject.row))
    rows = held[max(0, min(first, len(held) - room)) :][:room]
    asking = subject.stage in ("remainder", "gain", "split")
    asked = [tree.test(subject.node, subject.rank)[0]] if asking else []
    others = [c for c in range(len(state.attributes)) if c not in asked]
    columns = sorted((asked + others)[: max(1, int(area.width) // COLUMN_PIXELS - 2)])

    texts = [
        [
            point_name(data, row),
            *(subject.shown.value_text(c, state.columns[c, row]) for c in columns),
            figure(data.y[row, 0]) if subject.shown.numeric else data.classes[data.labels[row]],
        ]
        for row in rows
    ]
    header = ["point", *(state.attributes[c].name for c in columns), data.target_names[0]]
    lit = [(i, columns.index(c) + 1) for c in asked for i in range(len(rows))]
    lit += [(i, c) for i, row in enumerate(rows) if row == subject.row for c in range(len(header))]
    marks = text_grid(header, texts, area, lit, "point", data.ids[rows])
    some = f"{len(rows)} of the" if len(rows) < len(held) else "The"
    caption = f"{some} {counted(len(held), 'point')} in this node. Click one to follow its path."
    return Scene(marks, view.pixels, caption=caption)
