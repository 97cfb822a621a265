"""`wait`, `rest` and `turn`: who spends the time how, and who attends them."""

from msgspec import structs

from ledger import commands, events
from ledger.commands.spans import as_span, length
from ledger.engine.registry import decides
from ledger.engine.remedies import better_span
from ledger.engine.scene import Scene
from ledger.rules.general import span_ends
from ledger.rules.general.passing import let_pass, seat_everyone
from ledger.state import Character
from ledger.values.facts import Doom
from ledger.values.gametime import format_duration


@decides(commands.Wait, commands.Rest, commands.Turn)
def pass_time(scene: Scene, command: commands.Span | commands.Turn) -> None:
    asked = as_span(command)
    assert asked
    seconds, roll = scene.duration(None, asked.duration or "0s", "G4")
    plain = structs.replace(asked, duration=format_duration(seconds, gap="")) if roll else asked
    span, death = span_ends.settled(scene, plain)
    if span is not asked:
        scene.stored_as = span

    ignored = seat_everyone(scene, span)
    for _ in let_pass(scene, span):
        pass
    medics = tuple(each.name for each in scene.attending)
    scene.attending = []
    scene.touched.clear()  # the clock has drawn every consequence already
    resting = isinstance(span, commands.Rest)
    first = next(iter(medics), None)
    scene.record(events.TimePassed(scene.now, "G4", length(span), resting, first, ignored, medics[1:], roll))
    if death:
        scene.record(events.ClockStopped(scene.now, "G4", death.who, Doom(death.cause, death.at)))


@better_span(rank=2)
def _resting(span: commands.Span, patient: Character, medic: str | None) -> tuple[str, commands.Span] | None:
    excepted = span.except_ if isinstance(span, commands.Rest) else ()
    moved, others = (tuple(each for each in group if each != patient.name) for group in (span.moved, excepted))
    rest = commands.Rest(span.duration, moved, medic=span.medic, kit=span.kit, medics=span.medics, except_=others)
    if rest == span:
        return None
    return f"rest in place of {'marching' if span.travel or span.moved else 'activity'}", rest
