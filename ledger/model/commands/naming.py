"""Where a command names characters: by themselves, in pairs such as `Ann=12`, and in turns such as `end:Keya`."""

from collections.abc import Callable, Iterable
from typing import Any

from ledger.model.commands.base import Command
from ledger.model.commands.fields import Field, fields_of
from ledger.model.commands.fights import GiveEffect

DOERS = ("by", "given_by")  # these fields are free text, which may be a character's name
NAMING = ("character", "medic", "targets", "pairs", "turn")  # the roles of the fields that must name characters


def split_pair(text: str) -> tuple[str, str | None]:
    """Split `Ann=12` into the name and the value, which is None if there is no `=`."""
    name, equals, value = text.rpartition("=")
    return (name.strip(), value.strip()) if equals else (text.strip(), None)


def with_other_names(field: Field, value: Any, names_for: Callable[[str], Iterable[str]]) -> Any:
    """Return a field's value with each name, or group of targets, replaced by the names that it stands for."""
    if field.role == "pairs":
        pairs = map(split_pair, value)
        return tuple(name if given is None else f"{name}={given}" for who, given in pairs for name in names_for(who))
    if field.role == "turn":
        edge, _, whose = value.partition(":")
        return f"{edge}:{','.join(names_for(whose))}" if whose else value
    if isinstance(value, tuple):
        return tuple(name for each in value for name in names_for(each))
    return ",".join(names_for(value))


def named_in(command: Command) -> list[str]:
    """Return the characters whom a resolved command needs. Whoever only deals a blow is not one."""
    found: list[str] = []

    def note(name: str) -> list[str]:
        found.append(name)
        return [name]

    for field in fields_of(type(command)):
        is_a_holder = field.name == "by" and isinstance(command, GiveEffect) and command.held
        is_needed = field.role in NAMING and field.name != "throw"  # a throw that is not called for is ignored
        if (is_needed or is_a_holder) and (value := getattr(command, field.name)):
            with_other_names(field, value, note)
    return found
