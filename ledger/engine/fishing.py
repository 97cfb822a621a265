"""The rules that keep a player from trying again until the dice fall well, or an NPC does."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import takewhile

from ledger.engine.decide import decide
from ledger.engine.dice import LoadedCup
from ledger.engine.entries import Entry, Passage
from ledger.engine.game import Game
from ledger.engine.targets import for_each_target
from ledger.engine.world import World
from ledger.errors import Refused
from ledger.model import names
from ledger.model.commands import Command
from ledger.model.commands.fields import name_of
from ledger.model.commands.wrapped import Wrapped
from ledger.model.events import CharacterEvent, Event

_Purpose = tuple[str, str, str | None]  # what a roll was for: the character, the rule and the location


def require_no_dice(action: Iterable[Entry]) -> None:
    if any(_rolls(entry.events) for entry in action):
        raise Refused("dice were rolled for that, so only the referee can undo it")


def require_no_blow_on_an_npc(world: World, action: Iterable[Entry]) -> None:
    """Refuse to take back a blow on an NPC, or a player could find its health by trying numbers.

    Every such blow is refused alike, so that the answer cannot tell whether it brought a secret save.
    """
    for entry in action:
        on_npcs = (it for it in entry.events if (who := world.ever_named(it.subject or "")) and who.sheet.npc)
        if any(world.game.gist(event).attack for event in on_npcs):
            raise Refused("that blow fell on an NPC, so only the referee can undo it")


def require_first_throw(
    world: World, player: str, command: Command, this_second: Callable[[str], Iterable[Passage]]
) -> None:
    """Refuse a roll that this player, or the character who acts, has made already since the clock last moved.

    Another player's medic may try as well, and so may another kind of care. The clock's own rolls do not count.
    `this_second(name)` returns the steps of the current second that name that character.
    """
    for happened in _rehearsed(world, command) if command.by_players else ():  # a turn may have several blows
        wanted = free_rolls(world.game, happened)
        earlier = (it for patient in {who for who, *_ in wanted} for it in this_second(patient))
        for passage in (it for it in earlier if _kind(it.step.command) == _kind(command)):
            step, same_player = passage.step, names.fold(passage.author or "") == names.fold(player)
            if (same_player or _actor(step.events) == _actor(happened)) and wanted & _rolls(step.events):
                raise Refused(f"entry {step.entry} has that roll: it can be made again once the clock has moved")


def _kind(command: Command) -> str:
    return str(command.data.get("command")) if isinstance(command, Wrapped) else name_of(command)


def _rehearsed(world: World, command: Command) -> Iterator[tuple[Event, ...]]:
    """Yield the command's events for each target, with loaded dice so that a refusal gives no real roll away."""
    with suppress(Refused):  # the real command will meet the same refusal
        for each in for_each_target(world, command):
            yield decide(world, each, 0, LoadedCup(max)).events


def free_rolls(game: Game, happened: Iterable[Event]) -> set[_Purpose]:
    """Return the purpose of each roll made before anything was spent. A roll paid for, as a hit die is, is no retry."""
    return _rolls(takewhile(lambda event: not game.gist(event).spends, happened))


def _rolls(happened: Iterable[Event]) -> set[_Purpose]:
    about = (event for event in happened if isinstance(event, CharacterEvent))
    return {(event.who, roll.rule, roll.location) for event in about for roll in event.rolls()}


def _actor(happened: Iterable[Event]) -> str | None:
    about = [event for event in happened if isinstance(event, CharacterEvent)]
    return next(filter(None, [*(event.doer for event in about), *(event.who for event in about)]), None)
