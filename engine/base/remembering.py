"""Every frame asks for advice, which is worked out only once."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

Function = TypeVar("Function", bound=Callable[..., Any])


def remembered(function: Function) -> Function:
    """Keep the latest answer for each first argument, for as long as that argument lives.

    So runs that are compared do not evict each other, and no old table is kept alive.
    """
    answers: WeakKeyDictionary[object, tuple[object, object]] = WeakKeyDictionary()

    @wraps(function)
    def recall(subject: object, *rest: Hashable) -> object:
        known = answers.get(subject)
        if known is None or known[0] != rest:
            known = answers[subject] = rest, function(subject, *rest)
        return known[1]

    return cast(Function, recall)
