"""Missed chances in a fight: the care that someone could have given on a turn of their own."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ledger import Step, World
from ledger.engine.budget import budget
from ledger.engine.remedies import Case, Helpers, Remedy
from ledger.model import commands, events
from ledger.model.commands.corrections import Amend, Correction, Insert
from ledger.model.gametime import Seconds
from projections.lookahead.chance import Chance, chance_of
from projections.lookahead.trials import BEST, NO_GAIN, SURVIVES, Likelihood, Trial, Trials

_MOST_TURNS = 4  # of each helper's, from the last back


class _Opening(NamedTuple):
    """The last point of someone's turn at which they could have helped: just after an `entry`.

    If that entry passed several turns, `cutting` ends it at this one, and puts the rest of them back after it.
    """

    helper: str
    round: int
    at: Seconds
    entry: int
    cutting: list[Correction]
    remedies: list[Remedy]

    def trial(self, remedy: Remedy) -> Trial:
        care = [Insert(entry=self.entry, new=command) for command in reversed(remedy.commands)]
        return Trial([*self.cutting, *care], self.at, BEST if remedy.rolled else None)


def chances_on_turns(trials: Trials) -> Iterator[Chance]:
    """Yield, for each helper and kind of care, the last of their turns on which it would have done the most."""
    search, tried = _Openings(trials), dict[tuple[str, str], list[tuple[_Opening, Remedy]]]()
    for opening in search.find():
        for remedy in (it for it in opening.remedies if trials.died.cause in it.against):
            tried.setdefault((opening.helper, remedy.kind), []).insert(0, (opening, remedy))
    for turns in tried.values():
        best, rank = turns[0], NO_GAIN
        for each in (*turns[:_MOST_TURNS], turns[-1]):
            if rank < SURVIVES and (found := trials.rank(each[0].trial(each[1]))) > rank:
                best, rank = each, found
        if rank > NO_GAIN:
            yield _chance(trials, *best, rank, search.last_check)


def _chance(trials: Trials, opening: _Opening, remedy: Remedy, rank: int, last_check: str | None) -> Chance:
    trial = opening.trial(remedy)
    likelihood = trials.likelihood(trial, rank) if remedy.rolled else Likelihood(1)
    came = f"before {trials.names[-1]}'s last {last_check}" if last_check else "in time"
    care = remedy.text.removesuffix(f" by {opening.helper}")
    return chance_of(
        trials,
        f"{opening.helper}'s turn in round {opening.round} came {came}: {care} then",
        trial,
        opening.at,
        trial,
        likelihood,
    )


class _Openings:
    def __init__(self, trials: Trials) -> None:
        self._trials, self._world = trials, trials.what_if.world.copy()
        self._found: dict[tuple[int, int], _Opening] = {}  # by the fight, and the turn's number in it
        self._fights = 0
        self._foes: set[str] = set()
        self._has_helped = False  # whether whoever's turn it is has given the patient care in it
        self.last_check: str | None = None  # the name of the check that the patient died by failing, if they did

    def find(self) -> list[_Opening]:
        """Return the turns from the death's origin up to the death, in their order."""
        begun = False
        for step in self._trials.what_if.story():
            begun = begun or step.entry == self._trials.first_entry
            turns = [at for at, event in enumerate(step.events) if isinstance(event, events.TurnBegan)]
            for at, event in enumerate(step.events):
                if event == self._trials.died:
                    return list(self._found.values())
                self._follow(event)
                if begun and at in turns[:-1]:
                    self._note(step.entry, _cutting(step, turns.index(at) + 1, len(turns), step.events[at:]))
            if begun:
                self._note(step.entry, [])
        return list(self._found.values())

    def _follow(self, event: events.Event) -> None:
        world, died = self._world, self._trials.died
        world.evolve(event)
        self._fights += isinstance(event, events.FightBegan)
        self._has_helped &= not isinstance(event, events.TurnBegan)
        if isinstance(event, events.CharacterEvent) and event.who in self._trials.names:
            gist = world.game.gist(event)
            self._foes.update([event.doer] if event.doer and gist.attack else [])
            self._has_helped |= bool(
                world.fight and world.fight.turn and getattr(event, "medic", None) == world.fight.turn
            )
            if gist.attack or (gist.aim and event.rolls()):
                is_fatal = not gist.attack and (event.rule, event.at) == (died.rule, died.at)
                name = world.voice.roll_name(event, event.rolls()[0]) if is_fatal else None
                self.last_check = name and name.removeprefix("The ")

    def _note(self, entry: int, cutting: list[Correction]) -> None:
        world, patient = self._world, self._world.playing.get(self._trials.name_in(self._world))
        if not (patient and (fight := world.fight) and fight.turn):
            return
        budget().require(1)
        self._found.pop(turn := (self._fights, fight.turns), None)
        helper = world.playing.get(fight.turn)
        if not helper or helper.sheet.team != patient.sheet.team or helper.incapacitated or self._has_helped:
            return
        if remedies := _remedies(world, patient.name, helper.name, self._foes):
            self._found[turn] = _Opening(helper.name, fight.round, world.clock, entry, cutting, remedies)


def _remedies(world: World, patient: str, helper: str, foes: set[str]) -> list[Remedy]:
    helpers: Helpers = Helpers(world, foes | (world.playing.keys() - {helper}))
    offered = world.game.care.remedies(Case(world, world.playing[patient], helpers)) if helpers.sides else []
    return [remedy for remedy in offered if not remedy.by_referee]


def _cutting(step: Step, passed: int, turns: int, later: Sequence[events.Event]) -> list[Correction]:
    """Return the corrections that cut an entry in two, once it has `passed` some of its turns."""
    thrown: dict[str, list[str]] = {}
    for event in (it for it in later if isinstance(it, events.CharacterEvent)):
        for roll in (it for it in event.rolls() if it.source == "table"):
            thrown.setdefault(event.who, []).append("+".join(map(str, roll.faces or [roll.value])))
    throws = tuple(f"{who}={','.join(falls)}" for who, falls in thrown.items())
    to = step.command.to if isinstance(step.command, commands.Next) else None
    rest = commands.Next(to, None if to or turns - passed == 1 else turns - passed, throw=throws)
    return [Amend(step.entry, commands.Next(count=passed if passed > 1 else None)), Insert(entry=step.entry, new=rest)]
