"""The fields that a game's roster can fill, and the labels that stand for them."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ledger.engine.game import Game
from ledger.model import names
from ledger.model.bodies import DEFAULT_BODY, KNOWN_LOCATIONS
from ledger.model.commands.fields import Field, fields_of

ROSTER = "add roster"
# On another game's sheet these can mean something else, so each is taken only where it fits.
_LIKELY = {"str": "st", "dex": "dx", "move": "ma", "movement": "ma"}
_LIKELY_FIELDS = ("mook", "hidden", "bloodless", "size", "supplies", "side", "ally", "alias")
_PAIRS = {"arms": ("left-arm", "right-arm"), "legs": ("left-leg", "right-leg")}


class Meaning(NamedTuple):
    """The field that a label fills, for these `locations` if it has any. One that is not `sure` is a guess."""

    field: str
    locations: tuple[str, ...] = ()
    sure: bool = True


class Vocabulary:
    """`fields` and `measures` go by their slugs. `by_location` are the fields that have a number for each location."""

    def __init__(self, game: Game) -> None:
        self.game = game
        fields = (it._replace(name=it.key) for it in fields_of(game.commands["add"]) if it.name != "first")
        self.fields = {names.slug(it.name): it for it in fields}
        self.measures = tuple(map(names.slug, game.setup.measures))
        self.by_location = [key for key, it in self.fields.items() if it.metavar == "SPEC"]
        printed = {names.slug(label): key for key, it in self.fields.items() for label in it.printed}
        spelled = {label: key for key, it in self.fields.items() for label in _spellings(it)}
        self.also_called = {"character": "name", "character-name": "name"} | printed | spelled
        self.usual = self.meanings(())

    def meanings(self, own_locations: Iterable[str]) -> dict[str, Meaning]:
        """Return what each heading means, once `also_called` has been applied to it."""
        meanings = {key: Meaning(it, sure=False) for key, it in _LIKELY.items() if it in self.fields}
        surely = {*(self.game.setup.locations or DEFAULT_BODY), *own_locations}
        for name, held in (_PAIRS | {location: (location,) for location in KNOWN_LOCATIONS | surely}).items():
            for field in self.by_location:
                labels = [f"{name}-{label}" for label, key in self.also_called.items() if key == field]
                bare = [name, name.replace("-", "")] if field in self.measures else []
                meanings |= dict.fromkeys([*bare, *labels], Meaning(field, held, name in surely))
        return meanings | {key: Meaning(key, sure=key not in _LIKELY_FIELDS) for key in self.fields}

    def takes_a_sign(self, field: Field) -> bool:
        """Return whether `+2` can only mean 2 for a field: a bonus that can be negative, or armour, which adds to none.

        For any other it is a modifier or a change, and not the score.
        """
        key = names.slug(field.name)
        return not field.is_never_negative or (key in self.by_location and key not in self.measures)

    @property
    def measures_in_words(self) -> str:
        return names.listing([names.label(it) for it in self.measures], "or")

    @property
    def header(self) -> str:
        """An example of a table's header."""
        return ",".join(["Name", *map(names.label, self.measures)])


@lru_cache(32)
def vocabulary_of(game: Game) -> Vocabulary:
    return Vocabulary(game)


def _spellings(field: Field) -> list[str]:
    return [names.slug(field.name), field.name.replace("_", ""), *(flag.removeprefix("--") for flag in field.also)]
