"""Summaries that condense many events into a few lines, for long spans and for an autopsy's chain of events."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec import structs

from ledger.engine.telling import MARKS_TIME, Gist, Weight
from ledger.model import events, names
from ledger.model.gametime import format_duration
from ledger.model.names import plain
from projections.narration.folding import Happening
from projections.narration.lines import Line, Narrator

MOST_FOR_A_SPAN = 14  # with its heading, 15
_SHORTEST_STRETCH = 4


class Told(NamedTuple):
    """An event's narrated line, its gist, and the event itself."""

    line: Line
    gist: Gist
    event: events.Event

    @classmethod
    def of(cls, narrator: Narrator, event: events.Event, entry: int, recorded: str) -> "Told | None":
        line = narrator.line(event, entry, recorded)
        return cls(line, narrator.game.gist(narrator.seen(event)), event) if line else None


def of_a_span(lines: Sequence[Line], happenings: Sequence[Happening], narrator: Narrator) -> list[Line]:
    """Summarize a long span as its turning points, then each patient's state at its start and end.

    If there are too many lines, the party's take priority over those of NPCs.
    """
    claims: list[tuple[bool, Weight, int, Line]] = []  # (is about NPCs, weight, index, line)
    by_patient: dict[str, list[Gist]] = {}
    for place, (line, happening) in enumerate(zip(lines, happenings, strict=True)):
        pieces = happening.pieces
        gists = [narrator.game.gist(it.event) for it in pieces]
        if weight := min((it.weight for it in gists if it.weight), default=None):
            claims.append((all(_is_of_an_npc(it.event, narrator) for it in pieces), weight, place, line))
        for piece, gist in zip(pieces, gists, strict=True):
            if gist.reading and narrator.shows_numbers(piece.event):
                by_patient.setdefault(piece.who, []).append(gist)
    end = lines[-1]
    dead = {it.who for each in happenings for it in each.pieces if it.tone == "death"}
    for name, own in ((name, own) for name, own in by_patient.items() if name not in dead):
        line = _instead(end, f"{name}: {_course(own)}.", who=name, rule="", event="summary", tone="plain")
        claims.append((narrator.is_npc(name), Weight.COURSE, len(lines), line))
    claims.sort(key=lambda claim: (*claim[:2], -claim[2] if claim[1] == Weight.ROLL else claim[2]))
    kept = claims if len(claims) <= MOST_FOR_A_SPAN else claims[: MOST_FOR_A_SPAN - 1]
    told = [line for *_, line in sorted(kept, key=lambda claim: claim[2])]
    if left_out := [happenings[place] for _, _, place, _ in claims[len(kept) :] if place < len(lines)]:
        untold = names.listing([it.who for each in left_out for it in each.pieces if it.tone == "death"])
        text = "Each character's history has the rest" + (f", with the deaths of {untold}." if untold else ".")
        told.append(_instead(end, text, rule="", event="summary", tone="harm" if untold else "plain"))
    return told


def _is_of_an_npc(event: events.Event, narrator: Narrator) -> bool:
    return event.subject is not None and narrator.is_npc(event.subject)


def _course(gists: Iterable[Gist]) -> str:
    """Describe how each measure of harm began and ended: `left arm 29 to 0, blood lost now 2%`."""
    began: dict[str, int] = {}
    ended: dict[str, str] = {}
    for reading in filter(None, (each.reading for each in gists)):
        if reading.text or reading.before is None:
            ended[reading.about] = reading.text
        else:
            first = began.setdefault(reading.about, reading.before)
            ended[reading.about] = f"{plain(reading.about)} {first} to {reading.after}"
    return ", ".join(ended.values())


def of_a_chain(told: Sequence[Told], *, numbers: bool) -> Iterator[Told | Line]:
    """Yield a chain's events, but for each long run of gradual ones a line for each process, such as bleeding."""
    processes = [_process(each) for each in told]
    for place, each in enumerate(told):  # a blow's immediate effects are not gradual, so they keep their lines
        if each.gist.follows and (not place or processes[place - 1] is None):
            processes[place] = None
    for gradual, run in groupby(zip(processes, told, strict=True), key=lambda pair: pair[0] is not None):
        stretch = list(run)
        by_timers = all(each.gist.timed for _, each in stretch)
        if not gradual or len(stretch) < (MOST_FOR_A_SPAN if by_timers else _SHORTEST_STRETCH):
            yield from (each for _, each in stretch)
            continue
        stretch, last = (stretch[:-2], stretch[-2:]) if by_timers else (stretch, [])
        by_process: dict[str, list[Told]] = {}
        for process, each in stretch:
            if process and process != MARKS_TIME:
                by_process.setdefault(process, []).append(each)
        for process, own in by_process.items():
            yield (
                _instead(own[0].line, _over_time(process, own, numbers), event="summary") if len(own) > 1 else own[0]
            )
        yield from (each for _, each in last)


def _process(told: Told) -> str | None:
    """Return the gradual process behind an event, or None. Harm dealt directly by the event's entry is not gradual."""
    is_direct = getattr(told.event, "origin", 0) == told.line.entry
    if told.gist.timed:
        return None if is_direct else told.gist.timed
    return None if told.gist.harms and is_direct else told.gist.process


def _over_time(process: str, own: Sequence[Told], numbers: bool) -> str:
    told = f"{process} goes on for {format_duration(own[-1].line.at - own[0].line.at)}"
    if not numbers:
        return f"{told}."
    if len(levels := [each.gist.level for each in own if each.gist.level]) > 1:
        return f"{told}, {levels[0][0]}{levels[-1][1]}."
    return f"{told}: {course}." if (course := _course(each.gist for each in own)) else f"{told}."


def _instead(line: Line, text: str, **changes: object) -> Line:
    return structs.replace(line, text=text, full=text, **changes)
