"""H6: the bends, nitrogen narcosis, and the two together."""

from ledger.engine.rulebook import Cause
from ledger.games.classic.game import Scene, classic
from ledger.games.classic.hazards.exposure import Exposure, expose
from ledger.games.classic.stages import Rung, Staged, staged

BENDS = staged(
    "bends",
    "H6",
    [
        Rung("soreness", "aches all over"),
        Rung("stiffness", "moves stiffly"),
        Rung("pain", "in real pain"),
        Rung("limbs-bent", "trapped gas crooks every limb"),
        Rung("doubled-over", "cannot stand straight"),
        Rung("fetal-position", "curled into a ball"),
        Rung("internal-bleeding", "small vessels burst inside"),
        Rung("intestines-rupture", "the gut tears open"),
        Rung("death", "the body gives out", deadly=True),
    ],
)
NARCOSIS = staged(
    "narcosis",
    "H6",
    [
        Rung("dizzy", "the head swims"),
        Rung("giddy", "finds everything funny"),
        Rung("talks-nonsense", "babbles"),
        Rung("talks-to-things", "chats with objects and passing fish"),
        Rung("hallucinates", "sees what is not there"),
        Rung("hums", "hums, lost to the world"),
        Rung("fetal-position", "curled into a ball", deadly=True),
        Rung("unconscious", "has passed out", unconscious=True, deadly=True),
        Rung("comatose", "nothing rouses them", unconscious=True, deadly=True),
    ],
    kills_after="narcosis_death",
)
classic.rulebook.can_kill(Cause(BENDS.name, "the bends"))
classic.rulebook.can_kill(Cause(NARCOSIS.name, rests_on=("H6.narcosis",)))


class Bends(Exposure, frozen=True, tag="hazard bends"):
    """Set a character's stage of the bends (caisson disease), from 1 to 9."""

    example = "hazard bends Feldman 3 --every 10m"


class Narcosis(Exposure, frozen=True, tag="hazard narcosis"):
    """Set a character's stage of nitrogen narcosis, from 1 to 9."""

    example = "hazard narcosis Feldman 4"


class Decompression(Exposure, frozen=True, tag="hazard decompression"):
    """Set a character's stage of the bends and of narcosis together."""

    example = "hazard decompression Feldman 2 --every 5m"


_BRINGS: dict[type[Exposure], tuple[Staged, ...]] = {
    Bends: (BENDS,),
    Narcosis: (NARCOSIS,),
    Decompression: (BENDS, NARCOSIS),
}


@classic.play.decides(*_BRINGS)
def dive(scene: Scene, command: Exposure) -> None:
    expose(scene, command, *_BRINGS[type(command)])
