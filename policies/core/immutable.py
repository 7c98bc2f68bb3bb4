"""Dataclasses for the values of which each task builds dozens."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def immutable(cls: type[T]) -> type[T]:
    """A dataclass that only mypy keeps frozen. With `frozen=True`, building one takes three times as long."""
    return dataclass(slots=True, unsafe_hash=True)(cls)
