"""H1: disease."""

from typing import Annotated, Literal

from ledger.games.classic.conditions import begin, save
from ledger.games.classic.game import Scene, ailment, classic
from ledger.model.commands.base import Inflicted, Name, SaveRoll, SaveUnder, argument

KINDS = {
    "intestinal": (2, "from something eaten or drunk"),
    "respiratory": (3, "from droplets breathed in"),
    "insect-borne": (4, "from a bloodsucker's bite"),
}
DISEASE = ailment("disease", "H1", "the sickness has taken hold")

classic.rulebook.rule(
    "H1",
    "Disease",
    "A save throws a disease off in its early days. One who fails has it until cured.",
    table=[("kind", "dice", "caught"), *((kind, *row) for kind, row in KINDS.items())],
)


class Disease(Inflicted, frozen=True, tag="hazard disease"):
    """Expose a character to a disease."""

    example = "hazard disease Feldman respiratory --save-roll 11"
    name: Name
    kind: Annotated[Literal["intestinal", "respiratory", "insect-borne"], argument("How it is caught.")]
    save_roll: SaveRoll = None
    save_under: SaveUnder = None


@classic.play.decides(Disease)
def disease(scene: Scene, command: Disease) -> None:
    victim = scene.patient(command.name)
    dice, _ = KINDS[command.kind]
    if not save(scene, victim, dice, "H1", f"{command.kind} disease", command.save_roll, under=command.save_under):
        begin(scene, victim, DISEASE, detail=command.kind)
