"""How bad each wound is, in a game whose events do not say: its level follows in an event of its own, or stays."""

from itertools import count

from ledger import Passage, Reader
from ledger.engine.telling import Gist, Weight
from ledger.model import events
from projections.playback import Playback


class Severities:
    """Is shown every step of a pass, and follows the world from the first one that it is asked about."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._playback: Playback | None = None
        self._found: dict[int, str] = {}

    def see(self, passage: Passage) -> None:
        if self._playback:
            self._follow(self._playback, passage)

    def after(self, passage: Passage, place: int) -> str | None:
        """Return the severity that the event at this place in the latest step led to."""
        if not self._playback:
            self._playback = Playback(self._reader, passage.position)
            self.see(passage)
        return self._found.get(place)

    def _follow(self, playback: Playback, passage: Passage) -> None:
        world, places, self._found = playback.world, count(), {}
        waiting: dict[tuple[str, str | None], int] = {}  # the harm and healing whose consequences may be yet to come

        def judge(who: str, location: str | None, place: int) -> None:
            if character := world.ever_named(who):
                self._found[place] = world.game.display.severity(world, character, location)

        def apply(event: events.Event, gist: Gist) -> None:
            place, about = next(places), (event.subject or "", event.place)
            changes_damage = gist.reading is not None and gist.reading.before is not None
            for earlier, at in list(waiting.items()):
                if passage.step.events[at].at != event.at or (changes_damage and earlier == about):
                    judge(*earlier, waiting.pop(earlier))
            world.evolve(event)
            if changes_damage:
                waiting[about] = place
            elif gist.weight is Weight.SEVERITY:
                judge(*about, place)

        playback.follow(passage, apply)
        for about, place in waiting.items():
            judge(*about, place)
