"""Many events in a few lines: a long span, and the slow stretches of a chain."""

from collections.abc import Iterator, Sequence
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
# The weightiest first.
_TURNING_POINTS = (
    events.ClockStopped | events.TimePassed,
    events.Died,
    events.LifeChanged | events.Infected | events.TourniquetFellOverdue,
    events.BleedingStopped
    | events.TourniquetApplied
    | events.TourniquetRemoved
    | events.InfectionEnded
    | events.StageSet,
    events.ConditionBegan | events.ConditionEnded | events.Stabilized,
)


class Told(NamedTuple):
    event: events.Event
    line: Line


def of_a_span(told: Sequence[Told], narrator: Narrator) -> list[Line]:
    """The turning points, and then where each patient began and ended. The party has the first claim on the room."""
    if len(told) <= MOST_FOR_A_SPAN:
        return [line for _, line in told]
    claims: list[tuple[bool, float, float, Line]] = []  # an NPC's, its rank, its place, and the line
    by_patient: dict[str, list[Told]] = {}
    for place, each in enumerate(told):
        npc = each.line.who is not None and narrator.is_npc(each.line.who)
        if (rank := _rank(each.event)) is not None:
            claims.append((npc, rank, place, each.line))
        if each.line.who:
            by_patient.setdefault(each.line.who, []).append(each)
    end = told[-1].line
    for name, own in by_patient.items():
        if course := _course([event for event, _ in own]):
            line = _instead(end, f"{name}: {course}.", who=name, rule="", event="summary", tone="plain")
            claims.append((narrator.is_npc(name), 1.5, len(told), line))
    claims.sort(key=lambda claim: claim[:3])
    kept = claims if len(claims) <= MOST_FOR_A_SPAN else claims[: MOST_FOR_A_SPAN - 1]
    lines = [line for *_, line in sorted(kept, key=lambda claim: claim[2])]
    if left_out := [line for *_, line in claims[len(kept) :]]:
        dead = names.listing([str(line.who) for line in left_out if line.tone == "death"])
        text = f"{len(left_out):,} more turning points" + (f", with the deaths of {dead}." if dead else ".")
        lines.append(_instead(end, text, rule="", event="summary", tone="harm" if dead else "plain"))
    return lines


def _rank(event: events.Event) -> float | None:
    if isinstance(event, events.DamageChanged):
        return 2 if event.severity != event.was else None
    if isinstance(event, events.ShockChanged):
        return 2 if event.shock is None or event.st == 0 else None
    return next((rank for rank, kinds in enumerate(_TURNING_POINTS) if isinstance(event, kinds)), None)


def _course(happened: Sequence[events.Event]) -> str:
    """`left arm 29 to 0, blood lost now 2%`."""
    began: dict[str, int] = {}
    ended: dict[str, str] = {}
    for event in happened:
        if isinstance(event, events.DamageChanged):
            first = began.setdefault(event.location, event.before)
            ended[event.location] = f"{plain(event.location)} {first} to {event.damage}"
        elif isinstance(event, events.BodyDamaged | events.BodyHealed | events.ShockDeepened):
            ended[" body"] = f"whole-body damage now {event.total}"
        elif isinstance(event, events.BloodCounted):
            lost = words.percent(event.blood.value / event.blood.scale)
            ended[" blood"] = "still losing blood" if event.blood.rate else f"blood lost now {lost}"
    return ", ".join(ended.values())


def of_a_chain(told: Sequence[Told], *, numbers: bool) -> Iterator[Line]:
    """Each stretch in which things only went on as they were becomes a line for each thing."""
    for gradual, run in groupby(told, key=lambda each: _process(each) is not None):
        stretch = list(run)
        if not gradual or len(stretch) < _SHORTEST_STRETCH:
            yield from (line for _, line in stretch)
            continue
        by_process: dict[str | None, list[Told]] = {}
        for each in stretch:
            by_process.setdefault(_process(each), []).append(each)
        for process, own in sorted(by_process.items(), key=lambda item: item[1][-1].line.at):
            if process and len(own) > 1:
                yield _instead(own[-1].line, _over_time(process, own, numbers), event="summary")
            elif process:
                yield own[0].line


def _process(told: Told) -> str | None:
    """What is slowly at work in an event, as a sentence's subject; "" for one that only marks time."""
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
            return ""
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
