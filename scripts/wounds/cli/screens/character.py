"""One character on the status screen: in full, or in a line."""

from collections.abc import Iterator

from ledger.rulebook import LETHAL_BLOOD_LOSS
from ledger.values.calendar import Calendar
from ledger.values.facts import UNKNOWN
from ledger.values.gametime import Seconds, format_duration
from projections.narration import words
from projections.status import CharacterStatus, LocationStatus, NpcStatus, OwnStatus, Seen, SeenLocation
from wounds.cli.caller import Row
from wounds.cli.terminal import wrapped

_BAR = 16


def ails(each: Seen) -> bool:
    inside = isinstance(each, OwnStatus) and (each.signs or each.blood_lost or each.penalties or each.fatigue)
    return each.alive and bool(inside or _state(each) or each.conditions or _hurt(each))


def labelled(name: str, each: Seen) -> str:
    return f"{name} (hidden)" if isinstance(each, OwnStatus) and each.sheet.hidden else name


def in_short(name: str, each: Seen, width: int, now: Seconds, calendar: Calendar) -> Iterator[Row]:
    if each.death:
        yield from in_full(name, each, calendar)
        return
    facts = [_state(each)]
    if isinstance(each, CharacterStatus) and each.doom and each.npc:
        left = format_duration(each.doom.at - now)
        facts.append(f"fate unknown after {left}" if each.doom.cause == UNKNOWN else f"dies in {left}")
    if isinstance(each, OwnStatus):
        facts += [
            f"ST {each.st}/{each.full_st}" if each.st is not None else "",
            f"DX {each.dx}" if each.dx != each.sheet.dx else "",
            f"MA {each.ma}" if each.ma != each.sheet.ma else "",
            f"{words.percent(each.blood_lost)} blood lost" if each.blood_lost else "",
            f"shock, {words.plain(each.shock)}" if each.shock else "",
            *(f"{stage} {number}" for stage, number in each.stages.items()),
            f"supplies {each.supplies}" if each.supplies is not None else "",
            "hidden" if each.sheet.hidden else "",
        ]
    told_as_shock = each.shock if isinstance(each, OwnStatus) else None
    facts += (words.plain(condition) for condition in each.conditions if condition != told_as_shock)
    facts += (f"{words.plain(place)} {_in_a_phrase(at)}" for place, at in _hurt(each).items())
    told = " · ".join(filter(None, facts if ails(each) else ["unhurt", *facts]))
    yield from wrapped([(f"{name:<{width}}", "title"), "  "], told, "danger" if _state(each) else "")


def in_full(name: str, each: Seen, calendar: Calendar) -> Iterator[Row]:
    if death := each.death:
        yield [(f"† {name}", "title"), f"  died {words.dying(death.cause)} at {calendar.format(death.at)}"]
    elif isinstance(each, OwnStatus):
        yield _heading(name, each)
        yield from _details(each)
    else:
        seen = ", ".join(filter(None, [_state(each), *map(words.plain, each.conditions)]))
        yield [(name, "title"), (f"  {seen}" if seen else "", "danger"), ("  NPC", "faint")]
        for place, at in _hurt(each).items():
            yield [f"  {words.plain(place)}  ", (at.severity, at.severity), *(f", {mark}" for mark in at.marks())]


def _state(each: Seen) -> str:
    return "unconscious" if not each.conscious else "incapacitated" if each.incapacitated else ""


def _hurt(each: Seen) -> dict[str, SeenLocation]:
    assert isinstance(each, OwnStatus | NpcStatus)
    return {name: at for name, at in each.locations.items() if at.severity != "healthy" or at.marks()}


def _in_a_phrase(at: SeenLocation) -> str:
    amount = [_amount(at)] if isinstance(at, LocationStatus) else []
    severity = [] if amount and at.severity == "wounded" else [at.severity]
    return ", ".join([" ".join([*amount, *severity]), *at.marks()])


def _amount(at: LocationStatus) -> str:
    return f"{at.damage}/{at.base_hits}" if at.base_hits else str(at.damage)


def _heading(name: str, each: OwnStatus) -> Row:
    hurt = ails(each)
    state = _state(each) or ("" if hurt else "unhurt")
    facts = {
        "NPC": each.npc,
        "mook": each.sheet.mook,
        "hidden": each.sheet.hidden,
        f"medic {each.medic_skill}": each.medic_skill,
        f"supplies {each.supplies}": each.supplies is not None,
        f"ST {each.st}": each.st is not None and each.st == each.full_st,
        f"DX {each.dx}": each.dx is not None and not any(it.startswith("DX") for it in each.penalties),
        f"MA {each.ma}": each.ma is not None and not any(it.startswith("MA") for it in each.penalties),
        f"fatigue {each.fatigue}": each.fatigue,
        "stabilised": hurt and each.stabilized,
        "resting": each.activity == "resting",
        f"rested {format_duration(each.rested)}": hurt and each.rested,
    }
    told = " · ".join(fact for fact, holds in facts.items() if holds)
    return [(name, "title"), (f"  {state}" if state else "", "danger" if hurt else "care"), (f"  {told}", "faint")]


def _details(each: OwnStatus) -> Iterator[Row]:
    for text in (*each.penalties, *each.signs):
        yield from wrapped(["  "], text)
    hurt = {name: at for name, at in each.locations.items() if at.damage or at.signs}
    width = max(map(len, ["blood lost", *hurt]))
    if each.blood_lost:
        told = f"{words.percent(each.blood_lost)}, {each.blood_liters:g} litres left"
        yield [f"  {'blood lost':<{width}}  ", *_bar(each.blood_lost / LETHAL_BLOOD_LOSS, "severe"), f"  {told}"]
    for name, at in hurt.items():
        bar = _bar(at.peril, at.shade)
        yield [f"  {words.plain(name):<{width}}  ", *bar, f"  {_amount(at)} ", (at.severity, at.severity)]
        for sign in at.signs:
            yield from wrapped([" " * (width + 4)], sign, "faint" if sign == "no first aid yet" else "")


def _bar(share: float, style: str) -> Row:
    full = min(_BAR, max(round(share * _BAR), share > 0))
    return [("█" * full, style), ("░" * (_BAR - full), "faint")]
