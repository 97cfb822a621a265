"""`status`: who dies next, and how everyone is."""

from ledger.rulebook import LETHAL_BLOOD_LOSS
from ledger.state import Death
from ledger.values.gametime import format_duration, format_moment
from projections.lookahead.dangers import doom_in_words
from projections.narration import words
from projections.status import CharacterStatus, LocationStatus, NpcStatus, OwnStatus, PlayersStatus, Seen, Status
from wounds.cli.context import to_paste
from wounds.cli.screens.write_report import show_advice
from wounds.cli.terminal import say, say_wrapped

_BAR = 16


def show_status(status: Status | PlayersStatus, *, past: bool, in_full: bool) -> None:
    session = f" · session {status.session}" if status.session else ""
    say((f"{status.campaign} · {status.time}", "title"), (f"{session} · looking back" if past else session, "faint"))
    if not status.characters:
        say("Nobody is in play. Add someone: ", (to_paste("add NAME --hits 23"), "command"))
    doomed = [
        (name, each.doom, each.advice)
        for name, each in status.characters.items()
        if isinstance(each, CharacterStatus) and each.doom
    ]
    if doomed:
        say()
    for name, doom, advice in doomed:
        say_wrapped([("! ", "danger")], f"{name} {doom_in_words(doom, status.clock)}.", "danger")
        if not past:
            show_advice(advice, doom.cause)
    spaced = True
    for name, each in status.characters.items():
        if isinstance(each, NpcStatus):
            say()
            _show_from_outside(name, each)
            spaced = True
            continue
        assert isinstance(each, OwnStatus)
        ails = each.alive and bool(_hurt(each) or each.signs or each.blood_lost or each.penalties or each.fatigue)
        if spaced or ails:
            say()
        _show_heading(name, each, ails=ails)
        if spaced := ails or in_full:
            _show_details(each)


def _show_from_outside(name: str, each: NpcStatus) -> None:
    if each.death:
        _show_death(name, each.death)
        return
    seen = ", ".join(filter(None, [_state(each), *map(words.plain, each.conditions)]))
    say((name, "title"), (f"  {seen}" if seen else "", "danger"), ("  NPC", "faint"))
    for place, at in each.locations.items():
        if (marks := at.marks()) or at.severity != "healthy":
            say(f"  {words.plain(place)}  ", (at.severity, at.severity), "".join(f", {mark}" for mark in marks))


def _state(each: Seen) -> str:
    return "unconscious" if not each.conscious else "incapacitated" if each.incapacitated else ""


def _show_death(name: str, death: Death) -> None:
    say((f"† {name}", "title"), f"  died {words.dying(death.cause)} at {format_moment(death.at)}")


def _hurt(each: OwnStatus) -> dict[str, LocationStatus]:
    return {name: at for name, at in each.locations.items() if at.damage or at.signs}


def _show_heading(name: str, each: OwnStatus, *, ails: bool) -> None:
    if each.death:
        _show_death(name, each.death)
        return
    state = _state(each) or ("" if ails else "unhurt")
    facts = {
        "NPC": each.npc,
        f"medic {each.medic_skill}": each.medic_skill,
        f"ST {each.st}": each.st is not None and each.st == each.full_st,
        f"DX {each.dx}": each.dx is not None and not any(it.startswith("DX") for it in each.penalties),
        f"MA {each.ma}": each.ma is not None and not any(it.startswith("MA") for it in each.penalties),
        f"fatigue {each.fatigue}": each.fatigue,
        "stabilised": ails and each.stabilized,
        "resting": each.activity == "resting",
        f"rested {format_duration(each.rested)}": ails and each.rested,
    }
    told = " · ".join(fact for fact, holds in facts.items() if holds)
    say((name, "title"), (f"  {state}" if state else "", "danger" if ails else "care"), (f"  {told}", "faint"))


def _show_details(each: OwnStatus) -> None:
    for text in (*each.penalties, *each.signs):
        say_wrapped(["  "], text)
    hurt = _hurt(each)
    width = max(map(len, ["blood lost", *hurt]))
    if each.blood_lost:
        told = f"{words.percent(each.blood_lost)}, {each.blood_liters:g} litres left"
        say(f"  {'blood lost':<{width}}  ", *_bar(each.blood_lost / LETHAL_BLOOD_LOSS, "severe"), f"  {told}")
    for name, at in hurt.items():
        amount = f"{at.damage}/{at.base_hits}" if at.base_hits else str(at.damage)
        say(
            f"  {words.plain(name):<{width}}  ",
            *_bar(at.peril, at.severity),
            f"  {amount} ",
            (at.severity, at.severity),
        )
        for sign in at.signs:
            say_wrapped([" " * (width + 4)], sign, "faint" if sign == "no first aid yet" else "")


def _bar(share: float, style: str) -> list[tuple[str, str]]:
    full = min(_BAR, max(round(share * _BAR), share > 0))
    return [("█" * full, style), ("░" * (_BAR - full), "faint")]
