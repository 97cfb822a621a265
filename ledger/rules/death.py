"""G7: dying, and whose doing it was."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from ledger import events
from ledger.gametime import Seconds
from ledger.machines import LIFE
from ledger.rules import severity
from ledger.rules.book import Due, Events, Phase, rule, timed
from ledger.rules.scene import Scene
from ledger.state import Character, Location

# G4: of two deaths in one second, the first here is the cause. Those of new hazards come after.
CAUSES = (
    "wound", "blood-loss", "tourniquet", "shock", "massive-blow", "bacteremia", "electrocution", "cold", "bends",
    "narcosis", "referee",
)  # fmt: skip

rule(
    "G7",
    "Death and retirement",
    """Death freezes a character, timers and all; only miracle, note and retire still apply. Retiring freezes one too,
    and takes them out of status while their history stays.""",
    "The blow that kills still has all its effects.",
    "After a miracle the timers run on from where they stood, and whatever was left of the last second happens.",
    "Naming one of the dead as moved, or as excepted from a rest, does nothing.",
    "The retired take only notes, and their names stay taken.",
)


def die(
    scene: Scene, character: Character, cause: str, rule: str, blame: Iterable[int], location: str | None = None
) -> Events:
    entries = tuple(dict.fromkeys(entry for entry in blame if entry)) or (scene.entry,)
    life = LIFE.move(character.life, "die")
    yield events.Died(scene.now, rule, character.name, life, cause, location, entries, origin=entries[0])


def death_at(
    at: Seconds,
    scene: Scene,
    character: Character,
    cause: str,
    rule: str,
    blame: Callable[[], Iterable[int]],
    location: str | None = None,
) -> Due:
    rank = CAUSES.index(cause) if cause in CAUSES else len(CAUSES)
    return Due(at, lambda: die(scene, character, cause, rule, blame(), location), rank)


def greatest_first(shares: Mapping[int, float]) -> list[int]:
    """Entries by their share in a harm. Of equal shares, the earlier comes first."""
    return sorted(shares, key=lambda entry: -shares[entry])


def blows(location: Location) -> dict[int, float]:
    """What is left of each blow, without what strain has added to it."""
    return {entry: min(wound.damage, wound.dealt) for entry, wound in location.wounds.items()}


@timed(Phase.DEATH, threat=True)
def fatal_wound(scene: Scene, character: Character) -> Iterator[Due]:
    for location in character.locations.values():
        if location.severity == "fatal":
            blame = greatest_first(blows(location))
            yield death_at(scene.now, scene, character, "wound", severity.rule_for(location), blame.copy, location.name)
