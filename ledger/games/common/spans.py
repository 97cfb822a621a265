"""Rule G4: the commands that pass time, `wait`, `rest` and `turn`, and how long each one lasts."""

from msgspec import structs

from ledger.engine.game import NamedRest
from ledger.engine.scene import Scene
from ledger.errors import Invalid, Option, Refused, blaming
from ledger.games.common.game import common
from ledger.games.common.passing import let_pass, prepare
from ledger.games.common.turns import pass_rounds
from ledger.model import commands, events, limits, names
from ledger.model.character import Character
from ledger.model.commands.spans import NOW, as_span, lasting, length
from ledger.model.facts import Doom
from ledger.model.gametime import DAY, LONGEST_SPAN, Seconds

_LONGEST_HEALING = 365 * DAY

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
    if isinstance(command, commands.Turn) and scene.world.fight:
        pass_rounds(scene, scene.world.fight, command)
        return
    span = asked = as_span(command)
    assert span
    if isinstance(span, commands.Rest) and (rest := scene.game.setup.rests.get(span.duration or "")):
        span = lasting(span, _length_of(scene, span, rest))
    seconds, roll = scene.duration(None, span.duration or "0s", "G4")
    span, death = _settled(scene, lasting(span, seconds) if roll else span)
    if span is not asked:
        scene.command = span

    ignored = prepare(scene, span)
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


def _length_of(scene: Scene, span: commands.Rest, rest: NamedRest) -> Seconds:
    """Return how long a named rest takes: its usual length, or until all of the party who rest have had it."""
    rehearsal, resting = scene.rehearsal(), (it for it in scene.world.playing.values() if it.sheet.watched)
    waiting = {it.name for it in resting} - {*span.except_, *span.moved}
    if rest.last_had is None or not waiting:
        return rest.length(scene.rules)
    prepare(rehearsal, longest := lasting(span, rest.longest(scene.rules)))
    for _ in let_pass(rehearsal, longest):
        alive = (rehearsal.world.playing[name] for name in waiting if name in rehearsal.world.playing)
        if not (waiting := {it.name for it in alive if (rest.last_had(rehearsal.world, it) or 0) <= scene.now}):
            break
    return rehearsal.now - scene.now


def _settled(scene: Scene, span: commands.Span) -> tuple[commands.Span, events.Died | None]:
    """Return the span with a fixed duration, as the log stores it, and the death that it stops short of, if any."""
    until_healed = isinstance(span, commands.Rest) and span.until_healed
    if [span.duration is not None, span.until is not None, until_healed].count(True) != 1:
        ways: list[str | Option] = ["a duration such as 10m, or ", Option("until"), " a time"]
        ways += [", or ", Option("until_healed")] if isinstance(span, commands.Rest) else []
        raise Invalid("say for how long, in just one way: ", *ways, field="duration")
    if span.until is not None:
        with blaming("until"):
            span = _fixed(span, _seconds_until(scene, span.until), stop_before_death=span.stop_before_death)
    if not (until_healed or span.stop_before_death):
        return span, None

    if until_healed and not any(each.hurt for each in scene.world.playing.values() if each.sheet.watched):
        raise Refused("nobody in the party has any damage to heal")
    rehearsal = scene.rehearsal()
    death = _rehearse(rehearsal, _fixed(span, _LONGEST_HEALING) if until_healed else span, until_healed)
    seconds = max(0, death.at - scene.rules.turn - scene.now) if death else rehearsal.now - scene.now
    return _fixed(span, seconds), death


def _fixed(span: commands.Span, seconds: Seconds, *, stop_before_death: bool = False) -> commands.Span:
    plain = structs.replace(lasting(span, seconds), until=None, stop_before_death=stop_before_death)
    return structs.replace(plain, until_healed=False) if isinstance(plain, commands.Rest) else plain


def _seconds_until(scene: Scene, text: str) -> Seconds:
    if text.lower() == NOW:
        return 0
    end = scene.rules.calendar.next(text, scene.now)
    if end <= scene.now:
        raise Refused(f"{scene.moment(end)} is not in the future: the clock is at {scene.moment(scene.now)}")
    if end - scene.now > LONGEST_SPAN:
        raise Invalid(f"{scene.moment(end)} is more than {limits.SPAN_DAYS:,} days away, the longest span")
    return end - scene.now


def _rehearse(rehearsal: Scene, span: commands.Span, until_healed: bool) -> events.Died | None:
    """Simulate a span, and return the party's first death, or None. With `until_healed`, stop once all are healed."""
    prepare(rehearsal, span)
    party, seen = {each.name: each for each in rehearsal.everyone() if each.sheet.watched}, 0
    for _ in let_pass(rehearsal, span):
        for event in rehearsal.events[seen:]:
            if isinstance(event, events.Died) and event.who in party:
                return event
        seen = len(rehearsal.events)
        if until_healed and not any(each.hurt for each in party.values()):
            return None
    if until_healed:
        reasons = [_why_unhealed(rehearsal, span, each) for each in party.values() if each.hurt]
        raise Refused(f"the party would not be healed within a year: {names.listing(reasons)}")
    return None


def _why_unhealed(scene: Scene, span: commands.Span, patient: Character) -> str:
    if reason := scene.game.vitality.why_unhealed(patient):
        return reason
    if not patient.rest.rate:
        return f"{patient.name} is not resting"
    return f"{patient.name} heals too slowly{'' if span.attending else ' without a medic'}"


@common.care.better_spans.append
def _resting(span: commands.Span, patient: Character, medic: str | None) -> tuple[str, commands.Span] | None:
    """Offer the same span with the patient resting, as a better use of its time."""
    rest = span.as_rest()
    moved, others = (tuple(each for each in group if each != patient.name) for group in (rest.moved, rest.except_))
    if (rest := structs.replace(rest, moved=moved, travel=False, except_=others)) == span:
        return None
    return f"rest in place of {'marching' if span.travel or span.moved else 'activity'}", rest
