"""What the words after `--set` and `--prepare` mean, and how to write them."""

import json
import shlex
from argparse import ArgumentTypeError
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import ValidationError

from chalkstep.engine.api.values import as_typed
from chalkstep.engine.base.settings import Settings


def assignment(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"“{text}” is not of the form KEY=VALUE")
    return key.strip(), value.strip()


def as_options(option: str, changes: Mapping[str, object], kind: type[Settings]) -> list[str]:
    """The options that make these changes, quoted for a shell."""
    return [
        f"{option} {shlex.quote(f'{key}={_plainly(key, value, kind)}')}"
        for key, value in changes.items()
    ]


def _plainly(key: str, value: object, kind: type[Settings]) -> str:
    """A list goes without brackets if it reads back the same."""
    if isinstance(value, list | tuple) and not any(isinstance(v, list | tuple) for v in value):
        bare = ",".join(map(as_typed, value))
        if _value(key, bare, kind) == list(value):
            return bare
    return as_typed(value)


def changes_in(assignments: Iterable[tuple[str, str]], kind: type[Settings]) -> dict[str, Any]:
    """Each value is JSON or a bare word. A list needs no brackets."""
    return {key: _value(key, text, kind) for key, text in assignments}


def _value(key: str, text: str, kind: type[Settings]) -> Any:
    whole = _read(text)
    if isinstance(whole, list) or _takes(kind, key, whole):
        return whole
    listed = _read(f"[{text}]")
    if not isinstance(listed, list):
        listed = [_read(word.strip()) for word in text.split(",")]
    return listed if len(listed) > 1 or _takes(kind, key, listed) else whole


def _takes(kind: type[Settings], key: str, value: object) -> bool:
    """Whether the value suits this setting, whatever the others are."""
    try:
        kind.model_validate({key: value})
    except ValidationError as error:
        return not any(problem["loc"] for problem in error.errors())
    return True


def _read(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
