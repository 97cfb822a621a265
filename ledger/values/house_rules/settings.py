"""The house rules that have one value each: what each means, and how it is read and written."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any, get_args

from msgspec import Struct

from ledger.values import limits, names
from ledger.values.facts import HitType
from ledger.values.gametime import Seconds, duration_in_words, format_duration, parse_duration
from ledger.values.house_rules import readers
from ledger.values.house_rules.readers import NONE, one_of, percent, rising, whole
from ledger.values.weapons import NEEDS_A_TYPE


class Setting(Struct, frozen=True):
    """`spell` writes a value as it is typed, and `say` as it stands in a sentence.

    A time is read with the length of a turn. An autopsy names a changed setting that `shapes` a rule in its chain.
    """

    rule: str
    meaning: str
    read: Callable[..., Any]
    spell: Callable[..., str] = str
    say: Callable[..., str] = str
    shapes: tuple[str, ...] = ()
    is_time: bool = False


def _time(rule: str, meaning: str, *shapes: str, optional: bool = False) -> Setting:
    def read(text: str, turn: Seconds) -> Seconds:
        return 0 if optional and text in (NONE, "0", "0s") else parse_duration(text, turn=turn)

    def spell(seconds: Seconds) -> str:
        return format_duration(seconds, gap="") if seconds else NONE

    return Setting(rule, meaning, read, spell, lambda it: duration_in_words(it) if it else NONE, shapes, is_time=True)


def _percentage(rule: str, meaning: str, *shapes: str, least: float = 0) -> Setting:
    return Setting(rule, meaning, percent(least), "{:g}%".format, "{:g}%".format, shapes)


def _numbers(rule: str, meaning: str, read: Callable[[str], Sequence[float]], *shapes: str) -> Setting:
    def texts(numbers: Sequence[float]) -> list[str]:
        return [f"{number:g}" for number in numbers]

    return Setting(rule, meaning, read, lambda it: ",".join(texts(it)), lambda it: names.listing(texts(it)), shapes)


def _spell_faces(faces: Sequence[str]) -> str:
    runs = ((location, len(list(run))) for location, run in groupby(faces))
    return ",".join(f"{location}:{count}" if count > 1 else location for location, count in runs)


WEAPON_SETTING = Setting("T1", "the type of hit that it deals", one_of(*get_args(HitType), NEEDS_A_TYPE))
SETTINGS = {
    "dice": Setting("G6", "random, or the low or high end of every roll", one_of("random", "low", "high")),
    "start": Setting(
        "G4", "the date and hour of the clock's zero, such as 2000-07-18 06:30", readers.start, lambda it: it or NONE
    ),
    "turn": _time("G4", "the length of a turn"),
    "hit_locations": Setting(
        "G2", "where each face of the die hits a person; :2 is two faces", readers.faces, _spell_faces, _spell_faces
    ),
    "rest_grace": _time("G5", "the longest stretch of activity that only pauses a rest"),
    "severity_multiples": _numbers(
        "L1",
        "the four bounds of severity, in base hits",
        rising(4, readers.decimal("a number", 0.01), "1,2,3,4"),
        "L1",
        "L2",
        "L7",
        "L8",
    ),
    "head_dies_at_double": Setting(
        "L2", "whether exactly twice the head's base hits kills", readers.switch, lambda on: str(on).lower()
    ),
    "natural_healing": Setting("L6", "what a day of rest heals in each location", whole()),
    "natural_healing_per": Setting(
        "L6", "location; or body, for the worst-hurt location alone", one_of("location", "body"), shapes=("L6",)
    ),
    "activity_toll": Setting("L7", "the damage of staying active with a severe wound", whole(), shapes=("L7",)),
    "activity_interval": _time("L7", "how often it comes", "L7"),
    "moving_toll": Setting("L8", "the damage of being moved with a critical wound", whole(), shapes=("L8",)),
    "moving_interval": _time("L8", "how often it comes", "L8"),
    "band_starts": _numbers(
        "T2", "the points at which the second and third bands begin", rising(2, whole(2), "5,8"), "T3", "T7"
    ),
    "artery_drain": _percentage("T4", "the blood that each open artery loses in a minute", "T4", least=0.01),
    "venous_death": _time("T4", "how long one open vein takes to kill"),
    "blood_recovery": _percentage("T4", "the blood that a day of rest restores"),
    "tourniquet_interval": _time("T5", "how often a tourniquet should be adjusted"),
    "tourniquet_death": _time("T5", "how long an unadjusted tourniquet takes to kill"),
    "tourniquet_closes": _time("T5", "how long a tourniquet takes to end the bleeding"),
    "fracture_knits": _time("T6", "the least time that a fracture lasts", optional=True),
    "useless_leg_costs": _percentage("T6", "the share of MA that each broken or lost leg takes"),
    "jab_check": Setting(
        "T9",
        "what jabs are taken from: full-st, current-st, or total (from 0)",
        one_of("full-st", "current-st", "total"),
    ),
    "infection_lasts": _time("T10", "how long an infection lasts"),
    "shock_interval": _time("T11", "how often untended shock costs a point"),
    "shock_floor": Setting("T11", "the lowest ST that is survived", whole(-limits.NUMBER, 0), shapes=("T11",)),
    "cpr_window": _time("H3", "how long a stopped breath or heart takes to kill"),
    "cold_death": _time("H6", "how long the last stage of cold takes to kill"),
    "narcosis_death": _time("H6", "how long narcosis at stage 7 or more takes to kill"),
}
