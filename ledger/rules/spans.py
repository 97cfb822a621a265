"""`wait`, `rest` and `turn`: who spends the time how, and who attends them."""

from collections.abc import Callable

from ledger import commands, events
from ledger.errors import Invalid, Refused
from ledger.gametime import TURN, Seconds, format_duration, parse_duration
from ledger.rules.book import Events, decides
from ledger.rules.clock import Clock
from ledger.rules.scene import Scene
from ledger.state import Character


def as_span(command: commands.Command) -> commands.Span | None:
    """The command as a `wait` or a `rest`, if it moves the clock."""
    if isinstance(command, commands.Turn):
        return commands.Wait(format_duration(command.count * TURN, gap=""))
    return command if isinstance(command, commands.Span) else None


def length(span: commands.Span) -> Seconds:
    # A span that stopped at once before a death is stored with a length of 0.
    return parse_duration(span.duration, least=0)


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
def pass_time(scene: Scene, command: commands.Span | commands.Turn) -> Events:
    span = as_span(command)
    assert span
    seconds, ignored = length(span), _check_options(scene, span)
    end, is_active = scene.now + seconds, exertion(span)
    clock = Clock(scene, scene.everyone())
    yield from clock.catch_up()
    while scene.now < end:
        yield from clock.pace(is_active)
        clock.jump(end)
        yield from clock.catch_up()
    medic = scene.attending[0].name if scene.attending else None
    scene.attending = None
    scene.touched.clear()  # the clock has drawn every consequence already
    yield events.TimePassed(end, "G4", seconds, isinstance(span, commands.Rest), medic, tuple(ignored))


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
                scene.attending = (scene.patient if scene.resumed else scene.medic)(name), span.kit
        except Refused:
            if not scene.again:
                raise
            ignored.append(f"--{option} {name}")
    if span.kit and not span.medic:
        raise Invalid("--kit is the attending medic's kit, so it needs --medic")
    return ignored
