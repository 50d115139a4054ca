"""The points that a moment is about."""

from chalkstep.engine.algorithms.anomalies.settings import AnomalySettings
from chalkstep.engine.algorithms.anomalies.training import Inquiry
from chalkstep.engine.base.arrays import Ints
from chalkstep.engine.contract.records import Moment

AMoment = Moment[AnomalySettings, Inquiry]


def flagged(moment: AMoment) -> Ints:
    """The rows found to be anomalies so far."""
    state = moment.state
    return state.ranking.order[: min(state.above, state.step - (moment.name == "measure"))]


def example_row(moment: AMoment) -> int:
    """The selected point, or the one being judged, or the first to be."""
    current = int(moment.state.ranking.order[max(0, moment.state.step - 1)])
    return current if moment.point is None else moment.point
