"""Whom the players may know of, and how much. It goes by the sheets as they are today."""

import string
from functools import cached_property, lru_cache
from typing import TypeVar

from msgspec import structs

from ledger import Reader, events
from ledger.values import names
from ledger.values.facts import Sheet

SOMEONE = "someone"
_Event = TypeVar("_Event", bound=events.Event)
_TELL_NOTHING = {"a", "an", "the", "of", "s", "and", "from"}
_SHORTEST_STEM = 3
CREDITED = (events.Hit, events.Healed, events.BodyHealed, events.MadeWhole)  # their `by` is free text


class Secrets:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._sheet = lru_cache(maxsize=4096)(self._sheet_today)
        self.gives_away = lru_cache(maxsize=4096)(self._alludes_to_the_hidden)

    def is_npc(self, name: str) -> bool:
        sheet = self._sheet(name)
        return sheet is None or sheet.npc

    def is_hidden(self, name: str) -> bool:
        sheet = self._sheet(name)
        return sheet is not None and sheet.hidden

    def masked(self, event: _Event) -> _Event:
        """With "someone" in the place of a hidden NPC who dealt a blow or gave care."""
        helpers = {field: getattr(event, field, None) for field in ("medic", "helper")}
        unknown: dict[str, object] = {
            field: SOMEONE for field, name in helpers.items() if name and self.is_hidden(name)
        }
        if isinstance(event, CREDITED) and event.by and self.gives_away(event.by):
            unknown["by"] = SOMEONE
        if isinstance(event, events.Hit) and event.weapon and self.gives_away(event.weapon):
            unknown["weapon"] = None
        if isinstance(event, events.TimePassed) and event.medics:
            unknown["medics"] = tuple(SOMEONE if self.is_hidden(name) else name for name in event.medics)
        return structs.replace(event, **unknown) if unknown else event

    def _sheet_today(self, name: str) -> Sheet | None:
        found = self._reader.ever_named(name)
        return found.sheet if found else None

    def _alludes_to_the_hidden(self, text: str) -> bool:
        """`--by` is whatever was typed: `orc` for Orc3, or `the assassin's dagger`."""
        if self._sheet(text):
            return self.is_hidden(text)
        # A word that is by itself the name of someone whom the players know tells them nothing.
        typed = {stem for stem in _stems(text) if not self._sheet(stem) or self.is_hidden(stem)}
        alike = (
            name
            for name, stems in self._stems_by_name.items()
            if names.fold(name).startswith(names.fold(text)) or any(_alike(a, b) for a in typed for b in stems)
        )
        return any(map(self.is_hidden, alike))

    @cached_property
    def _stems_by_name(self) -> dict[str, set[str]]:
        return {name: _stems(name) for name in self._reader.names()}


def _stems(text: str) -> set[str]:
    return {word.rstrip(string.digits) or word for word in names.words_of(text)} - _TELL_NOTHING


def _alike(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return short == long or (len(short) >= _SHORTEST_STEM and long.startswith(short))
