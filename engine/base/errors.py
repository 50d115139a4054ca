"""Failures that the user can mend."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Fix:
    """A one-click remedy: settings to change, or something for the window to do."""

    label: str
    changes: Mapping[str, object] = field(default_factory=dict)
    algorithm: str | None = None  # switch to this algorithm
    data: str | None = None  # load the data set of this name
    sample: int | None = None  # keep a random sample of this many rows
    command: (
        Literal[
            "reset",
            "reseed",
            "example",
            "undo",
            "report",
            "columns",
            "bring-back",
            "numbers",
            "headings",
        ]
        | None
    ) = None
    tip: str = ""
    preparation: Mapping[str, object] = field(default_factory=dict)  # changes to the data's
    target: int | None = None  # make this column the target
    text: int | None = None  # read this column as text


class InputError(Exception):
    """Bad input. The message is one plain line that names the cause."""

    def __init__(self, message: str, *fixes: Fix) -> None:
        super().__init__(message)
        self.fixes = fixes


class UnavailableError(InputError):
    """The input is sound, but this computer lacks what it needs."""


class OvertakenError(InputError):
    """The data or settings have changed again, so the model for these is no longer wanted."""


class CancelledError(Exception):
    """Raised by a progress callback to abandon long work."""


# Told the fraction done, from 0 to 1. It may raise CancelledError.
Progress = Callable[[float], None]
