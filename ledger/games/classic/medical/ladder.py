"""L1 and L2: the state machine for a location's severity, which rises with damage and falls with healing."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, get_args

from ledger.engine.machine import HEALED, HIT, REFITTED, RESTED, TREATED, Machine, Move, Transition, rung
from ledger.engine.rulebook import Cause
from ledger.games.classic import events
from ledger.games.classic.character import Character, Location, blows
from ledger.games.classic.game import Scene, World, classic
from ledger.games.classic.house_rules import HouseRules
from ledger.games.classic.values import Severity
from ledger.games.common.death import death_timer, die, greatest_first

STRAINED = "strained"
WOUND = classic.rulebook.can_kill(Cause("wound", "a fatal wound", local=True))


class Load(NamedTuple):
    """The input to the severity machine's guards: a location's damage D and base hits B (0 if the sheet has none)."""

    damage: int
    base: int
    head: bool
    head_dies_at_double: bool
    multiples: tuple[float, ...] = (1, 2, 3, 4)

    def over(self, bound: int) -> int:
        """Return how far the damage exceeds severity bound `bound` (1 to 4), in hundredths. 0 means exactly at it."""
        return self.damage * 100 - round(self.multiples[bound - 1] * 100) * self.base


def _rung(
    lower: str, upper: str, reached: Callable[[Load], bool], when: str, head: bool | None = None
) -> list[Transition]:
    """Return the edges between two severities. With `head`, they are for a head alone, or for any other location."""
    edges = rung(lower, upper, reached, when, up=[HIT, STRAINED], down=[TREATED, HEALED, RESTED])
    return [it._replace(guard=partial(_only_for, head, it.guard or bool)) for it in edges]


def _only_for(head: bool | None, guard: Callable[[Load], bool], load: Load) -> bool:
    return head in (None, load.head) and guard(load)


def _kills_head(load: Load) -> bool:
    return load.over(2) >= 0 if load.head_dies_at_double else load.over(2) > 0


def rule_for(location: Location) -> str:
    return "L2" if location.kind == "head" else "L1"


def load(rules: HouseRules, character: Character, location: Location, damage: int) -> Load:
    base = character.sheet.hits.get(location.name, 0)
    return Load(damage, base, location.kind == "head", rules.head_dies_at_double, rules.severity_multiples)


def _killed(scene: Scene, character: Character, location: Location, move: Move) -> None:
    die(scene, character, WOUND, rule_for(location), greatest_first(blows(location)), location.name)


SEVERITY: Machine[Scene, Character, Location, Severity] = classic.play.machine(
    Machine(
        "severity",
        get_args(Severity),
        [
            *_rung("healthy", "wounded", lambda load: load.damage > 0 and not load.base, "D > 0, no base hits"),
            Transition(REFITTED, "wounded", "minor", lambda load: load.base > 0, drawn=False),
            *_rung("healthy", "minor", lambda load: load.damage > 0, "D > 0"),
            *_rung("minor", "major", lambda load: load.over(1) > 0, "D > B"),
            *_rung("major", "fatal", _kills_head, "head, D > 2B", head=True),
            *_rung("major", "severe", lambda load: load.over(2) > 0, "D > 2B", head=False),
            *_rung("severe", "critical", lambda load: load.over(3) > 0, "D > 3B"),
            *_rung("critical", "fatal", lambda load: load.over(4) >= 0, "D ≥ 4B", head=False),
            Transition(
                "kill", "fatal", when="at once", timer=death_timer(WOUND, lambda scene, *_: scene.now), effect=_killed
            ),
        ],
        state=lambda character, location: location.severity,
        running=lambda character: [at for at in character.locations.values() if at.severity == "fatal"],
    )
)


@classic.replay.moved_by(
    events.Hit,
    events.Damaged,
    events.Strained,
    events.SeverityReassessed,
    events.Treated,
    events.Healed,
    events.HealedNaturally,
)
def _moved(world: World, event: events.DamageChanged) -> Move:
    character = world.playing[event.who]
    at = character.locations[event.location]
    facts = load(world.rules, character, at, event.damage)
    return Move(SEVERITY.name, at.name, at.severity, event.severity, REFITTED, facts, ladder=True)
