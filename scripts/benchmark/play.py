"""A generator of long campaigns, played through the real engine: fights, care, rests, corrections, cast changes."""

from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random
from typing import NamedTuple

from ledger import Campaign, Refused, commands, hazards
from ledger.commands import Command
from ledger.corrections import Amend, Undo
from ledger.model.bodies import DEFAULT_BODY

PARTY = 5
_WEAPONS = ("sword", "sword", "axe", "club", "hammer", "spear", "arrow", "tackle")


class Played(NamedTuple):
    """A generated campaign file. `events` counts the events in its story, which excludes undone and replaced ones."""

    path: Path
    events: int


def play(path: Path, events: int) -> Played:
    """Play whole sessions until the story has at least `events` events."""
    with Campaign.create(path, name="The Long Road", seed=1) as campaign:
        referee, made = _Referee(campaign), 0
        for session in count(1):
            with campaign.transaction():
                referee.run_session()
            made += sum(len(passage.step.events) for passage in campaign.story(session=session))
            if made >= events:
                break
    return counted(path)


def counted(path: Path) -> Played:
    with Campaign.open(path) as campaign:
        return Played(path, sum(len(passage.step.events) for passage in campaign.story()))


def hit(random: Random, victim: str, by: str, dice: str) -> commands.Hit:
    return commands.Hit(victim, random.choice(list(DEFAULT_BODY)), dice, weapon=random.choice(_WEAPONS), by=by)


class _Referee:
    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._random = Random(1)
        self._serials = count(1)
        self._party: list[str] = []

    def run_session(self) -> None:
        self._give(commands.StartSession())
        self._recruit()
        for _ in range(3):
            self._fight()
            self._recover()
            self._recruit()
        if self._random.random() < 0.1:
            self._give(commands.Retire((self._party.pop(),)))

    def _give(self, command: Command) -> int | None:
        with suppress(Refused):  # a blow at one who has just died, say
            return self._campaign.execute(command).entry
        return None

    def _recruit(self) -> None:
        """Retire dead party members and add replacements. The first member is the party's medic."""
        playing = self._campaign.state(dead=False).playing
        self._party += [""] * (PARTY - len(self._party))
        for place, name in enumerate(self._party):
            if name not in playing:
                if name:
                    self._give(commands.Retire((name,)))
                self._party[place] = name = f"Hero{next(self._serials)}"
                skill = None if place else 80
                self._give(commands.Add(name, hits=12, st=16, dx=12, ma=10, armor=2, medic_skill=skill))

    def _fight(self) -> None:
        random, foes = self._random, [f"Orc{next(self._serials)}" for _ in range(self._random.randint(1, 3))]
        for foe in foes:
            self._give(commands.Add(foe, st=12, dx=10, armor=1, npc=True))
        for _ in range(random.randint(2, 5)):
            entry = self._give(blow := hit(random, random.choice(self._party), random.choice(foes), "2d6-1"))
            self._give(hit(random, random.choice(foes), random.choice(self._party), "2d6+1"))
            if (slip := random.random()) < 0.05:
                self._give(Undo())
            elif slip < 0.07 and entry:
                self._give(Amend(entry, hit(random, blow.name, foes[0], "1d6")))
            self._give(commands.Turn())
        if random.random() < 0.1:
            self._give(hazards.Burn(random.choice(self._party), "chest", "2d6"))
        self._give(commands.Retire(tuple(foes)))

    def _recover(self) -> None:
        random, medic = self._random, self._party[0]
        for name in self._party:
            self._give(commands.Treat(name, medic=medic))
        for span in (commands.Wait("10m", medic=medic), commands.Rest(f"{random.randint(1, 4)}d", medic=medic)):
            if not self._give(span):
                self._give(type(span)(span.duration))
        if random.random() < 0.3:
            self._give(commands.Note("The party finds a ruined shrine, and argues about it."))
        self._give(commands.Wait(f"{random.randint(1, 8)}h", travel=True))
