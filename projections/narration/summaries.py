"""Many events in a few lines: a long span, and the slow stretches of a chain."""

from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from itertools import groupby
from typing import NamedTuple

from msgspec import structs

from ledger import events, rulebook
from ledger.values import names
from ledger.values.gametime import format_duration
from projections.narration import words
from projections.narration.lines import Line, Narrator
from projections.narration.words import plain

MOST_FOR_A_SPAN = 14  # with its heading, 15
_SHORTEST_STRETCH = 4
_MARKS_TIME = "Time"


class _Weight(IntEnum):
    """What has the first claim on a summary's room."""

    END = auto()
    DEATH = auto()
    COURSE = auto()
    DANGER = auto()
    SEVERITY = auto()
    CONDITION = auto()


_WEIGHTS = (
    (_Weight.END, events.ClockStopped | events.TimePassed),
    (_Weight.DEATH, events.Died),
    (_Weight.DANGER, events.LifeChanged | events.Infected | events.InfectionEnded | events.StageSet),
    (_Weight.DANGER, events.TourniquetApplied | events.TourniquetFellOverdue | events.TourniquetRemoved),
    (_Weight.CONDITION, events.ConditionBegan | events.ConditionEnded | events.Stabilized),
)


class Told(NamedTuple):
    event: events.Event
    line: Line


def of_a_span(told: Sequence[Told], narrator: Narrator) -> list[Line]:
    """The turning points, and then where each patient began and ended. The party has the first claim on the room."""
    if len(told) <= MOST_FOR_A_SPAN:
        return [line for _, line in told]
    claims: list[tuple[bool, _Weight, int, Line]] = []  # an NPC's, its weight, its place, and the line
    by_patient: dict[str, list[Told]] = {}
    for place, each in enumerate(told):
        npc = each.line.who is not None and narrator.is_npc(each.line.who)
        if (weight := _weight(each.event)) is not None:
            claims.append((npc, weight, place, each.line))
        if each.line.who:
            by_patient.setdefault(each.line.who, []).append(each)
    end = told[-1].line
    for name, own in by_patient.items():
        if course := _course([event for event, _ in own]):
            line = _instead(end, f"{name}: {course}.", who=name, rule="", event="summary", tone="plain")
            claims.append((narrator.is_npc(name), _Weight.COURSE, len(told), line))
    claims.sort(key=lambda claim: claim[:3])
    kept = claims if len(claims) <= MOST_FOR_A_SPAN else claims[: MOST_FOR_A_SPAN - 1]
    lines = [line for *_, line in sorted(kept, key=lambda claim: claim[2])]
    if left_out := [line for *_, line in claims[len(kept) :]]:
        dead = names.listing([str(line.who) for line in left_out if line.tone == "death"])
        text = f"{len(left_out):,} more turning points, which `history` has" + (
            f", with the deaths of {dead}." if dead else "."
        )
        lines.append(_instead(end, text, rule="", event="summary", tone="harm" if dead else "plain"))
    return lines


def _weight(event: events.Event) -> _Weight | None:
    match event:
        case events.DamageChanged():
            return _Weight.SEVERITY if event.severity not in (event.was, "healthy") else None
        case events.ShockChanged():
            return _Weight.DANGER if event.shock is None or event.st == 0 else None
        case events.ConditionEnded() if event.condition.course:
            return _Weight.DANGER
        case events.BleedingStopped():
            return _Weight.CONDITION if event.by == "clotting" else _Weight.DANGER
    return next((weight for weight, kinds in _WEIGHTS if isinstance(event, kinds)), None)


def _course(happened: Sequence[events.Event]) -> str:
    """`left arm 29 to 0, blood lost now 2%`."""
    began: dict[str, int] = {}
    ended: dict[object, str] = {}
    for event in happened:
        if isinstance(event, events.DamageChanged):
            first = began.setdefault(event.location, event.before)
            ended[event.location] = f"{plain(event.location)} {first} to {event.damage}"
        elif isinstance(event, events.BodyDamaged | events.BodyHealed | events.ShockDeepened):
            ended[events.BodyDamaged] = f"whole-body damage now {event.total}"
        elif isinstance(event, events.BloodCounted):
            lost = words.percent(event.blood.value / event.blood.scale)
            ended[events.BloodCounted] = "still losing blood" if event.blood.rate else f"blood lost now {lost}"
    return ", ".join(ended.values())


def of_a_chain(told: Sequence[Told], *, numbers: bool) -> Iterator[Line]:
    """Each stretch in which things only went on as they were becomes a line for each thing."""
    processes = [_process(each) for each in told]
    for place, each in enumerate(told):  # shock that a blow brings on is news
        if isinstance(each.event, events.ShockChanged) and (not place or processes[place - 1] is None):
            processes[place] = None
    for gradual, run in groupby(zip(processes, told, strict=True), key=lambda pair: pair[0] is not None):
        stretch = list(run)
        if not gradual or len(stretch) < _SHORTEST_STRETCH:
            yield from (each.line for _, each in stretch)
            continue
        by_process: dict[str, list[Told]] = {}
        for process, each in stretch:
            if process and process != _MARKS_TIME:
                by_process.setdefault(process, []).append(each)
        for process, own in by_process.items():
            yield (
                _instead(own[0].line, _over_time(process, own, numbers), event="summary")
                if len(own) > 1
                else own[0].line
            )


def _process(told: Told) -> str | None:
    """What is slowly at work in an event, as a sentence's subject."""
    event = told.event
    match event:
        case events.ShockDeepened() | events.ShockChanged():
            return "Shock"
        case events.Strained():
            return rulebook.TOLLS[event.rule].what
        case events.Damaged() | events.BodyDamaged() if event.origin != told.line.entry:
            return words.opening(event.source)
        case events.HealedNaturally() | events.BodyHealed() | events.BloodRestored():
            return "Healing"
        case events.Treated() if event.care != "first-aid":
            return "Healing"
        case events.BloodSignsChanged():
            return "The loss of blood"
        case events.Rested() | events.RestBroken() | events.SuppliesUsed():
            return _MARKS_TIME
    return None


def _over_time(process: str, own: Sequence[Told], numbers: bool) -> str:
    first, last = own[0], own[-1]
    told = f"{process} goes on for {format_duration(last.event.at - first.event.at)}"
    if not numbers:
        return f"{told}."
    shock = [event for event, _ in own if isinstance(event, events.ShockChanged)]
    if len(shock) > 1:
        return f"{told}, from ST {shock[0].st} to {shock[-1].st}."
    if isinstance(last.event, events.BloodSignsChanged):
        return f"{told}, to {words.percent(last.event.lost)}."
    course = _course([event for event, _ in own])
    return f"{told}: {course}." if course else f"{told}."


def _instead(line: Line, text: str, **changes: object) -> Line:
    return structs.replace(line, text=text, full=text, **changes)
