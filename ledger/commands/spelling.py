"""A command as the line that would give it."""

import shlex
from typing import Any

from ledger.commands.base import Command
from ledger.commands.fields import Field, fields_of, name_of
from ledger.commands.plugin import PluginCommand
from ledger.commands.setup import AddRoster, Init


def spell(command: Command) -> str:
    """The command as typed after `wounds`, quoted for a shell."""
    if isinstance(command, PluginCommand):
        return command.line
    if isinstance(command, AddRoster):  # typed as a file's name, which the log does not keep
        return f"add --from ROSTER  # {', '.join(row.name for row in command.rows)}"
    arguments: list[str] = []
    options: list[str] = []
    inner = ""
    for field in fields_of(type(command)):
        value = getattr(command, field.name)
        if isinstance(value, Command):
            inner = " " + spell(value)
        elif value != field.default and not (isinstance(command, Init) and field.name == "house_rules"):
            (arguments if field.positional else options).extend(_words(field, value))
    dashed = any(argument.startswith("-") for argument in arguments)
    words = [*options, "--", *arguments] if dashed else [*arguments, *options]
    return " ".join([name_of(command), *map(quoted, words)]) + inner


def _words(field: Field, value: Any) -> list[str]:
    if isinstance(value, dict):
        return [f"{key}={setting}" for key, setting in value.items()]
    if isinstance(value, bool):
        return [field.flag if value else "--no-" + field.flag.removeprefix("--")]
    values = [str(each) for each in (value if isinstance(value, tuple) else [value])]
    return values if field.positional else [word for each in values for word in (field.flag, each)]


def is_bare(word: str) -> bool:
    """Whether a shell takes it without quotes. shlex would quote every accent."""
    return all(letter.isalnum() or letter in "-_=+,.:%@/" for letter in word)


def quoted(word: str) -> str:
    if is_bare(word):
        return word
    return shlex.quote(word) if any(letter in word for letter in '"$`\\!') else f'"{word}"'
