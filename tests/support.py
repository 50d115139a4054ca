"""Small data sets and runs for tests."""

import math

import numpy as np

from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.table import Column, Table
from chalkstep.engine.session.session import Session


def dataset(x, y=None, drawn=False):
    """Rows of features, with a target of numbers (one column or several) or of class names."""
    x = np.array(x, dtype=float)
    x = x[:, None] if x.ndim == 1 else x
    columns = [Column(f"x{i + 1}", "number", x[:, i].copy()) for i in range(x.shape[1])]
    if y is not None and any(isinstance(label, str) for label in y):
        levels = tuple(sorted({label for label in y if label is not None}))
        codes = [np.nan if label is None else levels.index(label) for label in y]
        columns.append(Column("class", "category", np.array(codes, dtype=float), levels))
    elif y is not None:
        y = np.array(y, dtype=float)
        targets = y[None] if y.ndim == 1 else y.T
        columns += [Column(f"y{i + 1}", "number", t.copy()) for i, t in enumerate(targets)]
    indices = tuple(range(len(columns)))
    return Dataset("test", Table.of(columns), indices[: x.shape[1]], indices[x.shape[1] :], drawn)


def quick_example(algorithm):
    """The name of its example, or of smaller images that serve as well."""
    return "digits" if algorithm.example == "mnist" else algorithm.example


def run(name, data, steps=None, seed=0, **settings):
    """A session after some steps, or after running to the end."""
    session = Session(name, data, settings, seed)
    if session.problem:
        raise session.problem
    session.timeline.forward(math.inf, step=session.algorithm.horizon if steps is None else steps)
    return session


def result(session):
    moment = session.moment()
    return session.algorithm.result(moment.state, moment.job)
