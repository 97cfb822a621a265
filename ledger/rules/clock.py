"""G4: time jumps from one due moment to the next."""

import heapq
from collections.abc import Callable, Iterable
from itertools import count
from typing import NamedTuple

from ledger.events import Event
from ledger.gametime import Seconds
from ledger.rules import rest, strain
from ledger.rules.book import TIMED, Events, Phase, rule
from ledger.rules.review import review
from ledger.rules.scene import Scene
from ledger.state import Character

rule(
    "G4",
    "Time",
    """A campaign has one clock, in whole seconds, which only wait, rest and turn (5 seconds) move. All that falls due
    in a span, up to and including its last second, happens at its own moment, so it makes no difference how a span is
    cut up, even to the dice. Within a second come deaths, then whatever expires or rises a stage, the night check,
    strain and shock, natural healing, and last an attending medic.""",
    """Of two deaths in one second the cause is the first of: wound, blood-loss, tourniquet, shock, massive-blow,
    bacteremia, electrocution, cold, bends, narcosis. One that a rising stage or an hour of shock would have brought
    later in that second never comes.""",
    "A changed sheet or house rule acts at once on present damage and running timers, and can kill.",
)


class Appointment(NamedTuple):
    """The next thing due for one character. The fields are in the order in which appointments are kept."""

    at: Seconds
    phase: Phase
    order: int
    ticket: int
    character: Character
    act: Callable[[], Iterable[Event]]


class Clock:
    """Keeps one appointment for each character, so that the cost follows the number of things that happen."""

    def __init__(self, scene: Scene, characters: list[Character]) -> None:
        self._scene = scene
        self._characters = characters
        self._agenda: list[Appointment] = []
        self._tickets = count()
        self._valid: dict[str, int] = {}
        self._unpaced = {character.name: character for character in characters}
        self.threatened: set[str] = set()
        for character in characters:
            self._book(character)

    def catch_up(self) -> Events:
        """Do all that is due at this second."""
        scene = self._scene
        while self._agenda and self._agenda[0].at <= scene.now:
            _, phase, _, ticket, character, act = heapq.heappop(self._agenda)
            if self._valid.get(character.name) != ticket:
                continue
            attending = scene.attending is not None and scene.attending[0] is character
            was_able = attending and character.is_medic
            if phase is Phase.DEATH:
                yield from review(scene, character)  # the dead are frozen, so their signs must be right first
                yield from act()
            else:
                yield from act()
                yield from review(scene, character)
            self._unpaced[character.name] = character
            for affected in self._characters if attending and was_able != character.is_medic else [character]:
                self._book(affected)

    def pace(self, is_active: Callable[[Character], bool]) -> Events:
        """Set the counts for the time about to pass. Done only then, a span's cut leaves no trace in them."""
        for character in sorted(self._unpaced.values(), key=lambda each: each.order):
            if character.life != "dead":
                recorded, active = len(self._scene.events), is_active(character)
                yield from rest.pace(self._scene, character, active=active)
                yield from strain.pace(self._scene, character, active=active)
                if len(self._scene.events) > recorded:
                    self._book(character)
        self._unpaced.clear()

    def jump(self, end: Seconds) -> None:
        """Move to the next moment at which anything is due, or to the end."""
        while self._agenda and self._valid.get(self._agenda[0].character.name) != self._agenda[0].ticket:
            heapq.heappop(self._agenda)
        self._scene.world.clock = min(end, self._agenda[0].at) if self._agenda else end

    def _book(self, character: Character) -> None:
        self._valid.pop(character.name, None)
        self.threatened.discard(character.name)
        if character.life == "dead":
            return
        scene, now = self._scene, self._scene.now
        first = None
        for phase, timer, threat in TIMED:
            for due in timer(scene, character):
                when = (max(due.at, now), phase, due.rank)
                if first is None or when < first[0]:
                    first = when, due.act
                if threat:
                    self.threatened.add(character.name)
        if first:
            (at, phase, _), act = first
            ticket = self._valid[character.name] = next(self._tickets)
            heapq.heappush(self._agenda, Appointment(at, phase, character.order, ticket, character, act))


def aftermath(scene: Scene) -> Events:
    """After a command: draw its consequences for those whom it touched, and do whatever it has made due."""
    characters = [scene.world.playing[name] for name in scene.touched if name in scene.world.playing]
    for character in characters:
        yield from review(scene, character)
    yield from Clock(scene, characters).catch_up()
