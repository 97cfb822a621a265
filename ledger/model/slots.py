"""Stand-ins for the types that differ from game to game. A game's `Codec` fills them in when it decodes."""

from abc import ABCMeta
from typing import Any


def slot(base: type) -> Any:
    """Make the type of a field that holds a game's own subclass of `base`. A type checker is shown `base` itself."""
    stand_in: Any = ABCMeta(f"Any{base.__name__}", (), {})
    stand_in.register(base)
    return stand_in
