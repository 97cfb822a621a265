"""One character on the status screen, drawn from the game's description: in full, or in a line."""

from collections.abc import Iterator

from ledger.engine.telling import Voice
from ledger.model import words
from ledger.model.bodies import WHOLE_BODY
from ledger.model.commands.spelling import quoted
from ledger.model.description import Gauge, Part, named
from ledger.model.facts import UNKNOWN
from ledger.model.gametime import format_duration
from projections.narration.phrases import to_die
from projections.status.views import CharacterStatus, OwnStatus, Seen
from wounds.cli.caller import Row, caller
from wounds.cli.terminal import wrapped

_BAR = 16


def ails(each: Seen) -> bool:
    inside = any(gauge.lowered or gauge.why for gauge in each.gauges)
    return each.alive and bool(inside or each.marks or _state(each) or _hurt(each))


def labelled(name: str, each: Seen) -> str:
    aside = isinstance(each, OwnStatus) and ("hidden" if each.sheet.hidden else each.sheet.alias)
    asides = "; ".join(filter(None, [aside or "", *each.traits]))
    return f"{name} ({asides})" if asides else name


def in_short(name: str, each: Seen, width: int, voice: Voice) -> Iterator[Row]:
    if each.death:
        yield from in_full(name, each, voice)
    else:
        yield from in_a_line([(f"{name:<{width}}", "title"), "  "], each)


def in_a_line(lead: Row, each: Seen) -> Iterator[Row]:
    """Yield a living character's health, their effects with what is left of them, and what is due, after a `lead`."""
    facts = [_state(each)]
    if isinstance(each, CharacterStatus) and each.doom and each.npc:
        facts.append(f"{'fate unknown' if each.doom.cause == UNKNOWN else 'dies'} {each.doom_comes}")
    elif isinstance(each, CharacterStatus) and each.risk and each.npc:
        facts.append(to_die(each.risk))
    facts += [
        *(gauge.brief for gauge in each.gauges),
        "hidden" if isinstance(each, OwnStatus) and each.sheet.hidden else "",
        f"known as {each.sheet.alias}" if isinstance(each, OwnStatus) and each.sheet.alias else "",
    ]
    facts += dict.fromkeys(f"{it.name} ({it.left})" if it.left else it.name for it in each.marks)
    for place, at in _hurt(each).items():
        how = [at.gauge.brief if at.gauge else at.state if at.gravity else "", *named(at.marks)]
        where = "" if list(each.locations) == [WHOLE_BODY] else words.plain(place)
        facts.append(f"{where} {', '.join(filter(None, how))}".strip())
    facts += [*_due(each), *each.traits]
    told = " · ".join(filter(None, facts if ails(each) else ["unhurt", *facts]))
    yield from wrapped(lead, told, "danger" if _state(each) else "")


def _due(each: Seen) -> list[str]:
    return [f"{words.plain(action)} due" for action in each.due] if isinstance(each, OwnStatus) else []


def due_rows(name: str, each: OwnStatus) -> Iterator[Row]:
    for action in each.due:
        yield [("  due: ", "danger"), (caller().to_paste(f"{action} {quoted(name)}"), "command")]


def in_full(name: str, each: Seen, voice: Voice, *, every_location: bool = False) -> Iterator[Row]:
    if death := each.death:
        yield [(f"† {name}", "title"), f"  died {voice.dying(death.cause)} at {voice.moment(death.at)}"]
    elif isinstance(each, OwnStatus):
        yield _heading(name, each)
        yield from _details(each, every_location=every_location)
        yield from due_rows(name, each)
    else:
        seen = ", ".join(filter(None, [_state(each), *named(each.marks)]))
        yield [(name, "title"), (f"  {seen}" if seen else "", "danger"), ("  NPC", "faint")]
        for place, at in _hurt(each).items():
            yield [f"  {words.plain(place)}  ", (at.state, at.shade), *(f", {mark}" for mark in named(at.marks))]


def _state(each: Seen) -> str:
    return "unconscious" if not each.conscious else "incapacitated" if each.incapacitated else ""


def _hurt(each: Seen) -> dict[str, Part]:
    return {name: at for name, at in each.locations.items() if at.ails}


def _heading(name: str, each: OwnStatus) -> Row:
    hurt = ails(each)
    state = _state(each) or ("" if hurt else "unhurt")
    roles = {"NPC": each.npc, "mook": each.sheet.mook, "hidden": each.sheet.hidden}
    roles |= {
        f"played by {each.sheet.player}": bool(each.sheet.player),
        f"known as {each.sheet.alias}": bool(each.sheet.alias),
    }
    # A gauge with reasons or a bar gets a row of its own.
    plain = (it for it in each.gauges if not it.why and it.share is None)
    gauges = (it.brief if it.lowered or it.harm else f"{it.name} {it.value:g}" for it in plain)
    rest = {"resting": each.activity == "resting", f"rested {format_duration(each.rested)}": hurt and each.rested}
    told = " · ".join([*filter(roles.get, roles), *each.tags, *gauges, *filter(rest.get, rest)])
    return [(name, "title"), (f"  {state}" if state else "", "danger" if hurt else "care"), (f"  {told}", "faint")]


def _details(each: OwnStatus, *, every_location: bool) -> Iterator[Row]:
    for text in filter(None, [*(gauge.why for gauge in each.gauges), *(mark.signs for mark in each.marks)]):
        yield from wrapped(["  "], text)
    bars, hurt = [gauge for gauge in each.gauges if gauge.share is not None], _hurt(each)
    if every_location:
        hurt = {name: at for name, at in each.locations.items() if name != WHOLE_BODY or at.ails or at.tags}
    width = max(map(len, [" " * 10, *(gauge.name for gauge in bars), *hurt]))
    for gauge in bars:
        yield [f"  {gauge.name:<{width}}  ", *_bar(gauge, "severe")]
    for name, at in hurt.items():
        yield [
            f"  {words.plain(name):<{width}}  ",
            *(_bar(at.gauge, at.shade) if at.gauge else ()),
            " ",
            (at.state if at.gravity or at.gauge or every_location else "", at.shade),
            (f"  {' · '.join(at.tags)}" if every_location else "", "faint"),
        ]
        for mark in at.marks:
            yield from wrapped([" " * (width + 4)], mark.signs, "faint" if mark.aside else "")


def _bar(gauge: Gauge, style: str) -> Row:
    share = gauge.share or 0
    full = min(_BAR, max(round(share * _BAR), share > 0))
    return [("█" * full, style), ("░" * (_BAR - full), "faint"), f"  {gauge.reading}"]
