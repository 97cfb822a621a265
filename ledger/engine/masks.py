"""Masks, which keep a secret name from the players when the entry that made it secret has left the story.

Only a command from the referee lifts a mask. Masks apply to the present world, and are no part of the story.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import msgspec
from msgspec import structs

from ledger.engine.entries import Step
from ledger.engine.world import World
from ledger.model import events, names
from ledger.model.character import Character, Mask
from ledger.model.house_rules.readers import NONE

Key = tuple[str, bool]  # a mask's folded name, and True if the mask hides the name or False if it gives an alias
_ABOUT_SECRETS = (
    events.CharacterAdded, events.SheetEdited, events.Renamed, events.Revealed, events.Hidden, events.NameMasked,
    events.NameUnmasked,
)  # fmt: skip


def key_of(mask: Mask) -> Key:
    return names.fold(mask.name), mask.alias is None


def masks_of(character: Character) -> Iterator[Mask]:
    """Yield a mask for each way in which one of a character's names is secret."""
    sheet = character.sheet
    for name in (it for it in character.names if it not in character.public_names):
        if sheet.alias:
            yield Mask(name, sheet.alias)
        if not sheet.alias or name in character.secret_names or (sheet.hidden and not character.last_seen):
            yield Mask(name, None)


def is_worn(world: World, mask: Mask) -> bool:
    """Check whether a character's sheet already does what a mask would."""
    found = world.ever_named(mask.name)
    return found is not None and key_of(mask) in map(key_of, masks_of(found))


class Overlay(NamedTuple):
    """The masks to apply to the world that the story leaves."""

    needed: tuple[Mask, ...] = ()  # those whose secret no character's sheet keeps
    borne: tuple[Mask, ...] = ()  # those of the needed masks whose name some character has or had

    @classmethod
    def of(cls, masks: Iterable[Mask], story: World) -> "Overlay":
        needed = tuple(mask for mask in masks if not is_worn(story, mask))
        return cls(needed, tuple(mask for mask in needed if story.ever_named(mask.name)))

    def over(self, story: World) -> World:
        """Return the world with these masks on. The original stays unchanged."""
        if story.masks == self.needed and not self.borne:
            return story
        world = story.branch()
        world.masks = self.needed
        for mask in self.borne:
            found = world.character(world.name_now(mask.name))
            if found.name in world.playing:
                world.playing[found.name] = found.copy()
            alias = mask.alias and (found.sheet.alias or world.free_alias(mask.alias))
            world.alter(found.name, partial(_put_on, alias))
        return world


def touches_secrets(happened: Iterable[events.Event]) -> bool:
    """Check whether these events can change which masks are needed."""
    return any(isinstance(event, _ABOUT_SECRETS) for event in happened)


def _put_on(alias: str | None, character: Character) -> None:
    sheet = character.sheet
    if alias is None:
        character.sheet, character.last_seen = structs.replace(sheet, npc=True, hidden=True), None
        return
    character.sheet = structs.replace(sheet, npc=True, alias=alias)
    if character.last_seen:
        character.last_seen = structs.replace(character.last_seen, names=(alias,))


def lifted_by(steps: Iterable[Step], world: World) -> set[Key]:
    """Return the masks that the referee takes off in these steps. `world` can be from any later time."""
    lifted: set[Key] = set()

    def lift(name: str, *, hiding: bool, alias: bool, every_name: bool = True) -> None:
        found = world.ever_named(name) if every_name else None
        for each in map(names.fold, found.names if found else [name]):
            lifted.update([(each, True)] if hiding else [], [(each, False)] if alias else [])

    for step in steps:
        for event in step.events:
            match event:
                case events.Revealed():
                    lift(event.who, hiding=True, alias=False)
                case events.NameUnmasked() | events.Renamed():
                    lift(event.name, hiding=True, alias=True, every_name=False)
                case events.CharacterAdded(sheet=sheet):
                    # An amend may have left out --npc by mistake, so an amended `add` needs a player to make a hero.
                    is_a_hero = not sheet.npc and (bool(sheet.player) or step.revised_by in (None, step.entry))
                    lift(event.who, hiding=not sheet.hidden, alias=is_a_hero or _says_no_alias(step), every_name=False)
                case events.SheetEdited(sheet=sheet):
                    is_a_hero = "npc" in event.changed and not sheet.npc
                    dropped = "alias" in event.changed and not sheet.alias
                    lift(event.who, hiding=is_a_hero, alias=is_a_hero or dropped or _says_no_alias(step))
    return lifted


def _says_no_alias(step: Step) -> bool:
    fields = msgspec.to_builtins(step.command)
    return names.fold(str(fields.get("data", fields).get("alias") or "")) == NONE
