"""Statistics: blows, damage, kills, healing, close calls and luck, by character and by session."""

from collections import Counter, defaultdict
from functools import cache, lru_cache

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

    `luck` is the mean percentile of so many `rolls`, where higher is better for whoever rolled. `damage_dealt` is null
    for players, since it would give away the NPCs' numbers.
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
    luck: float | None = None

    def cells(self) -> list[str]:
        """Return the counts as text, in the order of `COLUMNS`."""
        counts = self.blows_dealt, self.damage_dealt, self.kills, self.blows_taken, self.damage_taken
        told = ["-" if it is None else f"{it:,}" for it in (*counts, self.healing_given, self.close_calls)]
        return [*told, "-" if self.luck is None else f"{self.luck:.0f} ({self.rolls:,})"]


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
        counting = Counting(Narrator(reader, for_players=for_players))
        character = None if name is None else reader.character(name, for_players=for_players)
        if for_players and character and character.sheet.npc:
            raise Refused("an NPC's counts are for the referee")
        for passage in reader.story(session=session, fight=fight, until=position):
            counting.follow(passage)
        return counting.result(character.name if character else None)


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
    """Counts the steps that it is given, which must follow one another in the story."""

    def __init__(self, narrator: Narrator) -> None:
        self._narrator = narrator
        self._watch: Watch | None = None
        self._counts: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)  # by session and name
        self._attackers: dict[int, str | None] = {}  # by the entry of the blow
        self._calls: list[CloseCall] = []
        self._spellings: dict[str, str] = {}  # of attackers who are not characters
        self._session = 0
        self._today = cache(self._name_today)

    def follow(self, passage: Passage) -> None:
        narrator, self._session = self._narrator, passage.session
        self._watch = self._watch or Watch.before(passage, narrator)
        last_care: dict[str, _CareGiven] = {}  # by patient
        for event in passage.step.events:
            if isinstance(event, events.CharacterEvent) and narrator.knows_of(event.who, event):
                gist = narrator.game.gist(event)
                if event.doer and not gist.attack:
                    last_care[event.who] = _CareGiven(event)
                self._count(event, gist, care.credited(event, gist) if (care := last_care.get(event.who)) else None)
                if isinstance(event, events.Died) and (blow := Blame(narrator.reader, passage, event).killer()):
                    self._add(blow.doer, kills=1)
        for call in self._watch.follow(passage):
            if narrator.for_players and narrator.is_npc(call.who):
                continue
            self._calls.append(call)
            self._add(call.who, close_calls=call.is_known)

    def _count(self, event: events.CharacterEvent, gist: Gist, carer: str | None) -> None:
        narrator = self._narrator
        if gist.attack:
            self._attackers[event.origin] = event.doer or self._attackers.get(event.origin)
            self._add(event.doer, blows_dealt=1)
            self._add(event.who, blows_taken=1)
        if isinstance(event, events.CharacterAdded) and event.sheet.watched:
            self._add(event.who)
        if isinstance(event, events.Died):
            self._add(event.who, deaths=1)
        if narrator.for_players and narrator.is_npc(event.who):
            return
        if gist.dealt:
            self._add(event.who, damage_taken=gist.dealt)
            self._add(self._attacker(event), damage_dealt=gist.dealt)
        if gist.healed:
            self._add(carer, healing_given=gist.healed)
        roll = getattr(event, "roll", None) if gist.aim else None
        if roll and roll.source in ("random", "table") and roll.low < roll.high and narrator.shows_dice(event):
            roller = event.doer if gist.attack or gist.healed else event.doer or event.who
            self._add(roller, rolls=1, luck=round(1e6 * (0.5 + gist.aim * (_percentile(roll) - 0.5))))

    def _attacker(self, harm: events.CharacterEvent) -> str | None:
        """Return who dealt the blow that some harm comes from. It may have fallen before the counting began."""
        if harm.origin not in self._attackers:
            reader, gist = self._narrator.reader, self._narrator.game.gist
            victim = reader.ever_named(harm.who)
            own = events_from(reader, harm.origin, victim.names if victim else ())
            self._attackers[harm.origin] = next((it.doer for it in own if gist(it).attack), None)
        return self._attackers[harm.origin]

    def _add(self, name: str | None, **counts: int) -> None:
        if name:
            self._counts[self._session, self._today(name)].update(counts)

    def _name_today(self, name: str) -> str:
        found = self._narrator.reader.ever_named(name)
        return found.name if found else self._spellings.setdefault(names.fold(name), name)

    def result(self, only: str | None = None) -> Stats:
        narrator = self._narrator
        by_name: dict[str, Counter[str]] = defaultdict(Counter)
        by_session: dict[int, Counter[str]] = defaultdict(Counter)
        in_party = cache(lambda name: (found := narrator.reader.ever_named(name)) is not None and found.sheet.watched)
        for (session, name), counts in self._counts.items():
            if only in (None, name) and not (narrator.for_players and narrator.is_npc(name)):
                by_name[name].update(counts)
                if only or in_party(name):
                    by_session[session].update(counts)
        characters = [self._tally(name, counts, npc=not in_party(name)) for name, counts in by_name.items()]
        characters.sort(key=lambda each: (each.npc, -(each.damage_dealt or 0) if each.npc else 0))
        sessions = [
            self._tally(f"session {number}" if number else "before the first", counts)
            for number, counts in by_session.items()
            if counts
        ]
        calls = [call for call in self._calls if only in (None, self._today(call.who))]
        calls.sort(key=lambda call: (-(call.percent or 0), call.spare or 0))
        total = self._tally(only or "The party", sum(by_session.values(), Counter[str]()))
        return Stats(characters, sessions, total, calls)

    def _tally(self, name: str, counts: Counter[str], *, npc: bool = False) -> Tally:
        luck = round(counts["luck"] / 1e4 / counts["rolls"], 1) if counts["rolls"] else None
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
