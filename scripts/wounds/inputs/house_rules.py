"""House rules from a TOML file, or from KEY=VALUE words."""

from collections.abc import Iterable

from ledger import BadFile, Invalid
from ledger.house_rules import HouseRules, Value
from wounds.inputs.text import read_text


def from_file(name: str) -> dict[str, Value]:
    import tomllib

    try:
        document = tomllib.loads(read_text(name))
    except (ValueError, RecursionError) as error:
        reason = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise BadFile(f'{name} is not TOML: {reason}. A line looks like: rest_grace = "2h"') from None
    settings: dict[str, Value] = {}
    for key, value in document.items():
        inner = {f"{key}.{part}": each for part, each in value.items()} if isinstance(value, dict) else {key: value}
        for full_key, each in inner.items():
            if not isinstance(each, str | bool | int | float):
                raise BadFile(f'{name}: {full_key} must be one plain value, such as 2, true or "30m"')
            settings[full_key] = each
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
