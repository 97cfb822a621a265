"""The whole campaign at one moment."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol, TypeVar

import msgspec

from ledger.state.character import Character
from ledger.values import names
from ledger.values.gametime import Seconds
from ledger.values.house_rules import HouseRules

_freeze = msgspec.json.Encoder().encode
_thaw = msgspec.json.Decoder(Character).decode
_Struct = TypeVar("_Struct", bound=msgspec.Struct)


def true_copy(value: _Struct) -> _Struct:
    """A copy all the way down. Even a frozen struct needs one, since a dict inside it can be changed."""
    return msgspec.json.decode(_freeze(value), type=type(value))


class Departure(NamedTuple):
    """One of the dead or retired. They are kept as bytes, since an old campaign has very many."""

    name: str
    retired_at: Seconds | None
    frozen: bytes

    def thaw(self) -> Character:
        character = _thaw(self.frozen)
        character.retired_at = self.retired_at
        return character


class Archive(Protocol):
    """A read-only view of those who had departed before a snapshot was taken. Keys are folded names."""

    def get(self, key: str) -> Departure | None: ...

    def starting(self, prefix: str, *, retired: bool) -> Iterable[tuple[str, Departure]]: ...


class World:
    """The clock, the house rules and the cast. `playing` holds the living who have not retired, by name."""

    __slots__ = ("added", "archive", "clock", "departed", "name", "playing", "rules", "seed", "session")

    def __init__(self) -> None:
        self.name = ""
        self.seed = 0
        self.rules = HouseRules()
        self.clock: Seconds = 0
        self.session = 0
        self.added = 0
        self.playing: dict[str, Character] = {}
        # Departures since the archive was made, by folded name. None stands for one who has been revived since.
        self.departed: dict[str, Departure | None] = {}
        self.archive: Archive | None = None

    def character(self, typed: str) -> Character:
        """The character of that name in any letter case, or the only one whose name begins so."""
        if found := self.named(typed):
            return found
        prefix = names.fold(typed)
        matches = [name for name in self.playing if names.fold(name).startswith(prefix)]
        matches += [gone.name for gone in self._departures(prefix, retired=False)]
        matches = matches or [gone.name for gone in self._departures(prefix, retired=True)]
        if prefix and len(matches) == 1:
            return self.character(matches[0])
        if prefix and matches:
            raise names.ambiguous(typed, matches)
        known = [*self.playing, *(gone.name for gone in self._departures("", retired=False))]
        raise names.unknown(typed, known, "a character" if known else "a character, and nobody is in play: use `add`")

    def named(self, name: str) -> Character | None:
        """The character with just that name, in any letter case: living, dead or retired."""
        if name in self.playing:
            return self.playing[name]
        key = names.fold(name)
        if gone := self.departure(key):
            return gone.thaw()
        return next((living for known, living in self.playing.items() if names.fold(known) == key), None)

    def cast(self) -> list[Character]:
        """Everyone who has not retired, the dead too, in the order they were added."""
        dead = (gone.thaw() for gone in self._departures("", retired=False))
        return sorted([*self.playing.values(), *dead], key=lambda character: character.order)

    def departure(self, key: str) -> Departure | None:
        if key in self.departed or self.archive is None:
            return self.departed.get(key)
        return self.archive.get(key)

    def depart(self, name: str, retired_at: Seconds | None) -> None:
        """Freeze a character who dies or retires."""
        key = names.fold(name)
        if name in self.playing:
            self.departed[key] = Departure(name, retired_at, _freeze(self.playing.pop(name)))
        else:
            self.departed[key] = Departure(name, retired_at, self._departed(key).frozen)

    def recall(self, name: str) -> Character:
        """Put one of the dead back into play."""
        key = names.fold(name)
        self.playing[name] = self._departed(key).thaw()
        self.departed[key] = None
        self.playing = dict(sorted(self.playing.items(), key=lambda item: item[1].order))
        return self.playing[name]

    def branch(self) -> "World":
        """A cheap copy that still shares its characters: copy each before changing it."""
        twin = World.__new__(World)
        twin.name, twin.seed, twin.rules, twin.archive = self.name, self.seed, self.rules, self.archive
        twin.clock, twin.session, twin.added = self.clock, self.session, self.added
        twin.playing, twin.departed = self.playing.copy(), self.departed.copy()
        return twin

    def copy(self) -> "World":
        twin = self.branch()
        twin.playing = {name: character.copy() for name, character in self.playing.items()}
        return twin

    def only(self, *wanted: str) -> "World":
        """A branch with just these in play, for a question that concerns nobody else."""
        twin = self.branch()
        twin.playing = {name: character for name, character in self.playing.items() if name in wanted}
        return twin

    def detached(self, *, dead: bool) -> "World":
        """A copy that shares nothing that can be changed, and needs no archive. It leaves the retired out."""
        twin = self.branch()
        twin.rules = true_copy(self.rules)
        twin.playing = {name: true_copy(character) for name, character in self.playing.items()}
        twin.departed = {names.fold(gone.name): gone for gone in self._departures("", retired=False)} if dead else {}
        twin.archive = None
        return twin

    def _departed(self, key: str) -> Departure:
        if gone := self.departure(key):
            return gone
        raise KeyError(key)

    def _departures(self, prefix: str, *, retired: bool) -> Iterator[Departure]:
        if self.archive:
            yield from (
                gone for key, gone in self.archive.starting(prefix, retired=retired) if key not in self.departed
            )
        for key, gone in self.departed.items():
            if gone and key.startswith(prefix) and (gone.retired_at is not None) == retired:
                yield gone
