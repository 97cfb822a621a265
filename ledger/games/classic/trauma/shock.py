"""T11: shock, which begins when ST falls to 0."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, get_args

from ledger.engine.machine import REFITTED, Machine, Move, Timer, Transition, rung
from ledger.engine.remedies import Remedy
from ledger.engine.rulebook import Cause
from ledger.errors import Refused
from ledger.games.classic import commands, events
from ledger.games.classic.character import Character, blows
from ledger.games.classic.game import Case, Phase, Scene, World, classic
from ledger.games.classic.patients import with_st
from ledger.games.classic.values import Shock
from ledger.games.common.death import death_timer, die, greatest_first
from ledger.games.common.medics import medic_named, medics_remedy
from ledger.model.facts import Roll
from ledger.model.gametime import Seconds

# The signs of each stage of shock: one stage per point, from ST 0 downwards.
SIGNS = {
    "disorientation": "restless, and unsure where they are",
    "air-hunger": "quick, shallow breaths, and thirst",
    "dazed": "confused, dizzy and pale",
    "weakness": "dry-mouthed, tired and oddly calm",
    "thready-pulse": "the pulse is fast and faint",
    "clammy-skin": "cold, damp skin, as the blood pressure falls",
    "nausea": "queasy, the skin mottled and blue about the lips",
    "dilated-pupils": "the pupils are wide",
    "vomiting": "cannot stop being sick",
    "convulsions": "racked by fits",
    "comatose": "nothing rouses them",
}
DEATH_BY_SHOCK = classic.rulebook.can_kill(Cause("shock", rests_on=("T11.thresholds",), cumulative=True))

classic.rulebook.rule(
    "T11",
    "Shock",
    """Every point of damage, in a location or in the whole body, takes one from ST. At 0 a character is not
    dead but in shock, which care can reverse and neglect makes fatal. With 20% of the blood gone, the stage shown is
    clammy skin or worse; everything else goes by ST.""",
    rulings={
        "thresholds": """From ST -3 a character is incapacitated, from -10 unconscious, and below {shock_floor} dead
        (shock_floor).""",
        "untended": """Every {shock_interval:each} in shock (shock_interval) adds a point of whole-body damage, until a
        medic stabilises the patient. A part of that time is forgotten on being stabilised or coming out of shock.""",
        "stabilising": """Any treatment stabilises, even before shock; stabilize itself needs ST 0 or less. New damage
        undoes it.""",
        "whole-body": """A day of rest heals 1 whole-body point, in a patient who is stabilised, or out of shock after
        that day's healing.""",
        "limb": """A limb never costs more than full ST, or nobody could live through the source's example of 40 points
        at ST 10.""",
    },
    table=[("ST", "stage", "signs"), *((-depth, stage, signs) for depth, (stage, signs) in enumerate(SIGNS.items()))],
)


def restage(scene: Scene, character: Character) -> None:
    st = character.st
    if st is None or (character.shock is None and (st > 0 or character.sheet.mook)):
        return
    stage = SHOCK.climb(SHOCK.climb(character.shock or "none", "worsen", st), "ease", st)
    if stage != (character.shock or "none"):
        since = character.shock_since if character.shock else scene.now
        shown, origin = None if stage == "none" else stage, next(iter(blame(character)), 0)
        scene.record(events.ShockChanged(scene.now, "T11", character.name, st, shown, since, origin=origin))


def blame(character: Character) -> list[int]:
    """Return the entries that cost the character ST, the costliest first.

    A location's cost is split among its blows by damage. Damage from untended shock counts towards the blow behind it.
    """
    shares: dict[int, float] = dict(character.body_wounds)
    for location in character.locations.values():
        for entry, damage in blows(location).items():
            shares[entry] = shares.get(entry, 0) + character.cost(location) * damage / location.damage
    return greatest_first(shares)


def steady(scene: Scene, patient: Character, medic: str | None, rule: str = "T11") -> None:
    scene.record(events.Stabilized(scene.now, rule, patient.name, medic))


@classic.play.decides(commands.Stabilize)
def stabilize(scene: Scene, command: commands.Stabilize) -> None:
    patient, medic = with_st(scene, command.name), medic_named(scene, command.medic)
    if patient.shock is None:
        raise Refused(
            f"{patient.name} is at ST {patient.st}, and shock begins at 0: there is nothing to stabilise",
            reveals=[patient.name],
        )
    steady(scene, patient, medic.name)


