"""Finding the plug-ins that are installed."""

import glob
import logging
import sys

from ledger.engine.game import Game

GROUP = "wound_ledger.plugins"
_DISTRIBUTIONS: dict[str, str] = {}  # the name to install each plug-in by, by the name that it is imported by


def load_plugins(game: Game) -> None:
    """Import each, and so let it enter its rules. One that fails is reported, and then counts as missing."""
    if not _any_installed():
        return
    from importlib.metadata import entry_points

    built_in = set(game.machines)
    for point in sorted(entry_points(group=GROUP), key=lambda point: point.name):
        name = point.dist.name if point.dist else point.name
        _DISTRIBUTIONS[point.module.partition(".")[0]] = name
        try:
            with game.all_or_none():
                point.load()
                game.check_rulings()
        except Exception as error:
            logging.getLogger("ledger").warning("The plug-in %s could not be loaded: %r", name, error)
    for name in game.machines.keys() - built_in:
        game.machines[name].fixed = False
    for kind in game.handlers:  # a program may have imported a plug-in before its distribution was known
        if kind.from_plugin:
            kind.from_plugin = distribution_of(kind)


def _any_installed() -> bool:
    """Importing importlib.metadata would slow every command, so it is asked only where there is an answer."""
    for folder in sys.path:
        for name in glob.iglob(f"{glob.escape(folder or '.')}/*-info/entry_points.txt"):  # noqa: PTH207
            with open(name, "rb") as file:  # noqa: PTH123
                if GROUP.encode() in file.read():
                    return True
    return False


def distribution_of(kind: type) -> str | None:
    """Return the name to install a class's plug-in by, or None for a class of the product's own."""
    package = kind.__module__.partition(".")[0]
    return None if package == "ledger" else _DISTRIBUTIONS.get(package, package)
