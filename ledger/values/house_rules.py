"""The settings in which one table's rules may differ from another's."""

import re
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple, TypeAlias, TypeVar, get_args

from msgspec import Struct, field, structs

from ledger.errors import Invalid
from ledger.values import limits, names
from ledger.values.calendar import Calendar
from ledger.values.facts import HitType
from ledger.values.gametime import DAY, HOUR, MINUTE, Seconds, duration_in_words, format_duration, parse_duration
from ledger.values.weapons import COMMON_WEAPONS, NEEDS_A_TYPE, WEAPONS, letters_of

Value: TypeAlias = str | bool | int | float
_Read = TypeVar("_Read")

_QUOTED_KEY = re.compile(r"\{(\w+)(?::(each|key))?\}")


class HouseRules(Struct, frozen=True, gc=False):
    """Every house rule in force. Times are in seconds."""

    dice: Literal["random", "low", "high"] = "random"
    rest_grace: Seconds = HOUR
    head_dies_at_double: bool = False
    natural_healing: int = 1
    venous_death: Seconds = DAY
    blood_recovery: float = 5.0
    tourniquet_interval: Seconds = 30 * MINUTE
    tourniquet_death: Seconds = 2 * HOUR
    tourniquet_closes: Seconds = 6 * HOUR
    jab_check: Literal["full-st", "current-st", "total"] = "full-st"
    shock_interval: Seconds = HOUR
    cpr_window: Seconds = 4 * MINUTE
    cold_death: Seconds = HOUR
    narcosis_death: Seconds = 10 * MINUTE
    weapons: dict[str, str] = field(default_factory=WEAPONS.copy)
    start: str | None = None

    @property
    def calendar(self) -> Calendar:
        return Calendar.starting(self.start)

    def known_weapons(self) -> dict[str, str]:
        return self.weapons | {weapon: kind for weapon, kind in COMMON_WEAPONS.items() if weapon not in self.weapons}

    def changed(self, changes: Mapping[str, Value]) -> "HouseRules":
        """These rules, with settings changed as a referee would type them."""
        values: dict[str, object] = {}
        weapons = dict(self.weapons)
        known = {letters_of(weapon): weapon for weapon in reversed(self.known_weapons())}
        for typed, value in changes.items():
            if len(typed) > limits.NAME_LENGTH:
                raise Invalid(f"{typed[:20]!r}... is too long for a house rule's key")
            group, _, weapon = typed.partition(".")
            key = names.slug(typed).replace("-", "_")
            if names.slug(group) == "weapons" and names.slug(weapon):
                weapon = weapon if weapon in weapons else known.setdefault(letters_of(weapon), names.slug(weapon))
                weapons[weapon] = str(_read(typed, value, WEAPON_SETTING.read))
            elif key in SETTINGS:
                values[key] = _read(key, value, SETTINGS[key].read)
            else:
                raise Invalid(f"{typed!r} is not a house rule{names.hint(key, [*SETTINGS, 'weapons.NAME'])}")
            if len(weapons) > limits.WEAPONS:
                raise Invalid(f"a campaign can know {limits.WEAPONS:,} weapons at the most")
        return structs.replace(self, weapons=weapons, **values)

    def spelled(self) -> dict[str, str]:
        """Each setting as `changed` reads it."""
        settings = {key: setting.spell(getattr(self, key)) for key, setting in SETTINGS.items()}
        return settings | {f"weapons.{weapon}": kind for weapon, kind in self.weapons.items()}

    def quoted(self, text: str) -> str:
        """A rule's text, with these values for its keys: `{key}`, `{key:each}` after "every", or `{key:key}`."""

        def value(found: re.Match[str]) -> str:
            key, form = found.groups()
            if form == "key" or key not in SETTINGS:
                return key if form else found[0]
            words = SETTINGS[key].say(getattr(self, key))
            return re.sub(r"^an? ", "", words) if form == "each" else words

        return _QUOTED_KEY.sub(value, text)

    def seconds(self, time: Seconds | str) -> Seconds:
        """A time that is given outright, or as the name of a house rule."""
        return int(getattr(self, time)) if isinstance(time, str) else time

    def weapons_by_type(self) -> dict[str, list[str]]:
        by_type: dict[str, list[str]] = {}
        for weapon, kind in self.known_weapons().items():
            by_type.setdefault(kind, []).append(weapon)
        return by_type


