"""The scheduler of game time, which jumps from one due timer to the next."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import TypeAlias

from ledger.engine.machine import Due, Timer
from ledger.engine.mechanics import Timed
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.model.character import Character
from ledger.model.gametime import Seconds
from ledger.model.progress import Task

_MOST_IDLE_ACTS = 10_000


# The next timer due for one character: its second, its phase, their order, a ticket, the character, and what to call.
_Appointment: TypeAlias = tuple[Seconds, int, int, int, Character, Callable[[], None]]


class Clock:
    """A queue of one appointment per character, so that the cost depends on how much happens, not on elapsed time."""

    def __init__(self, scene: Scene, characters: Sequence[Character]) -> None:
        self._scene = scene
        self._characters = characters
        self._agenda: list[_Appointment] = []
        self._tickets = count()
        self._valid: dict[str, int] = {}
        self._unpaced = {character.name: character for character in characters}
        self.threatened: dict[str, Seconds] = {}  # for each who is, the first second at which harm can come
        for character in characters:
            self._book(character)

    def catch_up(self) -> None:
        """Run every timer that is due at the current second."""
        scene, idle = self._scene, 0
        while self._agenda and self._agenda[0][0] <= scene.now:
            _, _, _, ticket, character, act = heapq.heappop(self._agenda)
            if self._valid.get(character.name) != ticket:
                continue
            were_able = [medic.is_medic for medic in scene.attending]
            recorded = len(scene.events)
            act()
            idle = idle + 1 if len(scene.events) == recorded else 0
            if idle > _MOST_IDLE_ACTS:
                name = getattr(getattr(act, "func", act), "__qualname__", act)
                raise Refused(f"the timer {name} stays due for {character.name}: its act must record what ends that")
            changed = [character]
            for each in changed:  # the consequences for one may stir others, who then join the list
                if each.life != "dead":
                    scene.draw_consequences(each)
                self._unpaced[each.name] = each
                changed += scene.stirred
                scene.stirred = []
            for affected in changed if were_able == [it.is_medic for it in scene.attending] else self._characters:
                self._book(affected)

    def pace(self, is_active: Callable[[Character], bool]) -> None:
        """Start or pause each running count, such as that of rest, just before time passes.

        Doing it at the end of a span instead would record a pause and a restart wherever a span was cut in two.
        """
        for character in sorted(self._unpaced.values(), key=lambda each: each.order):
            if character.life != "dead":
                recorded, active = len(self._scene.events), is_active(character)
                for pacer in self._scene.game.play.pacers:
                    pacer(self._scene, character, active)
                if len(self._scene.events) > recorded:
                    self._book(character)
        self._unpaced.clear()

    def run(self, end: Seconds, is_active: Callable[[Character], bool]) -> Iterator[None]:
        """Run the clock to `end`, yielding after each second in which something was due. The caller may stop early."""
        self.catch_up()
        yield
        with Task("Passing time", end - self._scene.now) as task:
            while (before := self._scene.now) < end:
                self.pace(is_active)
                self.jump(end)
                self.catch_up()
                task.advance(self._scene.now - before)
                yield

    def jump(self, end: Seconds) -> None:
        """Set the clock to the next moment at which anything is due, or to `end` if that comes first."""
        while self._agenda:
            at, _, _, ticket, character, _ = self._agenda[0]
            if self._valid.get(character.name) == ticket:
                end = min(end, at)
                break
            heapq.heappop(self._agenda)
        self._scene.world.clock = end

    def _book(self, character: Character) -> None:
        self._valid.pop(character.name, None)
        self.threatened.pop(character.name, None)
        if character.life == "dead":
            return
        scene, name, first = self._scene, character.name, None
        now = scene.now
        for timer, due in self._due(character):
            at = due.at if due.at > now else now
            if first is None or at <= first[0][0]:
                when = at, timer.phase, timer.rank if due.rank is None else due.rank
                if first is None or when < first[0]:
                    first = when, due.act
            if timer.threat:
                self.threatened[name] = min(at, self.threatened.get(name, at))
        if first:
            if scene.game.play.in_peril(scene.world, character):
                self.threatened[name] = now
            (at, phase, _), act = first
            if at > now and name in scene.asleep:
                phase, act = -1, lambda: None  # book afresh at that second, so that a sleeping timer keeps its turn
            ticket = self._valid[name] = next(self._tickets)
            heapq.heappush(self._agenda, (at, phase, character.order, ticket, character, act))

    def _due(self, character: Character) -> list[tuple[Timer | Timed, Due]]:
        scene = self._scene
        found: list[tuple[Timer | Timed, Due]] = []
        for machine in scene.game.play.machines.values():
            if machine.running and (parts := machine.running(character)):
                found += machine.due(scene, character, parts)
        for timed in scene.game.play.timers:
            for due in timed.timer(scene, character):
                found.append((timed, due))
        return found


def run_what_is_due(scene: Scene) -> None:
    """Run the timers that a command, or an edge of a turn, has made due at once."""
    scene.stirred = []
    Clock(scene, scene.taken()).catch_up()
