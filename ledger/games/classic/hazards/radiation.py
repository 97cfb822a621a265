"""H8: radiation."""

from typing import Annotated, Literal

from ledger.games.classic import events, harm
from ledger.games.classic.conditions import begin
from ledger.games.classic.game import Scene, ailment, classic
from ledger.model.commands.base import Damage, Inflicted, Name, argument, option

STOPPED_BY = {
    "alpha": ("clothing", "armor", "earthworks", "magic"),
    "beta": ("armor", "earthworks", "magic"),
    "gamma": ("earthworks", "magic"),
}
IRRADIATED = ailment("irradiated", "H8", "has taken a dose of radiation")

classic.rulebook.rule(
    "H8",
    "Radiation",
    "Rays that nothing stops do their damage to the whole body, and leave it irradiated.",
    rulings={
        "shield": "Only the shield that is named counts, not the armour on the sheet.",
    },
    table=[("ray", "stopped by"), *((ray, ", ".join(shields)) for ray, shields in STOPPED_BY.items())],
)


class Radiation(Inflicted, frozen=True, tag="hazard radiation"):
    """Expose a character to radiation."""

    example = "hazard radiation Feldman gamma 3 --shield armor"
    name: Name
    kind: Annotated[Literal["alpha", "beta", "gamma"], argument("The kind of ray.")]
    damage: Damage
    shield: Annotated[Literal["none", "clothing", "armor", "earthworks", "magic"], option("What is in the way.")] = (
        "none"
    )


@classic.play.decides(Radiation)
def radiation(scene: Scene, command: Radiation) -> None:
    victim, source = scene.patient(command.name), f"{command.kind} radiation"
    if command.shield in STOPPED_BY[command.kind]:
        scene.record(events.HarmAvoided(scene.now, "H8", victim.name, source, command.shield, origin=scene.entry))
        return
    harm.to_body(scene, victim, "H8", source, *harm.dealt(scene, victim, command.damage, None))
    begin(scene, victim, IRRADIATED, detail=command.kind)
