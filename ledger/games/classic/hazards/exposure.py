"""H6: the rule and the base command shared by cold, the bends and narcosis."""

from typing import Annotated

from ledger.games.classic.game import Scene, classic
from ledger.games.classic.stages import Staged, set_stage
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


class Exposure(Inflicted, frozen=True):
    name: Name
    stage: Annotated[Number, argument("The stage; 0 ends it.")]
    every: Annotated[Word | None, option("Go up a stage so often.", "DURATION", "duration")] = None


def expose(scene: Scene, command: Exposure, *kinds: Staged) -> None:
    victim = scene.patient(command.name)
    every = scene.timer_length(victim, command.every, "H6", "the time between stages")
    for kind in kinds:
        set_stage(scene, victim, kind, command.stage, every)
