"""H2: chemicals and poison."""

from typing import Annotated, Literal

from msgspec import Meta

from ledger import limits
from ledger.commands.base import Command, Damage, Name, SaveRoll, Word, argument, option
from ledger.rules import harm
from ledger.rules.book import Events, decides, rule
from ledger.rules.conditions import Ailment, ailment, begin
from ledger.rules.saves import save
from ledger.rules.scene import Scene

CHEMICAL = ailment(Ailment("chemical", "H2", "the agent is still at work"))
POISON = ailment(Ailment("poison", "H2", "the poison is in them"))

rule(
    "H2",
    "Chemicals and poison",
    """For gases, bases, acids, drugs and poisons the source refers to pages that we do not have. So the referee states
    the damage, and may allow a save that avoids all of it. A victim is marked until cured.""",
    "Only poison leaves the condition poison; the rest leave chemical.",
    "With no location given, the damage is to the whole body.",
)


class Chemical(Command, frozen=True, tag="hazard chemical"):
    """Harm a character with a chemical or a poison."""

    example = "hazard chemical Feldman poison 4 --agent hemlock --save-dice 3"
    name: Name
    kind: Annotated[Literal["gas", "base", "acid", "drug", "poison"], argument("What sort of agent it is.")]
    damage: Damage
    agent: Annotated[Word | None, option("The agent's name.", "TEXT", "line")] = None
    location: Annotated[Word | None, option("Where it lands; left out, the whole body.", "LOCATION", "location")] = None
    save_dice: Annotated[
        Annotated[int, Meta(ge=1, le=limits.DICE)] | None,
        option("Allow a save of so many dice. Without it there is none.", "N"),
    ] = None
    save_roll: SaveRoll = None


@decides(Chemical)
def chemical(scene: Scene, command: Chemical) -> Events:
    victim = scene.with_st(command.name)
    location = scene.location(victim, command.location) if command.location else None
    source = f"{command.kind} ({command.agent})" if command.agent else command.kind
    if command.save_dice and (yield from save(scene, victim, command.save_dice, "H2", source, command.save_roll)):
        return
    dealt, roll = scene.damage(victim, command.damage, command.location)
    if location:
        yield from harm.to_location(scene, victim, location, "H2", source, dealt, roll)
    else:
        yield from harm.to_body(scene, victim, "H2", source, dealt, roll)
    if command.kind == "poison":
        yield from begin(scene, victim, POISON, detail=command.agent or "")
    else:
        yield from begin(scene, victim, CHEMICAL, detail=command.agent or command.kind)
