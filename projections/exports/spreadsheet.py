"""The CSV export, with one row per event."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ledger import Passage
from ledger.engine.telling import Gist, Weight
from ledger.model import events, names
from ledger.model.facts import REFEREE, Roll
from projections.blame import Blame
from projections.exports.selection import Selection
from projections.severities import Severities

COLUMNS = (
    "entry", "session", "real_time_utc", "game_time", "game_seconds", "event", "rule", "character", "location", "by",
    "damage_before", "damage_after", "severity", "roll", "dice", "roll_source", "origin_entry", "text", "note",
    "author", "audience",
)  # fmt: skip
# Matches wherever a formula could start, even in a spreadsheet that splits at semicolons or tabs and ignores quotes.
_BEFORE_A_FORMULA = re.compile(r"""(?:^|(?<=[;\t\n]))(?=[\s"]*+[=+\-@\uff1d\uff0b\uff0d\uff20])""")
_AFTER_A_SEMICOLON = re.compile(r""";[\s"]*+[=+\-@\uff1d\uff0b\uff0d\uff20]""")  # the same in one line, and quicker
_EMPTY = '""'
_NO_NUMBERS = ",".join([_EMPTY] * 3)


def write(selection: Selection) -> Iterator[str]:
    yield "\ufeff" + ",".join(map(_cell, COLUMNS)) + "\r\n"  # without a byte order mark, Excel misreads accents
    yield from map(_Spreadsheet(selection).rows, selection.passages())


class _Spreadsheet:
    """Writes each step's rows. It joins the cells itself, since `csv` takes as long as all the rest together."""

    def __init__(self, selection: Selection) -> None:
        self._narrator, self._only, self._audience = selection.recorder, selection.names, _cell(selection.audience)
        self._severities = Severities(selection.reader)
        self._struck: set[tuple[int, str]] = set()  # each entry that has dealt a blow, with its victim

    def rows(self, passage: Passage) -> str:
        narrator, entry, rows = self._narrator, passage.step.entry, []
        for_players, gist_of, tell = narrator.for_players, narrator.game.gist, narrator.in_a_record
        first = f"{entry},{passage.session},{_real_time(passage.recorded)}"
        last = f"{_EMPTY if for_players else _often(passage.note)},{_often(passage.author)},{self._audience}\r\n"
        at = when = None
        self._severities.see(passage)
        for place, event in enumerate(passage.step.events):
            if (self._only and event.subject not in self._only) or (gist := gist_of(event)).bookkeeping:
                continue
            if not (text := tell(event)):
                continue
            seen = narrator.seen(event) if for_players else event
            if seen.at != at:
                at = seen.at
                when = f"{first},{_cell(narrator.time(at))},{at}"
            if isinstance(seen, events.CharacterEvent):
                about = _about(type(seen), seen.rule, seen.who, seen.place, seen.doer)
                origin = seen.origin
                if origin == entry and (gist.harms or gist.attack or gist.onset is not None):
                    self._struck.add((entry, event.subject or ""))
                elif isinstance(event, events.Died):
                    origin = self._origin_of(passage, event)
            else:
                about = _about(type(seen), seen.rule, seen.subject, seen.place, getattr(seen, "medic", None))
                origin = 0
            damage = dice = _NO_NUMBERS
            if not for_players or narrator.shows_numbers(event):
                if gist.reading or gist.weight is Weight.SEVERITY:
                    damage = self._damage(passage, place, gist)
                if (roll := getattr(seen, "roll", None)) and narrator.shows_dice(event):
                    dice = _dice(roll)
            rows.append(f"{when},{about},{damage},{dice},{origin or _EMPTY},{_cell(text)},{last}")
        return "".join(rows)

    def _damage(self, passage: Passage, place: int, gist: Gist) -> str:
        if (reading := gist.reading) is None:
            return f"{_EMPTY},{_EMPTY},{_often(self._severities.after(passage, place))}"
        if reading.before is None:
            return _NO_NUMBERS
        severity = _often(reading.state or self._severities.after(passage, place))
        return f"{reading.before},{_EMPTY if reading.after is None else reading.after},{severity}"

    def _origin_of(self, passage: Passage, died: events.Died) -> int:
        """Return the entry that a death is laid to: a blow, and not a save that someone typed."""
        if died.cause == REFEREE or (died.origin, died.who) in self._struck:
            return died.origin
        blame = Blame(self._narrator.reader, passage, died)
        return died.origin if blame.struck(died.origin) else blame.origin()


def _cell(text: str | None) -> str:
    """Quote a text, so that no spreadsheet takes any of it for a formula."""
    if not text:
        return _EMPTY
    if not (text[0].isalnum() and text.isprintable()) or (";" in text and _AFTER_A_SEMICOLON.search(text)):
        text = _BEFORE_A_FORMULA.sub("'", names.UNPRINTABLE.sub("\ufffd", text))
    return '"' + text.replace('"', '""') + '"'


_often = lru_cache(256)(_cell)


@lru_cache(4096)
def _about(kind: type[events.Event], rule: str, who: str | None, location: str | None, by: str | None) -> str:
    return f'"{kind.__struct_config__.tag}",{_often(rule)},{_often(who)},{_often(location)},{_often(by)}'


@lru_cache(16)
def _real_time(recorded: str) -> str:
    return _cell(recorded.replace("T", " ").removesuffix("+00:00"))


def _dice(roll: Roll) -> str:
    dice = _often(roll.dice) if "d" in roll.dice else f'"{roll.low} to {roll.high}"'  # 3-6 would be read as a date
    return f'{roll.value},{dice},"{roll.source}"'
