"""Turns a file's stats and options into the fields of commands, and typed values into what formulas see."""

import inspect
import re
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

from msgspec import NODEFAULT, Meta, Struct, defstruct, field, structs

from ledger.errors import Invalid, blaming
from ledger.games.language import schema
from ledger.games.language.play.state import StatValue
from ledger.games.language.schema import in_formulas
from ledger.model import limits, names
from ledger.model.commands.base import Command, Number, Text, Word, argument, option
from ledger.model.commands.fields import fields_of
from ledger.model.dice import parse_dice
from ledger.model.house_rules.readers import NONE

CommandField: TypeAlias = tuple[str, Any, Any]  # its name, its type and its default


class GamesField(NamedTuple):
    """The field of a stat or an option that the file has named."""

    name: str
    type: Any
    default: Any


def command_type(name: str, help: str, example: str, fields: list[CommandField], base: type[Command] = Command) -> Any:
    own = {"__doc__": inspect.cleandoc(help), "example": example, "from_file": True}
    title = name.title().replace("-", "").replace(" ", "")
    return defstruct(title, declared(base, fields), bases=(base,), namespace=own, tag=name, kw_only=True, frozen=True)


def declared(base: type[Struct], fields: list[CommandField]) -> list[CommandField]:
    """Return the fields to declare in a subclass, so that the game's keep their keys whatever a later release adds.

    One of ours whose key the game has taken is still there, as `--ledger-side` in place of `--side`.
    """
    games = {it[0] for it in fields if isinstance(it, GamesField)}
    ours = {it[0] for it in fields if not isinstance(it, GamesField)} | set(dir(base))
    inherited = [(it.name, it.type, it.default) for it in structs.fields(base) if it.name in games]

    def renamed(name: str, *, is_games: bool) -> tuple[str, str]:
        if is_games:
            return f"{name}_" if name in ours else name, name
        return name, f"ledger_{name}" if name in games else name

    named = ((*renamed(it[0], is_games=isinstance(it, GamesField)), *it[1:]) for it in (*fields, *inherited))
    return [(attribute, kind, field(default=default, name=key)) for attribute, key, kind, default in named]


def field_of(name: str, it: schema.InputSpec, *, editing: bool = False) -> GamesField:
    """Return the field for an input. When `editing` a sheet, any can be left out, and a flag can be turned off."""
    kind: Any
    kind, metavar = _type_of(it)
    role: Any = "words" if it.type == "words" else None
    if isinstance(it, schema.OptionSpec) and it.argument:
        meta = argument(it.meaning, name.upper())
    else:
        also, printed = tuple(f"--{each}" for each in it.also), tuple(getattr(it, "printed", ()))
        choices = f" Choose from {', '.join(it.choices)}." if it.choices and metavar else ""
        usual = f" Default: {it.default}." if it.default is not None and "left out" not in it.meaning else ""
        meta = option(it.meaning + choices + usual, metavar, role, also=also, printed=printed, listed=tuple(it.choices))
    if it.required and not editing and it.type != "flag":
        return GamesField(in_formulas(name), Annotated[kind, meta], NODEFAULT)
    if it.type == "words":
        return GamesField(in_formulas(name), Annotated[kind, meta], ())
    if it.type == "flag" and not editing and it.default is None:
        return GamesField(in_formulas(name), Annotated[bool, meta], False)
    return GamesField(in_formulas(name), Annotated[kind | None, meta], None)


def _type_of(it: schema.InputSpec) -> tuple[Any, str | None]:
    if isinstance(it, schema.StatSpec) and it.per_location:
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


def as_kept(name: str, it: schema.InputSpec, typed: Any) -> StatValue:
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
    typed = next((getattr(command, it.name) for it in fields_of(type(command)) if it.key == in_formulas(name)), None)
    return None if typed == () else typed
