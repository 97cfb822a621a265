"""Damage, ST and blood over time, for charts."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from ledger import Character, World, events
from ledger.evolve import evolve
from ledger.values.gametime import Seconds

_MOVE_A_NUMBER = (
    events.CharacterAdded, events.SheetEdited, events.DamageChanged, events.BodyDamaged, events.BodyHealed,
    events.ShockDeepened, events.BloodCounted, events.Died, events.MiracleWorked,
)  # fmt: skip


class Sample(Struct, frozen=True):
    """Damage and ST hold until the next sample; blood runs to it in a straight line."""

    at: Seconds
    damage: int
    st: int | None
    blood_lost: float


def sample(character: Character, at: Seconds) -> Sample:
    damage, blood = sum([location.damage for location in character.locations.values()]), character.blood
    lost = min(100.0, round(blood.at(character.own_time(at)) / blood.scale, 2))
    return Sample(at, damage, character.st, lost)


def reading_at(samples: Sequence[Sample], at: Seconds) -> Sample:
    """The numbers at a second between the first sample and the last, after all that happened in it."""
    index = bisect_right(samples, at, key=lambda each: each.at)
    last, coming = samples[index - 1], samples[min(index, len(samples) - 1)]
    share = (at - last.at) / (coming.at - last.at) if coming.at > last.at else 0
    return Sample(at, last.damage, last.st, last.blood_lost + (coming.blood_lost - last.blood_lost) * share)


def trace(world: World, names: Sequence[str], happened: Iterable[events.Event]) -> Iterator[Sample]:
    """Fold the events of the character with those names into the world.

    There is a sample before and after each that moves a number.
    """
    last: Sample | None = None
    character = world.playing.get(world.name_now(names[0]))
    for event in happened:
        if not (isinstance(event, events.CharacterEvent) and event.who in names):
            continue
        if last and not isinstance(event, _MOVE_A_NUMBER):
            evolve(world, event)
            continue
        before = character and sample(character, event.at)
        evolve(world, event)
        name = world.name_now(event.who)
        character = world.playing.get(name) or world.character(name)
        after = sample(character, event.at)
        if (
            last is None
            or before != after
            or isinstance(event, events.BloodFlowChanged | events.Died | events.MiracleWorked)
        ):
            for each in (before, after):
                if each and each != last:
                    yield (last := each)
