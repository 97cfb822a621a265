"""Slots: placeholders for the types that differ between games. A game's `Codec` fills them in when it decodes."""

from abc import ABCMeta
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, TypeVar

_Base = TypeVar("_Base")


def slot(base: type) -> Any:
    """Return a placeholder type for a field that holds a game's subclass of `base`."""
    stand_in: Any = ABCMeta(f"Any{base.__name__}", (), {})
    stand_in.register(base)
    return stand_in


# `PerGame[Base]` is `Base` to a type checker, and `slot(Base)` at run time.
if TYPE_CHECKING:
    PerGame: TypeAlias = Annotated[_Base, "slot"]
else:

    class PerGame:
        __class_getitem__ = staticmethod(slot)
