"""The `afflictions.NAME.FIELD` house rules, which define custom poisons, fires, fevers and regenerations."""

from collections.abc import Callable, Mapping
from typing import ClassVar, NamedTuple

from msgspec import Struct, structs

from ledger.errors import Invalid
from ledger.model import limits, names
from ledger.model.gametime import is_unit, parse_duration, parse_rolled
from ledger.model.house_rules import readers
from ledger.model.house_rules.readers import NONE, Value, one_of, parts_of, whole
from ledger.model.notation import parse_dice

RULE = "G10"
DEFINED = "true"  # the value of `afflictions.NAME` itself


class AfflictionField(NamedTuple):
    meaning: str
    read: Callable[[str], object]


def _amount(text: str) -> int | str:
    return whole(1)(text) if text.isdecimal() else parse_dice(text, "it").label


def _time(text: str) -> str:
    text = f"1{text}" if is_unit(text) else text  # every turn
    if parse_rolled(text):
        return names.one_line(text)
    parse_duration(text)
    return "".join(text.replace(",", "").split())


def _endings(text: str) -> str:
    ways = {one_of("cure", "treat", "rest")(part) for part in parts_of(text.replace(" or ", ",").replace("+", ","))}
    return ",".join(sorted(ways))


FIELDS = {
    "signs": AfflictionField(
        "what the table is told", lambda text: names.one_line(names.printable(text, "it")) or None
    ),
    "save": AfflictionField(
        "a save of so many dice avoids it", lambda text: whole(1, limits.DICE)(text.removesuffix("d6"))
    ),
    "damage": AfflictionField("the damage of each interval: a number or dice", _amount),
    "heals": AfflictionField("the healing of each interval: a number or dice", _amount),
    "every": AfflictionField("the interval", _time),
    "lasts": AfflictionField(
        "how long it lasts, which may be dice such as 1d6 turns; left out, until it is ended", _time
    ),
    "kills_after": AfflictionField("how long it takes to kill", _time),
    "ended_by": AfflictionField("what ends it: cure always does, and treat or rest may too", _endings),
}


class Affliction(Struct, frozen=True, gc=False, omit_defaults=True):
    """One affliction's definition. Its times stay as they were typed, since they may be counted in turns."""

    fields: ClassVar[Mapping[str, AfflictionField]] = FIELDS

    signs: str | None = None
    save: int | None = None
    damage: int | str | None = None
    heals: int | str | None = None
    every: str | None = None
    lasts: str | None = None
    kills_after: str | None = None
    ended_by: str | None = None

    def spelled(self, name: str) -> dict[str, str]:
        given = {field: str(value) for field in self.fields if (value := getattr(self, field)) is not None}
        return {f"afflictions.{name}.{field}": text for field, text in given.items()} or {
            f"afflictions.{name}": DEFINED
        }


def change(afflictions: dict[str, Affliction], key: str, value: Value, kind: type[Affliction]) -> None:
    """Set one field of an affliction. The value `none` clears the field or, if the key names none, the affliction."""
    typed_name, _, typed_field = key.partition(".")[2].partition(".")
    name, field = names.slug(typed_name), names.slug(typed_field).replace("-", "_")
    if not 0 < len(name) <= limits.AFFLICTION_NAME_LENGTH or "=" in name:
        raise Invalid(f"{key}: an affliction's name has 1 to {limits.AFFLICTION_NAME_LENGTH} characters, and no =")
    fields = kind.fields
    removing = str(value).strip().lower() == NONE
    if not field and removing:
        afflictions.pop(name, None)
    elif not field and str(value).lower() == DEFINED:
        afflictions.setdefault(name, kind())
    elif field in fields and removing and name not in afflictions:
        raise Invalid(f"{key}: there is no such affliction{names.hint(name, afflictions)}")
    elif field in fields:
        read = None if removing else readers.read(key, value, fields[field].read, keep_case=field == "signs")
        afflictions[name] = structs.replace(afflictions.get(name, kind()), **{field: read})
    else:
        raise Invalid(f"{key}: {typed_field!r} is not a field of an affliction{names.hint(field, fields)}")
    if len(afflictions) > limits.AFFLICTIONS:
        raise Invalid(f"a campaign can have {limits.AFFLICTIONS} afflictions at the most")


def check(afflictions: dict[str, Affliction]) -> None:
    """Validate the combination of each affliction's fields, once all the changes have been applied."""
    for name, each in afflictions.items():
        if each.damage and each.heals:
            raise Invalid(f"afflictions.{name}.heals: an affliction does damage or heals, but not both")
        if (each.damage or each.heals) and not each.every:
            field = "damage" if each.damage else "heals"
            raise Invalid(f"afflictions.{name}.{field}: say how often too, as in afflictions.{name}.every=1m")
