"""H8: radiation."""

from typing import Annotated, Literal

from ledger import events
from ledger.commands.base import Command, Damage, Name, argument, option
from ledger.rules import harm
from ledger.rules.book import Events, decides, rule
from ledger.rules.conditions import Ailment, ailment, begin
from ledger.rules.scene import Scene

STOPPED_BY = {
    "alpha": ("clothing", "armor", "earthworks", "magic"),
    "beta": ("armor", "earthworks", "magic"),
    "gamma": ("earthworks", "magic"),
}
IRRADIATED = ailment(Ailment("irradiated", "H8", "has taken a dose of radiation"))

rule(
    "H8",
    "Radiation",
    "Rays that nothing stops do their damage to the whole body, and leave it irradiated.",
    "Only the shield that is named counts, not the armour on the sheet.",
    table=[("ray", "stopped by"), *((ray, ", ".join(shields)) for ray, shields in STOPPED_BY.items())],
)


class Radiation(Command, frozen=True, tag="hazard radiation"):
    """Expose a character to radiation."""

    example = "hazard radiation Feldman gamma 3 --shield armor"
    name: Name
    kind: Annotated[Literal["alpha", "beta", "gamma"], argument("The kind of ray.")]
    damage: Damage
    shield: Annotated[Literal["none", "clothing", "armor", "earthworks", "magic"], option("What is in the way.")] = (
        "none"
    )


@decides(Radiation)
def radiation(scene: Scene, command: Radiation) -> Events:
    victim, source = scene.with_st(command.name), f"{command.kind} radiation"
    if command.shield in STOPPED_BY[command.kind]:
        yield events.HarmAvoided(scene.now, "H8", victim.name, source, command.shield, origin=scene.entry)
        return
    yield from harm.to_body(scene, victim, "H8", source, *scene.damage(victim, command.damage, None))
    yield from begin(scene, victim, IRRADIATED, detail=command.kind)
