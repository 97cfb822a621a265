"""G10: afflictions, which the house rules define and the machinery of conditions runs."""

from collections.abc import Iterator

from ledger import commands, events
from ledger.engine.declarations import CAUSES, rule
from ledger.engine.registry import Due, decides, resolves, timed
from ledger.engine.remedies import Case, Remedy, remedy
from ledger.engine.scene import Scene
from ledger.errors import Invalid, NotFound
from ledger.rules import conditions, harm
from ledger.rules.general.foes import CUT_DOWN
from ledger.rules.general.saves import save
from ledger.rules.medical.mending import mend
from ledger.rules.medical.severity import WOUND, worst_hurt
from ledger.rules.participants import medics_remedy
from ledger.rules.phases import Phase
from ledger.rules.trauma import jabs, shock
from ledger.state import Character, Location, World
from ledger.values import names
from ledger.values.dice import parse_dice
from ledger.values.facts import UNKNOWN, Ailment, Condition, Course, Lethal, Roll
from ledger.values.house_rules import HouseRules
from ledger.values.house_rules.afflictions import FIELDS

AFFLICTIONS = "G10"
_DEATHS_BY_DAMAGE = (WOUND, CUT_DOWN, shock.DEATH_BY_SHOCK)

rule(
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
    table=[("field", "meaning"), *((name, field.meaning) for name, field in FIELDS.items())],
    leads_to=_DEATHS_BY_DAMAGE,
    roll="The affliction's damage or healing",
)


def require_own_names(rules: HouseRules, before: HouseRules) -> None:
    """A death is known by its affliction's name, so that must not be another death's."""
    for name in rules.afflictions.keys() - before.afflictions.keys():
        if name in CAUSES or name in (jabs.BACTEREMIA.name, UNKNOWN):
            raise Invalid(f"afflictions.{name}: the rules have a death of that name already, so choose another")


@resolves("affliction")
def _affliction_named(world: World, typed: str, patient: str) -> str:
    if names.slug(typed) in (known := world.rules.afflictions) or any(
        each.startswith(names.slug(typed)) for each in known
    ):
        return names.match_slug(typed, known, "an affliction")
    raise _unknown(typed, world.rules)


def _unknown(typed: str, rules: HouseRules) -> NotFound:
    known = f"they have {names.listing(list(rules.afflictions))}" if rules.afflictions else ""
    advice = "define one with `house-rules afflictions.NAME.FIELD=VALUE`, or take `house-rules preset=gritty`"
    return NotFound(f"{typed!r} is not an affliction of the house rules: {known or advice}")


@decides(commands.Afflict)
def afflict(scene: Scene, command: commands.Afflict) -> None:
    victim, name = scene.patient(command.name), command.affliction
    location = scene.location(victim, command.location) if command.location else None
    if (defined := scene.rules.afflictions.get(name)) is None:
        raise _unknown(name, scene.rules)
    against = names.plain(name)
    if defined.save and save(scene, victim, defined.save, "G10", against, command.save_roll, under=command.save_under):
        return
    every = scene.timer_length(victim, defined.every, "G10", f"the interval of the {against}")
    lasts = scene.timer_length(victim, defined.lasts, "G10", f"how long the {against} lasts")
    kills_after = scene.timer_length(victim, defined.kills_after, "G10", f"how long the {against} takes to kill")
    running = next((held for held in victim.having(name) if held.course and held.location == command.location), None)
    since = running.since if running else scene.now
    deaths = [scene.now + kills_after] if kills_after else []
    if running and deaths and (lethal := conditions.kind_of(running).lethal):
        deaths.append(since + scene.rules.seconds(lethal.after))
    kind = Ailment(
        name,
        "G10",
        defined.signs or "it has taken hold",
        lasts="time" if lasts else "cure",
        dx=defined.dx or 0,
        ma=defined.ma or 0,
        lethal=Lethal(name, min(deaths) - since) if deaths else None,
        course=Course(defined.damage, defined.heals, every, tuple((defined.ended_by or "cure").split(","))),
    )
    conditions.begin(scene, victim, kind, location, since=since, until=scene.now + lasts if lasts else None)


