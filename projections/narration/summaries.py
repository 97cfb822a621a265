"""Summaries that condense many events into a few lines, for long spans and for an autopsy's chain of events."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec import structs

from ledger.engine.telling import MARKS_TIME, Gist, Weight
from ledger.model import events, names
from ledger.model.gametime import format_duration
from ledger.model.names import plain
from projections.narration.lines import Line, Narrator

MOST_FOR_A_SPAN = 14  # with its heading, 15
_SHORTEST_STRETCH = 4


class Told(NamedTuple):
    """An event's narrated line, its gist, and the entry that it originates from."""

    line: Line
    gist: Gist
    origin: int

    @classmethod
    def of(cls, narrator: Narrator, event: events.Event, entry: int, recorded: str) -> "Told | None":
        line = narrator.line(event, entry, recorded)
        return cls(line, narrator.game.gist(narrator.seen(event)), getattr(event, "origin", 0)) if line else None


def of_a_span(told: Sequence[Told], narrator: Narrator) -> list[Line]:
    """Summarize a long span as its turning points, then each patient's state at its start and end.

    If there are too many lines, the party's take priority over those of NPCs.
    """
    if len(told) <= MOST_FOR_A_SPAN:
        return [each.line for each in told]
    claims: list[tuple[bool, Weight, int, Line]] = []  # (is about an NPC, weight, index, line)
    by_patient: dict[str, list[Told]] = {}
    for place, each in enumerate(told):
        npc = each.line.who is not None and narrator.is_npc(each.line.who)
        if (weight := each.gist.weight) is not None:
            claims.append((npc, weight, place, each.line))
        if each.line.who:
            by_patient.setdefault(each.line.who, []).append(each)
    end = told[-1].line
    for name, own in by_patient.items():
        if course := _course(own):
            line = _instead(end, f"{name}: {course}.", who=name, rule="", event="summary", tone="plain")
            claims.append((narrator.is_npc(name), Weight.COURSE, len(told), line))
    claims.sort(key=lambda claim: (*claim[:2], -claim[2] if claim[1] == Weight.ROLL else claim[2]))
    kept = claims if len(claims) <= MOST_FOR_A_SPAN else claims[: MOST_FOR_A_SPAN - 1]
    lines = [line for *_, line in sorted(kept, key=lambda claim: claim[2])]
    if left_out := [line for *_, line in claims[len(kept) :]]:
        dead = names.listing([str(line.who) for line in left_out if line.tone == "death"])
        text = f"{len(left_out):,} more turning points, which `history` has" + (
            f", with the deaths of {dead}." if dead else "."
        )
        lines.append(_instead(end, text, rule="", event="summary", tone="harm" if dead else "plain"))
    return lines


def _course(told: Sequence[Told]) -> str:
    """Describe how each measure of harm began and ended: `left arm 29 to 0, blood lost now 2%`."""
    began: dict[str, int] = {}
    ended: dict[str, str] = {}
    for reading in filter(None, (each.gist.reading for each in told)):
        if reading.text or reading.before is None:
            ended[reading.about] = reading.text
        else:
            first = began.setdefault(reading.about, reading.before)
            ended[reading.about] = f"{plain(reading.about)} {first} to {reading.after}"
    return ", ".join(ended.values())


def of_a_chain(told: Sequence[Told], *, numbers: bool) -> Iterator[Line]:
    """Yield a chain's lines, condensing each long run of gradual events into one line per process, such as bleeding."""
    processes = [_process(each) for each in told]
    for place, each in enumerate(told):  # a blow's immediate effects are not gradual, so they keep their lines
        if each.gist.follows and (not place or processes[place - 1] is None):
            processes[place] = None
    for gradual, run in groupby(zip(processes, told, strict=True), key=lambda pair: pair[0] is not None):
        stretch = list(run)
        by_timers = all(each.gist.timed for _, each in stretch)
        if not gradual or len(stretch) < (MOST_FOR_A_SPAN if by_timers else _SHORTEST_STRETCH):
            yield from (each.line for _, each in stretch)
            continue
        stretch, last = (stretch[:-2], stretch[-2:]) if by_timers else (stretch, [])
        by_process: dict[str, list[Told]] = {}
        for process, each in stretch:
            if process and process != MARKS_TIME:
                by_process.setdefault(process, []).append(each)
        for process, own in by_process.items():
            yield (
                _instead(own[0].line, _over_time(process, own, numbers), event="summary")
                if len(own) > 1
                else own[0].line
            )
        yield from (each.line for _, each in last)


def _process(told: Told) -> str | None:
    """Return the gradual process behind an event, or None. Harm dealt directly by the event's entry is not gradual."""
    if told.gist.timed:
        return None if told.origin == told.line.entry else told.gist.timed
    return None if told.gist.harms and told.origin == told.line.entry else told.gist.process


def _over_time(process: str, own: Sequence[Told], numbers: bool) -> str:
    told = f"{process} goes on for {format_duration(own[-1].line.at - own[0].line.at)}"
    if not numbers:
        return f"{told}."
    if len(levels := [each.gist.level for each in own if each.gist.level]) > 1:
        return f"{told}, {levels[0][0]}{levels[-1][1]}."
    return f"{told}: {course}." if (course := _course(own)) else f"{told}."


def _instead(line: Line, text: str, **changes: object) -> Line:
    return structs.replace(line, text=text, full=text, **changes)
