"""Reads a game's text into a `Definition`. msgspec alone would not say which key of a table is at fault."""

import tomllib
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec
from msgspec import Struct, structs

from ledger.games.language.compiling.faults import at_key, fault, known
from ledger.games.language.schema import LANGUAGE, Definition
from ledger.model import limits, names

_KINDS_IN_WORDS = {str: "text in quotes", int: "a whole number", float: "a number", bool: "true or false"}


def read_definition(text: str) -> Definition:
    if len(text) > limits.GAME_LENGTH:
        raise fault("", f"a game's file can have {limits.GAME_LENGTH:,} characters at the most")
    try:
        document = tomllib.loads(names.printable(text, "the game's file"))
    except (tomllib.TOMLDecodeError, ValueError) as error:
        raise fault("", f"it is not TOML: {error}") from None
    except RecursionError:
        raise fault("", "it is nested too deeply") from None
    if type(document.get("language")) is not int:
        raise fault("", f"a game's file begins with `language = {LANGUAGE}`, with no quotes")
    if document["language"] != LANGUAGE:
        raise fault("language", f"this release reads version {LANGUAGE} only: upgrade Wound Ledger for a later one")
    return _with_lists(_converted(document, Definition, "", 0))


def _with_lists(it: Definition) -> Definition:
    """Replace each `choices` that names one of the `lists` with that list."""
    tables: dict[str, dict[str, Any]] = {f"actions.{name}.options": each.options for name, each in it.actions.items()}
    for key, inputs in ({"stats": it.stats} | tables).items():
        for name, each in inputs.items():
            if isinstance(each.choices, str):
                listed = known(f"{key}.{name}.choices", each.choices, it.lists, "one of the `lists`")
                inputs[name] = structs.replace(each, choices=it.lists[listed])
    return it


def _converted(value: Any, kind: Any, key: str, depth: int) -> Any:
    if depth > limits.NESTING:
        raise fault(key, "it is nested too deeply")
    if isinstance(value, str) and kind == list[str] | str:  # `choices` may be the name of a list
        kind = str
    kind, container = _shape(kind)
    if container is None:
        return _plain(value, kind, key)
    if not isinstance(value, list | dict) or isinstance(value, list) != (container is list):
        raise fault(key, "give a list, in [ ]" if container is list else "give a table of keys, as in { key = value }")
    if len(value) > limits.GAME_NAMES:
        raise fault(key, f"it can have {limits.GAME_NAMES} items at the most")
    if isinstance(value, list):
        return [_converted(it, get_args(kind)[0], f"{key}[{n}]", depth + 1) for n, it in enumerate(value, 1)]
    if container is dict:
        return {name: _converted(it, get_args(kind)[1], _within(key, name), depth + 1) for name, it in value.items()}
    fields, given = _fields(kind), {}
    for name, it in value.items():
        field = fields[known(_within(key, name), name, fields, "a key here")]
        given[field.name] = _converted(it, field.type, _within(key, name), depth + 1)
    if missing := [name for name, field in fields.items() if field.required and name not in value]:
        raise fault(key, f"it needs {names.listing([f'`{name}`' for name in missing])}")
    return kind(**given)


def _within(key: str, name: str) -> str:
    with at_key(key):
        shown = names.printable(name[:80], "a key")
    return f"{key}.{shown}" if key else shown


def _plain(value: Any, kind: Any, key: str) -> Any:
    if isinstance(value, str):
        with at_key(key):
            names.printable(value, "it")
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError:
        raise fault(key, f"give {_wanted(kind)}") from None


def _wanted(kind: Any) -> str:
    if get_origin(kind) is Annotated:
        plain, limit = get_args(kind)
        if plain is str:
            return f"text of 1 to {limit.max_length:,} characters, in quotes"
        return f"a whole number from {limit.ge:,} to {limit.le:,}"
    if get_origin(kind) is Literal:
        return names.listing([str(each).lower() for each in get_args(kind)], "or")
    parts = [part for part in get_args(kind) if part is not NoneType]
    return names.listing(list(map(_wanted, parts)), "or") if parts else _KINDS_IN_WORDS[kind]


@cache
def _shape(kind: Any) -> tuple[Any, type | None]:
    """Return the type to read, which of `list[...] | None` is the list, and its container: list, dict or `Struct`."""
    if get_origin(kind) in (Union, UnionType) and get_origin(first := get_args(kind)[0]) is list:
        kind = first
    if get_origin(kind) in (list, dict):
        return kind, get_origin(kind)
    return kind, Struct if isinstance(kind, type) and issubclass(kind, Struct) else None


@cache
def _fields(kind: type[Struct]) -> dict[str, structs.FieldInfo]:
    return {field.encode_name: field for field in structs.fields(kind)}