@timed(Phase.EXPIRY, rank=-1, threat=True)
def harming(scene: Scene, character: Character) -> Iterator[Due]:
    for held in character.conditions:
        if (course := held.course) and course.damage:
            yield from _next_interval(scene, character, held, course)


@timed(Phase.EXPIRY, rank=0)
def healing(scene: Scene, character: Character) -> Iterator[Due]:
    for held in character.conditions:
        if (course := held.course) and course.heals and _has_work(character, held):
            yield from _next_interval(scene, character, held, course)


def _has_work(patient: Character, held: Condition) -> bool:
    return bool(_to_heal(patient, held) or (patient.body_wounds and not held.location))


def _next_interval(scene: Scene, character: Character, held: Condition, course: Course) -> Iterator[Due]:
    """An interval with nothing to do leaves no event, so the next is found from the clock.

    Whatever was due in the second in which this command began belongs to the command before it. `last_acted`
    keeps an interval from coming twice within this one.
    """
    assert course.every
    key = character.name, held.key
    earliest = max(scene.now, scene.began_at + 1, held.since + 1, scene.last_acted.get(key, 0) + 1)
    at = earliest + (held.since - earliest) % course.every

    def act() -> None:
        scene.last_acted[key] = at
        (_harm if course.damage else _heal)(scene, character, held, course.damage or course.heals or 0)

    if held.until is None or at <= held.until:
        yield Due(at, act)


def _amount(scene: Scene, character: Character, held: Condition, given: int | str) -> tuple[int, Roll | None]:
    if isinstance(given, int):
        return given, None
    roll = scene.roll(character, parse_dice(given), "G10", held.location)
    return roll.value, roll


def _harm(scene: Scene, victim: Character, held: Condition, given: int | str) -> None:
    dealt, roll = _amount(scene, victim, held, given)
    source = names.plain(held.name)
    if held.location:
        harm.to_location(scene, victim, victim.locations[held.location], "G10", source, dealt, roll, affliction=held)
    else:
        harm.to_body(scene, victim, "G10", source, dealt, roll, affliction=held)


def _to_heal(patient: Character, held: Condition) -> Location | None:
    return worst_hurt(at for at in patient.locations.values() if held.location in (None, at.name))


def _heal(scene: Scene, patient: Character, held: Condition, given: int | str) -> None:
    amount, roll = _amount(scene, patient, held, given)
    by = f"the {names.plain(held.name)}"
    if location := _to_heal(patient, held):
        mended = mend(scene, patient, location, amount)
        scene.record(events.Healed(scene.now, "G10", patient.name, location.name, **mended, by=by, roll=roll))
    else:
        shock.heal_body(scene, patient, amount, "G10", by, roll)


@remedy(rank=0)
def _ending_it(case: Case) -> Iterator[Remedy]:
    patient = case.patient
    for held in patient.conditions:
        if not (course := held.course):
            continue
        what, kind = f"the {names.plain(held.name)}", f"{held.name} {held.location}"
        against = (held.name, *(_DEATHS_BY_DAMAGE if course.damage else ()))
        if "treat" in course.ended_by and (medic := case.medic):
            given = [commands.Treat(patient.name, held.location, medic.name)]
            yield medics_remedy(case, medic, f"treat {kind}", f"treatment of {what}", given, *against)
        if "rest" in course.ended_by and patient.activity == "active":
            yield Remedy(
                f"rest {kind}", f"rest, to shake off {what}", (commands.SetActivity(patient.name, "resting"),), against
            )
        if course.damage or conditions.kind_of(held).lethal:
            yield Remedy(
                f"cure {kind}", f"a cure for {what}", (commands.Cure(patient.name, held.name, held.location),), against
            )
