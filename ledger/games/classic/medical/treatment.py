"""L3 to L5: first aid and daily care."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from ledger.engine.machine import TREATED
from ledger.engine.remedies import Remedy
from ledger.errors import Option, Refused, revealing
from ledger.games.classic import commands, conditions, events
from ledger.games.classic.character import MAJOR_OR_WORSE, Character, Location
from ledger.games.classic.game import Case, Scene, classic, kind_of
from ledger.games.classic.house_rules import HouseRules
from ledger.games.classic.medical.mending import awaits_graft, mend
from ledger.games.classic.patients import places
from ledger.games.classic.trauma import shock
from ledger.games.classic.trauma.bleeding import BLEEDING
from ledger.games.classic.values import Kit
from ledger.games.common.medics import medic_named, medics_remedy
from ledger.model import names
from ledger.model.dice import between
from ledger.model.facts import Condition
from ledger.model.gametime import DAY, Seconds, format_duration


def _rows(rules: HouseRules) -> Iterator[tuple[str, str, str]]:
    yield "skill", "daily care, with rest", "daily care without rest, and first aid"
    least = 1
    for row in rules.medic_table:
        skills = str(least) if least == row.skill else f"{least}-{row.skill}"
        yield skills, between(*row.with_rest).label, between(*row.otherwise).label
        least = row.skill + 1


classic.rulebook.rule(
    "L3",
    "The medic's roll",
    "The medic's skill picks a range, and every whole number in it is as likely as the next.",
    table=_rows,
    roll="The medic's roll",
)
classic.rulebook.rule(
    "L4",
    "First aid and daily care",
    "A wound gets first aid once, and care each day after that. A major wound heals only with rest.",
    rulings={
        "first-aid": """Every hit makes one wound, which is fresh until its location is treated. While fresh damage is
        left, treatment is first aid and reaches only that; what is rolled beyond it is lost, all but the fraction.""",
        "daily-care": """Any other treatment is daily care, and must wait 24 hours from the location's last treatment of
        either kind.""",
        "with-rest": """Care is 'with rest' from 24 hours on the rest count. Without that, a major or worse location is
        refused.""",
        "oldest-first": "Older wounds close before newer ones. A healthy location cannot be treated.",
        "vein": "A medic who treats a location presses on its open vein too.",
    },
    leads_to=("wound", "shock", "blood-loss"),
)
classic.rulebook.rule(
    "L5",
    "Halving",
    """The roll is halved for having no kit. On a major or worse wound it is halved unless this is first aid, and
    halved again unless the kit is a doctor's. All three can apply at once.""",
    rulings={
        "supplies": """Where a sheet counts supplies, each treatment with a kit, of a location or of afflictions alone,
        uses one. At 0 the medic has no kit.""",
        "severity-before": "The severity that counts is the one before the treatment.",
        "fractions": """Damage comes off in whole numbers. The location keeps the fraction for its next healing, so slow
        healing does arrive, and drops it once healthy.""",
    },
)


@classic.play.decides(commands.Treat)
def treat(scene: Scene, command: commands.Treat) -> None:
    patient, medic = scene.patient(command.name), medic_named(scene, command.medic)
    if command.location:
        considered = [scene.location(patient, command.location)]
    else:
        considered = [location for location in patient.locations.values() if location.damage]
    obstacles = {location.name: _obstacle(scene, patient, location) for location in considered}
    ready = [location for location in considered if not obstacles[location.name]]
    if not (ready or _treatable(patient, command.location)):
        by_rest = ": damage to the whole body heals by rest" if patient.body_damage else ""
        reveals = [patient.name] if any(at.damage for at in considered) else []  # when care is next due
        raise Refused(
            "; ".join(obstacles.values()) or f"{patient.name} has no wound to treat{by_rest}", reveals=reveals
        )
    if command.roll is not None and len(ready) > 1:
        raise Refused(
            Option("roll"), f" is for one location: name {names.listing([location.name for location in ready], 'or')}"
        )
    for location in ready:
        give(scene, patient, location, medic, command.kit, command.roll)
    if not ready:
        _use_supplies(scene, medic, command.kit)
    conditions.end(scene, patient, _treatable(patient, command.location), "treatment", helper=medic.name)


def treat_afflictions(scene: Scene, patient: Character, medic: Character, kit: Kit | None) -> None:
    _use_supplies(scene, medic, kit)
    conditions.end(scene, patient, _treatable(patient, None), "treatment", helper=medic.name)


def _use_supplies(scene: Scene, medic: Character, kit: Kit | None) -> None:
    if medic.sheet.supplies and (kit or medic.sheet.kit) != "none":
        scene.record(events.SuppliesUsed(scene.now, "L5", medic.name, medic.sheet.supplies - 1))


def _treatable(patient: Character, location: str | None) -> list[Condition]:
    """Return the afflictions that treating `location` ends or, if it is None, all that treatment can end."""
    return [held for held in patient.ended_by("treat") if not location or held.location in (None, location)]


