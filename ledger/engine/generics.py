"""The type variables by which a game says which classes its rules take, as in `Game[Scene, World, Character]`.

So mypy checks each rule's signature, and a game's parts need not import the world that holds them. Code that serves
any game leaves them out.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from typing_extensions import TypeVar

from ledger.model.character import Character

SceneT = TypeVar("SceneT", default=Any)
WorldT = TypeVar("WorldT", default=Any)
CharacterT = TypeVar("CharacterT", bound=Character, default=Any)
Function = TypeVar("Function")
Decorator: TypeAlias = Callable[[Function], Function]


def registering(enter: Callable[[Function], object]) -> Decorator[Function]:
    """Make a decorator that hands a function to `enter`, and leaves it as it is."""

    def decorator(function: Function) -> Function:
        enter(function)
        return function

    return decorator
