"""Reports from work that lies too deep to be handed a callback, such as an algorithm's start."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from chalkstep.engine.base.errors import Progress

_listener: ContextVar[Progress | None] = ContextVar("listener", default=None)


def report(done: float) -> None:
    """Tell whoever listens on this thread. They may raise an exception, to cancel the work."""
    if listener := _listener.get():
        listener(done)


def between(first: float, last: float, progress: Progress = report) -> Progress:
    """The progress of one stage, which takes the whole from `first` to `last`."""
    return lambda done: progress(first + done * (last - first))


def staying_at(done: float, progress: Progress = report) -> Progress:
    """For a stage that counts for little or is of unknown length, but can be cancelled."""
    return between(done, done, progress)


@contextmanager
def listening(listener: Progress) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
