"""The part of the story that an export covers, and the audience that it is for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import cache, cached_property, lru_cache

from ledger import Passage, Reader, World
from ledger.engine.budget import Budget, spending
from ledger.model import events, names
from ledger.model.description import Sample
from projections.autopsy import Autopsy, autopsy
from projections.narration import Narrator
from projections.vitals import trace

_LONGEST_KEPT = 5_000  # steps
_MOST_SEARCHED = 5
_UNEVENTFUL = events.CharacterAdded, events.Retired, events.RestCounted, events.Rested


class Selection:
    def __init__(
        self,
        reader: Reader,
        session: int | str | None,
        character: str | None,
        for_players: bool,
        progress: Callable[[int], object] | None,
        fight: int | str | None = None,
    ) -> None:
        self.reader = reader
        self.session = None if session is None else _spelled(reader.session_numbers(session))
        self.fight = None if fight is None else _spelled(reader.fight_numbers(fight))
        self.story()  # refuses a session together with a fight
        self.names = () if character is None else reader.character(character, for_players=for_players).names
        self.character = self.names[-1] if self.names else None
        self.narrator = Narrator(reader, for_players=for_players, by_todays_names=True)
        self.recorder = Narrator(reader, for_players=for_players, in_full=True, by_todays_names=True)
        self.audience = "players" if for_players else "referee"
        self.today = cache(lambda name: (reader.ever_named(name) or reader.character(name)).name)
        self._progress, self._budget = progress, Budget()
        self._unreported = 0.0
        self._kept: tuple[object, list[Passage]] = None, []

    @property
    def title(self) -> str:
        parts = [
            self.narrator.text(self.reader.state(dead=False).name),
            self.character and self.with_former(self.character),
        ]
        return ": ".join(filter(None, [*parts, self.part_in_words]))

    @property
    def part_in_words(self) -> str | None:
        """The selected part of the story, such as `session 2` or `fights 3 to 5`."""
        kind, which = ("fight", self.fight) if self.fight else ("session", self.session)
        return which and f"{kind}{'s' * ('-' in which)} {which.replace('-', ' to ')}"

    def story(self, *, naming: str | None = None, last: int | None = None) -> Iterator[Passage]:
        return self.reader.story(session=self.session, fight=self.fight, naming=naming, last=last)

    @cached_property
    def fingerprint(self) -> str:
        return self.reader.fingerprint()[:8]  # too short to give the seed away

    def last_to_die(self, among: Iterable[str]) -> set[str]:
        """Return the dead heroes whose autopsies look for missed chances. That is slow, so it is only the last few."""
        heroes = (self.reader.character(name) for name in among if not self.narrator.is_npc(name))
        dead = sorted((each.deaths[-1].at, each.name) for each in heroes if each.deaths)
        return {name for _, name in dead[-_MOST_SEARCHED:]}

    def autopsy(self, name: str, death: int, *, searched: bool) -> Autopsy:
        """Return the autopsy of one death. All those of an export share one budget."""
        called, for_players = self.narrator.called(name), self.narrator.for_players
        with spending(self._budget):
            return autopsy(self.reader, called, death=death, for_players=for_players, chances=searched)

    def with_former(self, name: str) -> str:
        """Return a character's name for a heading, as in `Pyotr (then Peter)` if they were renamed."""
        found = self.reader.ever_named(name)
        known = (found.public_names if self.narrator.for_players else found.names) if found else ()
        *former, now = known or [name]
        return f"{now} (then {names.listing(former)})" if former else now

    def passages(self, share: float = 1, also: Callable[[Passage], object] | None = None) -> Iterator[Passage]:
        """Yield the selected passages and report progress. `share` is this pass's fraction of the export's work.

        `also` is called with each, so that one pass can serve two readers.
        """
        for passage in self.story():
            if also:
                also(passage)
            yield passage
            self.advance(share)

    def advance(self, entries: float) -> None:
        whole, self._unreported = divmod(self._unreported + entries, 1)
        if self._progress and whole:
            self._progress(int(whole))

    def final_state(self) -> World:
        """Return the world as it is at the end of the selection."""
        last = next(self.story(last=1))
        return self.reader.state(position=last.position)

    def appearances(self) -> dict[str, tuple[int, int]]:
        """Return the first and last position at which each character in the selection is named, with NPCs last.

        An NPC to whom nothing happened but joining and leaving has an empty record, and is left out.
        """
        found: dict[str, tuple[int, int]] = {}
        eventful = set[str]()
        today = self.today
        for passage in self.story(naming=next(iter(self.names), None)):
            for event in passage.step.events:
                if (who := event.subject) and self.narrator.knows_of(who, event):
                    name = today(who)
                    found[name] = found.get(name, (passage.position,))[0], passage.position
                    if not isinstance(event, _UNEVENTFUL):
                        eventful.add(name)
        is_npc = self.narrator.is_npc
        wanted = [today(self.names[0])] if self.names else [it for it in found if it in eventful or not is_npc(it)]
        return {name: found[name] for name in sorted(wanted, key=is_npc) if name in found}

    def about(self, name: str, first: int, last: int) -> Iterator[Passage]:
        """Return the passages that name a character between two positions.

        Building a character's record needs them several times, so the latest result is cached if it is short.
        """
        if last - first > _LONGEST_KEPT:
            return self.reader.story(naming=name, positions=(first, last))
        if self._kept[0] != (key := (name, first, last)):
            self._kept = key, list(self.reader.story(naming=name, positions=(first, last)))
        return iter(self._kept[1])

    def vitals(self, names: Sequence[str], first: int, last: int) -> Iterator[Sample]:
        """Return samples of a character's numbers between two positions, starting from the state before `first`."""
        opening = next(self.about(names[-1], first, last)).step
        joins = any(isinstance(event, events.CharacterAdded) and event.who in names for event in opening.events)
        world = World(self.narrator.game) if joins else self.reader.state(position=first - 1)
        if not joins and not world.ever_named(names[0]):  # a copy of the world has no retired
            retired = self.reader.character(names[-1], position=first - 1)
            world.playing[retired.name] = retired
            world.depart(retired.name, retired.retired_at)
        return trace(world, names, (event for it in self.about(names[-1], first, last) for event in it.step.events))

    def deaths(self, names: Sequence[str], so_far: int, first: int, last: int) -> range:
        """Return the numbers (from 1) of a character's deaths in the selection. They have died `so_far` by its end."""
        happened = (event for it in self.about(names[-1], first, last) for event in it.step.events) if so_far else ()
        died = sum(isinstance(it, events.Died) and it.who in names for it in happened)
        return range(so_far - died + 1, so_far + 1)


def _spelled(numbers: range) -> str:
    return f"{numbers[0]}-{numbers[-1]}" if numbers[1:] else str(numbers[0])


@lru_cache(maxsize=256)
def real_time(recorded: str) -> str:
    return f"{datetime.fromisoformat(recorded):%Y-%m-%d %H:%M} UTC"
