"""Asking the model on show about the table's own rows."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.new_rows import features_of
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.data.series import with_every_lag
from chalkstep.engine.features.predict.for_file import can_predict
from chalkstep.engine.session.answering import verdict_of
from chalkstep.engine.session.session import Session


def row_verdicts(session: Session, rows: Sequence[int]) -> dict[int, str]:
    """By the row's id. There are none if the model cannot say."""
    ids, algorithm = session.dataset.table.ids, session.algorithm
    wanted = tuple(sorted(row for row in rows if row < len(ids)))
    if not (wanted and algorithm.reads and session.running):
        return {}
    moment = session.on_screen()
    job, data = moment.job, moment.job.data
    if not (algorithm.has_model(moment) and can_predict(algorithm, moment.state, job)):
        return {}
    try:
        latest = algorithm.recast(job.settings, session.dataset)
        if latest.table.ids is not ids:  # its rows are not the table's
            return {}
        wanted = tuple(with_every_lag(latest, np.array(wanted)).tolist())
        if not wanted:
            return {}
        x = _rows_features(latest, wanted, job.dataset, data)
    except InputError:  # it is rewound to before a column was changed
        return {}
    outputs = algorithm.predict(moment.state, job, x)
    assert outputs is not None
    return {int(ids[i]): verdict_of(data, row) for i, row in zip(wanted, outputs, strict=True)}


@lru_cache(maxsize=1)  # the rows in view outlast many frames
def _rows_features(latest: Dataset, rows: tuple[int, ...], trained: Dataset, data: Data) -> Floats:
    return features_of(latest.table.take(np.array(rows, dtype=np.int64)), trained, data)
