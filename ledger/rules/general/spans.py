"""`wait`, `rest` and `turn`: who spends the time how, and who attends them."""

from collections.abc import Callable, Iterator

from msgspec import structs

from ledger import commands, events
from ledger.commands.spans import as_span, length
from ledger.engine.clock import Clock
from ledger.engine.registry import decides
from ledger.engine.remedies import better_span
from ledger.engine.scene import Scene
from ledger.errors import Invalid, Refused
from ledger.rules import participants
from ledger.state import Character
from ledger.values.facts import Doom
from ledger.values.gametime import TURN, format_duration


def exertion(span: commands.Span) -> Callable[[Character], bool]:
    """G5: whether a character, as they now are, is active during the span."""

    def is_active(character: Character) -> bool:
        if character.name in span.moved:
            return True
        if character.life != "conscious":
            return span.travel
        return character.name in span.except_ if isinstance(span, commands.Rest) else character.activity == "active"

    return is_active


@decides(commands.Wait, commands.Rest, commands.Turn)
def pass_time(scene: Scene, command: commands.Span | commands.Turn) -> None:
    span = as_span(command)
    assert span
    death = _first_death(scene.rehearsal(), span) if span.stop_before_death else None
    if span.stop_before_death:
        seconds = max(0, death.at - TURN - scene.now) if death else length(span)
        scene.stored_as = span = structs.replace(
            span, duration=format_duration(seconds, gap=""), stop_before_death=False
        )

    ignored = _check_options(scene, span)
    for _ in _seconds_of(scene, span):
        pass
    medic = scene.attending[0].name if scene.attending else None
    scene.attending = None
    scene.touched.clear()  # the clock has drawn every consequence already
    scene.record(
        events.TimePassed(scene.now, "G4", length(span), isinstance(span, commands.Rest), medic, tuple(ignored))
    )
    if death:
        scene.record(events.ClockStopped(scene.now, "G4", death.who, Doom(death.cause, death.at)))


def _seconds_of(scene: Scene, span: commands.Span) -> Iterator[None]:
    return Clock(scene, scene.everyone()).run(scene.now + length(span), exertion(span))


def _first_death(rehearsal: Scene, span: commands.Span) -> events.Died | None:
    """Of anyone but an NPC."""
    _check_options(rehearsal, span)
    party, seen = {name for name, each in rehearsal.world.playing.items() if not each.sheet.npc}, 0
    for _ in _seconds_of(rehearsal, span):
        for event in rehearsal.events[seen:]:
            if isinstance(event, events.Died) and event.who in party:
                return event
        seen = len(rehearsal.events)
    return None


def _check_options(scene: Scene, span: commands.Span) -> list[str]:
    """Refuse options that do not fit. In a span decided again they do nothing instead, and are returned."""
    ignored = []
    excepted = span.except_ if isinstance(span, commands.Rest) else ()
    named = [*(("moved", name) for name in span.moved), *(("except", name) for name in excepted)]
    for option, name in [*named, ("medic", span.medic)] if span.medic else named:
        try:
            if option != "medic":
                scene.require_in_story(scene.anyone(name))
            else:
                # The later part of a span that was cut keeps its medic, who may come round during it.
                scene.attending = scene.patient(name) if scene.resumed else participants.medic(scene, name), span.kit
        except Refused:
            if not scene.again:
                raise
            ignored.append(f"--{option} {name}")
    if span.kit and not span.medic:
        raise Invalid("--kit is the attending medic's kit, so it needs --medic")
    return ignored


@better_span(rank=2)
def _resting(span: commands.Span, patient: Character, medic: str | None) -> tuple[str, commands.Span] | None:
    excepted = span.except_ if isinstance(span, commands.Rest) else ()
    moved, others = (tuple(each for each in group if each != patient.name) for group in (span.moved, excepted))
    rest = commands.Rest(span.duration, moved, medic=span.medic, kit=span.kit, except_=others)
    if rest == span:
        return None
    return f"rest in place of {'marching' if span.travel or span.moved else 'activity'}", rest
