"""Statistics: blows, damage, kills, healing, close calls and luck, by character and by session."""

from collections import Counter, defaultdict
from functools import lru_cache
from itertools import chain, islice
from typing import TypeAlias

from msgspec import Struct

from ledger import Passage, Reader, Refused
from ledger.engine.telling import Gist
from ledger.model import events, names
from ledger.model.dice import between
from ledger.model.facts import Roll
from ledger.model.notation import parse_dice
from projections.blame import Blame, events_from
from projections.lookahead.close_calls import CloseCall, Watch
from projections.narration import Narrator
from projections.playback import Playback

COLUMNS = (
    "blows dealt",
    "damage dealt",
    "kills",
    "blows taken",
    "damage taken",
    "healing given",
    "close calls",
    "luck",
)
LUCK = "Luck is how well the dice fell, from 0 to 100, with the number of rolls. Fair dice tend to 50."


class Tally(Struct, frozen=True):
    """The counts of one character, or of one session. Damage is what was lost, to hazards too.

    `luck` is the mean percentile of so many `rolls`, as a whole number, where higher is better for whoever rolled.
    `damage_dealt` is null for players, since it would give away the NPCs' numbers.
    """

    name: str
    npc: bool = False
    blows_dealt: int = 0
    damage_dealt: int | None = 0
    kills: int = 0
    blows_taken: int = 0
    damage_taken: int = 0
    deaths: int = 0
    healing_given: int = 0
    close_calls: int = 0
    rolls: int = 0
    luck: int | None = None

    def cells(self) -> list[str]:
        """Return the counts as text, in the order of `COLUMNS`."""
        counts = self.blows_dealt, self.damage_dealt, self.kills, self.blows_taken, self.damage_taken
        told = ["-" if it is None else f"{it:,}" for it in (*counts, self.healing_given, self.close_calls)]
        return [*told, "-" if self.luck is None else f"{self.luck} ({self.rolls:,})"]


class Stats(Struct, frozen=True):
    """`characters` has the party, then the NPCs by damage dealt. `sessions` and `total` count only the party.

    If one character was asked for, all of it is about them. `close_calls` has the closest first, or for players the
    earliest.
    """

    characters: list[Tally]
    sessions: list[Tally]
    total: Tally
    close_calls: list[CloseCall]


def stats(
    reader: Reader,
    name: str | None = None,
    *,
    session: int | str | None = None,
    fight: int | str | None = None,
    position: int | None = None,
    for_players: bool = False,
) -> Stats:
    """Count what happened to everyone or to one character: in all, in a `session` or a `fight`, or to a `position`."""
    with reader.reading():
        character = None if name is None else reader.character(name, for_players=for_players)
        if for_players and character and character.sheet.npc:
            raise Refused("an NPC's counts are for the referee")
        passages = reader.story(session=session, fight=fight, until=position)
        first = list(islice(passages, 1))
        playback = Playback(reader, first[0].position if first else 1)
        counting = Counting(Narrator(reader, for_players=for_players), playback)
        for passage in chain(first, passages):
            playback.follow(passage)
            counting.follow(passage)
        return counting.result(character.name if character else None)


_Counts: TypeAlias = dict[str, dict[str, int]]  # by today's name, and by what is counted


class _CareGiven:
    def __init__(self, care: events.CharacterEvent) -> None:
        self._care = care
        self._other_rules: set[str] = set()  # those that have come into play since, such as a rest that is now complete

    def credited(self, event: events.CharacterEvent, gist: Gist) -> str | None:
        """Follow an event about the patient, and return the carer if any healing in it is their doing."""
        if event.rule != self._care.rule and not gist.healed:
            self._other_rules.add(event.rule)
        return self._care.doer if event.at == self._care.at and event.rule not in self._other_rules else None


