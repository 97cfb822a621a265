"""Commands into events. Pure: no I/O, no wall clock, no global random, and the given world is left as it was."""

from copy import deepcopy
from typing import NamedTuple

from msgspec import structs

from ledger import commands, events
from ledger.dice import Cup
from ledger.facts import Doom
from ledger.gametime import TURN, format_duration
from ledger.resolve import resolve
from ledger.rules import HANDLERS, spans
from ledger.rules.clock import aftermath
from ledger.rules.scene import Scene
from ledger.state import World


class Decision(NamedTuple):
    """The command as it is to be stored, what came of it, and the world after that."""

    command: commands.Command
    events: tuple[events.Event, ...]
    world: World


def decide(world: World, command: commands.Command, entry: int, cup: Cup | None = None) -> Decision:
    """Decide a new command as entry number `entry`. Raises `Refused`, naming the cause."""
    command, cup = resolve(world, command), cup or Cup()
    if not (isinstance(command, commands.Span) and command.stop_before_death):
        return _play(Scene(world, entry, cup), command)

    death = _first_death(Scene(world, entry, deepcopy(cup)), command)
    seconds = max(0, death.at - TURN - world.clock) if death else spans.length(command)
    command = structs.replace(command, duration=format_duration(seconds, gap=""), stop_before_death=False)
    decision = _play(Scene(world, entry, cup), command)
    if death is None:
        return decision
    stop = events.ClockStopped(decision.world.clock, "G4", death.who, Doom(death.cause, death.at))
    return decision._replace(events=(*decision.events, stop))


def decide_again(world: World, command: commands.Command, entry: int, cup: Cup, *, resumed: bool) -> Decision:
    """Decide a stored command in a changed past."""
    return _play(Scene(world, entry, cup, again=True, resumed=resumed), command)


def _play(scene: Scene, command: commands.Command) -> Decision:
    scene.record(HANDLERS[type(command)](scene, command))
    scene.record(aftermath(scene))
    return Decision(command, tuple(scene.events), scene.world)


def _first_death(scene: Scene, span: commands.Span) -> events.Died | None:
    for event in spans.pass_time(scene, span):
        if isinstance(event, events.Died) and not scene.world.playing[event.who].sheet.npc:
            return event
        scene.record([event])
    return None
