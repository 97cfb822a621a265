"""The house rules that have one value each: what each means, and how it is read and written."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from ledger.model import names
from ledger.model.gametime import Seconds, duration_in_words, format_duration, parse_duration
from ledger.model.house_rules import readers
from ledger.model.house_rules.readers import NONE, one_of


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
    keeps_case: bool = False
    field: str = ""  # its attribute of `HouseRules`, if that is not its key


def time_setting(rule: str, meaning: str, *shapes: str, optional: bool = False) -> Setting:
    def read(text: str, turn: Seconds) -> Seconds:
        return 0 if optional and text in (NONE, "0", "0s") else parse_duration(text, turn=turn)

    def spell(seconds: Seconds) -> str:
        return format_duration(seconds, gap="") if seconds else NONE

    return Setting(rule, meaning, read, spell, lambda it: duration_in_words(it) if it else NONE, shapes, is_time=True)


def percentage_setting(rule: str, meaning: str, *shapes: str, least: float = 0) -> Setting:
    def read(text: str) -> float:
        return readers.decimal("a percentage", least)(text.removesuffix("%").strip())

    return Setting(rule, meaning, read, "{:g}%".format, "{:g}%".format, shapes)


def numbers_setting(rule: str, meaning: str, read: Callable[[str], Sequence[float]], *shapes: str) -> Setting:
    def texts(numbers: Sequence[float]) -> list[str]:
        return [f"{number:g}" for number in numbers]

    return Setting(rule, meaning, read, lambda it: ",".join(texts(it)), lambda it: names.listing(texts(it)), shapes)


SHARED_SETTINGS = {
    "dice": Setting("G6", "random, or the low or high end of every roll", one_of("random", "low", "high")),
    "players_roll": Setting(
        "G6",
        "ledger; table, to let players type their own throws; or ask, to wait for the heroes' throws as well",
        one_of("ledger", "table", "ask"),
    ),
    "players_may": Setting(
        "G12", "tend, or play to let players enter their own blows, effects and turns", one_of("tend", "play")
    ),
    "start": Setting(
        "G4", "the date and hour of the clock's zero, such as 2000-07-18 06:30", readers.start, lambda it: it or NONE
    ),
    "calendar": Setting(
        "G4",
        "a world's own months and their days, such as Frostmoon:30,Harvestmoon:31",
        readers.months,
        lambda it: it or NONE,
        keeps_case=True,
        field="months",
    ),
    "turn": time_setting("G4", "the length of a turn"),
    "rest_grace": time_setting("G5", "the longest stretch of activity that only pauses a rest"),
}
