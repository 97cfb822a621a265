"""Slices: the story reduced to a few characters.

Dice are seeded per character, so those in a slice get the same results as in the whole story, as long as nobody outside
it acts on them.
"""

from collections.abc import Collection, Iterable, Iterator

from msgspec import structs

from ledger.engine.entries import Step
from ledger.engine.game import Game
from ledger.engine.world import World
from ledger.engine.wrapping import NotInGame, as_played
from ledger.errors import MissingPlugin
from ledger.model import commands, events
from ledger.model.commands.fields import patient_of
from ledger.model.commands.naming import named_in
from ledger.model.commands.spans import as_span


class TooNarrow(Exception):
    """An error that means a slice must also include `names` or, if there are none, everyone."""

    def __init__(self, *names: str) -> None:
        self.names = names


def sliced(world: World, steps: Iterable[Step], names: Collection[str]) -> tuple[World, Iterator[Step]]:
    """Return the world and steps reduced to some characters. `names` must include every name that each has had.

    Iterating over the steps raises `TooNarrow` if a character outside the slice acts on one inside it.
    """
    return (few := world.only(*names)), _steps(few, steps, names, list(_bound_up_with(world, names)))


def _bound_up_with(world: World, names: Collection[str]) -> Iterator[str]:
    """Yield those in a fight, whose lives decide when rounds end; and whoever shares a held effect with the slice."""
    yield from (place.name for place in world.fight.order) if world.fight else ()
    for bearer in world.playing.values():
        for giver in (world.name_now(it.by or "") for it in bearer.effects if it.held):
            yield from (giver, bearer.name) if giver in names or bearer.name in names else ()


def _steps(world: World, steps: Iterable[Step], names: Collection[str], needed: list[str]) -> Iterator[Step]:
    _require(needed, names)
    sheets = [character.sheet for character in world.playing.values()]
    for step in steps:
        if command := _share(_unwrapped(world.game, step.command), names):
            step = _narrowed(step, command, names)
            given = (it for it in step.events if isinstance(it, events.CharacterAdded | events.SheetEdited))
            sheets += [event.sheet for event in given if event.who in names]
            # Limited care is shared with everyone, in the slice or not.
            span = as_span(command)
            if any(it.care_is_limited if span and span.attending else it.has_supplies for it in sheets):
                raise TooNarrow
            yield step


def _unwrapped(game: Game, command: commands.Command) -> commands.Command:
    try:
        return as_played(game, command)
    except MissingPlugin:
        return command  # it is refused if it ever has to be decided
    except NotInGame:
        raise TooNarrow from None


def _share(command: commands.Command, names: Collection[str]) -> commands.Command | None:
    """Return the part of a command that concerns the slice, or None if no part does."""
    match command:
        case commands.Span():
            _require(command.attending, names)
            listed = ("moved", "except_") if isinstance(command, commands.Rest) else ("moved",)
            kept = {field: tuple(name for name in getattr(command, field) if name in names) for field in listed}
            return structs.replace(command, **kept)
        case commands.NewCharacter():
            return command if any(name in names for name in command.newcomers) else None
        case commands.Roster():
            folded = {name.casefold() for name in names}
            rows = tuple(row for row in command.rows if row.name.casefold() in folded)
            return structs.replace(command, rows=rows) if rows else None
        case commands.Retire():
            leaving = tuple(name for name in command.names if name in names)
            return commands.Retire(leaving) if leaving else None
        case commands.Rename():
            return command if command.old in names else None
        case commands.Note():
            return None
        case commands.SetOrder():
            _require(named_in(command), names)
        case commands.GiveEffect(held=True) if command.by in names:  # it ends what they held before
            _require([command.name], names)
    if (patient := patient_of(command)) is not None:
        if patient not in names:
            return None
        _require(named_in(command), names)
    return command


def _require(actors: Iterable[str], names: Collection[str]) -> None:
    if outsiders := [name for name in actors if name not in names]:
        raise TooNarrow(*outsiders)


def _narrowed(step: Step, command: commands.Command, names: Collection[str]) -> Step:
    # The others of an `add --count` stay in the world, unhurt, since deciding it again would add them anyway.
    own = (it for it in step.events if not isinstance(it, events.CharacterEvent) or it.who in names)
    adds = not isinstance(command, commands.Roster) and any(type(it) is events.CharacterAdded for it in step.events)
    kept = step.events if adds else tuple(own)
    return structs.replace(step, command=command, events=kept)
