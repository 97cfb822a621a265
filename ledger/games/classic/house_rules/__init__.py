"""Classic's house rules."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Literal, Self

from msgspec import field, structs

from ledger.errors import Invalid
from ledger.games.classic.house_rules import medics
from ledger.games.classic.house_rules.medics import MEDIC_TABLE, MedicRow
from ledger.games.classic.house_rules.settings import SETTINGS, WEAPON_SETTING, faces
from ledger.games.classic.house_rules.weapons import COMMON_WEAPONS, WEAPONS, letters_of
from ledger.model import house_rules as shared
from ledger.model import limits, names
from ledger.model.gametime import DAY, HOUR, MINUTE, Seconds
from ledger.model.house_rules import afflictions, readers
from ledger.model.house_rules.afflictions import FIELDS, AfflictionField
from ledger.model.house_rules.readers import NONE, Value

_HIT_LOCATIONS = faces("head,right-arm,left-arm,chest,abdomen:2,right-leg:2,left-leg:2")


def _penalty(text: str) -> int:
    if text.isdecimal() and text.strip("0"):
        raise Invalid(f"a penalty is negative: write -{text}")
    return readers.whole(-limits.NUMBER, 0)(text)


class Affliction(afflictions.Affliction, frozen=True, gc=False):
    """One affliction's definition. Its times stay as they were typed, since they may be counted in turns."""

    fields = FIELDS | {it: AfflictionField(f"the penalty to {it.upper()}", _penalty) for it in ("dx", "ma")}

    dx: int | None = None
    ma: int | None = None


class HouseRules(shared.HouseRules, frozen=True, gc=False):
    """Every house rule in force. Times are in seconds."""

    settings = SETTINGS
    tables = ("weapons.NAME", "medic_table.SKILL")
    affliction_type = Affliction

    afflictions: dict[str, Affliction] = field(default_factory=dict)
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

    def known_weapons(self) -> dict[str, str]:
        return self.weapons | {weapon: kind for weapon, kind in COMMON_WEAPONS.items() if weapon not in self.weapons}

    def with_rows(self, changes: Mapping[str, Value]) -> Self:
        weapons, medic_table = dict(self.weapons), self.medic_table
        known = {letters_of(weapon): weapon for weapon in reversed(self.known_weapons())}
        for typed, value in changes.items():
            table, _, row = typed.partition(".")
            if names.slug(table) == "weapons":
                weapon = row if row in weapons else known.setdefault(letters_of(row), names.slug(row))
                weapons[weapon] = readers.read(typed, value, WEAPON_SETTING.read)
            else:
                medic_table = readers.read(typed, value, partial(medics.with_row, medic_table, row))
            if len(weapons) > limits.WEAPONS:
                raise Invalid(f"a campaign can know {limits.WEAPONS:,} weapons at the most")
        return structs.replace(self, weapons=weapons, medic_table=medic_table)

    def spelled_rows(self) -> dict[str, str]:
        dropped = {f"medic_table.{row.skill}": NONE for row in MEDIC_TABLE}
        rows = dropped | {f"medic_table.{row.skill}": row.spelled() for row in self.medic_table}
        return rows | {f"weapons.{weapon}": kind for weapon, kind in self.weapons.items()}

    def describe(self, key: str) -> tuple[str, str]:
        if key.startswith("weapons."):
            return WEAPON_SETTING.rule, WEAPON_SETTING.meaning
        return ("L3", medics.MEANING) if key.startswith("medic_table.") else super().describe(key)

    def without_weapons(self, unwanted: Callable[[str], bool]) -> Self:
        kept = {name: kind for name, kind in self.weapons.items() if name in WEAPONS or not unwanted(name)}
        return structs.replace(self, weapons=kept)

    @classmethod
    def usual(cls) -> Self:
        # These differ from the field defaults, which are for campaigns that began before a setting existed.
        return cls(useless_leg_costs=50.0)
