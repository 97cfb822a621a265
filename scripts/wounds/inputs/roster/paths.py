"""Paths into a record, such as `system.abilities.con.value`. docs/writing/language.md explains each step."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec

_STEP = re.compile(r"\[([^][=]*)=([^][]*)\]|([^.[]+)")
_NUMBERS_FIRST = re.compile(r"[^A-Za-z]*")


class Repeated(list[str]):
    """The texts of a label that a stat block may have more than once. A path goes on into each by itself."""


def found_at(record: Any, path: str) -> list[Any]:
    """Return all that a path leads to, but for what is blank. The items of a list are each gone into."""
    if " or " in path:
        return next(filter(None, (found_at(record, it) for it in path.split(" or "))), [])
    found = [record]
    for key, wanted, step in _steps(path):
        if not found:
            return []
        if step.isdecimal():
            found = [it for each in found for it in _parts(each)[int(step) : int(step) + 1]]
        elif step:
            found = [it for each in _items(found) for it in _within(each, step)]
        else:
            found = [it for it in _items(found) if _bare(wanted) in (_bare(str(has)) for has in found_at(it, key))]
    return _items(found)


@lru_cache(1024)
def first_steps(path: str) -> list[str]:
    """Return the keys of a record that a path begins with."""
    return [re.split(r"[.[]", it.removeprefix("["))[0].partition("=")[0] for it in re.split(" or | [+] ", path)]


def keys_beside(record: Mapping[str, Any], read: Iterable[str]) -> list[str]:
    """Return the keys of a record that have a value, and that none of these paths begins with."""
    known = {_bare(step) for path in read for step in first_steps(path)}
    return [key for key, it in record.items() if it and _bare(key) not in known]


def has_a_key_of(record: Mapping[str, Any], read: Iterable[str]) -> bool:
    """Return whether any of these paths begins with a key of a record, even one that is blank."""
    return not set(map(_bare, record)).isdisjoint(_bare(step) for path in read for step in first_steps(path))


def _items(found: list[Any]) -> list[Any]:
    unpacked = map(_decoded, found)
    return [it for each in unpacked for it in (each if isinstance(each, list) else [each]) if it not in (None, "")]


def _decoded(value: Any) -> Any:
    """Return a value as it is, or what it holds if it is JSON that was saved as text."""
    if isinstance(value, str) and value.startswith(("[{", '["', "[]", '{"', "{}", "null")):
        with suppress(msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(value)
    return value


def _parts(value: Any) -> list[Any]:
    """Return a list's items, or the numbers that a text begins with."""
    if isinstance(value, str) and (numbers := _NUMBERS_FIRST.match(value)):
        return re.findall(r"[-+]?[0-9]+", re.sub(r"\(.*", "", numbers[0]))
    return value if isinstance(value, list) else []


def _within(value: Any, step: str) -> list[Any]:
    if isinstance(value, dict):
        found = [value[key] for key in (value if step == "*" else _spellings(tuple(value)).get(_bare(step), ()))]
        return [it for each in found for it in (each if isinstance(each, Repeated) else [each])]
    if isinstance(value, str):  # as `Con` is within `Dex +5, Con +9`
        return re.findall(rf"\b{re.escape(step)}:? ([-+]?[0-9]+)", value, re.IGNORECASE)
    return []


@lru_cache(1024)
def _steps(path: str) -> list[tuple[str, str, str]]:
    return _STEP.findall(path)


@lru_cache(256)
def _spellings(keys: tuple[str, ...]) -> dict[str, list[str]]:
    """Group a table's keys by their bare form. The records of one file mostly have the same keys."""
    grouped: dict[str, list[str]] = {}
    for key in keys:
        grouped.setdefault(_bare(key), []).append(key)
    return grouped


@lru_cache(4096)
def _bare(key: str) -> str:
    """Make `Hit Points`, `hit_points` and `hitPoints` the same, and `traits+`, which adds, the same as `traits`."""
    return re.sub(r"[\s_]|-(?!$)|\+$", "", key).casefold()