def _obstacle(scene: Scene, patient: Character, location: Location) -> str:
    """Return the reason why the location cannot be treated now, or an empty string if it can."""
    at = ready_at(scene, patient, location)
    if at is not None and at <= scene.now:
        return ""
    part = names.part(patient.name, location.name)
    if not location.damage:
        return f"{part} is not hurt"
    if location.infection != "clean":
        return f"{part} is infected, and takes no daily care until {scene.moment(location.infected_until or 0)}"
    if awaits_graft(patient, location):
        return f"{part} takes no daily care until it has had a `graft`"
    if (again := (location.treated_at or 0) + DAY) > scene.now:
        return f"{part} has been treated already: daily care is due in {format_duration(again - scene.now)}"
    rested = patient.rest.at(scene.now)
    return f"{part} is {location.severity}, and daily care needs {format_duration(DAY - rested)} more `rest` first"


def ready_at(scene: Scene, patient: Character, location: Location) -> Seconds | None:
    """Return when the location can next be treated if nothing else changes, or None for never (L4)."""
    if location.fresh:
        return scene.now
    if not location.damage or location.infection != "clean" or awaits_graft(patient, location):
        return None
    at = (location.treated_at or 0) + DAY
    if location.severity not in MAJOR_OR_WORSE or patient.rest.at(scene.now) >= DAY:
        return at
    return max(at, patient.rest.reaches(DAY)) if patient.rest.rate else None


def give(
    scene: Scene, patient: Character, location: Location, medic: Character, kit: Kit | None, given: int | None = None
) -> None:
    first_aid, major, kit = location.fresh, location.severity in MAJOR_OR_WORSE, kit or medic.sheet.kit
    kit = "none" if medic.sheet.supplies == 0 else kit
    care: Literal["first-aid", "with-rest", "without-rest"]
    care = "first-aid" if first_aid else "with-rest" if patient.rest.at(scene.now) >= DAY else "without-rest"
    row = next(row for row in scene.rules.medic_table if (medic.sheet.medic_skill or 0) <= row.skill)
    dice = between(*(row.with_rest if care == "with-rest" else row.otherwise))
    with revealing(medic.name):  # the range of the roll goes by their skill
        roll = scene.roll(patient, dice, "L3", location.name, given, field="roll")

    reasons: dict[Literal["no-kit", "wound", "no-doctors-kit"], bool] = {
        "no-kit": kit == "none",
        "wound": major and not first_aid,
        "no-doctors-kit": major and kit != "doctor",
    }
    halvings = tuple(reason for reason, holds in reasons.items() if holds)
    amount = roll.value / 2 ** len(halvings)
    # L6: daily care replaces the natural healing of the last 24 hours, so subtract that.
    recent = not first_aid and location.nature_at is not None and location.nature_at > scene.now - DAY
    nature = min(amount, location.nature_gave) if recent else 0.0

    scene.record(events.Treated(
        scene.now, "L4", patient.name, location.name,
        **mend(scene, patient, location, amount - nature, TREATED, only_fresh=first_aid),
        medic=medic.name, care=care, kit=kit, roll=roll, halvings=halvings, nature=nature, brought=location.carried,
    ))  # fmt: skip
    _use_supplies(scene, medic, kit)
    if BLEEDING.allows(patient, location, "pressure"):
        BLEEDING.fire(scene, patient, location, "pressure", "T3", medic.name)
    dressed = (held for held in patient.conditions if held.location == location.name and held.lasts == "treatment")
    conditions.end(scene, patient, dressed, "treatment", helper=medic.name)
    if patient.sheet.st is not None and not patient.stabilized:
        shock.steady(scene, patient, medic.name)


@classic.care.remedy(rank=9)
def _first_aid(case: Case) -> Iterator[Remedy]:
    patient, fresh = case.patient, [at for at in case.patient.locations.values() if at.fresh]
    if fresh and (medic := case.medic):
        seeping = any(kind_of(held).leaks for held in patient.conditions)
        against = ("wound", "shock", "blood-loss") if seeping else ("wound", "shock")
        given = (commands.Treat(patient.name, at.name, medic.name) for at in fresh)
        aid = medics_remedy(case, medic, "first-aid", f"first aid to the {places(fresh)}", given, *against)
        yield replace(aid, rolled=True)


@classic.care.warnings.append
def _out_of_supplies(was: Character, now: Character) -> tuple[str, str] | None:
    if was.sheet.supplies and now.sheet.supplies == 0:
        return "supplies", f"{now.name} has used the last of the supplies, and now works with no kit."
    return None


@classic.rulebook.shapers.append
def _by_the_table(event: events.Event, rules: HouseRules) -> list[str]:
    return [f"medic_table.{row.skill}" for row in rules.medic_table] if isinstance(event, events.Treated) else []
