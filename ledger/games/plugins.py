"""Discovery and loading of installed plug-ins."""

import glob
import logging
import sys

from ledger.engine.game import Game

GROUP = "wound_ledger.plugins"
_DISTRIBUTIONS: dict[str, str] = {}  # each plug-in's import name -> its distribution name


def load_plugins(game: Game) -> None:
    """Import each plug-in, so that it registers its rules. One that fails is logged and treated as missing."""
    if not _any_installed():
        return
    from importlib.metadata import entry_points

    built_in = set(game.play.machines)
    for point in sorted(entry_points(group=GROUP), key=lambda point: point.name):
        name = point.dist.name if point.dist else point.name
        _DISTRIBUTIONS[point.module.partition(".")[0]] = name
        try:
            with game.all_or_none():
                point.load()
                game.rulebook.check_rulings()
        except Exception as error:
            logging.getLogger("ledger").warning("The plug-in %s could not be loaded: %r", name, error)
    for name in game.play.machines.keys() - built_in:
        game.play.machines[name].fixed = False
    for kind in game.play.handlers:  # a program may have imported a plug-in before its distribution was known
        if kind.from_plugin:
            kind.from_plugin = distribution_of(kind)


def _any_installed() -> bool:
    """Return whether any plug-in is installed, without importing importlib.metadata, which would slow every command."""
    for folder in sys.path:
        for name in glob.iglob(f"{glob.escape(folder or '.')}/*-info/entry_points.txt"):  # noqa: PTH207
            with open(name, "rb") as file:  # noqa: PTH123
                if GROUP.encode() in file.read():
                    return True
    return False


def distribution_of(kind: type) -> str | None:
    """Return the distribution name of the plug-in that defines a class, or None for a built-in class."""
    package = kind.__module__.partition(".")[0]
    return None if package == "ledger" else _DISTRIBUTIONS.get(package, package)
