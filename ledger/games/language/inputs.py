"""Turns a file's stats and options into the fields of commands, and typed values into what formulas see."""

import inspect
import re
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import NODEFAULT, Meta, defstruct

from ledger.errors import Invalid, blaming
from ledger.games.language.file import schema
from ledger.games.language.file.faults import in_formulas
from ledger.games.language.play.state import StatValue
from ledger.model import limits, names
from ledger.model.commands.base import Command, Number, Text, Word, argument, option
from ledger.model.dice import parse_dice
from ledger.model.house_rules.readers import NONE

CommandField: TypeAlias = tuple[str, Any, Any]  # its name, its type and its default


def command_type(
    name: str, help: str, example: str, fields: list[CommandField], base: type[Command] = Command
) -> type[Command]:
    own = {"__doc__": inspect.cleandoc(help), "example": example, "from_file": True}
    title = name.title().replace("-", "").replace(" ", "")
    made: Any = defstruct(title, fields, bases=(base,), namespace=own, tag=name, kw_only=True, frozen=True)
    return made  # type: ignore[no-any-return]


def field_of(name: str, it: schema.Input, *, editing: bool = False) -> CommandField:
    """Return the field for an input. When `editing` a sheet, any can be left out, and a flag can be turned off."""
    kind: Any
    kind, metavar = _type_of(it)
    role: Any = "words" if it.type == "words" else None
    if isinstance(it, schema.Option) and it.argument:
        meta = argument(it.meaning, name.upper())
    else:
        also, printed = tuple(f"--{each}" for each in it.also), tuple(getattr(it, "printed", ()))
        choices = f" Choose from {', '.join(it.choices)}." if it.choices and metavar else ""
        usual = f" Default: {it.default}." if it.default is not None and "left out" not in it.meaning else ""
        meta = option(it.meaning + choices + usual, metavar, role, also=also, printed=printed, listed=tuple(it.choices))
    if it.required and not editing and it.type != "flag":
        return in_formulas(name), Annotated[kind, meta], NODEFAULT
    if it.type == "words":
        return in_formulas(name), Annotated[kind, meta], ()
    if it.type == "flag" and not editing and it.default is None:
        return in_formulas(name), Annotated[bool, meta], False
    return in_formulas(name), Annotated[kind | None, meta], None


def _type_of(it: schema.Input) -> tuple[Any, str | None]:
    if isinstance(it, schema.Stat) and it.per_location:
        return Number | Text, "SPEC"
    match it.type:
        case "number":
            return Annotated[int, Meta(ge=it.least, le=it.most)], "N"
        case "decimal":
            return Number | Word, "N"
        case "flag":
            return bool, None
        case "dice":
            return Word, "DICE"
        case "word":
            return Literal[tuple(it.choices)], "WORD" if len(it.choices) > 4 else None
    return Annotated[tuple[Text, ...], Meta(max_length=limits.GAME_NAMES)], "WORD,WORD"


def as_stored(name: str, it: schema.Input, typed: Any) -> StatValue:
    """Check a typed value, and return it as a sheet keeps it."""
    with blaming(in_formulas(name)):
        if it.type == "decimal":
            if not (re.fullmatch(r"[0-9]{0,5}[.]?[0-9]{1,3}", str(typed)) and it.least <= float(typed) <= it.most):
                raise Invalid(f"{name} must be a number such as 0.5, from {it.least} to {it.most:,}")
            return str(typed)
        if it.type == "dice":
            return parse_dice(typed, name).label
        if it.type == "words":
            words = (word.strip() for each in typed for word in each.split(",") if names.slug(word) not in ("", NONE))
            return list(dict.fromkeys(names.match_slug(word, it.choices, f"a choice of {name}") for word in words))
    value: StatValue = typed
    return value


def given_in(command: Command, name: str) -> Any:
    """Return what a command gives for an input, or None if it was left out."""
    typed = getattr(command, in_formulas(name), None)
    return None if typed == () else typed
