"""The architecture view, for a panel or a canvas that is a diagram."""

from typing import Any

from chalkstep.engine.algorithms.shared.deep.architecture.flow import Flow
from chalkstep.engine.algorithms.shared.deep.architecture.opened import opened
from chalkstep.engine.algorithms.shared.deep.architecture.overview import is_reached, overview
from chalkstep.engine.algorithms.shared.deep.architecture.selection import open_block
from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.contract.records import Moment
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Key, Panel, Scene

ARCHITECTURE = Panel("architecture", "Architecture", "diagram")
LEGEND = (Key("positive", "plus"), Key("negative", "minus"))


def draw_architecture(flow: Flow, moment: Moment[Any, Any], view: View) -> Scene:
    """All the blocks, or the one that has been clicked."""
    index = open_block(flow, moment)
    if index is None:
        marks, count = overview(flow, moment, view), sum(w.size for w in flow.weights.values())
        caption = f"For {flow.subject}. Under each block: its shape and weights. Click to open it."
    else:
        marks, count = opened(flow, index, moment, view), flow.blocks[index].weight_count
        caption = f"For {flow.subject}. Click a number; those that it is made from are outlined."
    facts = [("weights", f"{count:,}")]
    if flow.loss is not None and is_reached(flow.blocks[-1], moment):
        name = f"loss of {flow.subject}" if flow.rows == 1 else "loss of the batch"
        facts.append((name, figure(flow.loss, 3)))
    return Scene(marks, view.pixels, caption=caption, legend=LEGEND, facts=facts)
