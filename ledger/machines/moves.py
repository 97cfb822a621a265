"""The move of a machine that an event records."""

from typing import Any, NamedTuple

from ledger import events
from ledger.machines.body import BLEEDING, INFECTION, LIFE, TOURNIQUET
from ledger.machines.ladders import FROM_PLUGINS, SHOCK, STAGED_MACHINES
from ledger.machines.machine import StateMachine
from ledger.machines.severity import SEVERITY
from ledger.state import World

_TRIGGERS: dict[type[events.Event], str] = {
    events.TourniquetApplied: "apply",
    events.TourniquetAdjusted: "adjust",
    events.TourniquetFellOverdue: "lapse",
    events.TourniquetReprieved: "reprieve",
    events.TourniquetRemoved: "remove",
    events.Infected: "infect",
    events.InfectionEnded: "clear",
    events.FellUnconscious: "faint",
    events.Woke: "wake",
    events.Died: "die",
    events.MiracleWorked: "miracle",
}
_ALL: tuple[StateMachine[Any], ...] = (SEVERITY, BLEEDING, TOURNIQUET, INFECTION, LIFE, SHOCK)
MACHINES = {machine.name: machine for machine in _ALL}


class RecordedMove(NamedTuple):
    """`location` is None for the whole body. A ladder's move has no `trigger`, and may pass several rungs."""

    machine: str
    location: str | None
    source: str
    dest: str
    trigger: str | None = None

    @property
    def legal(self) -> bool:
        machine = MACHINES.get(self.machine) or STAGED_MACHINES.get(self.machine)
        if machine is None or self.machine in FROM_PLUGINS:
            return True
        if self.trigger is None:
            return machine.reaches(self.source, self.dest)
        return machine.has(self.source, self.trigger, self.dest)


def move_of(world: World, event: events.Event) -> RecordedMove | None:
    """`world` is as it was just before the event."""
    if isinstance(event, events.LocationEvent):
        return _in_a_location(world, event)
    match event:
        case events.LifeChanged():
            life = world.playing[event.who].life if event.who in world.playing else "dead"
            return RecordedMove("life", None, life, event.life, _TRIGGERS[type(event)])
        case events.ShockChanged():
            return RecordedMove("shock", None, world.playing[event.who].shock or "none", event.shock or "none")
        case events.StageSet(condition=name):
            old = world.playing[event.who].stages.get(name)
            return RecordedMove(name, None, _stage(name, old.number if old else 0), _stage(name, event.stage.number))
    return None


def _in_a_location(world: World, event: events.LocationEvent) -> RecordedMove | None:
    at = world.playing[event.who].locations[event.location]
    match event:
        case events.DamageChanged():
            return RecordedMove("severity", at.name, at.severity, event.severity)
        case events.BleedingStarted():
            return RecordedMove("bleeding", at.name, at.bleeding, event.bleeding, f"open-{event.kind}")
        case events.BleedingStopped():
            return RecordedMove("bleeding", at.name, at.bleeding, event.bleeding, event.by)
        case events.TourniquetMoved():
            return RecordedMove("tourniquet", at.name, at.tourniquet, event.tourniquet, _TRIGGERS[type(event)])
        case events.Infected() | events.InfectionEnded():
            return RecordedMove("infection", at.name, at.infection, event.infection, _TRIGGERS[type(event)])
    return None


def _stage(name: str, number: int) -> str:
    states = STAGED_MACHINES[name].states if name in STAGED_MACHINES else ("none",)
    return states[number] if 0 <= number < len(states) else f"stage-{number}"
