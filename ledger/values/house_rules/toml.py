"""House rules as a TOML document, and back."""

import json
import re
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

from ledger.errors import Invalid
from ledger.values.house_rules.afflictions import DEFINED
from ledger.values.house_rules.readers import NONE, Value

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_BARE_VALUE = re.compile(r"true|false|0|-?[1-9][0-9]{0,8}")
_DEEPEST = 3  # afflictions.NAME.FIELD


def flattened(table: Mapping[str, Any], within: tuple[str, ...] = ()) -> Iterator[tuple[str, Value]]:
    """A parsed document's settings, by their dotted keys."""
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
    tables: dict[tuple[str, ...], list[str]] = {(): []}
    for dotted, text in settings.items():
        *table, key = dotted.split(".", 1 if dotted.startswith("weapons.") else 2)
        value = text if _BARE_VALUE.fullmatch(text) else _quoted(text)
        tables.setdefault(tuple(table), []).append(f"{_key(key)} = {value}\n")
    headed = (
        (f"[{'.'.join(map(_key, table))}]\n" if table else "") + "".join(lines) for table, lines in tables.items()
    )
    return "\n".join(filter(None, headed))


def _key(key: str) -> str:
    return key if _BARE_KEY.fullmatch(key) else _quoted(key)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # which is a TOML string too
