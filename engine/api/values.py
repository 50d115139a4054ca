"""Checking the values of options, as they are typed."""

import json
import os
from pathlib import Path
from typing import get_args

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.table import Form
from chalkstep.engine.saving import SUFFIX

MOST_COUNT = 2**32 - 1


def as_typed(value: object) -> str:
    """A setting's value as `--set` takes it."""
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))


def whole_number(text: str) -> int:
    if not (text.isdecimal() and len(text) <= 10 and int(text) <= MOST_COUNT):
        raise InputError(f"“{text}” is not a whole number from 0 to {MOST_COUNT:,}.")
    return int(text)


def shares(text: str) -> tuple[int, ...]:
    """Of a split. Two percentages leave out validation."""
    found = [int(word) if word.isdecimal() and len(word) < 4 else -1 for word in text.split("/")]
    if len(found) not in (2, 3) or min(found) < 0 or sum(found) != 100 or not found[0]:
        raise InputError(
            f"“{text}” is not like 70/15/15 or 80/20: percentages that add up to 100, "
            "with some rows for training."
        )
    return tuple(found) if len(found) == 3 else (found[0], 0, found[1])


def destination(text: str) -> Path:
    """Of an experiment. The suffix keeps a slip from overwriting a table."""
    path = Path(text)
    if path.suffix.lower() != SUFFIX:
        raise InputError(f"“{text}” does not end in {SUFFIX}.")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"the folder of “{text}” is missing or read-only.")
    return path


def column_kind(text: str) -> tuple[str, str]:
    column, _, kind = text.rpartition("=")
    if not column.strip() or kind.strip() not in get_args(Form):
        raise InputError(f"“{text}” is not of the form COLUMN={'|'.join(get_args(Form))}.")
    return column, kind.strip()
