"""Plug-ins: finding them, and putting their commands into and out of the form that the log keeps."""

import glob
import logging
import sys

import msgspec

from ledger.commands import Command, PluginCommand
from ledger.commands.fields import name_of
from ledger.commands.spelling import spell
from ledger.engine.declarations import check_rulings
from ledger.engine.registry import COMMANDS, HANDLERS
from ledger.errors import MissingPlugin
from ledger.machines.ladders import FROM_PLUGINS, STAGED_MACHINES
from ledger.values.registries import all_or_none

GROUP = "wound_ledger.plugins"
_DISTRIBUTIONS: dict[str, str] = {}  # the name to install each plug-in by, by the name that it is imported by


def load_plugins() -> None:
    """Import each, and so let it enter its rules. One that fails is reported, and then counts as missing."""
    if not _any_installed():
        return
    from importlib.metadata import entry_points

    built_in = set(STAGED_MACHINES)
    for point in sorted(entry_points(group=GROUP), key=lambda point: point.name):
        name = point.dist.name if point.dist else point.name
        _DISTRIBUTIONS[point.module.partition(".")[0]] = name
        try:
            with all_or_none():
                point.load()
                check_rulings()
        except Exception as error:
            logging.getLogger("ledger").warning("The plug-in %s could not be loaded: %r", name, error)
    FROM_PLUGINS.update(STAGED_MACHINES.keys() - built_in)


def _any_installed() -> bool:
    """Importing importlib.metadata would slow every command, so it is asked only where there is an answer."""
    for folder in sys.path:
        for name in glob.iglob(f"{glob.escape(folder or '.')}/*-info/entry_points.txt"):  # noqa: PTH207
            with open(name, "rb") as file:  # noqa: PTH123
                if GROUP.encode() in file.read():
                    return True
    return False


def is_built_in(kind: type[Command]) -> bool:
    return kind.__module__.startswith("ledger.")


def as_stored(command: Command) -> Command:
    if is_built_in(type(command)):
        return command
    package = type(command).__module__.partition(".")[0]
    return PluginCommand(_DISTRIBUTIONS.get(package, package), spell(command), msgspec.to_builtins(command))


def to_decide(command: Command) -> Command:
    if not isinstance(command, PluginCommand):
        return command
    needs = f"`{command.line}` cannot be decided without the plug-in {command.plugin}"
    kind = COMMANDS.get(str(command.data.get("command")))
    if kind not in HANDLERS or kind is None:
        raise MissingPlugin(f"{needs}, which is not installed")
    try:
        return msgspec.convert(command.data, kind)
    except msgspec.ValidationError as error:
        raise MissingPlugin(f"{needs}, and the one installed has another `{name_of(kind)}` ({error})") from None
