"""Classic's handling of the damage and healing that come from afflictions and rest."""

from collections.abc import Iterator

from msgspec import structs

from ledger.engine.machine import HEALED
from ledger.engine.vitality import Trouble, Vitality, no_target
from ledger.games.classic import commands, events, house_rules, values
from ledger.games.classic.character import Character, Location
from ledger.games.classic.game import Scene, World, classic
from ledger.games.classic.general.foes import CUT_DOWN
from ledger.games.classic.harm import to_body, to_location
from ledger.games.classic.medical.mending import awaits_graft, mend
from ledger.games.classic.medical.natural_healing import mend_by_a_day
from ledger.games.classic.medical.severity import WOUND, reassess, worst_hurt
from ledger.games.classic.trauma import shock
from ledger.games.classic.values import Ailment
from ledger.games.common import afflictions
from ledger.model import names
from ledger.model.commands.base import Command
from ledger.model.facts import Condition, Roll
from ledger.model.house_rules.afflictions import Affliction


class ClassicVitality(Vitality[Scene, World, Character]):
    deaths_by_damage = (WOUND, CUT_DOWN, shock.DEATH_BY_SHOCK)

    def troubles(self, patient: Character) -> Iterator[Trouble]:
        yield from super().troubles(patient)
        yield from (Trouble(entry, "wound", None, points) for entry, points in patient.body_wounds.items())
        for at in patient.locations.values():
            yield from (Trouble(entry, "wound", at.name, wound.damage) for entry, wound in at.wounds.items())
            if at.open_bleeding != "none":
                yield Trouble(at.bleeding_origin, "bleeding", at.name)
            if at.tourniquet != "none":  # named by its time, so that adjusting it counts as ending a danger
                yield Trouble(at.tourniquet_origin, f"tourniquet as of {at.adjusted_at}", at.name)

    def save_target(self, victim: Character, dice: int) -> int:
        if victim.sheet.st is None:
            raise no_target(victim.name, "ST", dice)
        return victim.sheet.st

    def condition_of(self, held: Condition, defined: Affliction) -> Condition:
        assert isinstance(defined, house_rules.Affliction) and held.ailment
        kind = Ailment(**structs.asdict(held.ailment), dx=defined.dx or 0, ma=defined.ma or 0)
        return structs.replace(values.Condition(**structs.asdict(held)), ailment=kind, dx=kind.dx)

    def harm(self, scene: Scene, victim: Character, held: Condition, amount: int, roll: Roll | None) -> None:
        source = afflictions.called(victim, held.name)
        if held.location:
            to_location(
                scene, victim, victim.locations[held.location], held.rule, source, amount, roll, affliction=held
            )
        else:
            to_body(scene, victim, held.rule, source, amount, roll, affliction=held)

    def can_heal(self, patient: Character, held: Condition) -> bool:
        return bool(_to_heal(patient, held) or (patient.body_wounds and not held.location))

    def heal(self, scene: Scene, patient: Character, held: Condition, amount: int, roll: Roll | None) -> None:
        by = f"the {afflictions.called(patient, held.name)}"
        if location := _to_heal(patient, held):
            mended = mend(scene, patient, location, amount, HEALED)
            scene.record(events.Healed(scene.now, held.rule, patient.name, location.name, **mended, by=by, roll=roll))
        else:
            shock.heal_body(scene, patient, amount, held.rule, by, roll)

    def treatment(self, world: World, patient: Character, held: Condition, medic: Character) -> list[Command]:
        return [commands.Treat(patient.name, held.location, medic.name)]

    def fatigue(self, patient: Character) -> int:
        return patient.fatigue

    def rest(self, scene: Scene, patient: Character) -> None:
        mend_by_a_day(scene, patient)

    def fit(self, scene: Scene, character: Character, before: object = None) -> None:
        reassess(scene, character)

    def why_unhealed(self, patient: Character) -> str | None:
        raw = next((at for at in patient.locations.values() if awaits_graft(patient, at)), None)
        return f"{patient.name}'s {names.plain(raw.name)} needs a `graft`" if raw else None


def _to_heal(patient: Character, held: Condition) -> Location | None:
    return worst_hurt(at for at in patient.locations.values() if held.location in (None, at.name))


classic.vitality = ClassicVitality()
classic.rulebook.rules["G10"] = structs.replace(
    classic.rulebook.rules["G10"], leads_to=ClassicVitality.deaths_by_damage
)
