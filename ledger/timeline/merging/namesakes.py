"""Translating the other copy's names into ours. Both copies may have added a Wolf, and those are two wolves."""

from collections.abc import Sequence
from itertools import count
from string import digits

from msgspec import structs

from ledger.engine.resolve import with_names
from ledger.engine.world import World
from ledger.engine.wrapping import as_played
from ledger.model import events, limits
from ledger.model.commands import Arrive, Command, NewCharacter, Roster


class Names:
    """What each character of the other copy is called in this one."""

    def __init__(self) -> None:
        self._here: dict[str, str] = {}

    def here(self, world: World, theirs: str) -> str:
        return world.name_now(self._here.get(theirs, theirs))

    def learn(self, theirs: Sequence[events.Event], ours: Sequence[events.Event]) -> dict[str, str]:
        """Learn names from one entry's events in each copy. Return our name for each newcomer whom we renamed."""
        for event in theirs:
            if isinstance(event, events.Renamed):  # if the renaming was set aside here, the old name still serves
                self._here[event.name] = self._here.get(event.who, event.who)
        added = ([it.who for it in each if isinstance(it, events.CharacterAdded)] for each in (theirs, ours))
        renamed = {there: here for there, here in zip(*added, strict=False) if there != here}
        self._here |= renamed
        return renamed

    def translated(self, world: World, command: Command, happened: Sequence[events.Event] = ()) -> Command:
        """Return a command with this copy's names. A newcomer in `happened` whose name is taken gets a free one."""
        new = as_played(world.game, with_names(world.game, command, lambda name: self.here(world, name)))
        added = [it for it in happened if isinstance(it, events.CharacterAdded)]
        taken = {it.who for it in added if _name_is_taken(world, it)}
        spoken_for = {it.who for it in added}

        def name_for(name: str) -> str:
            if name not in taken:
                return self._here.get(name, name)
            stem = name[: limits.NAME_LENGTH - 5].rstrip(digits)
            tries = (f"{stem}{number}" for number in count(max(2, world.next_number(stem))))
            spoken_for.add(free := next(it for it in tries if it not in spoken_for))
            return free

        if isinstance(new, Roster):
            return structs.replace(new, rows=tuple(structs.replace(row, name=name_for(row.name)) for row in new.rows))
        if isinstance(new, NewCharacter) and new.count:  # Orc1 to Orc3 are renumbered together
            ending = self._here.get(new.newcomers[0], "").removeprefix(new.name)
            first = int(ending) if ending.isdecimal() else new.first
            return structs.replace(new, first=world.next_number(new.name) if taken else first)
        if isinstance(new, NewCharacter | Arrive) and new.name:
            return structs.replace(new, name=name_for(new.name))
        return new


def _name_is_taken(world: World, added: events.CharacterAdded) -> bool:
    """Check whether someone else has a newcomer's name. A hero with the same sheet is the same hero."""
    found = world.ever_named(added.who)
    return found is not None and (added.sheet.npc or found.sheet != added.sheet)
