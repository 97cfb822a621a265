"""What a player may write: care that their character gives, their character's own actions, and public notes."""

from collections.abc import Iterator

from msgspec import structs

from ledger.engine.decide import decide
from ledger.engine.labels import meaning_of
from ledger.engine.playing import in_play, require_no_throws_for_npcs
from ledger.engine.remedies import by_merit
from ledger.engine.targets import among, for_each_target, may_name_several, named_singly, targets
from ledger.engine.world import World
from ledger.errors import Option, Refused
from ledger.model import names
from ledger.model.character import Character
from ledger.model.commands import Command, GiveEffect
from ledger.model.commands.fields import Field, fields_of, name_of, patient_of
from ledger.model.house_rules import HouseRules


def played_by(world: World, player: str) -> list[Character]:
    """Return a player's characters, living or dead. One who is hidden is left out."""
    wanted = names.fold(player)
    return [it for it in world.cast() if names.fold(it.sheet.player or "") == wanted and wanted and not it.sheet.hidden]


def may_fill(field: Field, rules: HouseRules) -> bool:
    """Return whether a player may fill a field. They may type a roll only by the house rule."""
    return rules.players_roll != "ledger" if _takes_throws(field) else not field.referees


def _takes_throws(field: Field) -> bool:
    return field.is_roll or field.name == "throw"


def as_player(seen: World, today: World, player: str, command: Command) -> Command:
    """Return a player's command with its names resolved and its medic chosen. Raises `Refused` if they may not give it.

    `seen` is the world as the players know it, so that no refusal here can depend on a secret.
    """
    if not (own := played_by(seen, player)):
        raise Refused(f"{player} plays no character here: the referee gives them one with `edit NAME --player`")
    is_playing = command.in_play and seen.rules.players_may == "play"
    if command.by_players is None and not is_playing:
        raise Refused(
            f"`{name_of(command)}` is for the referee: players can give care, act for their own characters, "
            "and write notes" + ". With the house rule players_may=play they can give it too" * command.in_play
        )
    for field in fields_of(type(command)):
        if getattr(command, field.name) != field.default and not may_fill(field, seen.rules):
            why = "the ledger rolls for players" if _takes_throws(field) else "that is for the referee"
            raise Refused("leave out ", Option(field.key), f": {why}")
    require_no_throws_for_npcs(seen, command)
    if is_playing:
        return as_meant(seen, today, in_play(seen, own, player, command))
    if command.by_players == "own":
        _require_own(own, player, *targets(seen, patient_of(command) or ""))
    if command.by_players == "care":
        return _from_own(seen, today, command, own, player)
    return as_meant(seen, today, command)


def as_meant(seen: World, today: World, command: Command) -> Command:
    """Return the command with its names resolved in `seen`. Members of a group who would be refused are left out."""
    meant = among(seen, today, command)
    if isinstance(meant, GiveEffect) and meaning_of(seen, meant)[1] == "label":  # even if an affliction has that name
        meant = structs.replace(meant, label=True)
    if not may_name_several(seen, command):
        return meant
    required = named_singly(seen, command)
    each = {patient_of(it) or "": it for it in for_each_target(today, meant)}
    kept = [it for it in each if today.character(it).public_names[-1] in required or _is_accepted(today, each[it])]
    return structs.replace(meant, name=",".join(kept)) if kept else meant


def _require_own(own: list[Character], player: str, *named: str) -> None:
    if other := next((name for name in named if name not in [each.name for each in own]), None):
        raise Refused(f"{other} is not {player}'s character")


def _from_own(seen: World, today: World, care: Command, own: list[Character], player: str) -> Command:
    """Have one of the player's characters give the care: the one named, or else the most skilled who can."""
    giver = next((it for it in fields_of(type(care)) if it.name != "name" and it.role in ("medic", "character")), None)
    if giver and (named := getattr(care, giver.name)):
        _require_own(own, player, *targets(seen, named))
        return as_meant(seen, today, care)
    patient = seen.named(patient_of(care) or "")
    able = by_merit(seen, own, patient, care.calls_for) if giver else [each for each in own if not each.incapacitated]
    if not able:
        raise Refused(f"{player} has no {'medic' if giver else 'character'} who is able to act")
    options = [as_meant(seen, today, structs.replace(care, **({giver.name: it.name} if giver else {}))) for it in able]
    return options[0] if len(options) == 1 else next((it for it in options if _is_accepted(today, it)), options[0])


def _is_accepted(world: World, command: Command) -> bool:
    try:
        return all(decide(world, each, 0) for each in for_each_target(world, command))
    except Refused:
        return False


def offered_to(world: World, player: str) -> Iterator[type[Command]]:
    """Yield the commands that a player could give now."""
    own = played_by(world, player)
    for kind in world.game.story_commands.values() if own else ():
        if kind.by_players == "care":
            needs_medic = any(field.role == "medic" for field in fields_of(kind))
            if any(each.is_medic if needs_medic else not each.incapacitated for each in own):
                yield kind
        elif kind.by_players or (kind.in_play and world.rules.players_may == "play"):
            yield kind
