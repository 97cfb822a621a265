"""A character's place at the table: their side, their player and their alias."""

from typing import Any, TypeVar

from msgspec import structs

from ledger.engine.scene import Scene
from ledger.errors import Invalid, Option, Refused, blaming
from ledger.games.common.cast import require_free
from ledger.model import events, names
from ledger.model.commands.setup import Seating, SheetCommand
from ledger.model.house_rules.readers import NONE
from ledger.model.names import NPCS, PARTY
from ledger.model.sheet import Sheet

_Sheet = TypeVar("_Sheet", bound=Sheet)


def seated(scene: Scene, sheet: _Sheet, given: Seating | SheetCommand, *, joining: bool) -> _Sheet:
    """Return the sheet with the `Seating` options of a command, or of a roster's row, applied."""
    if given.ally and given.side and names.fold(given.side) != PARTY:
        raise Invalid("an ally is on the party's side, so give ", Option("ally"), " or ", Option("side"), ", not both")
    side, npc = sheet.side, sheet.npc or bool(given.ally)
    if given.ally:
        side = PARTY
    elif given.side:
        side = _side(scene, given.side)
    elif given.ally is False and side == PARTY:
        side = None
    player = _kept(given.player, sheet.player)
    if player and names.fold(player) == names.REFEREE:  # as a roster's Player column may well say
        player = None
    # Numbers stay secret unless it is clear that this is a player's character.
    npc = npc or (joining and not player and bool(given.alias or side not in (None, PARTY)))
    alias = _kept(given.alias, sheet.alias) if npc or given.alias else None
    if alias and not npc:
        raise Refused("only an NPC can have an alias: add ", Option("npc"), field="alias")
    if alias and alias != sheet.alias:
        with blaming("alias"):
            require_free(scene, alias, {names.fold(it): it for it in scene.world.playing}, "choose another alias")
        alias = scene.world.free_alias(alias)  # a correction or a merge may have given it to another
    usual = side == (NPCS if npc else PARTY)
    return structs.replace(sheet, npc=npc, side=None if usual else side, player=player, alias=alias)


def edit_alias_of_the_departed(scene: Scene, command: Any) -> bool:
    """Handle an `edit` of nothing but the alias of someone dead or retired. Return whether it was one."""
    character = scene.anyone(command.name)
    only_alias = command.alias and command == type(command)(name=command.name, alias=command.alias)
    if character.name in scene.world.playing or not only_alias:
        return False
    sheet = seated(scene, character.sheet, command, joining=False)
    changed = ("alias",) if sheet != character.sheet else ()
    scene.record(events.SheetEdited(scene.now, "G1", character.name, sheet, changed, origin=scene.entry))
    return True


def _kept(typed: str | None, old: str | None) -> str | None:
    return old if typed is None else None if names.fold(typed) == NONE else names.one_line(typed)


def _side(scene: Scene, typed: str) -> str | None:
    if (side := names.fold(typed)) == NONE:
        return None
    if side == "hidden" or "," in side or ".." in side or side.startswith("-"):
        raise Invalid(f"{typed!r} cannot be the name of a side, since it has a meaning among targets", field="side")
    if found := scene.world.ever_named(side):
        raise Refused(f"{found.name} is a character: give the side another name", field="side")
    return side
