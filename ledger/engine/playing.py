"""What the house rule `players_may=play` lets a player give: blows, healing and effects, and the end of their turn."""

from typing import Any

from msgspec import structs

from ledger.engine.targets import targets
from ledger.engine.world import World
from ledger.errors import Option, Refused
from ledger.model import commands, names
from ledger.model.bodies import EVERYTHING
from ledger.model.character import Character
from ledger.model.commands.base import Rolling
from ledger.model.commands.fields import fields_of, name_of, patient_of
from ledger.model.commands.naming import split_pair
from ledger.model.house_rules.readers import NONE


def in_play(seen: World, own: list[Character], player: str, command: commands.Command) -> commands.Command:
    """Return a command as one of the player's `own` characters gives it. Raises `Refused` if none of them may."""
    mine, whose_turn = [it.name for it in own], seen.fight and seen.fight.turn
    if isinstance(command, commands.Next):
        if whose_turn not in mine or command.to:
            raise Refused("a player can give `next` only on their own turn, and with no name")
        return command
    if isinstance(command, commands.Cure):
        return _what_they_gave(seen, mine, command)
    if isinstance(command, commands.Heal) and (command.close or names.slug(command.location or "") == EVERYTHING):
        raise Refused("healing all, or closing a wound, is for the referee: give an amount")
    by = getattr(command, "by", None)
    if name_of(command) == "hit" and set(targets(seen, patient_of(command) or "")) <= set(mine):
        # The answer must not depend on whether a hidden character has that name, or has the turn.
        if by and by != NONE and not seen.name_in(by):
            return _by(command, "someone")
        return command if by or whose_turn else _by(command, NONE)
    if by and seen.name_in(by) not in mine:
        raise Refused(f"{by} is not {player}'s character: leave out ", Option("by"))
    meant = [seen.name_in(by)] if by else [whose_turn] if whose_turn in mine else mine
    if not (able := [it.name for it in own if it.name in meant and not it.incapacitated]):
        raise Refused(f"{player} has no character who is able to act")
    return _by(command, able[0]) if command.by_whose_turn else command


def _by(command: Any, doer: str) -> commands.Command:
    given: commands.Command = structs.replace(command, by=doer)
    return given


def _what_they_gave(seen: World, mine: list[str], cure: commands.Cure) -> commands.Cure:
    wanted = names.slug(cure.condition)
    for name in targets(seen, cure.name):
        for effect in seen.character(name).effects:
            if effect.by in mine and effect.name and effect.gives[0].startswith(wanted):
                return commands.Cure(cure.name, effect.gives[0], given_by=effect.by)
    raise Refused("a player can cure only an effect that their own character gave")


def require_no_throws_for_npcs(seen: World, command: commands.Command) -> None:
    """Refuse a throw that a player types for an NPC's check. Care is the medic's check, whoever the patient is."""
    pairs = map(split_pair, command.throw if isinstance(command, Rolling) else ())
    named = [name for who, _ in pairs for name in targets(seen, who)]
    typed = (it for it in fields_of(type(command)) if it.is_roll and it.name != "location_roll")
    if command.by_players is None and any(getattr(command, it.name) is not None for it in typed):
        named += targets(seen, patient_of(command) or "")
    if any(character.sheet.npc and not character.sheet.player for character in map(seen.character, named)):
        raise Refused("an NPC's throws are for the referee")
