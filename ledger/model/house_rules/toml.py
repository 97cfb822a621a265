"""Conversion of house rules to and from TOML."""

import json
import re
from collections.abc import Iterator, Mapping
from datetime import date
from functools import reduce
from typing import Any

from ledger.errors import Invalid
from ledger.model.house_rules.afflictions import DEFINED
from ledger.model.house_rules.readers import NONE, Value

_NOT_TEXT = re.compile(r"true|false|0|-?[1-9][0-9]{0,8}")
_DEEPEST = 3  # afflictions.NAME.FIELD


def flattened(table: Mapping[str, Any], within: tuple[str, ...] = ()) -> Iterator[tuple[str, Value]]:
    """Yield each setting of a parsed TOML document as a dotted key and a value."""
    for key, value in table.items():
        path = (*within, key)
        if isinstance(value, dict) and len(path) < _DEEPEST:
            if within == ("afflictions",):  # a file's definition replaces one of the same name, whole
                yield ".".join(path), NONE if value else DEFINED
            yield from flattened(value, path)
        elif value in ("", []):
            raise Invalid(f"{'.'.join(path)} is empty: give it a value, or leave it out")
        elif isinstance(value, list) and all(isinstance(each, str | int | float) for each in value):
            yield ".".join(path), ",".join(map(str, value))
        elif isinstance(value, str | bool | int | float | date):
            yield ".".join(path), str(value) if isinstance(value, date) else value
        else:
            raise Invalid(f'{".".join(path)} must be one plain value, such as 2, true or "30m"')


def document(settings: Mapping[str, str]) -> str:
    """Write settings, by their dotted keys, as TOML."""
    import tomli_w  # imported late, so that other commands start faster

    whole: dict[str, Any] = {}
    for dotted, text in settings.items():
        *tables, key = dotted.split(".", _DEEPEST - 1 if dotted.startswith("afflictions.") else 1)
        table = reduce(lambda outer, name: outer.setdefault(name, {}), tables, whole)
        table[key] = json.loads(text) if _NOT_TEXT.fullmatch(text) else text
    return tomli_w.dumps(whole)
