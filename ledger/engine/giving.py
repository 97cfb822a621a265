"""The hooks through which effects and turns reach a game's own states. A game with none for them keeps the defaults."""

from collections.abc import Collection
from typing import Generic

from ledger.engine.generics import CharacterT, SceneT
from ledger.model.gametime import Seconds


class Giving(Generic[SceneT, CharacterT]):
    open_states: Collection[str] = ()  # those that `effect` can give
    holding: str | None = None  # the state of one who holds effects

    def other_states(self) -> Collection[str]:
        """Return the states that only the game's rules give."""
        return ()

    def usual_time(self, scene: SceneT, bearer: CharacterT, state: str) -> Seconds | None:
        return None

    def admit(self, scene: SceneT, bearer: CharacterT, state: str) -> None:
        """Raise `Unaffected` if a character cannot be given a state."""

    def is_in(self, bearer: CharacterT, state: str) -> bool:
        return False

    def has_by_a_rule(self, bearer: CharacterT, state: str) -> bool:
        """Return whether a character would be in a state without any effect."""
        return False

    def follow(self, scene: SceneT, bearer: CharacterT, state: str, origin: int) -> None:
        """Enter or leave a state, now that the effects which give it have changed."""

    def at_death(self, scene: SceneT, bearer: CharacterT) -> None:
        """End whatever does not outlast a character, whose death is about to be recorded."""

    def leave_order(self, scene: SceneT, character: CharacterT) -> None:
        """Do what follows when a character no longer has turns in a fight."""

    def due(self, character: CharacterT) -> list[str]:
        """Return the actions that are due from a character."""
        return []
