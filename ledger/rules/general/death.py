"""G7: dying, and whose doing it was."""

from collections.abc import Iterable, Mapping

from ledger import events
from ledger.engine.declarations import rule
from ledger.engine.registry import LAST, Due, draw_consequences
from ledger.engine.scene import Scene
from ledger.machines import LIFE
from ledger.state import Character, Location
from ledger.values.gametime import Seconds

# G4: of two deaths in one second, the first here is the cause. Those of new hazards come after.
ORDER_OF_CAUSES = (
    "wound", "cut-down", "blood-loss", "tourniquet", "shock", "massive-blow", "bacteremia", "electrocution", "cold",
    "bends", "narcosis", "referee",
)  # fmt: skip

rule(
    "G7",
    "Death and retirement",
    """Death freezes a character, timers and all; only miracle, note, rename, reveal and retire still apply. Retiring
    freezes one too, and takes them out of status while their history stays.""",
    rulings={
        "last-blow": "The blow that kills still has all its effects.",
        "timers": """After a miracle the timers run on from where they stood, and whatever was left of the last second
        happens.""",
        "naming-the-dead": "Naming one of the dead as moved, or as excepted from a rest, does nothing.",
        "retired": "The retired take only notes, and their names stay taken.",
    },
)


def die(
    scene: Scene, character: Character, cause: str, rule: str, blame: Iterable[int], location: str | None = None
) -> None:
    entries = tuple(dict.fromkeys(entry for entry in blame if entry)) or (scene.entry,)
    life = LIFE.move(character.life, "die")
    scene.record(events.Died(scene.now, rule, character.name, life, cause, location, entries, origin=entries[0]))


def death_at(
    at: Seconds,
    scene: Scene,
    character: Character,
    cause: str,
    rule: str,
    blame: Iterable[int],
    location: str | None = None,
) -> Due:
    """`blame` is read only when the death comes, so a generator can work it out then."""

    def come() -> None:
        draw_consequences(scene, character)  # the dead are frozen, so their signs must be right first
        die(scene, character, cause, rule, blame, location)

    return Due(at, come, rank=ORDER_OF_CAUSES.index(cause) if cause in ORDER_OF_CAUSES else LAST)


def greatest_first(shares: Mapping[int, float]) -> list[int]:
    """Entries by their share in a harm. Of equal shares, the earlier comes first."""
    return sorted(shares, key=lambda entry: -shares[entry])


def blows(location: Location) -> dict[int, float]:
    """What is left of each blow, without what strain has added to it."""
    return {entry: min(wound.damage, wound.dealt) for entry, wound in location.wounds.items()}
