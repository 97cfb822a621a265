"""Formatting of commands as command lines. Typing the line gives the same command, except for `init`."""

import shlex
from typing import Any

from msgspec import Struct, structs

from ledger.model.calendar import Calendar
from ledger.model.commands.base import Command
from ledger.model.commands.corrections import PartialCommand
from ledger.model.commands.fields import Field, fields_of, name_of
from ledger.model.commands.setup import Arrive, Init, Roster, UseGame
from ledger.model.commands.spans import NOW, Span
from ledger.model.commands.wrapped import Wrapped


def spell(command: Command, calendar: Calendar | None = None) -> str:
    """Return the command as typed after `wounds`, quoted for a shell. With a `calendar`, times use its format."""
    if isinstance(command, Wrapped):
        return command.line
    if isinstance(command, Roster):  # the log keeps its rows, and not the file's name
        rows = (_line(_words(structs.replace(row, row=None), None)) for row in command.rows)
        return _line(["add", *(word for row in rows for word in ("--row", row))])
    if isinstance(command, UseGame):  # the log keeps the file's text, and not its name
        return f"{name_of(command)} {quoted(command.game or 'FILE')}"
    if isinstance(command, PartialCommand):
        return _line([word for key, it in command.fields.items() for word in (f"--{key.replace('_', '-')}", str(it))])
    if isinstance(command, Arrive):
        return _line(["add", *filter(None, [command.name]), "--from", "FILE"])
    if isinstance(command, Init):
        command = structs.replace(command, house_rules={}, definition=None)
    if isinstance(command, Span) and command.duration == "0s":  # one that stopped at once; `wait 0s` is refused
        command = structs.replace(command, duration=None, until=NOW)
    line = " ".join([name_of(command), *map(quoted, _words(command, calendar))])
    if isinstance(inner := getattr(command, "new", None), Command):
        spelled = spell(inner, calendar)
        # The outer command would take the inner one's `--` for its own.
        return f"{line} -- {spelled}" if " -- " in spelled else f"{line} {spelled}"
    return line


def spell_option(field: Field, value: Any) -> str:
    return _line(_of_field(field, value))


def _line(words: list[str]) -> str:
    return " ".join(map(quoted, words))


def _words(given: Struct, calendar: Calendar | None) -> list[str]:
    arguments: list[str] = []
    options: list[str] = []
    for field in fields_of(type(given)):
        value = getattr(given, field.name)
        if field.role == "moment" and calendar and calendar.start is not None and str(value).lower().startswith("day"):
            value = calendar.format(calendar.parse(value))
        if value != field.default and field.role != "command":
            (arguments if field.positional else options).extend(_of_field(field, value))
    dashed = any(argument.startswith("-") for argument in arguments)
    return [*options, "--", *arguments] if dashed else [*arguments, *options]


def _of_field(field: Field, value: Any) -> list[str]:
    if isinstance(value, dict):
        return [f"{key}={setting}" for key, setting in value.items()]
    if isinstance(value, bool):
        return [field.flag if value else "--no-" + field.flag.removeprefix("--")]
    values = [str(each) for each in (value if isinstance(value, tuple) else [value])]
    if field.positional:
        return values
    return [
        word for each in values for word in ([f"{field.flag}={each}"] if each.startswith("-") else [field.flag, each])
    ]


def is_bare(word: str) -> bool:
    """Return whether a word needs no shell quoting. Unlike shlex, this leaves accented letters unquoted."""
    return all(letter.isalnum() or letter in "-_=+,.:%@/" for letter in word)


def quoted(word: str) -> str:
    if is_bare(word):
        return word
    return shlex.quote(word) if any(letter in word for letter in '"$`\\!') else f'"{word}"'
