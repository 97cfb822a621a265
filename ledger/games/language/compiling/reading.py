"""Reads a game's text into a `Definition`. msgspec alone would not say which key of a table is at fault."""

from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec
import tomli
from msgspec import Struct, structs

from ledger.games.language.compiling.faults import Faults, TooLarge, at_key, fault, known
from ledger.games.language.schema import LANGUAGE, SINCE_VERSION_2, Definition, StepSpec
from ledger.model import limits, names

_KINDS_IN_WORDS = {str: "text in quotes", int: "a whole number", float: "a number", bool: "true or false"}


def read_toml(text: str) -> dict[str, Any]:
    """Parse a game's text, and check that this release reads its version of the language."""
    if len(text) > limits.GAME_LENGTH:
        raise fault("", f"a game's file can have {limits.GAME_LENGTH:,} characters at the most")
    try:
        document = tomli.loads(names.printable(text, "the game's file"))
    except (tomli.TOMLDecodeError, ValueError) as error:
        unquoted = str(error).startswith(("Invalid value", "Expected newline"))
        raise fault("", f"it is not TOML: {error}{'. A formula or a text needs quotes around it' * unquoted}") from None
    except RecursionError:
        raise fault("", "it is nested too deeply") from None
    if type(document.get("language")) is not int:
        raise fault("", f"a game's file begins with `language = {LANGUAGE}`, with no quotes")
    if not 1 <= document["language"] <= LANGUAGE:
        raise fault("language", f"this release reads versions 1 to {LANGUAGE}: upgrade Wound Ledger for a later one")
    return document


def read_definition(text: str, faults: Faults) -> Definition:
    """Read as much as can be read. What cannot is noted in `faults`, and is left out or left blank."""
    document = read_toml(text)
    definition: Definition = _Reader(document["language"], faults).value(document, Definition, "", 0)
    return _with_lists(definition, faults)


def _with_lists(it: Definition, faults: Faults) -> Definition:
    """Replace each `choices` that names some of the `lists` with their words."""
    tables: dict[str, dict[str, Any]] = {f"actions.{name}.options": each.options for name, each in it.actions.items()}
    for key, inputs in ({"stats": it.stats} | tables).items():
        for name, each in inputs.items():
            if isinstance(each.choices, str):
                named = [each.choices] if each.choices in it.lists else list(map(str.strip, each.choices.split(",")))
                for unknown in (one for one in named if one not in it.lists):
                    with faults.noting():
                        known(f"{key}.{name}.choices", unknown, it.lists, "one of the `lists`")
                    faults.unread.add(f"{key}.{name}")
                inputs[name] = structs.replace(each, choices=[word for one in named for word in it.lists.get(one, [])])
    return it


class _Reader:
    def __init__(self, language: int, faults: Faults) -> None:
        self._language, self._faults = language, faults

    def value(self, value: Any, kind: Any, key: str, depth: int) -> Any:
        """Return a value as its `kind` has it or, if it is at fault, a blank one."""
        if depth > limits.NESTING:
            raise TooLarge(f"{key}: it is nested too deeply")
        kind, container = _shape(kind, value.__class__)
        with self._faults.noting():
            return self._container(value, kind, container, key, depth + 1) if container else _plain(value, kind, key)
        self._faults.unread.add(key)
        return _blank(kind)

    def _container(self, value: Any, kind: Any, container: type, key: str, depth: int) -> Any:
        if not isinstance(value, list | dict) or isinstance(value, list) != (container is list):
            wanted = "a list, in [ ]" if container is list else "a table of keys, as in { key = value }"
            raise fault(key, f"give {wanted}")
        if len(value) > limits.GAME_NAMES:
            raise fault(key, f"it can have {limits.GAME_NAMES} items at the most")
        if isinstance(value, list):
            return [self.value(it, get_args(kind)[0], f"{key}[{n}]", depth) for n, it in enumerate(value, 1)]
        if container is dict:
            return {name: self.value(it, get_args(kind)[1], _within(key, name), depth) for name, it in value.items()}
        return self._struct(value, kind, key, depth)

    def _struct(self, table: dict[str, Any], kind: Any, key: str, depth: int) -> Any:
        fields, given, has_strays = _fields(kind), {}, False
        for name, it in table.items():
            with self._faults.noting():
                known(_within(key, name), name, fields, "a key here")
                if self._language < 2 and name in SINCE_VERSION_2.get(kind, ()):
                    raise fault(_within(key, name), "this key needs `language = 2` at the top of the file")
            # A misspelled key is read as the nearest one, so that all that depends on it can still be checked.
            if meant := name if name in fields else next(iter(names.nearest(name[:80], fields.keys() - table)), None):
                given[fields[meant].name] = self.value(it, fields[meant].type, _within(key, name), depth)
            has_strays = has_strays or name not in fields
        missing = {name: it for name, it in fields.items() if it.required and it.name not in given}
        if missing:
            self._faults.note(key, f"it needs {names.listing([f'`{name}`' for name in missing])}")
        self._faults.unread.update(_within(key, name) for name in missing)
        self._faults.unread.update([key] if has_strays and kind is StepSpec else [])
        return kind(**given, **{it.name: _blank(it.type) for it in missing.values()})


def _blank(kind: Any) -> Any:
    """Return something to stand in for a value that could not be read."""
    kind, container = _shape(kind, None)
    if container is Struct:
        return kind(**{it.name: _blank(it.type) for it in _fields(kind).values() if it.required})
    if container:
        return container()
    while parts := get_args(kind):
        if get_origin(kind) is Literal:
            return parts[0]
        kind = parts[0]
    return kind()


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
def _shape(kind: Any, given: Any) -> tuple[Any, type | None]:
    """Return the type to read, and its container: list, dict, `Struct` or None. Of a union, the part that fits."""
    if get_origin(kind) in (Union, UnionType):
        shapes = [_shape(part, given) for part in get_args(kind) if part is not NoneType]
        fitting = (list,) if given is list else (dict, Struct) if given is dict else ()
        if found := next((it for it in shapes if it[1] in fitting), None):
            return found
        plain = tuple(part for part, container in shapes if not container)
        return (Union[plain], None) if plain else shapes[0]  # noqa: UP007
    if get_origin(kind) in (list, dict):
        return kind, get_origin(kind)
    return kind, Struct if isinstance(kind, type) and issubclass(kind, Struct) else None


@cache
def _fields(kind: type[Struct]) -> dict[str, structs.FieldInfo]:
    return {field.encode_name: field for field in structs.fields(kind)}
