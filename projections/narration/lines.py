"""Sentences with their place in the story, for one audience."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import TypeVar

from msgspec import Struct, structs

from ledger import Character, HouseRules, Reader, spell
from ledger.engine.clauses import Clause, Heard, clause_of
from ledger.engine.game import Game
from ledger.engine.telling import Brief, Teller, Telling
from ledger.games.catalog import DEFAULT
from ledger.model import events, words
from ledger.model.commands import Command
from ledger.model.events.base import Tone
from ledger.model.gametime import Seconds
from ledger.model.house_rules import afflictions
from projections.narration.secrets import Secrets

_Event = TypeVar("_Event", bound=events.Event)
_NOT_ALOUD = ("detail", "count")


class Line(Struct, frozen=True):
    """One event, told. `at` is game time in seconds and `time` the same in words; `recorded` is real time.

    `text` is for reading aloud, and `full` has the arithmetic too. A `warning` calls for action.
    """

    entry: int
    at: Seconds
    time: str
    recorded: str
    rule: str
    event: str
    who: str | None
    location: str | None
    tone: Tone
    text: str
    full: str = ""
    warning: bool = False

    @property
    def in_story(self) -> bool:
        return self.tone not in _NOT_ALOUD or self.event == "condition-ended"


class Narrator:
    """Tells events to the referee, or with `for_players` just what players may know. `in_full` is for a record.

    With `by_todays_names`, someone who has since been renamed is told as `Pyotr (then Peter)`.
    """

    def __init__(
        self, reader: Reader, *, for_players: bool = False, in_full: bool = False, by_todays_names: bool = False
    ) -> None:
        self.reader = reader
        self.in_full = in_full
        self.for_players = for_players
        self.voice = reader.voice()
        self.game, self.calendar = reader.game, self.voice.calendar
        self.time = lru_cache(maxsize=64)(self.calendar.format)
        self._secrets = Secrets(reader, self.game)
        self._relabels = by_todays_names and bool(reader.state(dead=False).renamed)
        self.label = cache(self._label)
        self.today, self.is_npc = self._secrets.today, self._secrets.is_npc
        self.gives_away = self._secrets.gives_away

    def knows_of(self, name: str | None, event: events.Event | None = None) -> bool:
        """Check whether the audience has ever seen a character or, with an event, could see them at its time."""
        return not (self.for_players and name and self._secrets.is_hidden(name, event))

    def can_see(self, character: Character) -> bool:
        return not (self.for_players and self._secrets.is_out_of_sight(character))

    def sees_in_order(self, name: str) -> bool:
        """Check whether the audience sees a character's place in the order, which the dead and the retired keep."""
        return not self.for_players or not ((found := self.reader.ever_named(name)) is None or found.sheet.hidden)

    def called(self, name: str) -> str:
        return self._secrets.called(name) if self.for_players else name

    def seen(self, event: _Event) -> _Event:
        """Return the event with nothing in it that the audience must not know."""
        return self._secrets.event(event) if self.for_players else event

    def character(self, character: Character) -> Character:
        return self._secrets.character(character) if self.for_players else character

    def text(self, text: str) -> str:
        return self._secrets.text(text) if self.for_players else text

    def house_rules(self, rules: HouseRules) -> HouseRules:
        return self._secrets.house_rules(rules) if self.for_players else rules

    def may_read(self, house_rule: str) -> bool:
        return not self.for_players or self._secrets.may_read(house_rule)

    def shows_numbers(self, event: events.Event) -> bool:
        return not (self.for_players and event.subject is not None and self.is_npc(event.subject))

    def shows_dice(self, event: events.Event) -> bool:
        """The range of a roll would give away an NPC medic's skill, an affliction's definition, or a secret event."""
        if not self.for_players:
            return True
        if event.hides_its_dice or self.game.words.telling(event).audience == "referee":
            return False
        by_an_npc = (medic := getattr(event, "medic", None)) and self.is_npc(medic)
        secret = event.rule == afflictions.RULE or isinstance(event, events.DurationRolled)
        return not (by_an_npc or secret)

    def spell(self, command: Command) -> str:
        return spell(command, self.calendar)

    def line(self, event: events.Event, entry: int, recorded: str) -> Line | None:
        """Tell an event by itself, or return None if the audience may not know of it."""
        telling = self.game.words.telling(event)
        if (heard := self._heard(event, telling)) is None:
            return None
        event, teller, brief = heard
        named = self.relabelled(event) if self._relabels else event
        in_brief = self.for_players and not self.shows_dice(event)
        short = brief(named, self.voice) if brief and (in_brief or not self.in_full) else None
        if not (full := short if short and in_brief else teller(named, self.voice)):
            return None
        expired = isinstance(event, events.ConditionEnded) and event.by == "time"
        tag, time, tone = str(event.__struct_config__.tag), self.time(event.at), "detail" if expired else telling.tone
        who, warning = event.subject, isinstance(event, self.game.display.description.warns_of)
        return Line(
            entry, event.at, time, recorded, event.rule, tag, who, event.place, tone, short or full, full, warning
        )

    def recording(self, kind: type[events.Event]) -> Teller:
        """Return a function that gives just the `full` text of such an event's line, or nothing if it has none."""
        if self.for_players or self._relabels:
            return lambda event, voice: line.full if (line := self.line(event, 0, "")) else ""
        return self.game.words.tellings[kind].full

    def clauses(self, event: events.Event) -> tuple[str, Tone, Iterable[Clause]] | None:
        """Return whom an event is about, its tone, and what it adds to the sentence of its action, if it is told."""
        telling = self.game.words.telling(event)
        if telling.tone in _NOT_ALOUD or (heard := self._heard(event, telling)) is None:
            return None
        seen, teller, brief = heard
        named = self.relabelled(seen) if self._relabels else seen
        if not (said := (brief and brief(named, self.voice)) or teller(named, self.voice)):
            return None
        if (folds := self.game.words.clauses.get(type(event))) is None:
            return named.subject or "", telling.tone, (clause_of(said, named),)
        known = Heard(said, self.shows_numbers(event), self.shows_dice(event)) if self.for_players else Heard(said)
        return named.subject or "", telling.tone, folds(named, self.voice, known)

    def _heard(self, event: events.Event, telling: Telling) -> tuple[events.Event, Teller, Brief | None] | None:
        """Return an event as the audience may know it, with the ways to tell it to them in full and in brief."""
        if not self.for_players:
            return event, telling.full, telling.brief
        if not self.knows_of(event.subject, event):
            return None
        of_an_npc = not self.shows_numbers(event)
        if (allowed := _for_players(event := self.seen(event), telling, of_an_npc)) is None:
            return None
        if not of_an_npc:
            return event, allowed, telling.brief
        # What players are told of an NPC is brief already, and may begin with an alias in small letters.
        return event, lambda *about: words.opening(allowed(*about)), None

    def relabelled(self, event: _Event) -> _Event:
        """Return the event with today's name before each former one, if this narrator does that."""
        if not self._relabels or isinstance(event, events.Renamed):
            return event
        named = ((field, getattr(event, field, None)) for field in ("who", "about", "by", "medic", "helper"))
        changes: dict[str, object] = {
            field: label for field, name in named if name and (label := self.label(name)) != name
        }
        if isinstance(event, events.EffectChanged) and event.effect.by:
            changes["effect"] = structs.replace(event.effect, by=self.label(event.effect.by))
        return structs.replace(event, **changes) if changes else event

    def _label(self, name: str) -> str:
        found = self.reader.ever_named(name)
        known = (found.public_names if self.for_players else found.names) if found else ()
        return f"{known[-1]} (then {name})" if name in known and name != known[-1] else name

    def lines(self, happened: Iterable[events.Event], entry: int, recorded: str) -> list[Line]:
        """Tell each event of an entry that belongs in the story."""
        return [line for event in happened if (line := self.line(event, entry, recorded)) and line.in_story]


def sentence(event: events.Event, game: Game = DEFAULT) -> str:
    """Tell an event as the referee reads it, with its arithmetic."""
    return game.voice().sentence(event)


def _for_players(event: events.Event, telling: Telling, of_an_npc: bool) -> Teller | None:
    """Choose the way to tell players an event. One whose game has not said that they may hear it is not told."""
    match event:
        case events.Noted(secret=True) | events.ConditionBegan(secret=True) | events.ConditionEnded(secret=True):
            return None
        case events.Renamed() if event.who == event.name:  # it happened while they were hidden
            return None
        case events.HouseRulesChanged() if not event.changed:
            return None
    if telling.audience == "anyone" or (telling.audience == "party" and not of_an_npc):
        return telling.full
    return telling.of_an_npc if telling.audience == "party" else None
