"""The pure step from a command to its events: no I/O, wall clock or global randomness, and no change to its input."""

from contextlib import nullcontext
from typing import NamedTuple

from msgspec import structs

from ledger.engine.clock import run_what_is_due
from ledger.engine.dice import Cup
from ledger.engine.resolve import resolve
from ledger.engine.scene import Scene
from ledger.engine.throws import Throws
from ledger.engine.world import World
from ledger.engine.wrapping import as_played
from ledger.errors import Refused, revealing
from ledger.model import commands, events
from ledger.model.commands.base import Rolling
from ledger.model.commands.fields import name_of, patient_of
from ledger.model.house_rules.readers import NONE


class Decision(NamedTuple):
    """The result of a command: its resolved form, its events, and the world after them."""

    command: commands.Command
    events: tuple[events.Event, ...]
    world: World


def decide(world: World, command: commands.Command, entry: int, cup: Cup | None = None) -> Decision:
    """Work out the events of a new command, as entry number `entry`. Raises `Refused` with the reason."""
    return _play(Scene(world, entry, cup or Cup()), resolve(world, as_played(world.game, command)))


def decide_again(world: World, command: commands.Command, entry: int, cup: Cup, *, resumed: bool) -> Decision:
    """Work out the events of a stored command again, after a correction has changed what came before it."""
    return _play(Scene(world, entry, cup, again=True, resumed=resumed), as_played(world.game, command))


def _play(scene: Scene, command: commands.Command) -> Decision:
    # The log keeps `--by none`, so that an amend does not take it for a `by` that was left out.
    by_nobody = command.by_whose_turn and getattr(command, "by", None) == NONE
    scene.command = command = structs.replace(command, by=None) if by_nobody else command
    if not scene.resumed:  # a later part of a span goes on with what the earlier left
        scene.cup.throws = Throws.read(command.throw if isinstance(command, Rolling) else ())
    for prelude in scene.game.play.preludes:
        prelude(scene, command)
    # Nothing is known of what a plug-in's refusals tell, so they count as secrets of the patient's.
    with revealing(patient_of(command) or "") if command.from_plugin else nullcontext():
        scene.game.play.handlers[type(command)](scene, command)
    for character in scene.taken():
        if not character.death:
            scene.draw_consequences(character)
    run_what_is_due(scene)
    if not scene.events:
        raise Refused(f"`{name_of(command)}` changes nothing here, so there is nothing to record")
    stored = structs.replace(scene.command, by=NONE) if by_nobody else scene.command
    return Decision(stored, tuple(scene.events), scene.world)
