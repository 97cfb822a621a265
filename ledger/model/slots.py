"""Slots: placeholders for the types that differ between games. A game's `Codec` fills them in when it decodes."""

from abc import ABCMeta
from typing import Any


def slot(base: type) -> Any:
    """Return a placeholder type for a field that holds a game's subclass of `base`. Type checkers see `base`."""
    stand_in: Any = ABCMeta(f"Any{base.__name__}", (), {})
    stand_in.register(base)
    return stand_in
