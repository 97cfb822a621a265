"""The stored form of a plug-in's command, which can be read even if the plug-in is missing."""

from typing import Any

from ledger.model.commands.base import Command, Text, Word


class PluginCommand(Command, frozen=True, tag="plug-in"):
    """A command of the package `plugin`: `data` is its JSON, and `line` is how it is typed."""

    plugin: Word
    line: Text
    data: dict[str, Any]
