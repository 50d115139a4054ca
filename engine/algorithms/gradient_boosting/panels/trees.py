"""This step's tree, with a choice of class if there are several, and the columns that matter."""

from dataclasses import replace

from chalkstep.engine.algorithms.gradient_boosting.selection import (
    output_of,
    steps_added,
    subject_of,
    tree_before,
)
from chalkstep.engine.algorithms.gradient_boosting.training import (
    BoostingMoment,
    importances,
    output_names,
)
from chalkstep.engine.algorithms.shared.trees import importance
from chalkstep.engine.algorithms.shared.trees.diagram import draw_tree
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.grid import message_scene
from chalkstep.engine.scene.marks import Button, Mark, Scene
from chalkstep.engine.scene.shapes import text_at

CHOOSER = 28  # pixels along the foot
NAME_ROOM = 150.0


def draw_diagram(moment: BoostingMoment, view: View) -> Scene:
    several = moment.state.series.outputs > 1
    above = replace(view, height=max(1, view.height - CHOOSER)) if several else view
    if moment.name == "residuals" and moment.state.step > 1:  # rather than blank at every step
        caption = f"Tree {moment.state.step - 1:,}. The next is fitted to what it has left over."
        scene = replace(draw_tree(tree_before(moment), above), caption=caption)
    elif moment.name in ("start", "residuals"):
        scene = message_scene("Each tree appears here as it is fitted to the residuals.", above)
    else:
        subject, flowing = subject_of(moment), moment.point is not None
        node = subject.node or 0
        if subject.node is None and (flowing or moment.name != "fit"):
            node = int(subject.stage.leaves[subject.row])
        scene = draw_tree(subject.shown, above, node, flowing=flowing)
    if not several:
        return scene
    return replace(scene, marks=[*scene.marks, *_chooser(moment, view)], bounds=view.pixels)


def _chooser(moment: BoostingMoment, view: View) -> list[Mark]:
    names, output = output_names(moment.job.data), output_of(moment)
    x, y = view.width / 2, view.height - CHOOSER / 2
    marks: list[Mark] = [text_at(x, y, f"tree for “{names[output]}”", room=NAME_ROOM)]
    for way, text in ((-1, "‹"), (1, "›")):
        other = (output + way) % len(names)
        at, tip = (x + way * (NAME_ROOM / 2 + 14), y), f"Show the tree for “{names[other]}”."
        marks.append(Button(at, text, tip, {"output": other}))
    return marks


def draw_importances(moment: BoostingMoment, view: View) -> Scene:
    series = moment.state.series
    return importance.draw_importances(
        series.attributes, importances(series, steps_added(moment)), view
    )
