"""How much the trees rely on each column, as bars and as a table."""

import numpy as np

from chalkstep.engine.algorithms.shared.trees.attributes import Attribute
from chalkstep.engine.base.arithmetic import percent
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.hand_in import MOST_ROWS, HandIn, first_rows
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.grid import message_scene
from chalkstep.engine.scene.marks import Boxes, Labels, Mark, Scene

BAR_PITCH = 22


def importance_table(attributes: tuple[Attribute, ...], shares: Floats, note: str) -> HandIn:
    order = np.argsort(-shares, kind="stable")[:MOST_ROWS].tolist()
    rows = [[attributes[column].name, shares[column]] for column in order]
    note = f"{note} {first_rows(len(shares))}".strip()
    return HandIn("Importances", ["column", "importance"], rows, note=note)


def draw_importances(attributes: tuple[Attribute, ...], shares: Floats, view: View) -> Scene:
    if not shares.any():
        return message_scene("The columns that the trees gain by appear here.", view)
    order = np.argsort(-shares, kind="stable")[: max(1, (view.height - 8) // BAR_PITCH)]
    names, half = [attributes[column].name for column in order], np.array([0, 8])
    left = min(max(100.0, 7.0 * max(map(len, names)) + 12), 0.55 * view.width)
    ys = view.height / 2 + (np.arange(len(order)) - (len(order) - 1) / 2) * BAR_PITCH
    feet = np.column_stack([np.full(len(ys), left), ys])
    tips = feet + np.outer(shares[order] / shares.max(), [max(1, view.width - left - 60), 0])
    marks: list[Mark] = [
        Boxes(np.stack([feet - half, tips + half], axis=1), "accent", 0, 0.55),
        Labels(feet, names, align="right", offset=(-6, 0), room=left - 10),
        Labels(tips, [percent(share) for share in shares[order]], align="left", offset=(6, 0)),
    ]
    some = (
        f"The top {len(order)} of {len(shares):,} columns, by"
        if len(order) < len(shares)
        else "Each column's"
    )
    caption = f"{some} share of the gain. Even noise earns some."
    return Scene(marks, view.pixels, caption=caption)
