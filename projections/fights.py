"""The story's fights: who fought in each, and how it ended."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Literal, TypeAlias

from msgspec import Struct

from ledger import Character, Passage, Reader
from ledger.model import events, names, words
from ledger.model.gametime import Seconds
from projections.narration import Narrator

Plight: TypeAlias = Literal["standing", "incapacitated", "unconscious", "dead", "gone"]
# What is said of those in each plight: once the fight is over, and while it runs, of one and of several.
_SAID: dict[Plight, tuple[str, str, str]] = {
    "dead": ("died", "is dead", "are dead"),
    "unconscious": ("lay unconscious", "lies unconscious", "lie unconscious"),
    "incapacitated": ("could not fight on", "cannot fight", "cannot fight"),
    "gone": ("left", "has left", "have left"),
}
_SIDES = {names.PARTY: "the party", names.NPCS: "the foes"}
_NUMBERED = re.compile(r"(.*?)([0-9]{1,9})")
_SHORTEST_RUN = 4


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
    """Those who took part in a fight, as far as the audience knows. `passages` are its steps from the first on."""

    def __init__(self, narrator: Narrator, passages: Sequence[Passage]) -> None:
        self._narrator, self._passages = narrator, passages
        self.title: str | None = None
        self._rounds = 0
        self._dead, self._gone = set[str](), set[str]()
        self.known: dict[str, Character | None] = {}  # each fighter as they are today, by each name that was used
        for passage in passages:
            for event in passage.step.events:
                self._note(event)

    def _note(self, event: events.Event) -> None:
        narrator, who = self._narrator, event.subject
        if isinstance(event, events.RoundBegan):
            self._rounds = event.round
        elif isinstance(event, events.FightBegan | events.FightNamed):
            self.title = narrator.seen(event).title
        elif who is None or isinstance(event, events.TurnBegan | events.TurnReached):
            return
        elif isinstance(event, events.Placed | events.LeftOrder | events.LifeChanged):
            if narrator.knows_of(who, event):
                self._moved(who, event)
        elif isinstance(event, events.CharacterEvent):
            new = [name for name in (event.doer, who) if name and name not in self.known]
            if new and narrator.game.gist(event).attack and narrator.knows_of(who, event):
                for name in new:
                    if narrator.knows_of(name, event):
                        self._enlist(name)

    def _moved(self, who: str, event: events.Event) -> None:
        found = self._enlist(who) if isinstance(event, events.Placed | events.Died) else self.known.get(who)
        if found and isinstance(event, events.LifeChanged):
            (self._dead.add if event.life == "dead" else self._dead.discard)(found.name)
        elif found:
            (self._gone.add if isinstance(event, events.LeftOrder) else self._gone.discard)(found.name)

    def _enlist(self, name: str) -> Character | None:
        """Count someone in. It is None for an attacker who is no character, such as a trap."""
        if name not in self.known:
            self.known[name] = self._narrator.reader.ever_named(name)
        return self.known[name]

    def summary(self) -> FightSummary:
        narrator, first, last = self._narrator, self._passages[0], self._passages[-1]
        world = narrator.reader.state(position=last.position, dead=False)
        latest = next(passage.step.events[-1] for passage in reversed(self._passages) if passage.step.events)
        fighters = []
        for today in {it.name: it for it in self.known.values() if it}.values():
            then = world.playing.get(world.name_now(today.names[0]))
            plight = self._plight(today, then if narrator.knows_of(today.name, latest) else None)
            side = narrator.character(today).sheet.team if today.sheet.hidden else (then or today).sheet.team
            fighters.append(Fighter(narrator.called(today.name), narrator.text(side), today.sheet.npc, plight))
        sides = list(dict.fromkeys([names.PARTY, *(it.side for it in fighters)]))
        fighters.sort(key=lambda it: sides.index(it.side))
        # A span that ends a fight is no part of it, so the step after the last may be the one that ends it.
        following = next(narrator.reader.story(positions=(last.position + 1,) * 2), None)
        ended = world.fight is None or bool(following and following.fight != last.fight)
        standing = {it.side for it in fighters if it.plight == "standing"}
        is_won = ended and len(standing) == 1 and any(it.side not in standing for it in fighters)
        winner = standing.pop() if is_won else None
        place = first.fight or 0, self.title, first.session, first.step.entry, first.clock, last.clock
        outcome = _outcome(fighters, self._rounds, winner, ended=ended, is_now=following is None)
        return FightSummary(*place, self._rounds, ended, fighters, winner, _who(fighters), outcome)

    def _plight(self, today: Character, then: Character | None) -> Plight:
        if today.name in self._dead:
            return "dead"
        if then and then.incapacitated:
            return "incapacitated" if then.life == "conscious" else "unconscious"
        return "standing" if then and today.name not in self._gone else "gone"


def side_in_words(side: str) -> str:
    return _SIDES.get(side) or f"the side of {side}"


def roll_call(called: Iterable[str]) -> list[str]:
    """Return names with each long run of numbers shortened, as in `Orc1 to Orc6`."""

    def run(placed: tuple[int, str]) -> object:
        found = _NUMBERED.fullmatch(placed[1])
        return (found[1], int(found[2]) - placed[0]) if found else placed

    runs = ([name for _, name in each] for _, each in groupby(enumerate(called), run))
    return [name for it in runs for name in ([f"{it[0]} to {it[-1]}"] if len(it) >= _SHORTEST_RUN else it)]


def _who(fighters: list[Fighter]) -> str:
    sides = [names.listing(roll_call(it.name for it in each)) for _, each in groupby(fighters, lambda it: it.side)]
    if len(sides) < 2:
        return "".join(words.opening(f"{side} fought.") for side in sides)
    return words.opening(f"{(', against ' if sides[2:] else ' against ').join(sides)}.")


def _outcome(fighters: list[Fighter], rounds: int, winner: str | None, *, ended: bool, is_now: bool) -> str:
    length = words.count(rounds, "round")
    if winner:
        result = f"{side_in_words(winner)} won" + f" in {length}" * bool(rounds)
    elif ended:
        result = "it ended" + f" after {length}" * bool(rounds)
        result += ", with no side beaten" * (len({it.side for it in fighters if it.plight == "standing"}) > 1)
    else:
        result = f"it {'is' if is_now else 'was'} still going on" + f", in round {rounds}" * bool(rounds)
    sentences = [result]
    for plight, (past, of_one, of_several) in _SAID.items():
        if called := [it.name for it in fighters if it.plight == plight]:
            said = past if ended or not is_now else of_several if called[1:] else of_one
            sentences.append(f"{names.listing(roll_call(called))} {said}")
    return " ".join(f"{words.opening(it)}." for it in sentences)
