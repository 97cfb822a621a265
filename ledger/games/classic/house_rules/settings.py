"""Classic's house rules that have one value each."""

from collections.abc import Sequence
from itertools import groupby
from typing import get_args

from ledger.errors import Invalid
from ledger.games.classic.house_rules.weapons import NEEDS_A_TYPE
from ledger.games.classic.values import HitType
from ledger.model import limits, names
from ledger.model.bodies import DEFAULT_BODY
from ledger.model.house_rules import readers
from ledger.model.house_rules.readers import one_of, parts_of, rising, whole
from ledger.model.house_rules.settings import (
    SHARED_SETTINGS,
    Setting,
    numbers_setting,
    percentage_setting,
    time_setting,
)


def faces(text: str) -> tuple[str, ...]:
    """Parse a hit-location die into one location per face: `head,chest:2` gives three faces."""
    found: list[str] = []
    for part in parts_of(text):
        location, _, count = part.partition(":")
        face = names.match_location(location, DEFAULT_BODY, "a person")
        found += [face] * whole(1, limits.LOCATION_FACES)(count.strip() or "1")
    if len(found) > limits.LOCATION_FACES:
        raise Invalid(f"the die can have {limits.LOCATION_FACES} faces at the most")
    return tuple(found)


def _spell_faces(faces: Sequence[str]) -> str:
    runs = ((location, len(list(run))) for location, run in groupby(faces))
    return ",".join(f"{location}:{count}" if count > 1 else location for location, count in runs)


WEAPON_SETTING = Setting("T1", "the type of hit that it deals", one_of(*get_args(HitType), NEEDS_A_TYPE))
_MULTIPLES = rising(4, readers.decimal("a number", 0.01), "1,2,3,4")
SETTINGS = {
    **SHARED_SETTINGS,
    "hit_locations": Setting(
        "G2", "where each face of the die hits a person; :2 is two faces", faces, _spell_faces, _spell_faces
    ),
    "severity_multiples": numbers_setting(
        "L1", "the four bounds of severity, in base hits", _MULTIPLES, "L1", "L2", "L7", "L8"
    ),
    "head_dies_at_double": Setting(
        "L2", "whether exactly twice the head's base hits kills", readers.switch, lambda on: str(on).lower()
    ),
    "natural_healing": Setting("L6", "what a day of rest heals in each location", whole()),
    "natural_healing_per": Setting(
        "L6", "location; or body, for the worst-hurt location alone", one_of("location", "body"), shapes=("L6",)
    ),
    "activity_toll": Setting("L7", "the damage of staying active with a severe wound", whole(), shapes=("L7",)),
    "activity_interval": time_setting("L7", "how often it comes", "L7"),
    "moving_toll": Setting("L8", "the damage of being moved with a critical wound", whole(), shapes=("L8",)),
    "moving_interval": time_setting("L8", "how often it comes", "L8"),
    "band_starts": numbers_setting(
        "T2", "the points at which the second and third bands begin", rising(2, whole(2), "5,8"), "T3", "T7"
    ),
    "artery_drain": percentage_setting("T4", "the blood that each open artery loses in a minute", "T4", least=0.01),
    "venous_death": time_setting("T4", "how long one open vein takes to kill"),
    "blood_recovery": percentage_setting("T4", "the blood that a day of rest restores"),
    "tourniquet_interval": time_setting("T5", "how often a tourniquet should be adjusted"),
    "tourniquet_death": time_setting("T5", "how long an unadjusted tourniquet takes to kill"),
    "tourniquet_closes": time_setting("T5", "how long a tourniquet takes to end the bleeding"),
    "fracture_knits": time_setting("T6", "the least time that a fracture lasts", optional=True),
    "useless_leg_costs": percentage_setting("T6", "the share of MA that each broken or lost leg takes"),
    "jab_check": Setting(
        "T9",
        "what jabs are taken from: full-st, current-st, or total (from 0)",
        one_of("full-st", "current-st", "total"),
    ),
    "infection_lasts": time_setting("T10", "how long an infection lasts"),
    "shock_interval": time_setting("T11", "how often untended shock costs a point"),
    "shock_floor": Setting("T11", "the lowest ST that is survived", whole(-limits.NUMBER, 0), shapes=("T11",)),
    "cpr_window": time_setting("H3", "how long a stopped breath or heart takes to kill"),
    "cold_death": time_setting("H6", "how long the last stage of cold takes to kill"),
    "narcosis_death": time_setting("H6", "how long narcosis at stage 7 or more takes to kill"),
}
