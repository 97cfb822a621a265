"""The story's fights: who fought in each, and how it ended."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby, product
from typing import Literal, TypeAlias

from msgspec import Struct

from ledger import Character, Passage, Reader
from ledger.model import events, names, words
from ledger.model.fight import Fight
from ledger.model.gametime import Seconds
from projections.narration import Narrator
from projections.narration.phrases import named_together, roll_call

Plight: TypeAlias = Literal["standing", "incapacitated", "unconscious", "dead", "gone"]
# What is said of those in each plight: once the fight is over, and while it runs, of one and of several.
_SAID: dict[Plight, tuple[str, str, str]] = {
    "dead": ("died", "is dead", "are dead"),
    "unconscious": ("lay unconscious", "lies unconscious", "lie unconscious"),
    "incapacitated": ("could not fight on", "cannot fight", "cannot fight"),
    "gone": ("left", "has left", "have left"),
}
_SIDES = {names.PARTY: "the party", names.NPCS: "the foes"}
_OF_A_TURN = frozenset({events.TurnBegan, events.TurnReached})
_MOVES = events.Placed, events.LeftOrder, events.LifeChanged


class Fighter(Struct, frozen=True):
    """One who had a place in the order, or dealt or took a blow. `plight` is how the fight left them."""

    name: str
    side: str
    npc: bool
    plight: Plight


class FightSummary(Struct, frozen=True):
    """A fight, with the `session` in which it began. `winner` is the only side that was left standing, if it `ended`.

    `who` and `outcome` are the same in sentences. Players are told only of those whom they saw.
    """

    number: int
    title: str | None
    session: int
    first_entry: int
    clock_from: Seconds
    clock_to: Seconds
    rounds: int
    ended: bool
    fighters: list[Fighter]
    winner: str | None
    who: str
    outcome: str


def fights(reader: Reader, *, for_players: bool = False) -> list[FightSummary]:
    """Return each fight's title, session and rounds, who fought in it, and how it ended."""
    with reader.reading():
        narrator = Narrator(reader, for_players=for_players)
        return [Muster(narrator, list(reader.story(fight=number))).summary() for number in reader.fight_numbers()]