def keys_in(text: str) -> list[str]:
    """The house rules that a rule's text quotes."""
    return [key for key, _ in _QUOTED_KEY.findall(text)]


class Setting(NamedTuple):
    """`spell` writes a value as it is typed, and `say` as it stands in a sentence."""

    rule: str
    meaning: str
    read: Callable[[str], object]
    spell: Callable[..., str] = str
    say: Callable[..., str] = str


def _read(key: str, value: Value, read: Callable[[str], _Read]) -> _Read:
    try:
        if isinstance(value, int) and value.bit_length() > 64:  # too long even to be written out
            raise Invalid("that number is far too large")
        if len(text := str(value).strip().lower()) > limits.NAME_LENGTH:
            raise Invalid(f"a value can have {limits.NAME_LENGTH} characters at the most")
        return read(text)
    except Invalid as error:
        raise Invalid(f"{key}: {error}") from None


def _one_of(*choices: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if text not in choices:
            raise Invalid(f"{text!r} is not one of its values{names.hint(text, choices)}")
        return text

    return read


def _switch(text: str) -> bool:
    return _one_of("true", "false", "yes", "no", "on", "off")(text) in ("true", "yes", "on")


def _hits(text: str) -> int:
    if not (text.isdecimal() and len(text) < 9 and int(text) <= limits.NUMBER):
        raise Invalid(f"give a whole number from 0 to {limits.NUMBER:,}, not {text!r}")
    return int(text)


def _percent(text: str) -> float:
    whole, _, decimals = text.removesuffix("%").strip().partition(".")
    if not (whole + decimals).isdecimal() or len(decimals) > 2 or (percent := float(f"{whole}.{decimals}")) > 100:
        raise Invalid(f"give a percentage from 0 to 100, with two decimals at the most, not {text!r}")
    return percent


def _start(text: str) -> str | None:
    return None if text == "none" else Calendar.starting(text).format(0).removesuffix(":00")


def _time(rule: str, meaning: str) -> Setting:
    return Setting(rule, meaning, parse_duration, lambda seconds: format_duration(seconds, gap=""), duration_in_words)


WEAPON_SETTING = Setting("T1", "the type of hit that it deals", _one_of(*get_args(HitType), NEEDS_A_TYPE))
SETTINGS = {
    "dice": Setting("G6", "random, or the low or high end of every roll", _one_of("random", "low", "high")),
    "start": Setting(
        "G4", "the date and hour of the clock's zero, such as 2000-07-18 06:30", _start, lambda it: it or "none"
    ),
    "rest_grace": _time("G5", "the longest stretch of activity that only pauses a rest"),
    "head_dies_at_double": Setting(
        "L2", "whether exactly twice the head's base hits kills", _switch, lambda on: str(on).lower()
    ),
    "natural_healing": Setting("L6", "what a day of rest heals in each location", _hits),
    "venous_death": _time("T4", "how long one open vein takes to kill"),
    "blood_recovery": Setting("T4", "the blood that a day of rest restores", _percent, "{:g}%".format, "{:g}%".format),
    "tourniquet_interval": _time("T5", "how often a tourniquet should be adjusted"),
    "tourniquet_death": _time("T5", "how long an unadjusted tourniquet takes to kill"),
    "tourniquet_closes": _time("T5", "how long a tourniquet takes to end the bleeding"),
    "jab_check": Setting(
        "T9",
        "what jabs are taken from: full-st, current-st, or total (from 0)",
        _one_of("full-st", "current-st", "total"),
    ),
    "shock_interval": _time("T11", "how often untended shock costs a point"),
    "cpr_window": _time("H3", "how long a stopped breath or heart takes to kill"),
    "cold_death": _time("H6", "how long the last stage of cold takes to kill"),
    "narcosis_death": _time("H6", "how long narcosis at stage 7 or more takes to kill"),
}
