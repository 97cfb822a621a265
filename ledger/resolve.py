"""A command as it was typed, made into one that means the same whenever it is decided again."""

from typing import Any

from msgspec import structs

from ledger import commands, names
from ledger.commands.fields import Field, fields_of
from ledger.errors import Invalid, Refused
from ledger.gametime import format_duration, parse_duration
from ledger.house_rules import HouseRules
from ledger.rules import referee, weapons
from ledger.rules.sheets import WHOLE_BODY
from ledger.state import World


def resolve(world: World, command: commands.Command) -> commands.Command:
    """Spell out names, locations, durations and the implied medic."""
    if isinstance(command, commands.Init):
        command = structs.replace(command, house_rules=HouseRules().changed(command.house_rules).spelled())
    changes: dict[str, Any] = {}
    for field in fields_of(type(command)):
        typed = getattr(command, field.name)
        if field.role == "medic" and typed is None:
            changes[field.name] = _only_medic(world)
        elif isinstance(typed, tuple) and field.role:
            changes[field.name] = tuple(dict.fromkeys(world.character(each).name for each in typed))
        elif typed is not None and field.role:
            changes[field.name] = _resolved(world, field, typed, changes.get("name", ""))
    if isinstance(damage := getattr(command, "damage", None), str) and damage.strip().isdecimal():
        raise Invalid(f"give damage as the number {damage.strip()}, not as text")
    return structs.replace(command, **changes)


def _resolved(world: World, field: Field, typed: str, subject: str) -> str:
    match field.role:
        case "character" | "medic":
            return world.character(typed).name
        case "location":
            body = world.character(subject).locations
            choices = [*body, WHOLE_BODY] if WHOLE_BODY in field.metavar else body
            return names.match_slug(typed, choices, f"a location of {subject}")
        case "duration":
            return format_duration(parse_duration(typed), gap="")
        case "condition":
            return referee.condition_named(typed, world.character(subject))
    if not (line := names.one_line(typed)):
        raise Invalid(f"{field.key} is blank")
    if field.role == "weapon":
        return weapons.known_name(line, world.rules)
    # Whoever dealt a blow may be a stranger, so only a whole name is taken for a character's.
    known = world.named(line) if field.name == "by" else None
    return known.name if known else line


def _only_medic(world: World) -> str:
    skilled = [character for character in world.playing.values() if character.sheet.medic_skill is not None]
    able = [character.name for character in skilled if character.is_medic]
    if len(able) == 1:
        return able[0]
    if able:
        raise Refused(f"say who with --medic: {names.listing(able, 'or')}")
    if skilled:
        raise Refused(
            f"this needs a medic, and every one is incapacitated ({names.listing([c.name for c in skilled])})"
        )
    raise Refused("this needs a medic, and nobody in play has the skill: see `edit --medic-skill`")
