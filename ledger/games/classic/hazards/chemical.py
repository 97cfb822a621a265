"""H2: chemicals and poison."""

from typing import Annotated, Literal

from msgspec import Meta

from ledger.games.classic import harm
from ledger.games.classic.conditions import begin, save
from ledger.games.classic.game import Scene, ailment, classic
from ledger.games.classic.general.locations import exposed
from ledger.model import limits
from ledger.model.bodies import ROLLED
from ledger.model.commands.base import Damage, Inflicted, Name, SaveRoll, SaveUnder, Word, argument, option

CHEMICAL = ailment("chemical", "H2", "the agent is still at work")
POISON = ailment("poison", "H2", "the poison is in them")

classic.rulebook.rule(
    "H2",
    "Chemicals and poison",
    """For gases, bases, acids, drugs and poisons the source refers to pages that we do not have. So the referee states
    the damage, and may allow a save that avoids all of it. A victim is marked until cured.""",
    rulings={
        "mark": "Only poison leaves the condition poison; the rest leave chemical.",
        "whole-body": "With no location given, the damage is to the whole body.",
    },
)


class Chemical(Inflicted, frozen=True, tag="hazard chemical"):
    """Harm a character with a chemical or a poison."""

    example = "hazard chemical Feldman poison 4 --agent hemlock --save-dice 3"
    name: Name
    kind: Annotated[Literal["gas", "base", "acid", "drug", "poison"], argument("What sort of agent it is.")]
    damage: Damage
    agent: Annotated[Word | None, option("The agent's name.", "TEXT", "line")] = None
    location: Annotated[
        Word | None, option("Where it lands; left out, the whole body.", "LOCATION", "location", keywords=(ROLLED,))
    ] = None
    save_dice: Annotated[
        Annotated[int, Meta(ge=1, le=limits.DICE)] | None,
        option("Allow a save of so many dice. Without it there is none.", "N"),
    ] = None
    save_roll: SaveRoll = None
    save_under: SaveUnder = None


@classic.play.decides(Chemical)
def chemical(scene: Scene, command: Chemical) -> None:
    victim = scene.patient(command.name)
    location = exposed(scene, victim, command.location) if command.location else None
    source = f"{command.kind} ({command.agent})" if command.agent else command.kind
    if command.save_dice and save(
        scene, victim, command.save_dice, "H2", source, command.save_roll, under=command.save_under
    ):
        return
    dealt, roll = harm.dealt(scene, victim, command.damage, location.name if location else None)
    if location:
        harm.to_location(scene, victim, location, "H2", source, dealt, roll)
    else:
        harm.to_body(scene, victim, "H2", source, dealt, roll)
    if command.kind == "poison":
        begin(scene, victim, POISON, detail=command.agent or "")
    else:
        begin(scene, victim, CHEMICAL, detail=command.agent or command.kind)
