"""The canvas: the architecture view, with what the network reads and how well it does."""

from dataclasses import replace

from chalkstep.engine.algorithms.cnn.blocks import passage_of
from chalkstep.engine.algorithms.cnn.selection import CnnMoment
from chalkstep.engine.algorithms.cnn.survey import survey_at
from chalkstep.engine.algorithms.shared.deep.architecture.view import draw_architecture
from chalkstep.engine.base.arithmetic import percent
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Scene


def draw_canvas(moment: CnnMoment, view: View) -> Scene:
    passage, scored = passage_of(moment), survey_at(moment, view)
    scene = draw_architecture(passage.flow, moment, view)
    reading = moment.job.data.classes[passage.flow.shown(passage.outputs[-1]).argmax()]
    accuracy = f"accuracy on {scored.words}", percent(scored.accuracies[0])
    return replace(scene, facts=[("reads", reading), accuracy, *scene.facts], rough=scored.rough)