class Muster:
    """Those who took part in a fight, as far as the audience knows. It is given the fight's steps from the first on.

    Fighters are keyed by the first name that they had, so that a rename does not make two of one. `passages` leaves
    out each `next` in which nothing happened.
    """

    def __init__(self, narrator: Narrator, passages: Sequence[Passage]) -> None:
        self._narrator, self._last = narrator, passages[-1]
        self.passages = [it for it in passages if it.note or not _OF_A_TURN.issuperset(map(type, it.step.events))]
        self._dead, self._gone = set[str](), set[str]()
        self._known: dict[str, Character | None] = {}  # as they are today, by each name. None for a trap, say
        self.title: str | None = None
        self.rounds = 0
        self.order = Fight()  # of all who ever had a place, by today's names
        self.latecomers: dict[int, list[events.Placed]] = {}  # by position
        for passage in self.passages:
            for event in passage.step.events:
                self._note(event, passage.position)

    def key_of(self, name: str | None) -> str | None:
        """Return the first name of one who took part, or None for anyone else."""
        return found.names[0] if (found := self._known.get(name or "")) else None

    def _note(self, event: events.Event, position: int) -> None:
        narrator, known = self._narrator, self._known
        if isinstance(event, _MOVES):
            if narrator.knows_of(event.who, event):
                self._move(event, position)
        elif isinstance(event, events.CharacterEvent):
            who, doer = event.who, event.doer or event.who
            if not (who in known and doer in known) and narrator.game.gist(event).attack:
                for name in (doer, who):
                    if narrator.knows_of(name, event) and narrator.knows_of(who, event):
                        self._enlist(name)
        elif isinstance(event, events.RoundBegan):
            self.rounds = event.round
        elif isinstance(event, events.FightBegan | events.FightNamed):
            self.title = narrator.seen(event).title

    def _move(self, event: events.Placed | events.LeftOrder | events.LifeChanged, position: int) -> None:
        is_new = event.who not in self._known
        if isinstance(event, events.Placed | events.Died):
            self._enlist(event.who)
        if not (found := self._known.get(event.who)):
            return
        if isinstance(event, events.LifeChanged):
            (self._dead.add if event.life == "dead" else self._dead.discard)(found.name)
        elif isinstance(event, events.LeftOrder):
            self._gone.add(found.name)
        else:
            if self.rounds and (is_new or found.name in self._gone):
                self.latecomers.setdefault(position, []).append(event)
            self._gone.discard(found.name)
            self.order = self.order.with_place(found.name, event.number)

    def _enlist(self, name: str) -> None:
        if name not in self._known:
            found = self._narrator.today(name)
            self._known |= dict.fromkeys([name, *(found.names if found else ())], found)

    @cached_property
    def fighters(self) -> dict[str, Fighter]:
        """Everyone as the fight left them, side by side, with the party first."""
        narrator, found = self._narrator, {}
        latest = next(passage.step.events[-1] for passage in reversed(self.passages) if passage.step.events)
        with narrator.reader.reading():
            world = narrator.reader.state_to_follow(self._last.position)
            for key, today in {it.names[0]: it for it in self._known.values() if it}.items():
                then = world.ever_named(key) or today
                in_sight = narrator.knows_of(today.name, latest)
                side = narrator.text((then if in_sight else narrator.character(today)).sheet.team)
                plight = self._plight(today.name, then, in_sight=in_sight)
                found[key] = Fighter(narrator.called(today.name), side, today.sheet.npc, plight)
        sides = list(dict.fromkeys([names.PARTY, *(it.side for it in found.values())]))
        return dict(sorted(found.items(), key=lambda it: sides.index(it[1].side)))

    def _plight(self, name: str, then: Character, *, in_sight: bool) -> Plight:
        if name in self._dead or (in_sight and then.death):
            return "dead"
        if not in_sight or then.retired_at is not None:
            return "gone"
        if then.incapacitated:
            return "incapacitated" if then.life == "conscious" else "unconscious"
        return "gone" if name in self._gone else "standing"

    def summary(self) -> FightSummary:
        first, last, fighters = self.passages[0], self._last, list(self.fighters.values())
        # A span that ends a fight is no part of it, so the step after the last may be the one that ends it.
        following = next(self._narrator.reader.story(positions=(last.position + 1,) * 2), None)
        ending = (*last.step.events, *(following.step.events if following else ()))
        ended = any(isinstance(event, events.FightEnded) for event in ending)
        standing = {it.side for it in fighters if it.plight == "standing"}
        is_won = ended and len(standing) == 1 and any(it.side not in standing for it in fighters)
        winner = standing.pop() if is_won else None
        place = first.fight or 0, self.title, first.session, first.step.entry, first.clock, last.clock
        outcome = _outcome(fighters, self.rounds, winner, ended=ended, is_now=following is None)
        return FightSummary(*place, self.rounds, ended, fighters, winner, _who(fighters), outcome)


def side_in_words(side: str) -> str:
    return _SIDES.get(side) or f"the side of {side}"


def _who(fighters: list[Fighter]) -> str:
    sides = [names.listing(roll_call(it.name for it in each)) for _, each in groupby(fighters, lambda it: it.side)]
    if len(sides) < 2:
        return "".join(words.opening(f"{side} fought.") for side in sides)
    return words.opening(f"{(', against ' if sides[2:] else ' against ').join(sides)}.")


def _outcome(fighters: list[Fighter], rounds: int, winner: str | None, *, ended: bool, is_now: bool) -> str:
    length = words.count(rounds, "round")
    if winner:
        result = f"it lasted {length}, and " * bool(rounds) + f"{side_in_words(winner)} won"
    elif ended:
        result = "it ended" + f" after {length}" * bool(rounds)
        result += ", with no side beaten" * (len({it.side for it in fighters if it.plight == "standing"}) > 1)
    else:
        result = f"it {'is' if is_now else 'was'} still going on" + f", in round {rounds}" * bool(rounds)
    fates: dict[str, list[str]] = {}
    for side, (plight, (past, of_one, of_several)) in product(dict.fromkeys(it.side for it in fighters), _SAID.items()):
        if called := [it.name for it in fighters if (it.side, it.plight) == (side, plight)]:
            said = past if ended or not is_now else of_several if called[1:] else of_one
            fates.setdefault(side, []).append(f"{named_together(called)} {said}")
    # The party's losses need no label, and are then not mistaken for the others'.
    whose = {side: "" if side == names.PARTY or len(fates) < 2 else f"of {side_in_words(side)}, " for side in fates}
    sentences = [result, *(whose[side] + "; ".join(told) for side, told in fates.items())]
    return " ".join(f"{words.opening(it)}." for it in sentences)
