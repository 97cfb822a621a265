"""The state of a whole campaign at one moment."""

import re
import typing
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, count
from typing import Any, Generic, NamedTuple, Protocol, Self

import msgspec
from msgspec import Struct, structs
from typing_extensions import TypeVar

from ledger.engine.game import Game
from ledger.engine.telling import Voice
from ledger.errors import NotFound
from ledger.model import names
from ledger.model.character import Character, Mask
from ledger.model.effect import Effect
from ledger.model.events.base import Event
from ledger.model.fight import Fight
from ledger.model.gametime import Seconds
from ledger.model.house_rules import HouseRules

# A game's rules say which subclasses they have: `World[Character, HouseRules]`.
CharacterT = TypeVar("CharacterT", bound=Character, default=Character, covariant=True)
RulesT = TypeVar("RulesT", bound=HouseRules, default=HouseRules, covariant=True)
_HAS_A_SECRET = re.compile(rb'"hidden":true|"alias":"|"secret_names"')
_freeze = msgspec.json.Encoder().encode


class Departure(NamedTuple):
    """A dead or retired character, kept serialised because an old campaign has very many."""

    name: str
    retired_at: Seconds | None
    frozen: bytes


class Archive(Protocol):
    """A read-only view of the characters who were dead or retired at a snapshot, keyed by `names.fold` of the name."""

    def get(self, key: str) -> Departure | None: ...

    def starting(self, prefix: str, *, retired: bool) -> Iterable[tuple[str, Departure]]: ...


