"""The settings in which one table's rules may differ from another's."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Literal

from msgspec import Struct, field, structs

from ledger.errors import Invalid
from ledger.values import limits, names
from ledger.values.calendar import Calendar
from ledger.values.gametime import DAY, HOUR, MINUTE, TURN, Seconds, with_dice_marked
from ledger.values.house_rules import afflictions, medics, readers, toml
from ledger.values.house_rules.afflictions import Affliction
from ledger.values.house_rules.medics import MEDIC_TABLE, MedicRow
from ledger.values.house_rules.readers import NONE, Value
from ledger.values.house_rules.settings import SETTINGS, WEAPON_SETTING
from ledger.values.weapons import COMMON_WEAPONS, WEAPONS, letters_of

__all__ = ["DEFAULTS", "SETTINGS", "WEAPON_SETTING", "HouseRules", "Value", "as_stored", "describe", "keys_in"]

_QUOTED_KEY = re.compile(r"\{(\w+)(?::(each|key))?\}")
_FAMILIES = ("weapons.NAME", "medic_table.SKILL", "afflictions.NAME.FIELD")
_HIT_LOCATIONS = readers.faces("head,right-arm,left-arm,chest,abdomen:2,right-leg:2,left-leg:2")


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
    turn: Seconds = TURN
    hit_locations: tuple[str, ...] = _HIT_LOCATIONS
    severity_multiples: tuple[float, ...] = (1.0, 2.0, 3.0, 4.0)
    medic_table: tuple[MedicRow, ...] = MEDIC_TABLE
    natural_healing_per: Literal["location", "body"] = "location"
    activity_toll: int = 1
    activity_interval: Seconds = 30 * MINUTE
    moving_toll: int = 3
    moving_interval: Seconds = 10 * MINUTE
    band_starts: tuple[int, ...] = (5, 8)
    artery_drain: float = 7.0
    fracture_knits: Seconds = 0
    useless_leg_costs: float = 0.0
    infection_lasts: Seconds = 7 * DAY
    shock_floor: int = -10
    afflictions: dict[str, Affliction] = field(default_factory=dict)

    @property
    def calendar(self) -> Calendar:
        return Calendar.starting(self.start)

    def known_weapons(self) -> dict[str, str]:
        return self.weapons | {weapon: kind for weapon, kind in COMMON_WEAPONS.items() if weapon not in self.weapons}

    def changed(self, changes: Mapping[str, Value]) -> "HouseRules":
        """These rules, with settings changed as a referee would type them."""
        plain: dict[str, Value] = {}
        weapons, medic_table, defined = dict(self.weapons), self.medic_table, dict(self.afflictions)
        known = {letters_of(weapon): weapon for weapon in reversed(self.known_weapons())}
        for typed, value in changes.items():
            if len(typed) > limits.NAME_LENGTH:
                raise Invalid(f"{typed[:20]!r}... is too long for a house rule's key")
            first, _, rest = typed.partition(".")
            key = names.slug(first).replace("-", "_")
            if key == "weapons" and names.slug(rest):
                weapon = rest if rest in weapons else known.setdefault(letters_of(rest), names.slug(rest))
                weapons[weapon] = readers.read(typed, value, WEAPON_SETTING.read)
            elif key == "medic_table" and rest:
                medic_table = readers.read(typed, value, partial(medics.with_row, medic_table, rest))
            elif key == "afflictions" and rest:
                afflictions.change(defined, typed, value)
            elif key in SETTINGS and not rest:
                plain[key] = value
            else:
                raise Invalid(f"{typed!r} is not a house rule{names.hint(typed, [*SETTINGS, *_FAMILIES])}")
            if len(weapons) > limits.WEAPONS:
                raise Invalid(f"a campaign can know {limits.WEAPONS:,} weapons at the most")
        afflictions.check(defined)
        return structs.replace(self._with(plain), weapons=weapons, medic_table=medic_table, afflictions=defined)

    def _with(self, plain: dict[str, Value]) -> "HouseRules":
        """The turn is read first, since the other times may be counted in turns."""
        rules = self
        for key in sorted(plain, key=lambda key: key != "turn"):
            setting = SETTINGS[key]
            reader = partial(setting.read, turn=rules.turn) if setting.is_time else setting.read
            rules = structs.replace(rules, **{key: readers.read(key, plain[key], reader)})
        return rules

    def spelled(self) -> dict[str, str]:
        """Each setting as `changed` reads it."""
        settings = {key: setting.spell(getattr(self, key)) for key, setting in SETTINGS.items()}
        dropped = {f"medic_table.{row.skill}": NONE for row in MEDIC_TABLE}
        settings |= dropped | {f"medic_table.{row.skill}": row.spelled() for row in self.medic_table}
        for name, affliction in self.afflictions.items():
            settings |= affliction.spelled(name)
        return settings | {f"weapons.{weapon}": kind for weapon, kind in self.weapons.items()}

    def differences(self, other: "HouseRules") -> dict[str, str]:
        """The changes that would turn the other rules into these."""
        now, before = self.spelled(), other.spelled()
        gone = {
            key: NONE
            for key in before
            if key not in now and key.count(".") == 2 and key.split(".")[1] in self.afflictions
        }
        gone |= {f"afflictions.{name}": NONE for name in other.afflictions if name not in self.afflictions}
        gone |= {key: NONE for key in before if key not in now and key.startswith("medic_table.")}
        return gone | {key: value for key, value in now.items() if value != before.get(key)}

    def as_toml(self) -> str:
        """What differs from the defaults, as a file that reads back to these rules."""
        return toml.document(self.differences(DEFAULTS)) or "# Every house rule is at its default.\n"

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


# A new campaign's. The struct's own defaults are what a campaign has that began before a setting existed.
DEFAULTS = HouseRules(useless_leg_costs=50.0)


def as_stored(changes: Mapping[str, Value]) -> dict[str, Value]:
    """Spell typed settings so that they mean the same whenever they are read again."""
    return {
        key: with_dice_marked(value) if isinstance(value, str) and not names.slug(key).endswith(".signs") else value
        for key, value in changes.items()
    }


def describe(key: str) -> tuple[str, str] | None:
    """The rule and the meaning of a key as `spelled` gives it. A weapon's has none of its own."""
    family, *parts = key.split(".")
    if family == "afflictions":
        return "G10", afflictions.FIELDS[parts[1]].meaning if len(parts) > 1 else "an affliction that does nothing"
    if family == "medic_table":
        return "L3", medics.MEANING
    return (SETTINGS[key].rule, SETTINGS[key].meaning) if key in SETTINGS else None


def keys_in(text: str) -> list[str]:
    """The house rules that a rule's text quotes."""
    return [key for key, _ in _QUOTED_KEY.findall(text)]
