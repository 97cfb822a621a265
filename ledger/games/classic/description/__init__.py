"""Classic's `Display`, with the values that it charts over time: damage, ST and blood."""

from ledger.engine.display import Display
from ledger.games.classic.character import Character
from ledger.games.classic.description.character import describe, glimpse
from ledger.games.classic.description.keys import NpcKeys, OwnKeys
from ledger.games.classic.game import World, classic
from ledger.games.classic.medical.severity import peril
from ledger.games.classic.trauma import blood
from ledger.model import description
from ledger.model.description import Plot
from ledger.model.gametime import Seconds

_DAMAGE, _ST = Plot("damage", "damage", harm=True), Plot("st", "ST")
_BLOOD = Plot("blood_lost", "blood", 100 - blood.LETHAL, 100, "%", harm=True, smooth=True, counts_down=True)


class Sample(description.Sample, frozen=True):
    """Damage and ST hold until the next sample; blood runs to it in a straight line."""

    damage: int
    st: int | None
    blood_lost: float


class ClassicDisplay(Display[World, Character]):
    description, glimpsed, sample_type = OwnKeys, NpcKeys, Sample
    describe, glimpse = staticmethod(describe), staticmethod(glimpse)

    def health(self, world: World, character: Character) -> float:
        """Go by whichever is nearest its end: ST, the blood, or a location."""
        st, full = character.st, character.sheet.st
        bled = self.sample(world, character, world.clock).blood_lost / blood.LETHAL
        worst = max(peril(character, at, world.rules) for at in character.locations.values())
        return min(1 - bled, 1 - worst, st / full if full and st is not None else 1)

    def plots(self, world: World, character: Character) -> list[Plot]:
        return [_DAMAGE] if character.sheet.st is None else [_DAMAGE, _ST, _BLOOD]

    def sample(self, world: World, character: Character, at: Seconds) -> Sample:
        damage, count = sum([location.damage for location in character.locations.values()]), character.blood
        lost = count.at(character.own_time(at)) if count.rate else count.value
        return Sample(at, damage, character.st, min(100.0, round(lost / count.scale, 2)) if lost else 0.0)


classic.display = ClassicDisplay()
