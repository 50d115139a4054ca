"""The ranking as a table to hand in, and as the textbook's variables."""

import numpy as np
from numpy.typing import ArrayLike

from chalkstep.engine.algorithms.anomalies.selection import AMoment, example_row
from chalkstep.engine.algorithms.anomalies.training import Centres, Crowd
from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.hand_in import MOST_ROWS, Entry, HandIn, first_rows
from chalkstep.engine.data.distances import point_name

MOST_FEATURES = 6  # wider rows are left out, as is what they are measured to


def ranking(moment: AMoment) -> HandIn:
    state, data, normal = moment.state, moment.job.data, moment.state.ranking.normal
    order, judged = state.ranking.order[:MOST_ROWS], state.step - (moment.name == "measure")
    if judged == state.last_step:  # the first normal point settles all that follow
        judged = len(order)
    columns: list[tuple[str, list[Entry]]] = [("point", [point_name(data, row) for row in order])]
    narrow = len(data.names) <= MOST_FEATURES
    if narrow:
        columns += zip(data.names, data.x[order].T.tolist(), strict=True)
    if isinstance(normal, Crowd):
        kth = normal.nearest(data.x[order])[:, -1]
        columns.append((f"neighbour {normal.count}", [point_name(data, row) for row in kth]))
    elif narrow:
        word = "centroid" if isinstance(normal, Centres) else "rebuilt"
        names = [f"{word} {name}" for name in data.names]
        columns += zip(names, normal.anchors(data.x[order]).T.tolist(), strict=True)
    scores = state.ranking.scores[order]
    verdicts: list[Entry] = [
        "" if rank >= judged else "anomaly" if rank < state.above else "normal"
        for rank in range(len(order))
    ]
    columns += [
        ("score", np.where(scores < state.ranking.noise, 0.0, scores).tolist()),
        ("verdict", verdicts),
    ]
    header, cells = zip(*columns, strict=True)
    ranks = np.flatnonzero(order == example_row(moment)).tolist()
    lit = [(rank, column) for rank in ranks for column in (0, len(header) - 2)]
    note = f"From the highest score down. The threshold is {figure(state.threshold)}."
    if narrow and data.scale.method != "none":
        note += " The features are scaled."
    rows = list(zip(*cells, strict=True))
    return HandIn("Ranking", header, rows, lit=lit, note=f"{note} {first_rows(len(data))}".strip())


def variables(moment: AMoment) -> dict[str, ArrayLike]:
    state, normal = moment.state, moment.state.ranking.normal
    if moment.name == "judge":
        order = state.ranking.order
        return {"ranked": order, "threshold": state.threshold, "found": order[: state.above]}
    if moment.name == "start":
        return {}
    name = "to_neighbour" if isinstance(normal, Crowd) else "to_rebuilt"
    return {"to_centroid" if isinstance(normal, Centres) else name: state.ranking.scores}
