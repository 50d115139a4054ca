"""What the words after `--set` mean."""

import json
from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError

from engine.settings import Settings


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
