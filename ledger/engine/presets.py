"""Presets: ready-made sets of house rules in a game's TOML files. `preset=NAME` expands to that file's settings."""

from collections.abc import Mapping

from ledger.engine.game import Game
from ledger.model import names
from ledger.model.house_rules import Value, readers
from ledger.model.house_rules.toml import flattened

KEY = "preset"


def spelled_out(game: Game, settings: Mapping[str, Value]) -> dict[str, Value]:
    """Return the settings with `preset` expanded. Settings that are given explicitly override the preset's."""
    others = {key: value for key, value in settings.items() if key.strip().lower() != KEY}
    chosen = next((value for key, value in settings.items() if key not in others), None)
    if chosen is None or not game.setup.presets:
        return dict(settings)
    from importlib.resources import files

    import tomli  # imported late, so that other commands start faster

    name = readers.read(KEY, chosen, readers.one_of(*game.setup.presets))
    preset = dict(flattened(tomli.loads(files(game.setup.presets[name]).joinpath(f"{name}.toml").read_text("utf-8"))))
    return overridden(preset, others)


def overridden(settings: dict[str, Value], changes: Mapping[str, Value]) -> dict[str, Value]:
    """Return the settings with some changed. Two spellings of one key count as the same key."""
    spelled = {names.slug(key): key for key in settings}
    return settings | {spelled.get(names.slug(key), key): value for key, value in changes.items()}
