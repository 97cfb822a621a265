"""Turns a file's stats and options into the fields of commands, and typed values into what formulas see."""

import inspect
import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import NODEFAULT, Meta, Struct, defstruct, field, structs

from ledger.errors import Invalid, blaming
from ledger.games.language import schema
from ledger.games.language.play import Book, Scene
from ledger.games.language.play.state import StatValue
from ledger.games.language.schema import in_formulas
from ledger.model import limits, names
from ledger.model.commands.base import Command, Number, Text, Word, Words, argument, option
from ledger.model.commands.fields import fields_of
from ledger.model.house_rules.readers import NONE
from ledger.model.notation import parse_dice

_SAMPLES = {"dice": "1d6", "text": "bruised"}


class CommandField(NamedTuple):
    """A field of a command: a stat or an option `from_file`, or else one of Wound Ledger's own."""

    name: str
    type: Any
    default: Any
    from_file: bool = False


def optional(name: str, kind: Any, meta: Meta) -> CommandField:
    return CommandField(name, Annotated[kind | None, meta], None)


def command_type(name: str, help: str, example: str, fields: list[CommandField], base: type[Command] = Command) -> Any:
    own = {"__doc__": inspect.cleandoc(help), "example": example, "from_file": True}
    title = name.title().replace("-", "").replace(" ", "")
    return defstruct(title, declared(base, fields), bases=(base,), namespace=own, tag=name, kw_only=True, frozen=True)


def declared(base: type[Struct], fields: list[CommandField]) -> list[tuple[str, Any, Any]]:
    """Return some fields as `defstruct` takes them, for a subclass of `base`.

    A later release may add a field with a name that a file already uses. Then the file's field keeps the key, and Wound
    Ledger's keeps the attribute: `--side` is stored in `side_`, and `--ledger-side` in `side`.
    """
    in_the_file = {it.name for it in fields if it.from_file}
    ours = {it.name for it in fields if not it.from_file} | set(dir(base))
    inherited = [CommandField(it.name, it.type, it.default) for it in structs.fields(base) if it.name in in_the_file]
    declarations = []
    for it in (*fields, *inherited):
        attribute = f"{it.name}_" if it.from_file and it.name in ours else it.name
        key = f"ledger_{it.name}" if not it.from_file and it.name in in_the_file else it.name
        declarations.append((attribute, it.type, field(default=it.default, name=key)))
    return declarations


def field_of(name: str, it: schema.InputSpec, *, editing: bool = False) -> CommandField:
    """Return the field for an input. When `editing` a sheet, any can be left out, and a flag can be turned off."""
    kind, metavar = _type_of(it)
    role: Any = {"words": "words", "text": "line", "targets": "targets"}.get(it.type)
    if isinstance(it, schema.OptionSpec) and it.argument:
        meta = argument(it.meaning, metavar if it.type == "amount" else name.upper(), role)
    else:
        also, printed = tuple(f"--{each}" for each in it.also), tuple(getattr(it, "printed", ()))
        choices = f" Choose from {', '.join(it.choices)}." if it.choices and metavar else ""
        usual = f" Default: {it.default}." if it.default is not None and "left out" not in it.meaning else ""
        meta = option(
            (it.meaning + choices + usual).strip(), metavar, role, also=also, printed=printed, listed=tuple(it.choices)
        )
    default: Any = None
    if it.required and not editing and it.type != "flag":
        default = NODEFAULT
    elif it.type in ("words", "targets"):
        default = ()
    elif it.type == "flag" and not editing and it.default is None:
        default = False
    else:
        kind = kind | None
    return CommandField(in_formulas(name), Annotated[kind, meta], default, from_file=True)


def _type_of(it: schema.InputSpec) -> tuple[Any, str | None]:
    """Return an input's type, and the word that stands for its value in the help."""
    if isinstance(it, schema.StatSpec) and it.per_location:
        return Number | Text, "SPEC"
    match it.type:
        case "number":
            return Annotated[int, Meta(ge=it.least, le=it.most)], "N"
        case "decimal":
            return Number | Word, "N"
        case "amount":
            return Number | Word, "AMOUNT"
        case "targets":
            return Words, "NAME,NAME"
        case "flag":
            return bool, None
        case "dice":
            return Word, "DICE"
        case "text":
            return Word, "TEXT"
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
        if it.type == "targets":  # the command has been split by target, so this lists the one target or is empty
            return bool(typed)
        if it.type == "dice":
            if str(typed).strip().isdecimal():
                raise Invalid(f"{name} is dice, such as 1d{typed}, and not a number")
            return parse_dice(typed, name).label
        if it.type == "words":
            words = (word.strip() for each in typed for word in each.split(",") if names.slug(word) not in ("", NONE))
            return list(dict.fromkeys(names.match_slug(word, it.choices, f"a choice of {name}") for word in words))
    value: StatValue = typed
    return value


def require_one_set(book: Book, scene: Scene, name: str, value: StatValue) -> None:
    """Refuse dice such as `3d10+2d6` where version 1 of the language would read only the first set."""
    is_cut_short = book.language == 1 and in_formulas(name) in book.taken_apart and isinstance(value, str)
    if is_cut_short and not scene.again and len(parse_dice(str(value)).sets) > 1:
        why = f"this game counts one set of dice in {name}, such as 5d10, so all but the first of {value} would be lost"
        raise Invalid(why, field=in_formulas(name))


def given_in(command: Command, name: str) -> Any:
    """Return what a command gives for an input, or None if it was left out."""
    typed = next((getattr(command, it.name) for it in fields_of(type(command)) if it.key == in_formulas(name)), None)
    return None if typed == () else typed


def samples(asked: Mapping[str, schema.InputSpec]) -> Iterator[str]:
    """Yield the words that give each required stat or option some value, for an example of its command."""
    for name, it in asked.items():
        value = it.choices[0] if it.choices else _SAMPLES.get(it.type) or str(min(max(5, it.least), it.most))
        if isinstance(it, schema.OptionSpec) and it.argument and it.required:
            yield value
        elif it.required and it.type != "flag":
            yield from (f"--{name}", value)
