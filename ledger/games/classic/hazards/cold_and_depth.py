"""H6: cold, the bends and nitrogen narcosis, which run through stages."""

from typing import Annotated, ClassVar

from ledger.engine.rulebook import Cause
from ledger.games.classic import events
from ledger.games.classic.game import Scene, classic
from ledger.games.classic.stages import Rung, Staged, set_stage, staged
from ledger.model.commands.base import Inflicted, Name, Number, Word, argument, option

classic.rulebook.rule(
    "H6",
    "Cold, the bends and narcosis",
    """These run through stages. The referee sets the stage, or 0 to end it, and may have it rise by one at an interval.
    From stage 2 of cold, fluid leaks out through the skin (the source says hypotension) and tells on the body as lost
    blood does; its last stage is usually fatal. The bends, which are gas swelling in the blood, kill at 9. Narcosis
    brings unconsciousness at 8, and from 7 is usually fatal. Decompression sickness is the last two together.""",
    rulings={
        "cold": "Cold loses fluid as fast as one open vein, and kills after {cold_death} at stage 4 (cold_death).",
        "narcosis": "Narcosis kills after {narcosis_death} at stage 7 or more (narcosis_death).",
        "new-stage": """A new stage comes with its own interval for worsening, or none. The count towards death runs
        while the stage is a deadly one.""",
    },
    leads_to=("blood-loss",),
)


COLD = staged(
    "cold",
    "H6",
    [
        Rung("blood-drawn-inward", "pale and shivering, as the blood leaves the skin"),
        Rung("seepage", "puffy skin through which fluid seeps", leaks=True),
        Rung("anoxia", "the skin and the flesh under it are starved of air", leaks=True),
        Rung("organs-cooling", "the blood runs cold and every organ slows", leaks=True, deadly=True),
    ],
    kills_after="cold_death",
)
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
classic.rulebook.can_kill(Cause(COLD.name, rests_on=("H6.cold",)))
classic.rulebook.can_kill(Cause(BENDS.name, "the bends"))
classic.rulebook.can_kill(Cause(NARCOSIS.name, rests_on=("H6.narcosis",)))


class Exposure(Inflicted, frozen=True):
    brings: ClassVar[tuple[Staged, ...]]
    name: Name
    stage: Annotated[Number, argument("The stage; 0 ends it.")]
    every: Annotated[Word | None, option("Go up a stage so often.", "DURATION", "duration")] = None


class Cold(Exposure, frozen=True, tag="hazard cold"):
    """Set a character's stage of cold, from 1 to 4."""

    brings = (COLD,)
    example = "hazard cold Feldman 1 --every 2h"


class Bends(Exposure, frozen=True, tag="hazard bends"):
    """Set a character's stage of the bends (caisson disease), from 1 to 9."""

    brings = (BENDS,)
    example = "hazard bends Feldman 3 --every 10m"


class Narcosis(Exposure, frozen=True, tag="hazard narcosis"):
    """Set a character's stage of nitrogen narcosis, from 1 to 9."""

    brings = (NARCOSIS,)
    example = "hazard narcosis Feldman 4"


class Decompression(Exposure, frozen=True, tag="hazard decompression"):
    """Set a character's stage of the bends and of narcosis together."""

    brings = (BENDS, NARCOSIS)
    example = "hazard decompression Feldman 2 --every 5m"


@classic.play.decides(Cold, Bends, Narcosis, Decompression)
def expose(scene: Scene, command: Exposure) -> None:
    victim = scene.patient(command.name)
    every = scene.timer_length(victim, command.every, "H6", "the time between stages")
    for kind in command.brings:
        set_stage(scene, victim, kind, command.stage, every)


@classic.rulebook.relied_on("H6.cold", "venous_death")
def _seeped(event: events.Event, died: events.Died) -> bool:
    return isinstance(event, events.StageSet) and event.condition == COLD.name and died.cause == "blood-loss"
