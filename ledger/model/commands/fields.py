"""Introspection of a command's fields, for code that resolves, validates, prints or suggests them."""

import re
from collections.abc import Iterator
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from msgspec import Meta, Struct, structs

from ledger.model.bodies import ROLLED
from ledger.model.commands.base import Command, Role
from ledger.model.commands.wrapped import Wrapped

INTEGER = re.compile(r"-?[0-9]{1,30}")  # as it is typed for a field. One with a plus stays text, for the gate to judge


class Field(NamedTuple):
    """One field of a command. `name` is the attribute, `key` the JSON name, and `kinds` its types other than None."""

    name: str
    key: str
    required: bool
    default: Any
    help: str
    kinds: frozenset[type]
    choices: tuple[str, ...]
    least: int | None
    most: int | None
    longest: int | None
    # The rest are as `argument` or `option` declared them.
    metavar: str
    flag: str
    positional: bool = False
    role: Role | None = None
    keywords: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    printed: tuple[str, ...] = ()
    listed: tuple[str, ...] = ()
    referees: bool = False

    @property
    def is_rolled_if_missing(self) -> bool:
        """Whether it is a location that dice choose, where a command leaves it out."""
        return self.required and self.positional and ROLLED in self.keywords

    @property
    def is_never_negative(self) -> bool:
        """Whether it takes a number, and none below zero."""
        return int in self.kinds and self.least is not None and self.least >= 0

    @property
    def is_roll(self) -> bool:
        """Whether it takes a throw from the table."""
        return self.name.split("_")[-1] == "roll"


def name_of(command: Command | type[Command]) -> str:
    return str(command.__struct_config__.tag)


def patient_of(command: Command) -> str | None:
    """Return the text that names a command's target character, or None if it has no target."""
    if isinstance(command, Wrapped):
        name = command.data.get("name")
        return name if isinstance(name, str) and command.data.get("command") != "add" else None
    return getattr(command, "name", None) if _takes_a_patient(type(command)) else None


@cache
def _takes_a_patient(kind: type[Command]) -> bool:
    return any(field.name == "name" and field.role == "character" for field in fields_of(kind))


@cache
def fields_of(kind: type[Struct]) -> tuple[Field, ...]:
    return tuple(_describe(field) for field in structs.fields(kind))


def types_of(blow: Command) -> tuple[str, ...]:
    """Return the types that a blow can have, which are none in a game without any."""
    return next((field.choices for field in fields_of(type(blow)) if field.name == "type"), ())


@cache
def row_fields(roster: type[Command]) -> tuple[Field, ...]:
    """Return the fields of each row of a game's `add roster`."""
    return fields_of(get_args(get_type_hints(roster)["rows"])[0])


def _describe(field: structs.FieldInfo) -> Field:
    parts = list(_parts(field.type))
    metas = [part for part in parts if isinstance(part, Meta)]
    declared = dict(next((meta.extra for meta in metas if meta.extra), {}))
    choices = tuple(part for part in parts if isinstance(part, str))

    def first(setting: str) -> Any:
        return next((value for meta in metas if (value := getattr(meta, setting)) is not None), None)

    return Field(
        name=field.name,
        key=field.encode_name,
        required=field.required,
        default=field.default,
        help=first("description") or "",
        kinds=frozenset(part for part in parts if isinstance(part, type) and part is not NoneType),
        choices=choices,
        least=first("ge"),
        most=first("le"),
        longest=first("max_length"),
        metavar=declared.pop("metavar", None) or "|".join(choices) or field.encode_name.upper(),
        flag=declared.pop("flag", None) or "--" + field.encode_name.replace("_", "-"),
        **declared,
    )


def _parts(hint: Any) -> Iterator[object]:
    """Yield the types, literal values and `Meta` objects in an annotation."""
    origin = get_origin(hint)
    if origin in (Annotated, Union, UnionType, Literal):
        for part in get_args(hint):
            yield from _parts(part)
    else:
        yield origin or hint
