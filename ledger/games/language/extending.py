"""Writes out in full a file that `extends` another game, so that a campaign which stores it depends on neither."""

from collections.abc import Callable
from typing import Any

import tomli_w

from ledger.games.language.compiling.faults import Faults, at_key, fault, known
from ledger.games.language.compiling.reading import read_toml

_THE_OTHERS = "..."  # in a list, it stands for all that the other game has there


def in_full(text: str, text_of: Callable[[str], str], faults: Faults) -> str:
    """Return a file's text, merged with that of any game that it extends. `text_of` gives a shipped game's text."""
    own = read_toml(text)
    if own["language"] == 1 or not {"extends", "removes"} & own.keys():
        return text
    if not isinstance(name := own.pop("extends", None), str):
        raise fault("extends", "give the name of a game that ships, in quotes")
    with at_key("extends"):
        base = read_toml(text_of(name))
    base.pop("examples", None)  # they show what the other game does, which this one may change
    _remove(base, own.pop("removes", []), faults)
    if isinstance(own.get("source"), str) and "source" in base:  # the other game's credit and licence still apply
        own["source"] = f"{base['source']}\n\n{own['source']}"
    try:
        merged = tomli_w.dumps(_merged(base, own), multiline_strings=True)
    except RecursionError:
        raise fault("", "it is nested too deeply") from None
    return f"# This is {name}, with the changes of a file that extends it.\n{merged}"


def _remove(base: dict[str, Any], keys: object, faults: Faults) -> None:
    if not (isinstance(keys, list) and all(isinstance(key, str) for key in keys)):
        raise fault("removes", 'give a list of keys, as in ["actions.repair"]')
    for key in keys:
        with faults.noting():
            table, (*path, last) = base, key.split(".")
            for name in path:
                inner = table[known("removes", name, table, f"a part of the other game, in {key[:80]}")]
                table = inner if isinstance(inner, dict) else {}
            if key == "source":
                raise fault("removes", "the other game's `source` holds its credit and licence, so it stays")
            del table[known("removes", last, table, f"a part of the other game, in {key[:80]}")]


def _merged(base: Any, own: Any) -> Any:
    """Merge tables key by key. Anything else takes the place of what the other game has."""
    if isinstance(base, dict) and isinstance(own, dict):
        return base | {key: _merged(base.get(key), it) for key, it in own.items()}
    if isinstance(own, list):
        others, at = base if isinstance(base, list) else [], own.index(_THE_OTHERS) if _THE_OTHERS in own else None
        return own if at is None else [*own[:at], *others, *own[at + 1 :]]
    return own
