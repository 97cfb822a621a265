"""The gist of each of classic's events (its importance and what it changed), for the reports that summarise them."""

from typing import get_args

from ledger.engine.telling import MARKS_TIME, Gist, Reading, Voice, Weight
from ledger.games.classic import events, stages
from ledger.games.classic.game import classic
from ledger.games.classic.medical.strain import TOLLS
from ledger.games.common.words.gists import always
from ledger.model import names, words
from ledger.model.bodies import WHOLE_BODY

_HEAVY_POINTS = 8
_HEALING = "Healing"
_TOURNIQUETS = events.TourniquetApplied, events.TourniquetFellOverdue, events.TourniquetRemoved

classic.words.sums_up(events.InfectionEnded, *_TOURNIQUETS)(always(Gist(Weight.DANGER)))
classic.words.sums_up(events.Infected)(always(Gist(Weight.DANGER, lasting=True)))
classic.words.sums_up(events.Stabilized)(always(Gist(Weight.CONDITION)))
classic.words.sums_up(events.SuppliesUsed)(always(Gist(process=MARKS_TIME)))


def _damage_changed(
    event: events.DamageChanged,
    voice: Voice,
    *,
    harms: bool = False,
    attack: bool = False,
    heavy: bool = False,
    aim: int = 0,
    onset: str | None = None,
    process: str | None = None,
) -> Gist:
    weight = Weight.SEVERITY if event.severity not in (event.was, "healthy") else None
    reading, change = Reading(event.location, event.damage, event.before, event.severity), event.damage - event.before
    dealt, healed = change if harms else 0, -change if change < 0 else 0
    return Gist(
        weight, reading, harms, attack, heavy=heavy, dealt=dealt, healed=healed, aim=aim, onset=onset, process=process
    )


classic.words.sums_up(events.Healed, events.SeverityReassessed)(_damage_changed)


@classic.words.sums_up(events.Hit)
def _hit(event: events.Hit, voice: Voice) -> Gist:
    heavy = (event.points or 0) >= _HEAVY_POINTS or event.severity not in (event.was, "wounded", "minor")
    blow, whose = event.type if event.type in ("cut", "jab") else "blow", f"{event.by}'s" if event.by else "a"
    onset = f"{whose} {blow} to the {names.plain(event.location)}"
    return _damage_changed(event, voice, harms=True, attack=True, heavy=heavy, onset=onset, aim=1)


@classic.words.sums_up(events.Damaged)
def _damaged(event: events.Damaged, voice: Voice) -> Gist:
    onset = event.source.removesuffix(", going in")
    return _damage_changed(event, voice, harms=True, onset=onset, process=words.opening(event.source))


@classic.words.sums_up(events.Strained)
def _strained(event: events.Strained, voice: Voice) -> Gist:
    return _damage_changed(event, voice, process=TOLLS[event.rule].what)


@classic.words.sums_up(events.HealedNaturally, events.Treated)
def _mended(event: events.Mended, voice: Voice) -> Gist:
    first_aid = isinstance(event, events.Treated) and event.care == "first-aid"
    return _damage_changed(event, voice, process=None if first_aid else _HEALING, aim=1)


@classic.words.sums_up(*get_args(events.BodyDamaged | events.BodyHealed | events.ShockDeepened))
def _whole_body(event: events.BodyDamaged | events.BodyHealed | events.ShockDeepened, voice: Voice) -> Gist:
    reading = Reading(WHOLE_BODY, event.total, text=f"whole-body damage now {event.total}")
    if isinstance(event, events.BodyDamaged):
        return Gist(
            reading=reading, harms=True, dealt=event.points, onset=event.source, process=words.opening(event.source)
        )
    if isinstance(event, events.BodyHealed):
        return Gist(reading=reading, healed=event.points, process=_HEALING)
    return Gist(reading=reading, process="Shock")


@classic.words.sums_up(events.BloodFlowChanged, events.BloodRestored)
def _blood_counted(event: events.BloodCounted, voice: Voice) -> Gist:
    lost = words.share(event.blood.value / event.blood.scale)
    reading = Reading("the blood", text="still losing blood" if event.blood.rate else f"blood lost now {lost}")
    return Gist(reading=reading, process=_HEALING if isinstance(event, events.BloodRestored) else None)


@classic.words.sums_up(events.BloodSignsChanged)
def _blood_signs(event: events.BloodSignsChanged, voice: Voice) -> Gist:
    return Gist(process="The loss of blood", level=("", f"to {words.percent(event.lost)}"))


@classic.words.sums_up(events.BleedingStopped)
def _bleeding_stopped(event: events.BleedingStopped, voice: Voice) -> Gist:
    return Gist(Weight.CONDITION if event.by == "clotting" else Weight.DANGER)


@classic.words.sums_up(events.ShockChanged)
def _shock_changed(event: events.ShockChanged, voice: Voice) -> Gist:
    weight = Weight.DANGER if event.shock is None or event.st == 0 else None
    level = f"from ST {event.st} ", f"to {event.st}"
    return Gist(weight, process="Shock", follows=True, level=level, lasting=event.shock is not None)


@classic.words.sums_up(events.StageSet)
def _stage_set(event: events.StageSet, voice: Voice) -> Gist:
    kind = stages.kinds().get(event.condition)
    concerns = (event.condition, *(classic.rulebook.rule_of(kind.rule).leads_to if kind else ()))
    return Gist(Weight.DANGER, onset=f"the onset of {voice.cause(event.condition)}", concerns=concerns, lasting=True)
