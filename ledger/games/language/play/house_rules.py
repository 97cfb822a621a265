"""The house rules of a game that is a file: those that every game has, and the file's own `[settings]`."""

import re
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Literal, Self, TypeAlias

from msgspec import Struct, structs

from ledger.errors import Invalid
from ledger.model import house_rules, limits, names
from ledger.model.dice import Dice
from ledger.model.gametime import TURN, Seconds, format_duration, parse_duration
from ledger.model.house_rules import Value, readers
from ledger.model.notation import parse_dice

Kind: TypeAlias = Literal["number", "flag", "time", "dice"]
_NUMBER = re.compile(r"[+-]?[0-9]{1,5}(\.[0-9]{1,3})?")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class OwnSetting(Struct, frozen=True, gc=False):
    """One of a file's settings. Its `value` and `default` are as they are typed."""

    kind: Kind
    value: str
    default: str
    rule: str
    meaning: str


class HouseRules(house_rules.HouseRules, frozen=True, gc=False):
    """Each of the `own` settings carries its meaning and default, so that reading it needs no file."""

    own: dict[str, OwnSetting] = {}
    usual_turn: Seconds = TURN

    def changed(self, changes: Mapping[str, Value]) -> Self:
        keys = {typed: names.slug(typed).replace("-", "_") for typed in changes}
        rules = super().changed({typed: value for typed, value in changes.items() if keys[typed] not in self.own})
        own = dict(self.own)
        for typed, key in keys.items():
            if key in own:
                own[key] = structs.replace(own[key], value=as_typed(key, own[key].kind, changes[typed], rules.turn))
        return structs.replace(rules, own=own)

    def keys(self) -> list[str]:
        return [*super().keys(), *self.own]

    def spelled_rows(self) -> dict[str, str]:
        return {key: setting.value for key, setting in self.own.items()}

    def describe(self, key: str) -> tuple[str, str]:
        return (self.own[key].rule, self.own[key].meaning) if key in self.own else super().describe(key)

    def defaults(self) -> Self:
        own = {key: structs.replace(setting, value=setting.default) for key, setting in self.own.items()}
        return type(self)(turn=self.usual_turn, own=own, usual_turn=self.usual_turn)

    def quoted(self, text: str) -> str:
        return super().quoted(_PLACEHOLDER.sub(lambda it: self.own[it[1]].value if it[1] in self.own else it[0], text))

    def under(self, usual: Self) -> Self:
        """Return these rules for a game whose defaults are `usual`. A changed setting stays if its kind does."""
        own = dict(usual.own)
        for key, old in self.own.items():
            if old.value != old.default and key in own and own[key].kind == old.kind:
                own[key] = structs.replace(own[key], value=old.value)
        turn = usual.turn if self.turn == self.usual_turn else self.turn
        return structs.replace(self, own=own, turn=turn, usual_turn=usual.turn)


def as_typed(key: str, kind: Kind, value: Value, turn: Seconds) -> str:
    """Check a setting's value, and return it in its usual spelling."""

    def spelled(text: str) -> str:
        match kind:
            case "flag":
                return str(readers.switch(text)).lower()
            case "time":
                return format_duration(parse_duration(text, turn=turn), gap="")
            case "dice":
                return parse_dice(text, "it").label
        if not _NUMBER.fullmatch(text) or abs(float(text)) > limits.NUMBER:
            raise Invalid(f"give a number from -{limits.NUMBER:,} to {limits.NUMBER:,}, not {text!r}")
        return f"{float(text):.3f}".rstrip("0").rstrip(".")

    return readers.read(key, value, spelled)


@lru_cache(256)
def formula_value(kind: Kind, text: str) -> bool | int | Fraction | Dice:
    """Return a setting's text as the value that a formula reads."""
    match kind:
        case "flag":
            return text == "true"
        case "time":
            return parse_duration(text)
        case "dice":
            return parse_dice(text)
    return Fraction(text) if "." in text else int(text)
