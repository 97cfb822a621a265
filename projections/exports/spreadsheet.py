"""The CSV export, with one row per event."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

from ledger import Passage
from ledger.engine.telling import Gist, Teller, Voice, Weight
from ledger.model import events, names
from ledger.model.facts import REFEREE, Roll
from ledger.model.gametime import format_moment
from projections.blame import Blame
from projections.exports.selection import Selection
from projections.narration import Narrator
from projections.severities import Severities

COLUMNS = (
    "entry", "session", "real_time_utc", "game_time", "game_seconds", "event", "rule", "character", "location", "by",
    "damage_before", "damage_after", "severity", "roll", "dice", "roll_source", "origin_entry", "text", "note",
    "author", "audience",
)  # fmt: skip
# Matches wherever a formula could start, even in a spreadsheet that splits at semicolons or tabs and ignores quotes.
_BEFORE_A_FORMULA = re.compile(r"""(?:^|(?<=[;\t\n]))(?=[\s"]*+[=+\-@\uff1d\uff0b\uff0d\uff20])""")
_AFTER_A_SEMICOLON = re.compile(r""";[\s"]*+[=+\-@\uff1d\uff0b\uff0d\uff20]""")  # the same in one line, and quicker
_ROWS_AT_ONCE = 200
_MOST_KEPT = 10_000
_NO_GIST = Gist()
_EMPTY = '""'
_NO_NUMBERS = ",".join([_EMPTY] * 3)


def write(selection: Selection) -> Iterator[str]:
    head = "\ufeff" + ",".join(map(_cell, COLUMNS)) + "\r\n"  # without a byte order mark, Excel misreads accents
    return chain([head], _Spreadsheet(selection).rows(selection.passages()))


class _Spreadsheet:
    """Writes the rows. It joins the cells itself, since `csv` would take as long as all the rest together."""

    def __init__(self, selection: Selection) -> None:
        self._narrator, self._only, self._audience = selection.recorder, selection.names, _cell(selection.audience)
        self._severities = Severities(selection.reader)
        self._struck: set[tuple[int, str | None]] = set()  # each entry that has dealt a blow, with its victim

    def rows(self, passages: Iterable[Passage]) -> Iterator[str]:
        """Yield the rows, many at a time. Cells that are the same as in an earlier row are not written anew."""
        narrator, only, for_players = self._narrator, self._only, self._narrator.for_players
        kinds, abouts = _Kinds(narrator), dict[object, str]()
        voice, dated = narrator.voice, narrator.calendar.start is not None  # a month's name is the user's text
        moment = narrator.calendar.format if dated else format_moment
        at = stamp = when = real = last = None
        rows: list[str] = []
        for passage in passages:
            self._severities.see(passage)
            entry = passage.step.entry
            if stamp != (stamp := (passage.recorded, None if for_players else passage.note, passage.author)):
                real = _cell(passage.recorded.replace("T", " ").removesuffix("+00:00"))
                last = f"{_cell(stamp[1])},{_cell(passage.author)},{self._audience}\r\n"
            first = f"{entry},{passage.session},{real}"
            for place, event in enumerate(passage.step.events):
                tell, sum_up, identify, has_a_roll, has_an_origin = kinds[type(event)]
                gist = sum_up(event, voice) if sum_up else _NO_GIST
                if gist.bookkeeping or (only and event.subject not in only) or not (text := tell(event, voice)):
                    continue
                seen: Any = narrator.seen(event) if for_players else event
                if at != (at := seen.at):
                    when = f"{_cell(moment(at))},{at}" if dated else f'"{moment(at)}",{at}'
                if (about := abouts.get(key := identify(seen))) is None:
                    abouts = abouts if len(abouts) < _MOST_KEPT else {}
                    about = abouts[key] = _about(seen)
                damage, dice, origin = _NO_NUMBERS, _NO_NUMBERS, has_an_origin and seen.origin
                if gist is not _NO_GIST:
                    if origin == entry and (gist.harms or gist.attack):
                        self._struck.add((entry, event.subject))
                    elif type(event) is events.Died:
                        origin = self._origin_of(passage, event)
                    if gist.reading or gist.weight is Weight.SEVERITY:
                        damage = self._damage(passage, place, gist)
                if has_a_roll and seen.roll and (not for_players or narrator.shows_dice(event)):
                    dice = _dice(seen.roll)
                if for_players and not narrator.shows_numbers(event):
                    damage = dice = _NO_NUMBERS
                rows.append(f"{first},{when},{about},{damage},{dice},{origin or _EMPTY},{_cell(text)},{last}")
            if len(rows) >= _ROWS_AT_ONCE:
                yield "".join(rows)
                rows.clear()
        yield "".join(rows)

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


class _Kind(NamedTuple):
    """How to read one kind of event. `identify` gives all that its cells from `event` to `by` depend on."""

    tell: Teller
    sum_up: Callable[[Any, Voice], Gist] | None
    identify: Callable[[Any], object]
    has_a_roll: bool
    has_an_origin: bool


class _Kinds(dict[type[events.Event], _Kind]):
    """Works out once for each kind of event which fields it has, since asking each event takes a third of the time."""

    def __init__(self, narrator: Narrator) -> None:
        self._narrator = narrator

    def __missing__(self, kind: type[events.Event]) -> _Kind:
        fields = kind.__struct_fields__
        who = "who" if kind.subject is events.CharacterEvent.subject else "subject"
        place = ["place"] if kind.place is not events.Event.place else ["location"] * ("location" in fields)
        doers = (name for name in ("by", "medic", "helper") if name in fields)
        read = attrgetter("__class__", "rule", who, *place, *doers)
        self[kind] = _Kind(
            self._narrator.recording(kind),
            self._narrator.game.words.gists.get(kind),
            read,
            "roll" in fields,
            "origin" in fields,
        )
        return self[kind]


def _cell(text: str | None) -> str:
    """Quote a text, so that no spreadsheet takes any of it for a formula."""
    if not text:
        return _EMPTY
    if not (text[0].isalnum() and text.isprintable()) or (";" in text and _AFTER_A_SEMICOLON.search(text)):
        text = _BEFORE_A_FORMULA.sub("'", names.UNPRINTABLE.sub("\ufffd", text))
    if '"' in text:
        text = text.replace('"', '""')
    return f'"{text}"'


_often = lru_cache(256)(_cell)


def _about(event: events.Event) -> str:
    """Return the cells from `event` to `by`."""
    by = event.doer if isinstance(event, events.CharacterEvent) else getattr(event, "medic", None)
    return f"{_kind_and_rule(type(event), event.rule)},{_often(event.subject)},{_often(event.place)},{_often(by)}"


@lru_cache(512)
def _kind_and_rule(kind: type[events.Event], rule: str) -> str:
    return f'"{kind.__struct_config__.tag}",{_cell(rule)}'


def _dice(roll: Roll) -> str:
    dice = _often(roll.dice) if "d" in roll.dice else f'"{roll.low} to {roll.high}"'  # 3-6 would be read as a date
    return f'{roll.value},{dice},"{roll.source}"'
