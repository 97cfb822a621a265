"""H5: frostbite."""

from typing import Annotated, Literal

from ledger.errors import Refused
from ledger.games.classic import character, harm
from ledger.games.classic.conditions import begin
from ledger.games.classic.game import Scene, ailment, classic
from ledger.games.classic.general.locations import exposed
from ledger.games.classic.trauma import jabs
from ledger.model import names
from ledger.model.commands.base import AnyLocation, Inflicted, Name, Number, Word, option

FROSTBITE = ailment("frostbite", "H5", "a hard, numb patch that prickles sharply")
TERMINAL = ailment("terminal-frostbite", "H5", "swollen and blistered, the dead flesh peeling away")

classic.rulebook.rule(
    "H5",
    "Frostbite",
    """Great cold takes the ears, nose, fingers or feet, the sooner in the weak, the thinly dressed and those with poor
    circulation. A terminal case is open to infection.""",
    rulings={
        "save": """When the night check next comes, a 3-dice save decides whether such an open location gets infected.
        There is one save, owed even if the wound has healed by then.""",
        "parts": """An arm has fingers and a leg has feet; any other limb may have either. One location can have both
        kinds.""",
    },
)


class Frostbite(Inflicted, frozen=True, tag="hazard frostbite"):
    """Give frostbite to the head or a limb."""

    example = "hazard frostbite Feldman head --part nose"
    name: Name
    location: AnyLocation
    part: Annotated[Literal["ears", "nose", "fingers", "feet"] | None, option("The part that is bitten.")] = None
    terminal: Annotated[bool, option("The flesh dies, and is open to infection.")] = False
    damage: Annotated[Number | Word, option("Damage to the location.", "DAMAGE")] = 0


def _parts(location: character.Location) -> tuple[str, ...]:
    if location.kind != "limb":
        return ("ears", "nose") if location.kind == "head" else ()
    if location.name.endswith(("arm", "leg")):
        return ("fingers",) if location.name.endswith("arm") else ("feet",)
    return "fingers", "feet"


@classic.play.decides(Frostbite)
def frostbite(scene: Scene, command: Frostbite) -> None:
    victim = scene.patient(command.name)
    location = exposed(
        scene, victim, command.location, lambda it: command.part in _parts(it) if command.part else _parts(it)
    )
    if not (parts := _parts(location)):
        raise Refused(f"frostbite strikes the head or a limb, not {names.part(victim.name, location.name)}")
    if command.part and command.part not in parts:
        raise Refused(
            f"{names.part(victim.name, location.name)} has no {command.part}: choose {names.listing(parts, 'or')}"
        )
    if command.damage:
        dealt, roll = harm.dealt(scene, victim, command.damage, location.name)
        harm.to_location(scene, victim, location, "H5", "frostbite", dealt, roll)
    part = command.part or (parts[0] if len(parts) == 1 else "")
    begin(scene, victim, TERMINAL if command.terminal else FROSTBITE, location, detail=part)
    if command.terminal:
        jabs.leave_unchecked(scene, victim, location, "H5")