class Counting:
    """Counts each step that a playback has just followed. Without a playback, it finds no close calls."""

    def __init__(self, narrator: Narrator, playback: Playback | None = None) -> None:
        self._narrator, self._playback = narrator, playback
        self._watch = playback and Watch(playback.world, narrator)
        self._counts: dict[tuple[int, int | None], _Counts] = {}  # by session and fight
        self._attackers: dict[int, str | None] = {}  # by the entry of the blow
        self._calls: list[CloseCall] = []
        self._names_today: dict[str, str] = {}
        self._spellings: dict[str, str] = {}  # of attackers who are not characters
        self._party: set[str] = set()
        self._current: _Counts = {}

    def follow(self, passage: Passage) -> None:
        narrator, happened = self._narrator, passage.step.events
        self._current = self._counts.setdefault((passage.session, passage.fight), {})
        gists = self._playback.gists if self._playback else map(narrator.game.gist, happened)
        last_care: dict[str, _CareGiven] = {}  # by patient
        for event, gist in zip(happened, gists, strict=True):
            if not isinstance(event, events.CharacterEvent) or not narrator.knows_of(event.who, event):
                continue
            if not gist.attack and event.doer:
                last_care[event.who] = _CareGiven(event)
            carer = care.credited(event, gist) if (care := last_care.get(event.who)) else None
            if gist.attack or gist.dealt or gist.healed or gist.aim:
                self._count(event, gist, carer)
            if type(event) is events.CharacterAdded and event.sheet.watched:
                self._current.setdefault(self._today(event.who), {})
            elif type(event) is events.Died:
                self._add(event.who, "deaths")
                if blow := Blame(narrator.reader, passage, event).killer():
                    self._add(blow.doer, "kills")
        for call in self._watch.follow(passage) if self._watch else ():
            if narrator.for_players and narrator.is_npc(call.who):
                continue
            self._calls.append(call)
            self._add(call.who, "close_calls", call.is_known)

    def _count(self, event: events.CharacterEvent, gist: Gist, carer: str | None) -> None:
        narrator, doer = self._narrator, event.doer
        if gist.attack:
            self._attackers[event.origin] = doer or self._attackers.get(event.origin)
            self._add(doer, "blows_dealt")
            self._add(event.who, "blows_taken")
        if narrator.for_players and narrator.is_npc(event.who):
            return
        if gist.dealt:
            self._add(event.who, "damage_taken", gist.dealt)
            self._add(self._attacker(event), "damage_dealt", gist.dealt)
        if gist.healed:
            self._add(carer, "healing_given", gist.healed)
        roll = getattr(event, "roll", None) if gist.aim else None
        if roll and roll.source in ("random", "table") and roll.low < roll.high and narrator.shows_dice(event):
            roller = doer if gist.attack or gist.healed else doer or event.who
            self._add(roller, "rolls")
            self._add(roller, "luck", round(1e6 * (0.5 + gist.aim * (_percentile(roll) - 0.5))))

    def _attacker(self, harm: events.CharacterEvent) -> str | None:
        """Return who dealt the blow that some harm comes from. It may have fallen before the counting began."""
        if harm.origin not in self._attackers:
            reader, gist = self._narrator.reader, self._narrator.game.gist
            victim = reader.ever_named(harm.who)
            own = events_from(reader, harm.origin, victim.names if victim else ())
            self._attackers[harm.origin] = next((it.doer for it in own if gist(it).attack), None)
        return self._attackers[harm.origin]

    def _add(self, name: str | None, what: str, count: int = 1) -> None:
        if name:
            counts = self._current.setdefault(self._today(name), {})
            counts[what] = counts.get(what, 0) + count

    def _today(self, name: str) -> str:
        if name not in self._names_today:
            found = self._narrator.today(name)
            self._names_today[name] = found.name if found else self._spellings.setdefault(names.fold(name), name)
            self._party.update([found.name] if found and found.sheet.watched else ())
        return self._names_today[name]

    def result(self, only: str | None = None, *, like: Passage | None = None) -> Stats:
        """Sum up the counts. With `like`, sum up only the steps of that step's session and fight, and list no calls."""
        narrator, parts = self._narrator, [(like.session, like.fight)] if like else self._counts
        by_name: dict[str, Counter[str]] = defaultdict(Counter)
        by_session: dict[int, Counter[str]] = defaultdict(Counter)
        for session, name, counts in ((part[0], *each) for part in parts for each in self._counts[part].items()):
            if only in (None, name) and not (narrator.for_players and narrator.is_npc(name)):
                by_name[name].update(counts)
                if only or name in self._party:
                    by_session[session].update(counts)
        characters = [self._tally(name, counts, npc=name not in self._party) for name, counts in by_name.items()]
        characters.sort(key=lambda each: (each.npc, -(each.damage_dealt or 0) if each.npc else 0))
        sessions = [
            self._tally(f"session {number}" if number else "before the first", counts)
            for number, counts in by_session.items()
            if counts
        ]
        calls = [call for call in self._calls if not like and only in (None, self._today(call.who))]
        calls.sort(key=lambda call: (-(call.percent or 0), call.spare or 0))
        total = self._tally(only or "The party", sum(by_session.values(), Counter[str]()))
        return Stats(characters, sessions, total, calls)

    def _tally(self, name: str, counts: Counter[str], *, npc: bool = False) -> Tally:
        luck = round(counts["luck"] / 1e4 / counts["rolls"]) if counts["rolls"] else None
        dealt = None if self._narrator.for_players else counts["damage_dealt"]
        plain = {key: count for key, count in counts.items() if key not in ("luck", "damage_dealt")}
        return Tally(name, npc, damage_dealt=dealt, luck=luck, **plain)


def _percentile(roll: Roll) -> float:
    """Return the share of throws that are lower than this one, counting half of those that equal it."""
    return _percentiles(roll.dice, roll.low, roll.high).get(roll.value, 0.5)


@lru_cache(256)
def _percentiles(label: str, low: int, high: int) -> dict[int, float]:
    chances, below, found = (parse_dice(label) if "d" in label else between(low, high)).chances(), 0.0, {}
    for total in sorted(chances):
        found[total] = below + chances[total] / 2
        below += chances[total]
    return found
