"""Rule G4: the commands that pass time, `wait`, `rest` and `turn`."""

from msgspec import structs

from ledger.engine.scene import Scene
from ledger.games.common import span_ends
from ledger.games.common.game import common
from ledger.games.common.passing import let_pass, seat_everyone
from ledger.model import commands, events
from ledger.model.character import Character
from ledger.model.commands.spans import as_span, length
from ledger.model.facts import Doom
from ledger.model.gametime import format_duration

common.rulebook.rule(
    "G4",
    "Time",
    """A campaign has one clock, in whole seconds, which only wait, rest and turn ({turn}) move. All that falls due in a
    span happens at its own moment, so it makes no difference how a span is cut up. Within a second, deaths come
    first.""",
    roll="The length of time",
)


@common.play.decides(commands.Turn, commands.Wait, commands.Rest)
def pass_time(scene: Scene, command: commands.Span | commands.Turn) -> None:
    asked = as_span(command)
    assert asked
    seconds, roll = scene.duration(None, asked.duration or "0s", "G4")
    plain = structs.replace(asked, duration=format_duration(seconds, gap="")) if roll else asked
    span, death = span_ends.settled(scene, plain)
    if span is not asked:
        scene.command = span

    ignored = seat_everyone(scene, span)
    for _ in let_pass(scene, span):
        pass
    medics = tuple(each.name for each in scene.attending)
    scene.attending = []
    scene.touched.clear()  # the clock has already applied every consequence
    resting = isinstance(span, commands.Rest)
    first = next(iter(medics), None)
    scene.record(events.TimePassed(scene.now, "G4", length(span), resting, first, ignored, medics[1:], roll))
    if death:
        scene.record(events.ClockStopped(scene.now, "G4", death.who, Doom(death.cause, death.at)))


def _resting(span: commands.Span, patient: Character, medic: str | None) -> tuple[str, commands.Span] | None:
    rest = span.as_rest()
    moved, others = (tuple(each for each in group if each != patient.name) for group in (rest.moved, rest.except_))
    if (rest := structs.replace(rest, moved=moved, travel=False, except_=others)) == span:
        return None
    return f"rest in place of {'marching' if span.travel or span.moved else 'activity'}", rest


common.care.better_spans.append(_resting)
