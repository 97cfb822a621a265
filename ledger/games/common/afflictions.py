"""Rule G10: afflictions, which are conditions defined in the house rules."""

from collections.abc import Iterator

from ledger.engine.remedies import Remedy
from ledger.engine.scene import Scene
from ledger.engine.world import World
from ledger.errors import NotFound
from ledger.games.common import conditions, lapsing
from ledger.games.common.game import Case, common
from ledger.games.common.medics import medics_remedy
from ledger.games.common.saves import roll_under
from ledger.model import commands, names
from ledger.model.character import Character
from ledger.model.effect import Effect
from ledger.model.facts import NO_SIGNS, Ailment, Condition, Course, Lethal
from ledger.model.house_rules import HouseRules

common.rulebook.rule(
    "G10",
    "Afflictions",
    """An affliction is a condition that the house rules define, as afflictions.NAME.FIELD, and that afflict starts on
    any sheet. Every field is optional. Neither source has them, so all of this rule is a ruling.""",
    rulings={
        "interval": """Damage or healing comes after each whole interval, up to and including the affliction's last
        second. With no location, damage is to the whole body, and healing goes to the worst-hurt location and, when
        none is hurt, to the whole body.""",
        "damage": """Its damage passes armour by, opens no vessel, and makes one wound that grows. It undoes a
        stabilising, and breaks a rest unless rest would end it.""",
        "ending": """Cure always ends one. If it is ended by treat, so does any treatment of its location, or of the
        patient, and an attending medic gives that at once. If by rest, so does the next completed day of rest.""",
        "rolled": "A time that is given as dice, such as 1d6 turns, is rolled once, when the affliction starts.",
        "again": """One that is running keeps the definition that it began with. Given again in the same place, it
        takes the present one and lasts afresh, but neither its next interval nor its killing is put off.""",
    },
    table=lambda rules: [
        ("field", "meaning"),
        *((name, it.meaning) for name, it in rules.affliction_type.fields.items()),
    ],
    roll="The affliction's damage or healing",
)


_UNNAMED = "unseen affliction"
common.play.suggestions["affliction"] = lambda rules: rules.afflictions


@common.play.resolves("affliction")
def _affliction_named(world: World, typed: str, patient: str) -> str:
    if any(name.startswith(names.slug(typed)) for name in world.rules.afflictions):
        return names.match_slug(typed, world.rules.afflictions, "an affliction")
    raise _unknown(typed, world.rules)


def _unknown(typed: str, rules: HouseRules) -> NotFound:
    known = f"they have {names.listing(list(rules.afflictions))}" if rules.afflictions else ""
    advice = "define one with `house-rules afflictions.NAME.FIELD=VALUE`, or take a `preset`"
    return NotFound(f"{typed!r} is not an affliction of the house rules: {known or advice}")


@common.play.decides(commands.Afflict)
def afflict(scene: Scene, command: commands.Afflict) -> None:
    victim, name = scene.patient(command.name), command.affliction
    location = scene.location(victim, command.location).name if command.location else None
    if name not in scene.rules.afflictions:
        raise _unknown(name, scene.rules)
    if saves_against(scene, victim, name, command):
        return
    beside_effects = not location and any(it.gives == (name, "affliction") for it in victim.effects)
    if beside_effects:  # it becomes one more of them, so that each keeps its own end
        lasts = scene.timer_length(victim, scene.rules.afflictions[name].lasts, "G10", f"how long the {name} lasts")
        lapsing.begin(
            scene, victim, Effect(name, "affliction", None, scene.now, scene.entry, lasts and scene.now + lasts)
        )
    begin_affliction(scene, victim, name, location, by_an_effect=beside_effects)


def saves_against(
    scene: Scene, victim: Character, name: str, command: commands.Afflict | commands.GiveEffect, *, secret: bool = False
) -> bool:
    """Roll an affliction's save, if it has one, and return whether that avoids it."""
    if not (dice := scene.rules.afflictions[name].save):
        return False
    given, against = command.save_under, _UNNAMED if secret else names.plain(name)
    under = scene.game.vitality.save_target(victim, dice) if given is None else given
    return roll_under(scene, victim, dice, under, "G10", against, command.save_roll, typed=given is not None)


def called(victim: Character, affliction: str) -> str:
    """Return an affliction's name for a sentence that the players may hear."""
    return _UNNAMED if victim.keeps_secret(affliction) else names.plain(affliction)


def begin_affliction(
    scene: Scene, victim: Character, name: str, location: str | None, *, by_an_effect: bool = False
) -> None:
    """Start an affliction, or renew it. One that is given `by_an_effect` has no end of its own."""
    defined, against = scene.rules.afflictions[name], names.plain(name)
    every = scene.timer_length(victim, defined.every, "G10", f"the interval of the {against}")
    lasts = scene.timer_length(victim, None if by_an_effect else defined.lasts, "G10", f"how long the {against} lasts")
    kills_after = scene.timer_length(victim, defined.kills_after, "G10", f"how long the {against} takes to kill")
    running = next((held for held in victim.having(name) if held.course and held.location == location), None)
    since = running.since if running else scene.now
    deaths = [scene.now + kills_after] if kills_after else []
    if running and deaths and (lethal := scene.game.rulebook.kind_of(running).lethal):
        deaths.append(since + scene.rules.seconds(lethal.after))
    kind = Ailment(
        name,
        "G10",
        defined.signs or NO_SIGNS,
        lasts="time" if lasts else "cure",
        lethal=Lethal(name, min(deaths) - since) if deaths else None,
        course=Course(defined.damage, defined.heals, every, tuple((defined.ended_by or "cure").split(","))),
    )
    until = scene.now + lasts if lasts else None
    held = Condition(name, "G10", scene.entry, since, kind.lasts, until, location, ailment=kind)
    conditions.CONDITION.fire(scene, victim, scene.game.vitality.condition_of(held, defined), "begin", None)


@common.care.remedy(rank=0)
def _ending_it(case: Case) -> Iterator[Remedy]:
    patient, game = case.patient, case.world.game
    for held in patient.conditions:
        if not (course := held.course):
            continue
        what, kind = f"the {names.plain(held.name)}", f"{held.name} {held.location}"
        against = (held.name, *(game.vitality.deaths_by_damage if course.damage else ()))
        medic = case.medic if "treat" in course.ended_by else None
        if medic and (given := game.vitality.treatment(case.world, patient, held, medic)):
            yield medics_remedy(case, medic, f"treat {kind}", f"treatment of {what}", given, *against)
        if "rest" in course.ended_by and patient.activity == "active":
            resting = commands.SetActivity(patient.name, "resting")
            yield Remedy(f"rest {kind}", f"rest, to shake off {what}", (resting,), against)
        if course.damage or game.rulebook.kind_of(held).lethal:
            cure = commands.Cure(patient.name, held.name, held.location)
            yield Remedy(f"cure {kind}", f"a cure for {what}", (cure,), against)
