"""A command as it was typed, made into one that means the same whenever it is decided again."""

from typing import Any

from msgspec import structs

from ledger import commands
from ledger.commands.fields import Field, fields_of
from ledger.engine.registry import RESOLVERS
from ledger.errors import Invalid
from ledger.state import World
from ledger.values import names
from ledger.values.facts import WHOLE_BODY
from ledger.values.gametime import format_duration, parse_duration
from ledger.values.house_rules import HouseRules


def resolve(world: World, command: commands.Command) -> commands.Command:
    """Spell out names, locations and durations, and let the rules spell out what only they know."""
    if isinstance(command, commands.Init):
        command = structs.replace(command, house_rules=HouseRules().changed(command.house_rules).spelled())
    changes: dict[str, Any] = {}
    for field in fields_of(type(command)):
        typed = getattr(command, field.name)
        if field.role in RESOLVERS:
            changes[field.name] = RESOLVERS[field.role](world, typed, changes.get("name", ""))
        elif isinstance(typed, tuple) and field.role:
            changes[field.name] = tuple(dict.fromkeys(world.character(each).name for each in typed))
        elif typed is not None and field.role:
            changes[field.name] = _resolved(world, field, typed, changes.get("name", ""))
    if isinstance(damage := getattr(command, "damage", None), str) and damage.strip().isdecimal():
        raise Invalid(f"give damage as the number {damage.strip()}, not as text")
    return structs.replace(command, **changes)


def _resolved(world: World, field: Field, typed: str, subject: str) -> str:
    match field.role:
        case "character":
            return world.character(typed).name
        case "location":
            body = world.character(subject).locations
            choices = [*body, WHOLE_BODY] if WHOLE_BODY in field.metavar else body
            return names.match_slug(typed, choices, f"a location of {subject}")
        case "duration":
            return format_duration(parse_duration(typed), gap="")
    if not (line := names.one_line(typed)):
        raise Invalid(f"{field.key} is blank")
    # Whoever dealt a blow may be a stranger, so only a whole name is taken for a character's.
    known = world.named(line) if field.name == "by" else None
    return known.name if known else line
