"""The part of a character sheet that every game shares. A game adds its own numbers in a subclass."""

from collections.abc import Iterable, Sequence
from typing import Self, TypeAlias

from msgspec import Struct, json, structs

from ledger.model.bodies import Kind
from ledger.model.names import NPCS, PARTY
from ledger.model.slots import PerGame

SEAT = ("side", "player", "alias")  # the fields that say where a character sits at the table
_MOST_KEPT = 256
_IN_WORDS: dict[object, str] = {}  # a sheet is slow to put into words, and foes come in the same few kinds


class Sheet(Struct, frozen=True, gc=False):
    """A character's numbers. `body` gives each location's kind, in body order.

    `side` is None for the usual one: see `team`. `alias` is the name by which the players know an NPC.
    """

    body: dict[str, Kind]
    npc: bool = False
    mook: bool = False
    hidden: bool = False
    medic_skill: int | None = None
    side: str | None = None
    player: str | None = None
    alias: str | None = None

    @property
    def team(self) -> str:
        """The side that the character is on."""
        return self.side or (NPCS if self.npc else PARTY)

    @property
    def watched(self) -> bool:
        """Whether the table cares if the character lives: a hero, or an ally of theirs."""
        return not self.npc or self.side == PARTY

    @property
    def group(self) -> str:
        """Which of `names.GROUPS` the character is in."""
        return "hidden" if self.hidden else PARTY if self.team == PARTY else NPCS if self.npc else self.team

    def skill(self, name: str | None) -> int | None:
        """Return a medic's skill: the one that is named, in a game that has several, or else the best."""
        return self.medic_skill

    @property
    def ways_to_attend(self) -> list[dict[str, str]]:
        """The game's own options of `rest` for this medic: first the usual ones, then any that are worth comparing."""
        return [{}]

    @property
    def care_is_limited(self) -> bool:
        """Whether this medic's care of one patient, as they attend a span, can leave less for another."""
        return self.has_supplies

    @property
    def has_supplies(self) -> bool:
        """Whether any care that this medic gives uses up something that another patient may need."""
        return False

    def filled(self, given: Struct) -> Self:
        """Return the sheet updated with the fields that a command gives. Raises `Refused` for an invalid value."""
        fields = (field for field in self.__struct_fields__ if field not in ("body", *SEAT))
        return structs.replace(self, **{it: value for it in fields if (value := getattr(given, it, None)) is not None})

    def phrases(self) -> dict[str, str]:
        """Return a phrase for each field, in the order in which they are read out."""
        own = (field for field in self.__struct_fields__ if field not in Sheet.__struct_fields__)
        return (
            {field: f"{field.replace('_', ' ')} {getattr(self, field)}" for field in own}
            | {
                "medic_skill": f"medic skill {self.medic_skill}",
                "npc": "an NPC" if self.npc else "not an NPC",
                "mook": "a mook" if self.mook else "not a mook",
                "hidden": "hidden from the players" if self.hidden else "not hidden",
            }
            | self.seat_in_words()
        )

    def seat_in_words(self) -> dict[str, str]:
        return {
            "side": "with the party" if self.team == PARTY else f"on the side of {self.team}",
            "player": f"played by {self.player or 'nobody'}",
            "alias": f"known to the players as {self.alias}" if self.alias else "known by name",
        }

    def notable(self, fields: Iterable[str]) -> list[str]:
        """Pick the fields that are worth reading out when the character joins."""
        blank = type(self)(self.body)
        return [field for field in fields if field != "npc" and getattr(self, field) != getattr(blank, field)]

    def in_words(self, fields: Sequence[str] = ()) -> str:
        if (told := _IN_WORDS.get(key := (type(self), json.encode(self), *fields))) is None:
            if len(_IN_WORDS) >= _MOST_KEPT:
                _IN_WORDS.clear()
            phrases = self.phrases()
            told = _IN_WORDS[key] = ", ".join(phrases[field] for field in fields or self.notable(phrases))
        return told

    def caveat(self, fields: Sequence[str]) -> str:
        """Return a sentence that warns the referee about these fields, or an empty string."""
        return ""


AnySheet: TypeAlias = PerGame[Sheet]
