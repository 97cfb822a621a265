"""The lists and tables in which rules enter themselves."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

_Registry = TypeVar("_Registry", bound=dict[Any, Any] | list[Any])
_Entry = TypeVar("_Entry")
_ALL: list[Any] = []


def registry(empty: _Registry) -> _Registry:
    _ALL.append(empty)
    return empty


def enter_once(table: dict[str, _Entry], name: str, entry: _Entry, what: str) -> _Entry:
    if name in table:
        raise ValueError(f"there is already {what} named {name}")
    return table.setdefault(name, entry)


@contextmanager
def all_or_none() -> Iterator[None]:
    """If it fails, whatever was entered within it is taken out again."""
    saved = [(each, each.copy()) for each in _ALL]
    try:
        yield
    except Exception:
        for each, before in saved:
            each.clear()
            (each.update if isinstance(each, dict) else each.extend)(before)
        raise
