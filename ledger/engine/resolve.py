"""Normalisation of a typed command, so that it means the same whenever it is replayed."""

from collections.abc import Callable
from typing import Any

from msgspec import structs

from ledger.engine.game import Game
from ledger.engine.targets import targets
from ledger.engine.world import World
from ledger.engine.wrapping import NotInGame, as_played
from ledger.errors import Invalid, NotFound, Refused
from ledger.model import commands, names
from ledger.model.bodies import WHOLE_BODY
from ledger.model.commands.fields import Field, fields_of
from ledger.model.gametime import TURN, format_duration, parse_duration, parse_rolled, with_dice_marked
from ledger.model.house_rules import stored_settings


def resolve(world: World, command: commands.Command) -> commands.Command:
    """Return the command with names, locations and durations in full, and the game's own resolvers applied."""
    if isinstance(command, commands.Reveal) and (stray := world.masked_stray(command.name)):
        return commands.Reveal(stray)
    command = _completed(world, command)
    changes: dict[str, Any] = {}
    for field in fields_of(type(command)):
        typed = getattr(command, field.name)
        try:
            if field.role in world.game.play.resolvers:
                changes[field.name] = world.game.play.resolvers[field.role](world, typed, changes.get("name", ""))
            elif isinstance(typed, tuple) and field.role:
                changes[field.name] = tuple(dict.fromkeys(name for each in typed for name in targets(world, each)))
            elif typed is not None and field.role not in (None, "file"):
                changes[field.name] = _resolved(world, field, typed, changes.get("name", ""))
            elif field.name in ("damage", "amount") and isinstance(typed, str) and typed.strip().isdecimal():
                raise Invalid(f"give {field.name} as the number {typed.strip()}, not as text")
        except Refused as refusal:
            refusal.field = field.key
            raise
    return structs.replace(command, **changes)


def _completed(world: World, command: commands.Command) -> commands.Command:
    if isinstance(command, commands.Init):
        rules = world.game.setup.usual_rules.changed(stored_settings(command.house_rules))
        command = structs.replace(command, house_rules=rules.spelled())
    if isinstance(command, commands.SetHouseRules):
        command = commands.SetHouseRules(stored_settings(command.changes))
    command = numbered_on(world, command)
    if isinstance(command, commands.Turn) and command.each is None and world.rules.turn != TURN:
        command = structs.replace(command, each="1 turn")  # store the length, in case the house rule changes
    rests = world.game.setup.rests
    if isinstance(command, commands.Rest) and rests and (command.duration or "")[:1].isalpha():
        length = rests[names.match_slug(command.duration or "", rests, "a duration, or a rest of this game")]
        command = structs.replace(command, duration=format_duration(length(world.rules), gap=""))
    if isinstance(command, commands.Span) and command.medic:
        first, *others = targets(world, command.medic)
        command = structs.replace(command, medic=first, medics=(*others, *command.medics))
    return command


def numbered_on(world: World, command: commands.Command) -> commands.Command:
    """Return the command with any `add --count` set to continue after the highest number already used."""
    if isinstance(command, commands.NewCharacter) and command.count and command.first is None:
        first = world.next_number(names.one_line(command.name))
        return structs.replace(command, first=first) if first > 1 else command
    return command


def with_names(game: Game, command: commands.Command, rename: Callable[[str], str]) -> commands.Command:
    """Return the command, unwrapped, with `rename` applied to each character name in it."""
    try:
        whole, changes = as_played(game, command), {}
    except NotInGame:  # it will be set aside
        return command
    for field in fields_of(type(whole)):
        if (value := getattr(whole, field.name)) and (field.role in ("character", "medic") or field.name == "by"):
            changes[field.name] = tuple(map(rename, value)) if isinstance(value, tuple) else rename(value)
    return structs.replace(whole, **changes)


def _resolved(world: World, field: Field, typed: str, subject: str) -> str:
    match field.role:
        case "character":
            return world.character(typed).name
        case "location":
            return _location(list(world.character(subject).locations), field.keywords, typed, subject)
        case "duration":
            text, turn = with_dice_marked(typed), world.rules.turn
            if field.name != "each" and parse_rolled(text, turn):  # the length of a turn cannot be dice
                return names.one_line(text).lower()
            return format_duration(parse_duration(text, turn=turn), gap="")
    if not (line := names.one_line(typed)):
        raise Invalid(f"{field.key} is blank")
    return world.name_in(line) or line if field.name == "by" else line


def _location(body: list[str], keywords: tuple[str, ...], typed: str, subject: str) -> str:
    """Resolve a typed location or keyword. Locations are tried first, so a keyword never shadows an abbreviation."""
    try:
        return names.match_location(typed, [*body, WHOLE_BODY] if WHOLE_BODY in keywords else body, subject)
    except NotFound:
        if names.slug(typed) in keywords:
            return names.slug(typed)
        raise
