"""The names of a merge. Both copies may have added a Wolf, and those are two wolves."""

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
        """Match the events of one entry in both copies. Return the newcomers who have another name here."""
        for event in theirs:
            if isinstance(event, events.Renamed):  # if that was set aside here, they keep their name
                self._here[event.name] = self._here.get(event.who, event.who)
        added = ([it.who for it in each if isinstance(it, events.CharacterAdded)] for each in (theirs, ours))
        renamed = {there: here for there, here in zip(*added, strict=False) if there != here}
        self._here |= renamed
        return renamed

    def translated(self, world: World, command: Command, happened: Sequence[events.Event] = ()) -> Command:
        """Return a command with this copy's names. A newcomer in `happened` whose name is taken gets a free one."""
        whole = as_played(world.game, with_names(world.game, command, lambda name: self.here(world, name)))
        added = [it for it in happened if isinstance(it, events.CharacterAdded)]
        taken = {it.who for it in added if _clash(world, it)}
        spoken_for = {it.who for it in added}

        def own(name: str) -> str:
            if name not in taken:
                return self._here.get(name, name)
            stem = name[: limits.NAME_LENGTH - 5].rstrip(digits)
            tries = (f"{stem}{number}" for number in count(max(2, world.next_number(stem))))
            spoken_for.add(free := next(it for it in tries if it not in spoken_for))
            return free

        if isinstance(whole, Roster):
            whole = structs.replace(whole, rows=tuple(structs.replace(row, name=own(row.name)) for row in whole.rows))
        elif isinstance(whole, NewCharacter) and whole.count:
            number = self._here.get(whole.newcomers[0], "").removeprefix(whole.name)
            first = world.next_number(whole.name) if taken else int(number) if number.isdecimal() else whole.first
            whole = structs.replace(whole, first=first)
        elif isinstance(whole, NewCharacter | Arrive) and whole.name:
            whole = structs.replace(whole, name=own(whole.name))
        return whole


def _clash(world: World, added: events.CharacterAdded) -> bool:
    """Check whether someone else has a newcomer's name. A hero with the very same sheet was only added twice."""
    found = world.ever_named(added.who)
    return found is not None and (added.sheet.npc or found.sheet != added.sheet)
