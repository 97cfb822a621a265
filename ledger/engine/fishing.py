"""The rules that keep a player from rolling until the dice fall well."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ledger.engine.decide import decide
from ledger.engine.dice import LoadedCup
from ledger.engine.entries import Entry, Passage
from ledger.engine.targets import for_each_target
from ledger.engine.world import World
from ledger.engine.wrapping import to_decide
from ledger.errors import Refused
from ledger.model import names
from ledger.model.commands import Command
from ledger.model.commands.spans import as_span
from ledger.model.events import CharacterEvent, Event


def require_no_dice(action: Iterable[Entry]) -> None:
    if any(_rolls(entry.events) for entry in action):
        raise Refused("dice were rolled for that, so only the referee can undo it")


def require_first_throw(world: World, player: str, command: Command, this_second: Iterable[Passage]) -> None:
    """Refuse a roll that this player, or the character who acts, has made already since the clock last moved.

    Another player's medic may try as well, and what the clock itself rolled does not count.
    """
    earlier = [it for it in this_second if _rolls(it.step.events) and not as_span(it.step.command)]
    for happened in _rehearsed(world, command) if earlier else ():
        wanted = _rolls(_until_paid_for(world, happened))
        for passage in earlier:
            same_hand = names.fold(passage.author or "") == names.fold(player)
            if (same_hand or _actor(passage.step.events) == _actor(happened)) and wanted & _rolls(passage.step.events):
                raise Refused("that roll has been made already: it can be made again once the clock has moved")


def _rehearsed(world: World, command: Command) -> Iterator[tuple[Event, ...]]:
    """Yield what the command would do to each target. Its dice are loaded, so that a refusal foretells nothing."""
    with suppress(Refused):  # it is refused for that reason when it is given
        for each in for_each_target(world, to_decide(world.game, command)):
            yield decide(world, each, 0, LoadedCup(max)).events


def _until_paid_for(world: World, happened: Iterable[Event]) -> Iterator[Event]:
    """Leave out what follows the spending of something: a second hit die is no second try."""
    for event in happened:
        if world.game.gist(event).spends:
            return
        yield event


def _rolls(happened: Iterable[Event]) -> set[tuple[str, str, str | None]]:
    about = (event for event in happened if isinstance(event, CharacterEvent))
    return {(event.who, roll.rule, roll.location) for event in about for roll in event.rolls()}


def _actor(happened: Iterable[Event]) -> str | None:
    about = [event for event in happened if isinstance(event, CharacterEvent)]
    return next(filter(None, [*(event.doer for event in about), *(event.who for event in about)]), None)
