"""Rule G12, second part: `next`, which passes the turns of a fight."""

from collections.abc import Callable
from itertools import count

from ledger.engine.clock import run_what_is_due
from ledger.engine.own_turns import OWN_TURN
from ledger.engine.scene import Scene
from ledger.engine.turns import run_timers
from ledger.errors import Invalid, Option, Refused
from ledger.games.common import lapsing
from ledger.games.common.game import common
from ledger.games.common.order import RULE
from ledger.games.common.passing import let_pass
from ledger.model import commands, events, limits
from ledger.model.fight import Fight
from ledger.model.gametime import format_duration, parse_duration
from ledger.model.progress import counted

common.play.machine(OWN_TURN)


@common.play.decides(commands.Next)
def next_turn(scene: Scene, command: commands.Next) -> None:
    if (fight := scene.world.fight) is None:
        raise Refused(f"no fight is running: start one, as in `{commands.SetOrder.example}`, or let a `turn` pass")
    if command.to is None:
        passed = count(1)
        _pass_turns(scene, lambda now: next(passed) >= (command.count or 1))
        return
    if command.count:
        raise Invalid("give a name or ", Option("count"), ", but not both")
    if not fight.place_of(name := scene.anyone(command.to).name):
        raise Refused(f"{name} has no place in the order: give them one, as in `fight {name}=15`", field="to")
    _pass_turns(scene, lambda now: now.turn == name or name not in scene.world.playing)


def pass_rounds(scene: Scene, fight: Fight, command: commands.Turn) -> None:
    """Pass whole rounds, back to the present place in the order or the next of the living."""
    if not fight.round:
        raise Refused("the fight's first round has not begun: give `next`")
    if command.each and parse_duration(command.each) != scene.rules.turn and not scene.again:
        raise Refused("in a fight a round is one turn long, so leave out ", Option("each"))
    if command.count * len(fight.order) > limits.COMMAND_EVENTS:
        raise Invalid(f"one command can pass {limits.COMMAND_EVENTS:,} turns at the most: `wait` ends the fight")
    goal = fight.round + command.count, fight.reached or ()
    _pass_turns(scene, lambda now: (now.round, now.reached or ()) >= goal)


def _pass_turns(scene: Scene, has_arrived: Callable[[Fight], bool]) -> None:
    """Pass one turn, and then more until the fight has arrived or nobody in it is alive."""
    if not _anyone_alive(scene):
        raise Refused("nobody in the order is alive: add someone with `fight`, or give `fight --end`")
    for _ in counted("Passing turns", iter(lambda: _begin_next_turn(scene), False)):
        if has_arrived(fight := _fight(scene)) or not _anyone_alive(scene):
            holder = scene.world.playing.get(fight.turn or "")
            due = tuple(scene.game.giving.due(holder)) if holder else ()
            scene.record(events.TurnReached(scene.now, RULE, fight.turn or "", fight.round, due))
            return
    scene.record(events.TurnsStopped(scene.now, RULE))


def _begin_next_turn(scene: Scene) -> bool:
    """End the present turn, and begin the next. Return false if nobody is left alive to take it."""
    if holder := _fight(scene).turn:
        if holder in scene.world.playing:
            run_timers(scene, holder, "end")
        lapsing.end_on_turn(scene, holder, "end")
        run_what_is_due(scene)
    if not _fight(scene).round:
        scene.record(events.RoundBegan(scene.now, RULE, 1, 0))
    while _anyone_alive(scene):
        for name in _fight(scene).to_come:
            if name in scene.world.playing:
                _begin_turn(scene, name)
                return True
            lapsing.end_on_turn(scene, name, None)
        if _anyone_alive(scene):
            _end_round(scene)
    return False


def _begin_turn(scene: Scene, name: str) -> None:
    scene.record(events.TurnBegan(scene.now, RULE, name))
    lapsing.end_on_turn(scene, name, "start")
    if name in scene.world.playing:
        run_timers(scene, name, "start")
    run_what_is_due(scene)


def _end_round(scene: Scene) -> None:
    scene.stirred, scene.span = [], commands.Wait(format_duration(scene.rules.turn, gap=""))
    for _ in let_pass(scene, scene.span):
        pass
    scene.span, scene.began_at = None, scene.now  # as if the next round were a command of its own
    scene.touched.clear()  # the clock has already drawn every consequence
    scene.record(events.RoundBegan(scene.now, RULE, _fight(scene).round + 1, scene.rules.turn))


def _fight(scene: Scene) -> Fight:
    assert scene.world.fight
    return scene.world.fight


def _anyone_alive(scene: Scene) -> bool:
    return any(place.name in scene.world.playing for place in _fight(scene).order)
