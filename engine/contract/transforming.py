"""For an algorithm that describes each row by new coordinates."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from chalkstep.engine.base.arrays import Floats

T = TypeVar("T")


class Transforming(ABC, Generic[T]):
    """Mixed into such an algorithm."""

    @abstractmethod
    def transform(self, state: T, x: Floats) -> Floats:
        """The coordinates of scaled rows."""
