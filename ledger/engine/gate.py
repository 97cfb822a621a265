"""Validation of every incoming command, whether it comes as JSON or is built in Python."""

import re
import reprlib
from collections.abc import Mapping
from typing import Any

import msgspec

from ledger.engine.game import Game
from ledger.engine.wording import in_plain_words
from ledger.engine.wrapping import as_stored, to_decide
from ledger.errors import Invalid
from ledger.model import limits, names
from ledger.model.bodies import ROLLED
from ledger.model.commands import Command
from ledger.model.commands.corrections import Amend, Insert, PartialCommand
from ledger.model.commands.fields import Field, fields_of, name_of
from ledger.model.commands.wrapped import Act, PluginCommand

_OR_TEXT = {
    "AMOUNT": ", or dice such as 2d6+1",
    "DAMAGE": ", or dice such as 2d6+1",
    "SPEC": ", or a list such as 23,head=12",
}
_PERCENTAGE = re.compile(r"([0-9]{1,3}) ?%")
_WRAPPERS = {name_of(kind): kind for kind in (PluginCommand, Act)}
_FAULTY_FIELD = re.compile(r"`\$\.(\w+)(?:\[\d+\])?`$|missing required field `(\w+)`$")


def command_from(game: Game, data: object) -> Command:
    """Make a command from JSON text or its decoded form. Raises `Invalid`, naming the field at fault."""
    return _convert(game, read_json(data) if isinstance(data, bytes | str) else data, game.commands)


def read_json(text: bytes | str) -> Any:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise Invalid(f"the command is not JSON: {error}") from None
    except RecursionError:
        raise Invalid("the command is nested too deeply") from None


def checked(game: Game, command: Command) -> Command:
    """Validate a command built in Python as if it came from JSON, since constructors check no limits."""
    if not isinstance(command, Command):
        raise Invalid(f"expected a command such as ledger.commands.Hit, not {type(command).__name__}")
    try:
        return _convert(game, msgspec.to_builtins(command), game.commands)
    except TypeError as error:
        raise Invalid(str(error)) from None
    except RecursionError:
        raise Invalid("the command is nested too deeply") from None


def _convert(game: Game, data: object, kinds: Mapping[str, type[Command]]) -> Command:
    if not isinstance(data, dict) or not isinstance(name := data.get("command"), str):
        raise Invalid('a command is an object with its name under "command", as in {"command": "turn"}')
    if name in _WRAPPERS:  # the stored form, which a client may read and send back
        stored = _converted(game, data, _WRAPPERS[name])
        return _convert(game, msgspec.to_builtins(to_decide(game, stored)), kinds)
    if name not in kinds:
        if name in game.commands:
            raise Invalid(f"`{name}` cannot be put into the past")
        raise Invalid(f"{name[:80]!r} is not a command{names.hint(name[:80], kinds)}")
    kind = kinds[name]
    data = {field.key: ROLLED for field in fields_of(kind) if field.is_rolled_if_missing} | data
    data |= {it.key: number for it in fields_of(kind) if (number := _percentage(it, data.get(it.key))) is not None}
    if (
        kind is Amend
        and isinstance(new := data.get("new"), dict)
        and new.get("command") in (None, name_of(PartialCommand))
    ):
        data = data | {"new": new if "command" in new else msgspec.to_builtins(PartialCommand(new))}
    elif "new" in data and issubclass(kind, Amend | Insert):
        data = data | {"new": msgspec.to_builtins(as_stored(_convert(game, data["new"], game.story_commands)))}
    return _converted(game, data, kind)


def _percentage(field: Field, given: object) -> int | None:
    """Read `80%` as 80, in a field that takes only a number."""
    found = _PERCENTAGE.fullmatch(given) if isinstance(given, str) and field.kinds == {int} else None
    return int(found[1]) if found else None


def _converted(game: Game, data: dict[str, Any], kind: type[Command]) -> Command:
    try:
        command: Command = msgspec.convert(data, kind, dec_hook=game.codec.fill)
    except msgspec.ValidationError as error:
        found = _FAULTY_FIELD.search(str(error))
        field = next((field for field in fields_of(kind) if found and field.key in found.groups()), None)
        raise Invalid(
            _explain(kind, data, field, error), field=field.key if field else in_plain_words(error, "")[1]
        ) from None
    except UnicodeError:
        raise Invalid("the command holds text that is not valid Unicode") from None
    _check_text(data, "the command")
    return command


def _check_text(value: object, what: str) -> None:
    if isinstance(value, str):
        names.printable(value, what)
    elif isinstance(value, dict):
        for key, each in value.items():
            _check_text(each, names.printable(key, what))
    elif isinstance(value, list | tuple):
        for each in value:
            _check_text(each, what)


def _explain(kind: type[Command], data: dict[str, Any], field: Field | None, error: Exception) -> str:
    keys = [field.key for field in fields_of(kind)]
    if stray := next((key for key in data if key not in (*keys, "command")), None):
        return f"{name_of(kind)} has no field {stray!r:.80}: its fields are {names.listing(keys)}"
    if "at `key` in `$.changes`" in str(error):
        return f"a house rule's key cannot be empty, and can have {limits.NAME_LENGTH} characters at the most"
    if field is None or not (wanted := _wanted(field)):
        return f"{name_of(kind)}: {in_plain_words(error, 'it')[0]}"
    if field.key not in data:
        return f"{name_of(kind)} needs {field.key}"
    if (given := data[field.key]) == "":
        return "give a name" if field.key.endswith("name") else f"give a value for {field.key}"
    if isinstance(given, str) and len(given) > (field.longest or len(given)) and int not in field.kinds:
        return f"{field.key} can have {field.longest:,} characters at the most, and has {len(given):,}"
    shown = reprlib.repr(given) if isinstance(given, str | float | None) or type(given) is int else "that"
    if field.choices:
        return f"{field.key} cannot be {shown}{names.hint(shown, field.choices)}"
    return f"{field.key} must be {wanted}, not {shown}"


def _wanted(field: Field) -> str:
    if field.choices:
        return names.listing(field.choices, "or")
    if int in field.kinds and field.most is not None:
        return f"a whole number from {field.least} to {field.most:,}" + _OR_TEXT.get(field.metavar, "")
    if field.role == "duration":
        return "text with a unit, such as 90s or 1h30m"
    if str in field.kinds:
        return f"text of 1 to {field.longest:,} characters" if field.longest else "text"
    return "true or false" if bool in field.kinds else ""
