"""Which entries a death is laid to: the one that began the danger, and the blow that finished the character."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from ledger import Character, Passage, Reader, World
from ledger.engine.game import Game
from ledger.engine.vitality import Trouble
from ledger.model import events
from ledger.model.facts import REFEREE


def is_blow(game: Game, event: events.Event) -> bool:
    return game.gist(event).is_a_blow


def events_from(reader: Reader, entry: int, names: Iterable[str]) -> list[events.CharacterEvent]:
    """Return what an entry itself did to a character, as opposed to what older wounds did during it."""
    happened = (event for passage in reader.steps_of(entry) for event in passage.step.events)
    return [it for it in happened if isinstance(it, events.CharacterEvent) and it.who in names and it.origin == entry]


class Blame:
    """The blame for one death.

    The event names the entry whose rules ran last, which may be a saving roll that someone typed. So this looks at what
    ailed the character as well.
    """

    def __init__(self, reader: Reader, fatal: Passage, died: events.Died) -> None:
        self._reader, self._fatal, self._died = reader, fatal, died
        self._game = reader.game
        known = reader.ever_named(died.who)
        self._names = known.names if known else (died.who,)

    def origin(self) -> int:
        """Return the entry that began the danger."""
        if deadly := self.deadly():
            return self._died.origin if self._died.origin in deadly else deadly[0]
        # The referee's word only ends a danger if the character was down already.
        by_decree = self._died.cause == REFEREE
        stands_alone = not self._patient().incapacitated if by_decree else self.struck(self._died.origin)
        if stands_alone:
            return self._died.origin
        others = self._in_order([*self._died.blame, *(each.origin for each in self._troubles())])
        earlier = (entry for entry in reversed(others) if entry != self._died.origin)
        return next(filter(self.struck, earlier), self._died.origin)

    def finisher(self) -> int:
        """Return the entry that has the kill: the blow that killed outright, or else the one whose harm ran on."""
        return next(filter(self.struck, [self._fatal.step.entry, self._died.origin]), None) or self.origin()

    def deadly(self) -> list[int]:
        """Return the entries that left the character in a state which would itself bring this death, oldest first."""
        cause, last = self._died.cause, self._died.origin
        found = [it for it in self._troubles() if cause in it.kills or (it.kills and cause == REFEREE)]
        # Of several instances of one state, only the one that killed counts.
        fatal = {(it.name, it.location) for it in found if it.origin == last}
        return self._in_order(it.origin for it in found if it.origin == last or (it.name, it.location) not in fatal)

    def struck(self, entry: int) -> bool:
        own = events_from(self._reader, entry, self._names)
        return any(is_blow(self._game, event) or self._game.gist(event).attack for event in own)

    def killer(self) -> events.CharacterEvent | None:
        """Return the event that says who dealt the finishing blow, if anyone did."""
        own = events_from(self._reader, self.finisher(), self._names)
        return next((event for event in own if event.doer and self._game.gist(event).attack), None)

    @cached_property
    def _at_the_end(self) -> World:
        """The world at the death or, if that was by the referee's word, just before it."""
        return self._reader.state(position=self._fatal.position - (self._died.cause == REFEREE))

    def _patient(self) -> Character:
        return self._at_the_end.character(self._died.who)

    def _troubles(self) -> Iterator[Trouble]:
        return self._at_the_end.game.vitality.troubles(self._patient())

    def _in_order(self, entries: Iterable[int]) -> list[int]:
        places = {entry: steps[0].position for entry in set(entries) if (steps := self._reader.steps_of(entry))}
        return sorted(places, key=places.__getitem__)
