"""The part of the story that an export covers, and the audience that it is for."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import cache, cached_property, lru_cache

from ledger import Character, Passage, Reader, World
from ledger.engine.budget import Budget, spending
from ledger.model import names
from ledger.model.gametime import Seconds
from projections.autopsy import Autopsy, autopsy
from projections.narration import Line, Narrator

_FEWEST_SEARCHED, _SHARE_FOR_MORE = 5, 0.1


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
        # If it is set, the chronicle gives it each sentence, with each character whom it is about and its session.
        self.medical_records: Callable[[str, Line, int], object] | None = None
        self.audience = "players" if for_players else "referee"
        self.today = cache(lambda name: self.character_today(name).name)
        self._progress, self._searched = progress, dict[tuple[str, int], Autopsy]()
        self._unreported = 0.0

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

    def character_today(self, name: str) -> Character:
        return self.narrator.today(name) or self.reader.character(name)

    def search(self, deaths: Iterable[tuple[str, int, Seconds]]) -> None:
        """Look for missed chances in these deaths, each a hero's name, its number and its second, the latest first.

        That is slow, so after the first few it goes on only while they have taken little of the budget that they share.
        """
        with spending(Budget()) as budget:
            for done, (name, number, _) in enumerate(sorted(deaths, key=lambda it: (it[2], it[0]), reverse=True)):
                if done >= _FEWEST_SEARCHED and budget.spent > _SHARE_FOR_MORE * budget.work:
                    break
                self._searched[name, number] = self._autopsy(name, number, chances=True)

    def autopsy(self, name: str, death: int) -> Autopsy:
        """Return the autopsy of one death, which has missed chances if `search` got to it."""
        return self._searched.pop((name, death), None) or self._autopsy(name, death, chances=False)

    def _autopsy(self, name: str, death: int, *, chances: bool) -> Autopsy:
        called, for_players = self.narrator.called(name), self.narrator.for_players
        return autopsy(self.reader, called, death=death, for_players=for_players, chances=chances)

    def with_former(self, name: str) -> str:
        """Return a character's name for a heading, as in `Pyotr (then Peter)` if they were renamed."""
        found = self.narrator.today(name)
        known = (found.public_names if self.narrator.for_players else found.names) if found else ()
        *former, now = known or [name]
        return f"{now} (then {names.listing(former)})" if former else now

    def passages(self, share: float = 1, also: Callable[[Passage], object] | None = None) -> Iterator[Passage]:
        """Yield the selected passages and report progress. `share` is this pass's fraction of the export's work.

        `also` is called with each, so that one pass can serve two readers.
        """
        return self._watched(share, also) if also or self._progress else self.story()

    def _watched(self, share: float, also: Callable[[Passage], object] | None) -> Iterator[Passage]:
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


def _spelled(numbers: range) -> str:
    return f"{numbers[0]}-{numbers[-1]}" if numbers[1:] else str(numbers[0])


@lru_cache(maxsize=256)
def real_time(recorded: str) -> str:
    return f"{datetime.fromisoformat(recorded):%Y-%m-%d %H:%M} UTC"
