"""What each of classic's events adds to the sentence of its action, where that is not its whole short sentence."""

from collections.abc import Iterator

from ledger.engine.clauses import Clause, Heard, Role, clause_of, deed_of
from ledger.engine.telling import Voice
from ledger.games.classic import events
from ledger.games.classic.game import classic
from ledger.games.common.words.clauses import apart, deed
from ledger.model.events import Event
from ledger.model.names import plain

classic.words.folds(
    events.BodyHealed,
    events.MadeWhole,
    events.TourniquetApplied,
    events.TourniquetAdjusted,
    events.TourniquetRemoved,
)(deed)
classic.words.folds(events.StageSet, events.BloodSignsChanged, events.Infected)(apart)  # with their signs


@classic.words.folds(events.Hit, events.Damaged, events.BodyDamaged)
def _harmed(event: Event, voice: Voice, heard: Heard) -> Iterator[Clause]:
    blow, _, severity = heard.sentence.removesuffix(".").partition(": now ")
    is_a_hazard = getattr(event, "source", "")[:1].islower() and heard.numbers  # which may come inside a sentence
    yield deed_of(blow[0].lower() + blow[1:] if is_a_hazard else blow, event)
    if severity:
        yield Clause(Role.STATE, f"has a {severity} wound", event.place, "severity")


@classic.words.folds(events.BloodRestored)
def _blood_restored(event: events.BloodRestored, voice: Voice, heard: Heard) -> Iterator[Clause]:
    yield clause_of(heard.sentence.partition("; ")[0] + ".", event)


@classic.words.folds(events.Strained, events.Treated, events.Healed, events.HealedNaturally)
def _damage_changed(event: events.DamageChanged, voice: Voice, heard: Heard) -> Iterator[Clause]:
    what, _, change = heard.sentence.rpartition(": ")
    yield deed_of(f"{what}: damage {change}" if heard.numbers else heard.sentence, event)


@classic.words.folds(events.BleedingStarted)
def _bleeding_started(event: events.BleedingStarted, voice: Voice, heard: Heard) -> Iterator[Clause]:
    yield Clause(Role.STATE, f"has {event.bleeding} bleeding", event.location, "bleeding")


@classic.words.folds(events.BloodFlowChanged)
def _blood_flow_changed(event: events.BloodFlowChanged, voice: Voice, heard: Heard) -> Iterator[Clause]:
    rate = clause_of(heard.sentence, event).text.partition(", with ")[0]
    yield Clause(Role.STATE, rate, topic="blood")


@classic.words.folds(events.ShockChanged)
def _shock_changed(event: events.ShockChanged, voice: Voice, heard: Heard) -> Iterator[Clause]:
    yield Clause(Role.STATE, f"is in shock at ST {event.st}" if event.shock else "is out of shock", topic="shock")


@classic.words.folds(events.Stabilized)
def _stabilized(event: events.Stabilized, voice: Voice, heard: Heard) -> Iterator[Clause]:
    helped = event.medic not in (None, event.who)
    yield Clause(Role.STATE, "is stabilised", alone=f"{event.medic} stabilises {event.who}" if helped else "")


@classic.words.folds(events.WoundLeftUnchecked)
def _wound_left_unchecked(event: events.WoundLeftUnchecked, voice: Voice, heard: Heard) -> Iterator[Clause]:
    yield Clause(Role.STATE, "may fester", event.wound.location)


@classic.words.folds(events.TourniquetFellOverdue)
def _tourniquet_fell_overdue(event: events.TourniquetFellOverdue, voice: Voice, heard: Heard) -> Iterator[Clause]:
    yield Clause(Role.STATE, f"has an overdue tourniquet on the {plain(event.location)}")
