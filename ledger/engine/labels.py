"""What the name of an effect means: one of the game's states, an affliction, or only a label."""

from collections.abc import Iterator

from ledger.engine.world import World
from ledger.errors import Invalid, Option, Refused
from ledger.model import commands, names
from ledger.model.effect import EffectKind


def meaning_of(world: World, command: commands.GiveEffect) -> tuple[str, EffectKind]:
    """Return the name and the kind of what a command gives. Raises `Refused` for a label that looks like a slip."""
    giving, typed = world.game.giving, names.slug(command.effect)
    if not typed:
        raise Invalid("give the effect a name", field="effect")
    if command.label:
        return command.effect, "label"
    if typed in giving.open_states or typed in world.rules.afflictions:
        return typed, "state" if typed in giving.open_states else "affliction"
    for known in (*giving.open_states, *world.rules.afflictions):
        if _nearly(typed, known):
            raise Refused(f"did you mean {known}? For a label of the name {command.effect!r}, add ", Option("label"))
    if closed := next((known for known in giving.other_states() if _nearly(typed, known)), None):
        raise Refused(f"{closed} is a state that only this game's rules give: for a label, add ", Option("label"))
    return command.effect, "label"


def _nearly(first: str, second: str) -> bool:
    """Return whether two names are the same once each has lost at most a letter."""

    def shortened(name: str) -> Iterator[str]:
        return (name[:at] + name[at + 1 :] for at in range(len(name) + 1))

    return not set(shortened(first)).isdisjoint(shortened(second))
