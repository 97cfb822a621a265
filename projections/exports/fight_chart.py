"""The chart of a fight: each side's health by round, with its falls and deaths."""

from collections import defaultdict
from collections.abc import Iterator
from math import ceil
from statistics import fmean
from typing import NamedTuple

from ledger import World
from ledger.model import events, names, words
from ledger.model.description import Shade
from projections.fights import Muster, side_in_words
from projections.narration import Narrator
from projections.narration.phrases import roll_call

# Narrow enough that a phone shows its labels at about their own size.
WIDTH, HEIGHT = 280, 110
FALLS, DIES = "▼", "†"
_MOST_TICKS = 10
_LABEL = 14  # the height of a mark
# The health of an NPC as players would guess it, from the worst of the wounds that they can see.
_LOOKS: dict[Shade, float] = {
    "healthy": 1,
    "wounded": 0.75,
    "minor": 0.75,
    "major": 0.55,
    "severe": 0.35,
    "critical": 0.15,
    "fatal": 0,
}


class SideLine(NamedTuple):
    """`health` has a share from 0 to 1 for the start, and for the end of each round. It is None until one joins.

    `losses` has, by round, the names of those who fell or died. One that is `guessed` goes by how NPCs looked.
    """

    name: str
    health: list[float | None]
    losses: dict[int, dict[str, list[str]]]
    guessed: bool


class FightChart(NamedTuple):
    """`rounds` is 0 for a fight without turns, whose lines go from its start to its end."""

    sides: list[SideLine]
    rounds: int
    width: int = WIDTH
    height: int = HEIGHT

    def x(self, round: int) -> float:
        return float(f"{round / max(1, self.rounds) * WIDTH:.1f}")

    def points(self, side: SideLine) -> str:
        return " ".join(f"{self.x(n)},{_y(share)}" for n, share in enumerate(side.health) if share is not None)

    def marks(self) -> Iterator[tuple[int, float, float, float, str]]:
        """Yield a mark for each side's losses in a round: the side, its point, its label's y, and the label."""
        taken: dict[int, list[float]] = defaultdict(list)
        for number, side in enumerate(self.sides):
            for round, lost in side.losses.items():
                y = _y(side.health[round] or 0)
                top = y - _LABEL / 2
                while any(abs(top - other) < _LABEL for other in taken[round]):
                    top -= _LABEL
                taken[round].append(top)
                symbols = (f"{symbol}{len(who) if who[1:] else ''}" for symbol, who in lost.items())
                yield number, self.x(round), y, top, " ".join(symbols)

    def ticks(self) -> list[tuple[float, str]]:
        step = ceil(self.rounds / _MOST_TICKS) or 1
        later = [(self.x(n), str(n)) for n in range(step, self.rounds + 1, step)]
        return [(0, "start"), *(later or [(WIDTH, "end")])]

    def losses(self, side: SideLine) -> Iterator[str]:
        """Yield the key to a side's marks, as in `† Orc1 and Orc2 die in round 3`."""
        for round, lost in side.losses.items():
            for symbol, who in lost.items():
                verb = ("fall" if symbol == FALLS else "die") + "s" * (len(who) == 1)
                called = words.opening(names.listing(roll_call(who)))
                yield f"{symbol} {called} {verb}" + f" in round {round}" * bool(self.rounds)


def _y(share: float) -> float:
    return round((1 - share) * HEIGHT, 1)


def fight_chart(narrator: Narrator, muster: Muster) -> FightChart | None:
    """Follow a fight from its start, and return its chart, or None if nobody's health was seen to change."""
    with narrator.reader.reading():
        sides = _Sides(narrator, muster, narrator.reader.state_to_follow(muster.passages[0].position))
        for passage in muster.passages[1:]:
            for event in passage.step.events:
                sides.follow(event)
        lines = sides.lines()
    changed = any(side.losses or len({1 if it is None else it for it in side.health}) > 1 for side in lines)
    return FightChart(lines, muster.rounds) if changed else None


class _Sides:
    """Takes each side's health at the end of each round: the mean of its members', where the fallen have none.

    It goes event by event, since one step can pass many rounds.
    """

    def __init__(self, narrator: Narrator, muster: Muster, world: World) -> None:
        self._narrator, self._muster, self._world = narrator, muster, world
        self._fighters = muster.fighters
        self._shares: dict[str, float] = {}
        self._stale: set[str] = set()
        self._health: dict[str, list[float | None]] = {it.side: [] for it in self._fighters.values()}
        self._losses: dict[str, dict[int, dict[str, list[str]]]] = defaultdict(dict)
        self._round = 1
        late = {muster.key_of(it.who) for each in muster.latecomers.values() for it in each}
        self._stale.update(self._fighters.keys() - late)
        self._sample()

    def follow(self, event: events.Event) -> None:
        if isinstance(event, events.RoundBegan) and event.round > 1:
            self._sample()
            self._round = event.round
        name = self._muster.key_of(event.subject)
        if isinstance(event, events.Hidden) and self._narrator.for_players:
            self._look()  # for the last time
        self._world.evolve(event)
        if name and isinstance(event, events.CharacterEvent) and self._narrator.knows_of(event.who, event):
            self._note(name, event)

    def _note(self, name: str, event: events.CharacterEvent) -> None:
        self._stale.add(name)
        if isinstance(event, events.Died | events.FellUnconscious):
            fighter = self._fighters[name]
            lost = self._losses[fighter.side].setdefault(self._round, {})
            if isinstance(event, events.Died) and fighter.name in lost.get(FALLS, ()):
                lost[FALLS].remove(fighter.name)
                if not lost[FALLS]:
                    del lost[FALLS]
            lost.setdefault(DIES if isinstance(event, events.Died) else FALLS, []).append(fighter.name)

    def _look(self) -> None:
        world, display = self._world, self._world.game.display
        for name in self._stale:
            if (character := world.ever_named(name)) is None:  # they have yet to be added
                continue
            if character.life != "conscious":
                self._shares[name] = 0
            elif self._is_guessed(name):
                parts = display.glimpse(world, character).locations.values()
                self._shares[name] = min((_LOOKS[it.shade] for it in parts), default=1)
            else:
                self._shares[name] = min(1, max(0, display.health(world, character)))
        self._stale.clear()

    def _is_guessed(self, name: str) -> bool:
        return self._narrator.for_players and self._fighters[name].npc

    def _sample(self) -> None:
        self._look()
        for side, health in self._health.items():
            shares = [share for name, share in self._shares.items() if self._fighters[name].side == side]
            health.append(fmean(shares) if shares else None)

    def lines(self) -> list[SideLine]:
        self._sample()
        guessed = {it.side for name, it in self._fighters.items() if self._is_guessed(name)}
        return [
            SideLine(words.opening(side_in_words(side)), health, self._losses[side], side in guessed)
            for side, health in self._health.items()
        ]
