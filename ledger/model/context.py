"""Gives a context variable a value for the length of a block."""

from contextvars import ContextVar
from typing import Generic, TypeVar

_Value = TypeVar("_Value")


class _SetTo(Generic[_Value]):
    """A class, since a generator takes four times as long, and every forecast passes through several."""

    __slots__ = ("_before", "_value", "_variable")

    def __init__(self, variable: ContextVar[_Value], value: _Value) -> None:
        self._variable, self._value = variable, value

    def __enter__(self) -> _Value:
        self._before = self._variable.set(self._value)
        return self._value

    def __exit__(self, *exception: object) -> None:
        self._variable.reset(self._before)


def set_to(variable: ContextVar[_Value], value: _Value) -> _SetTo[_Value]:
    return _SetTo(variable, value)
