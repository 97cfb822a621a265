"""House rules from a TOML file, or from KEY=VALUE words."""

import os
import re
from collections.abc import Iterable

from ledger import BadFile, Invalid
from ledger.engine import presets
from ledger.engine.ambiguity import require_once
from ledger.engine.game import Game
from ledger.model import limits, names
from ledger.model.house_rules import Value, stored_settings
from ledger.model.house_rules.toml import flattened
from wounds.inputs.text import read_text

# The time that tomli takes over a dotted key grows with the square of its parts.
_ENDLESS_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*+){{{limits.KEY_PARTS}}}""")


def from_file(game: Game, name: str) -> dict[str, Value]:
    """Read and validate house rules from a TOML file. If there is no such file, `name` may be a preset's name."""
    import tomli

    if name.lower() in game.setup.presets and not os.path.isfile(name):  # noqa: PTH113
        return {presets.KEY: name}
    text = read_text(name)
    for number, line in enumerate(text.split("\n"), 1):
        if not line.lstrip().startswith("#") and _ENDLESS_KEY.search(line):
            raise BadFile(f"{name}, line {number}: a key can have {limits.KEY_PARTS} dotted parts at the most")
    try:
        document = tomli.loads(text)
    except (ValueError, RecursionError) as error:
        reason = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise BadFile(f'{name} is not TOML: {reason}. A line looks like: rest_grace = "2h"') from None
    try:
        settings = presets.spelled_out(game, dict(flattened(document)))
        game.setup.usual_rules.changed(stored_settings(settings))
    except Invalid as error:
        raise BadFile(f"{name}: {error}") from None
    return settings


def from_words(game: Game, words: Iterable[str], *, over: dict[str, Value] | None = None) -> dict[str, Value]:
    """Read KEY=VALUE words. They are added to the settings `over`, and win over those however a key is spelled."""
    typed: list[tuple[str, str]] = []
    for word in words:
        key, _, value = word.partition("=")
        if word.lower() in game.setup.presets:
            key, value = presets.KEY, word
        if not key or not value:
            raise Invalid(f"write a house rule as KEY=VALUE, with no spaces around the =, not as {word!r}")
        typed.append((key, value))
    require_once((key for key, _ in typed), names.slug)
    return presets.overridden(over or {}, dict(typed))
