"""Redaction of what only the referee may know: hidden NPCs, the names behind aliases, and how afflictions work.

What counts as secret depends on the current character sheets, even for past events.
"""

import re
import string
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from functools import cache, cached_property, lru_cache
from typing import TypeVar, get_args

from msgspec import Struct, structs

from ledger import Character, HouseRules, Reader
from ledger.engine.game import Game
from ledger.model import events, names
from ledger.model.character import Sighting
from ledger.model.effect import Effect
from ledger.model.facts import Condition, Course
from ledger.model.house_rules import afflictions

SOMEONE = "someone"

_Value = TypeVar("_Value", bound=Struct)
_Event = TypeVar("_Event", bound=events.Event)
_WORD = re.compile(r"[^\W_]+")
_REPEATED = re.compile(rf"{SOMEONE}(?:[ -](?:(?:{'|'.join(names.FILLER)}) )*{SOMEONE})+")
# Text fields are masked, except those listed here: fields with a character's name, and fields that no user types.
_NAMING = {"who", "about", "medic", "helper"}
_NOT_TYPED = {
    "rule",
    "location",
    "reason",
    "dice",
    "condition",
    "part_of",
    "action",
    "pool",
    "trigger",
    "was",
    "counts_as",
    "called",
}


class Secrets:
    def __init__(self, reader: Reader, game: Game) -> None:
        self._game = game
        self._reader = reader
        self.today = lru_cache(maxsize=2048)(reader.ever_named)  # shared, so nobody may change what it returns
        self.gives_away = lru_cache(maxsize=4096)(self._gives_away)
        self._just_before = cache(self._events_just_before)
        self.text = lru_cache(maxsize=4096)(self._text)

    def is_npc(self, name: str) -> bool:
        found = self.today(name)
        return found is None or found.sheet.npc

    def is_hidden(self, name: str, event: events.Event | None = None) -> bool:
        """Check whether the players have never seen a character, or could not see them at the time of an event."""
        if (found := self.today(name)) is None or not found.sheet.hidden:
            return False
        if (seen := found.last_seen) is None or event is None:
            return seen is None
        return event.at > seen.at or (event.at == seen.at and event not in self._just_before(seen))

    def is_out_of_sight(self, character: Character) -> bool:
        """Check whether the players do not see a character as they are here, which may be at a moment in the past."""
        today = self.today(character.names[0]) or character
        return today.sheet.hidden and today.last_seen in (None, character.last_seen)

    def called(self, name: str, event: events.Event | None = None) -> str:
        """Return the name that the players see for a character, which is "someone" for a hidden one."""
        if (found := self.today(name)) is None:
            return self.text(name)
        return SOMEONE if self.is_hidden(name, event) else found.public_name(name)

    def _events_just_before(self, seen: Sighting) -> list[events.Event]:
        """Return the events that came before a character was hidden again, in that same second."""
        earlier = 1, self._reader.steps_of(seen.entry)[0].position - 1
        return [it for passage in self._reader.story(since=seen.at, positions=earlier) for it in passage.step.events]

    def event(self, event: _Event) -> _Event:
        """Return a copy of an event, redacted for the players."""
        changes: dict[str, object] = {}
        match event:
            case events.Noted():  # a public note is written for the players, so it is not masked
                changes["text"] = event.text
            case events.Renamed():
                changes["name"] = self.called(event.name, event)
            case events.TimePassed():
                changes |= {"medics": tuple(self.called(name, event) for name in event.medics), "ignored": ()}
            case events.HouseRulesChanged():
                changes["changed"] = {key: value for key, value in event.changed.items() if self.may_read(key)}
            case events.ConditionBegan() | events.ConditionEnded():
                changes["condition"] = self._condition(event.condition)
            case events.EffectChanged():
                changes["effect"] = self._effect(event.effect, event)
            case events.SaveRolled(saved=True) if event.rule == afflictions.RULE:
                changes["against"] = "an affliction"
        if isinstance(event, events.CharacterEvent) and (by := getattr(event, "by", None)):
            changes["by"] = by if event.by_names_a_way else self._doer(by, event)
        if event.rule in self._game.rulebook.secret and not isinstance(event, events.Died):
            changes["rule"] = afflictions.RULE
        if (weapon := getattr(event, "weapon", None)) and self.gives_away(weapon):
            changes["weapon"] = None
        of_an_npc = event.subject is not None and self.is_npc(event.subject)
        return structs.replace(self._masked(event, event), **changes).masked(self.text, of_an_npc=of_an_npc)

    def character(self, character: Character) -> Character:
        """Return a copy of a character, redacted for the players. One who is hidden again is as they last saw them."""
        if (seen := character.last_seen) and self.is_out_of_sight(character):
            character = self._reader.state_before(seen.entry).counterpart(character) or character
        return structs.replace(
            character.masked(self.text),
            name=self.called(character.name) if self.today(character.name) else character.name,
            conditions=tuple(self._condition(it) for it in character.conditions if not character.keeps_secret(it.name)),
            effects=tuple(self._effect(it) for it in character.effects if not it.secret),
            deaths=tuple(map(self._masked, character.deaths)),
        )

    def house_rules(self, rules: HouseRules) -> HouseRules:
        return structs.replace(rules.without_weapons(self.gives_away), afflictions={})

    def may_read(self, key: str) -> bool:
        """Check whether the players may see a house rule."""
        table, _, row = key.partition(".")
        return table != "afflictions" and (key in self._usual_keys or not self.gives_away(row))

    def _condition(self, held: Condition) -> Condition:
        if not (held.ailment and held.course):
            return structs.replace(held, detail=self.text(held.detail))
        ailment = structs.replace(held.ailment, course=Course(), lethal=None)
        return self._masked(structs.replace(held, until=None, ailment=ailment))

    def _effect(self, effect: Effect, event: events.Event | None = None) -> Effect:
        """Return an effect with the names that the players know. An end that would give a secret away is left out."""
        until, turn = effect.until, effect.turn
        if turn and self.is_hidden(turn.whose, event):
            until, turn = turn.at, None
        if effect.kind == "affliction":
            until, turn = None, None
        return structs.replace(
            effect,
            name=self.text(effect.name) if effect.kind == "label" else effect.name,
            by=effect.by and self._doer(effect.by, event),
            until=until,
            turn=turn and structs.replace(turn, whose=self.called(turn.whose, event)),
        )

    def _masked(self, value: _Value, event: events.Event | None = None) -> _Value:
        changes: dict[str, object] = {}
        for field in _text_fields(type(value)):
            given = getattr(value, field)
            if isinstance(given, Struct):
                changes[field] = self._masked(given)
            elif isinstance(given, str) and not (field == "cause" and given in self._game.rulebook.causes):
                changes[field] = self.called(given, event) if field in _NAMING else self.text(given)
        return structs.replace(value, **changes)

    def _doer(self, by: str, event: events.Event | None) -> str:
        return self.called(by, event) if self.today(by) else SOMEONE if self.gives_away(by) else by

    def _text(self, text: str) -> str:
        """Replace each word that is part of a secret name with "someone"."""
        return _REPEATED.sub(SOMEONE, _WORD.sub(lambda word: SOMEONE if self._alludes(word[0]) else word[0], text))

    def _gives_away(self, text: str) -> bool:
        """Check whether a text would reveal a secret name.

        Partial names count, since `--by` is free text: `orc` for Orc3, `ass`, or `the assassin's dagger`.
        """
        if self.today(text):
            return self._is_secret(text)
        begun = any(name.startswith(names.fold(text)) for name in self._secret)
        return begun or self.text(text) != text

    def _alludes(self, typed: str) -> bool:
        """Check whether a word hints at a secret name. It does not if it is also in a name that the players know."""
        word = "".join(names.words_of(typed))
        stem = _stem(word)
        if stem in names.FILLER or not any(_alike(stem, other) for other in self._secret_stems):
            return False
        sharing = (name for name in self._by_stem.get(stem, ()) if word == stem or word in names.words_of(name))
        return all(map(self._is_secret, sharing))

    def _is_secret(self, name: str) -> bool:
        return names.fold(name) in self._secret

    @cached_property
    def _usual_keys(self) -> Collection[str]:
        return self._game.setup.usual_rules.spelled().keys()

    @cached_property
    def _secret(self) -> set[str]:
        return set(map(names.fold, self._reader.secret_names()))

    @cached_property
    def _secret_stems(self) -> set[str]:
        return {stem for name in self._secret for stem in _stems(name)}

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name in self._reader.names():
            for stem in _stems(name):
                found[stem].append(name)
        return found


@cache
def _text_fields(kind: type[Struct]) -> list[str]:
    """List the fields that can hold typed text: any of plain `str`, and a condition's `ailment`."""
    return [
        field.name
        for field in structs.fields(kind)
        if field.name == "ailment" or (field.name not in _NOT_TYPED and str in (field.type, *get_args(field.type)))
    ]


def _stems(name: str) -> set[str]:
    words = names.words_of(name)
    return {*map(_stem, (*words, "".join(words)))} - names.FILLER - {""}


def _stem(word: str) -> str:
    return word.rstrip(string.digits) or word


def _alike(typed: str, name: str) -> bool:
    """Check whether a typed word resembles a word of a name.

    `zarg`, `zargoths` and `lordzargoth` resemble Zargoth, but `orchard` does not resemble Orc.
    """
    shortened = len(typed) >= 3 and name.startswith(typed)
    inflected = len(name) >= 3 and typed.startswith(name) and len(typed) - len(name) <= 3
    # Chinese and Japanese have no spaces between words, and a name can be just two characters long.
    contained = name in typed and (len(name) >= 5 or unicodedata.east_asian_width(name[0]) == "W")
    return typed == name or shortened or inflected or contained