class World(Struct, Generic[CharacterT, RulesT], eq=False):
    """The game, clock, house rules and characters. `playing` holds the living who have not retired, by name."""

    game: "Game[Any, World[CharacterT, RulesT], CharacterT]"
    rules: RulesT = typing.cast(Any, None)  # if left out, the game's usual house rules
    name: str = ""
    seed: int = 0
    clock: Seconds = 0
    session: int = 0
    added: int = 0
    playing: dict[str, CharacterT] = {}
    # Departures since the archive was made, by folded name. None stands for one who has been revived since.
    departed: dict[str, Departure | None] = {}
    archive: Archive | None = None
    renamed: dict[str, str] = {}  # folded former name -> current name; never changed in place
    is_partial: bool = False  # whether it is a copy that lacks some of the dead or the retired
    fight: Fight | None = None
    masks: tuple[Mask, ...] = ()  # only the present has any: see `ledger.engine.masks`

    def __post_init__(self) -> None:
        self.rules = self.rules or typing.cast(RulesT, self.game.setup.usual_rules)

    @property
    def voice(self) -> Voice:
        return self.game.voice(self.rules.calendar)

    def evolve(self, event: Event) -> None:
        self.game.replay.appliers[type(event)](self, event)

    def fold(self, happened: Iterable[Event]) -> None:
        appliers = self.game.replay.appliers
        for event in happened:
            appliers[type(event)](self, event)

    def character(self, typed: str, *, loosely: bool = True) -> CharacterT:
        """Return the character with that name or alias in any letter case, or the only one whose name starts with it.

        Failing that, with `loosely`, return the only one with such a word in their name. Raises `NotFound`.
        """
        if found := self.named(typed):
            return found
        prefix = names.fold(typed)
        if prefix in names.GROUPS or self.has_side(prefix):
            raise NotFound(f"`{prefix}` is {names.GROUPS.get(prefix, 'a side')}: name one character here")
        if found := _with_alias(prefix, self.playing.values()):
            return found
        for matches in self._candidates(prefix, loosely=loosely) if prefix and prefix not in self.renamed else ():
            if len(matches) == 1:
                return self.character(matches[0])
            if matches:
                raise names.ambiguous(typed, matches)
        if found := _with_alias(prefix, self.cast()):
            return found
        raise self.not_found(typed)

    def not_found(self, typed: str) -> NotFound:
        if now := self.renamed.get(names.fold(typed)):
            return NotFound(f"{typed} is now called {now}")
        known = self._names("", retired=False)
        return names.unknown(typed, known, "a character" if known else "a character, and nobody is in play: use `add`")

    def has_side(self, folded: str) -> bool:
        """Return whether anyone in play who is not hidden is on a side of this name."""
        return any(each.sheet.side == folded and not each.sheet.hidden for each in self.playing.values())

    def as_players_know(self, typed: str) -> CharacterT:
        """Return the character whom players mean, going only by the names that they know. Raises `NotFound`."""
        if (found := self.named(typed)) and found.name in found.public_names:
            return found
        known = World[CharacterT, RulesT](self.game)  # with only those names, so that no refusal gives away a secret
        by_name = {}
        for each in (*self.cast(), *map(self._thaw, self._departures("", retired=True))):
            if each.public_names:
                *former, name = each.public_names
                by_name[name] = each
                known.renamed |= dict.fromkeys(map(names.fold, former), name)
                frozen = _freeze(structs.replace(each, name=name, sheet=self.game.setup.sheet(each.sheet.body)))
                known.departed[names.fold(name)] = Departure(name, None if each.last_seen else each.retired_at, frozen)
        return by_name[known.character(known.name_now(typed)).name]

    def name_in(self, text: str) -> str | None:
        """Return the name of the character that free text refers to, by full name or by whole words of just one name.

        A prefix is not enough, since whoever dealt a blow may not be a character in the campaign.
        """
        if found := self.named(text) or _with_alias(names.fold(text), self.playing.values()):
            return found.name
        if set(words := names.words_of(text)) <= names.FILLER:
            return None
        wanted = f" {' '.join(words)} "
        alike = [it for it in self._names("", retired=False) if wanted in f" {' '.join(names.words_of(it))} "]
        return alike[0] if len(alike) == 1 else None

    def ever_named(self, name: str) -> CharacterT | None:
        """Return the character who has, or once had, exactly that name, or None."""
        return self.named(self.name_now(name))

    def all_names(self) -> list[str]:
        return [*self._names("", retired=False), *self._names("", retired=True), *self.renamed]

    def secretive(self, gone: Iterable[Departure] | None = None) -> Iterator[CharacterT]:
        """Yield each character who has a name that the players do not know. `gone` narrows the dead and the retired."""
        if gone is None:
            gone = (*self._departures("", retired=False), *self._departures("", retired=True))
        likely = (self._thaw(it) for it in gone if _HAS_A_SECRET.search(it.frozen))  # thawing them all is slow
        return (each for each in (*self.playing.values(), *likely) if each.public_names != each.names)

    def free_alias(self, wanted: str) -> str:
        """Return an alias that nobody in play has: this one, or else this one with a number."""
        taken = {names.fold(each.sheet.alias or "") for each in self.playing.values()}
        return next(it for it in chain([wanted], (f"{wanted} {n}" for n in count(2))) if names.fold(it) not in taken)

    def masked_stray(self, typed: str) -> str | None:
        """Return the masked name that was typed, in full or by one word, if no character has that name any more."""
        strays, folded = {mask.name for mask in self.masks if not self.ever_named(mask.name)}, names.fold(typed)
        if exact := next((name for name in strays if names.fold(name) == folded), None):
            return exact
        found = names.loose_matches(folded, sorted(strays))
        return found[0] if len(found) == 1 and not any(self._candidates(folded, loosely=True)) else None

    def next_number(self, stem: str) -> int:
        """Return the number after the highest that any name has had with this stem: 4, after Orc1 to Orc3."""
        prefix = names.fold(f"{stem}0")[:-1]  # a space before the number is part of the stem
        used = [*self._names(prefix, retired=False), *self._names(prefix, retired=True), *self.renamed]
        endings = (names.fold(name).removeprefix(prefix) for name in used if names.fold(name).startswith(prefix))
        return 1 + max((int(ending) for ending in endings if ending.isdecimal()), default=0)

    def counterpart(self, character: Character) -> CharacterT | None:
        """Return this world's version of a character from another world, even if they have been renamed."""
        return self.ever_named(character.names[0])

    def name_now(self, name: str) -> str:
        return self.renamed.get(names.fold(name), name) if self.renamed else name

    def first_name_of(self, typed: str) -> str:
        """Return a renamed character's original name, which is valid at any point of their story, or else `typed`."""
        found = self.ever_named(typed)
        return found.names[0] if found and found.former_names else typed

    def named(self, name: str) -> CharacterT | None:
        """Return the living, dead or retired character with exactly that name, in any letter case, or None."""
        if name in self.playing:
            return self.playing[name]
        key = names.fold(name)
        if gone := self.departure(key):
            return self._thaw(gone)
        return next((living for known, living in self.playing.items() if names.fold(known) == key), None)

    def cast(self) -> list[CharacterT]:
        """Return everyone who has not retired, including the dead, in the order they were added."""
        dead = (self._thaw(gone) for gone in self._departures("", retired=False))
        return sorted([*self.playing.values(), *dead], key=lambda character: character.order)

    def departure(self, key: str) -> Departure | None:
        if key in self.departed or self.archive is None:
            return self.departed.get(key)
        return self.archive.get(key)

    def depart(self, name: str, retired_at: Seconds | None) -> None:
        """Take a character who dies or retires out of play, and store them serialised."""
        key = names.fold(name)
        frozen = _freeze(self.playing.pop(name)) if name in self.playing else self._departed(key).frozen
        self.departed[key] = Departure(name, retired_at, frozen)

    def recall(self, name: str) -> CharacterT:
        """Put a dead character back into play, and return them."""
        key = names.fold(name)
        self.playing[name] = self._thaw(self._departed(key))
        self.departed[key] = None
        self.playing[name].in_order = bool(self.fight and self.fight.place_of(name))
        self.playing = dict(sorted(self.playing.items(), key=lambda item: item[1].order))
        return self.playing[name]

    def alter(self, name: str, change: Callable[[Character], None]) -> None:
        """Apply a change to a character's name or sheet, whether they are in play, dead or retired."""
        key = names.fold(name)
        if self.is_partial and not (name in self.playing or self.departure(key)):
            return
        gone = None if name in self.playing else self._departed(key)
        character = self._thaw(gone) if gone else self.playing[name]
        change(character)
        if gone:
            self.departed[key] = None
            self.departed[names.fold(character.name)] = Departure(character.name, gone.retired_at, _freeze(character))
        elif character.name != name:
            self.playing = {each.name: each for each in self.playing.values()}
        if character.name != name:
            self.renamed = self.renamed | dict.fromkeys(map(names.fold, character.former_names), character.name)
            self.renamed.pop(names.fold(character.name), None)
            self.fight = self.fight and self.fight.renamed(name, character.name)

    def keep_secrets(self, today: "World") -> None:
        """Redact a detached copy for players: remove hidden characters, secret names and the affliction definitions."""
        self.rules, self.masks = structs.replace(self.rules, afflictions={}), ()
        for each in self.cast():
            now = today.counterpart(each) or each
            if now.sheet.hidden:
                self.playing.pop(each.name, None)
                self.departed.pop(names.fold(each.name), None)
            else:
                self.alter(each.name, partial(Character.go_by, name=now.public_name(each.name)))
        for each in self.playing.values():
            each.effects = tuple(_as_players_know(today, it) for it in each.effects if not it.secret)
        if self.fight:  # the retired are left out of the order too, since they may have been hidden
            for place in (it for it in self.fight.order if not self.named(it.name)):
                self.fight = self.fight.without(place.name)
            self.fight = structs.replace(self.fight, reached=None, had_a_turn=(), turns=0, numbers=0)
        known = {names.fold(name) for each in self.cast() for name in each.former_names}
        self.renamed = {former: now for former, now in self.renamed.items() if former in known}

    def branch(self) -> Self:
        """Return a shallow copy. It shares its characters with this world, so copy each before changing it."""
        return structs.replace(self, playing=self.playing.copy(), departed=self.departed.copy())

    def copy(self) -> Self:
        playing = {name: character.copy() for name, character in self.playing.items()}
        return structs.replace(self, playing=playing, departed=self.departed.copy())

    def only(self, *wanted: str) -> Self:
        """Return a shallow copy with only these characters in play, for a simulation that concerns nobody else."""
        playing = {name: character for name, character in self.playing.items() if name in wanted}
        return structs.replace(self, playing=playing, departed=self.departed.copy())

    def detached(self, *, dead: bool) -> Self:
        """Return a deep copy that needs no archive. It omits the retired, and includes the dead only with `dead`."""
        twin = self.branch()
        twin.rules, twin.renamed = self.game.codec.copy(self.rules), self.renamed.copy()
        twin.playing = {name: self.game.codec.copy(character) for name, character in self.playing.items()}
        twin.departed = {names.fold(gone.name): gone for gone in self._departures("", retired=False)} if dead else {}
        twin.archive, twin.is_partial = None, True
        return twin

    def _candidates(self, prefix: str, *, loosely: bool) -> Iterator[list[str]]:
        """Yield lists of the names that a prefix could mean, the likeliest list first."""
        for retired in (False, True):
            yield self._names(prefix, retired=retired)
        for retired in (False, True) if loosely else ():
            yield names.loose_matches(prefix, self._names("", retired=retired))

    def _names(self, prefix: str, *, retired: bool) -> list[str]:
        playing = [] if retired else [name for name in self.playing if names.fold(name).startswith(prefix)]
        return [*playing, *(gone.name for gone in self._departures(prefix, retired=retired))]

    def _thaw(self, gone: Departure) -> CharacterT:
        character: CharacterT = self.game.codec.decode(gone.frozen, self.game.setup.character)
        character.retired_at = gone.retired_at
        return character

    def _departed(self, key: str) -> Departure:
        if gone := self.departure(key):
            return gone
        raise KeyError(key)

    def _departures(self, prefix: str, *, retired: bool) -> Iterator[Departure]:
        if self.archive:
            archived = self.archive.starting(prefix, retired=retired)
            yield from (gone for key, gone in archived if key not in self.departed)
        for key, gone in self.departed.items():
            if gone and key.startswith(prefix) and (gone.retired_at is not None) == retired:
                yield gone


def _as_players_know(today: World, effect: Effect) -> Effect:
    """Return an effect with its giver's public name, or none, and without a turn that may be a hidden character's."""
    giver = today.ever_named(effect.by) if effect.by else None
    by = effect.by if giver is None else None if giver.sheet.hidden else giver.public_name(giver.name)
    return structs.replace(effect, by=by, turn=None)


def _with_alias(folded: str, characters: Iterable[CharacterT]) -> CharacterT | None:
    return next((each for each in characters if each.sheet.alias and names.fold(each.sheet.alias) == folded), None)
