"""The stored forms of commands that the product does not define, so that the log can be read without them."""

from typing import Any

from ledger.model.commands.base import Command, Text, Word


class Wrapped(Command, frozen=True):
    """A command as its JSON, `data`, and as the `line` that is typed for it."""

    line: str
    data: dict[str, Any]


class PluginCommand(Wrapped, frozen=True, tag="plug-in"):
    """A command of the package `plugin`: `data` is its JSON, and `line` is how it is typed."""

    line: Text
    plugin: Word


class Act(Wrapped, frozen=True, tag="act"):
    """A command that the game's file defines: `data` is its JSON, and `line` is how it is typed."""
