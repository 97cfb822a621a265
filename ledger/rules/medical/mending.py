"""How any healing reaches a location's wounds."""

from ledger.engine.scene import Scene
from ledger.rules import conditions
from ledger.rules.medical import severity
from ledger.rules.trauma.shock import oldest_first
from ledger.state import Character, Location


class Mending(severity.Change):
    """The fields of `events.Mended`."""

    wounds: dict[int, int]
    carried: float


def mend(scene: Scene, patient: Character, location: Location, amount: float, *, only_fresh: bool = False) -> Mending:
    """L5: only whole points heal, and the fraction waits for the next healing unless the location is now healthy."""
    whole, fraction = divmod(amount + location.carried, 1)
    reached = {entry: wound.damage for entry, wound in location.wounds.items() if wound.fresh or not only_fresh}
    healed = min(int(whole), sum(reached.values()))
    change = severity.change(scene, patient, location, location.damage - healed)
    return Mending(**change, wounds=oldest_first(reached, healed), carried=fraction if change["damage"] else 0.0)


def awaits_graft(patient: Character, location: Location) -> bool:
    return any(
        held.location == location.name and conditions.kind_of(held).blocks_healing for held in patient.conditions
    )
