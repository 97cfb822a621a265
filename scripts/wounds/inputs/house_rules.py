"""House rules from a TOML file, or from KEY=VALUE words."""

import re
from collections.abc import Iterable
from datetime import date

from ledger import BadFile, Invalid
from ledger.values import limits
from ledger.values.house_rules import HouseRules, Value
from wounds.inputs.text import read_text

# The time that tomllib takes over a dotted key grows with the square of its parts.
_ENDLESS_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*+){{{limits.KEY_PARTS}}}""")


def from_file(name: str) -> dict[str, Value]:
    import tomllib

    text = read_text(name)
    for number, line in enumerate(text.split("\n"), 1):
        if not line.lstrip().startswith("#") and _ENDLESS_KEY.search(line):
            raise BadFile(f"{name}, line {number}: a key can have {limits.KEY_PARTS} dotted parts at the most")
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        reason = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise BadFile(f'{name} is not TOML: {reason}. A line looks like: rest_grace = "2h"') from None
    settings: dict[str, Value] = {}
    for key, value in document.items():
        inner = {f"{key}.{part}": each for part, each in value.items()} if isinstance(value, dict) else {key: value}
        for full_key, each in inner.items():
            if not isinstance(each, str | bool | int | float | date):
                raise BadFile(f'{name}: {full_key} must be one plain value, such as 2, true or "30m"')
            settings[full_key] = str(each) if isinstance(each, date) else each  # TOML's dates need no quotes
    try:
        HouseRules().changed(settings)
    except Invalid as error:
        raise BadFile(f"{name}: {error}") from None
    return settings


def from_words(words: Iterable[str]) -> dict[str, Value]:
    settings: dict[str, Value] = {}
    for word in words:
        key, _, value = word.partition("=")
        if not key or not value:
            raise Invalid(f"write a house rule as KEY=VALUE, with no spaces around the =, not as {word!r}")
        settings[key] = value
    return settings
