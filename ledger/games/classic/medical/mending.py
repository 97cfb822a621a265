"""The calculation, shared by all healing, of how much each wound in a location heals."""

from ledger.games.classic.character import Character, Location
from ledger.games.classic.game import Scene, kind_of
from ledger.games.classic.medical import severity
from ledger.games.classic.trauma.shock import oldest_first


class Mending(severity.NewDamage):
    """The result of healing a location, as keyword arguments for `events.Mended`."""

    wounds: dict[int, int]
    carried: float


def mend(
    scene: Scene, patient: Character, location: Location, amount: float, trigger: str, *, only_fresh: bool = False
) -> Mending:
    """Return the result of healing a location by `amount`, without applying it.

    Only whole points heal (L5). The fraction is kept for the next healing, unless the location is now healthy.
    """
    whole, fraction = divmod(amount + location.carried, 1)
    reached = {entry: wound.damage for entry, wound in location.wounds.items() if wound.fresh or not only_fresh}
    healed = min(int(whole), sum(reached.values()))
    change = severity.change(scene, patient, location, location.damage - healed, trigger)
    return Mending(**change, wounds=oldest_first(reached, healed), carried=fraction if change["damage"] else 0.0)


def awaits_graft(patient: Character, location: Location) -> bool:
    return any(held.location == location.name and kind_of(held).blocks_healing for held in patient.conditions)