def heal_body(
    scene: Scene, patient: Character, amount: int, rule: str, by: str | None = None, roll: Roll | None = None
) -> None:
    points = min(amount, patient.body_damage)
    left, total = oldest_first(patient.body_wounds, points), patient.body_damage - points
    scene.record(events.BodyHealed(scene.now, rule, patient.name, points, total, left, by, roll))


def oldest_first(wounds: dict[int, int], healing: int) -> dict[int, int]:
    """Apply healing to the oldest wounds first (L4), and return the damage left in each wound that it reached."""
    left = {}
    for entry, damage in wounds.items():
        if healing > 0:
            left[entry] = max(0, damage - healing)
            healing -= damage
    return left


def recover(scene: Scene, character: Character) -> None:
    """Heal 1 point of whole-body damage after a day of rest, if the character is stabilised or out of shock.

    Call this after the locations have had that day's healing.
    """
    if character.body_wounds and (character.stabilized or (character.st or 0) > 0):
        heal_body(scene, character, 1, "T11")


def _deepens_at(scene: Scene, character: Character, _: None) -> Seconds | None:
    return None if character.stabilized else character.shock_since + scene.rules.shock_interval


def _deepened(scene: Scene, character: Character, _: None, move: Move) -> None:
    origin = next(iter(blame(character)), 0)
    scene.record(events.ShockDeepened(scene.now, "T11", character.name, character.body_damage + 1, origin=origin))


def _kills_at(scene: Scene, character: Character, _: None) -> Seconds | None:
    return scene.now if (character.st or 0) < scene.rules.shock_floor else None


def _killed(scene: Scene, character: Character, _: None, move: Move) -> None:
    die(scene, character, DEATH_BY_SHOCK, "T11", blame(character))


def _rung(lower: str, upper: str, at_most: int) -> list[Transition]:
    return rung(lower, upper, lambda st: st <= at_most, f"ST ≤ {at_most}", up=["worsen"], down=["ease"])


_STATES: tuple[Shock | Literal["none"], ...] = ("none", *get_args(Shock))
_DEEPENS = Timer(_deepens_at, Phase.SHOCK, threat=True)
_KILLS = death_timer(DEATH_BY_SHOCK, _kills_at)
SHOCK: Machine[Scene, Character, None, Shock | Literal["none"]] = Machine(
    "shock",
    _STATES,
    [
        *(each for depth, states in enumerate(pairwise(_STATES)) for each in _rung(*states, at_most=-depth)),
        Transition("deepen", _STATES[1:], when="every shock_interval", timer=_DEEPENS, effect=_deepened),
        Transition("kill", _STATES[1:], when="ST < shock_floor", timer=_KILLS, effect=_killed),
    ],
    state=lambda character, _: character.shock or "none",
    running=lambda character: [None] if character.shock else [],
    seen_by="party",
)
classic.play.machine(SHOCK)


@classic.replay.moved_by(events.ShockChanged)
def _moved(world: World, event: events.ShockChanged) -> Move:
    character = world.playing[event.who]
    return Move(SHOCK.name, None, character.shock or "none", event.shock or "none", REFITTED, character.st, ladder=True)


def shown_stage(character: Character) -> Shock | None:
    """Return the stage of shock that others see. Blood loss can make it worse than ST alone would."""
    from_blood: Shock | None = "clammy-skin" if character.blood_sign == "clammy-skin" else None
    return max(character.shock, from_blood, key=lambda stage: SHOCK.states.index(stage or "none"))


@classic.care.remedy(rank=8)
def _stabilising(case: Case) -> Iterator[Remedy]:
    if case.patient.shock and not case.patient.stabilized and (medic := case.medic):
        given = [commands.Stabilize(case.patient.name, medic.name)]
        yield medics_remedy(case, medic, "stabilize", "stabilising", given, DEATH_BY_SHOCK)


@classic.rulebook.relied_on("T11.untended")
def _untended(event: events.Event, died: events.Died) -> bool:
    return isinstance(event, events.ShockDeepened)
