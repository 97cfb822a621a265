"""What every game's character sheet has. A game adds its own numbers in a subclass."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, Self, TypeAlias

from msgspec import Struct, structs

from ledger.model.bodies import Kind
from ledger.model.facts import Kit
from ledger.model.slots import slot


class Sheet(Struct, frozen=True, gc=False):
    """A character's numbers. `body` gives each location's kind, in body order."""

    saves_against: ClassVar[str] = "number"  # the name of the stat that `save_target` gives

    body: dict[str, Kind]
    npc: bool = False
    mook: bool = False
    hidden: bool = False
    medic_skill: int | None = None

    @property
    def group(self) -> str:
        """Which of `names.GROUPS` the character is in."""
        return "hidden" if self.hidden else "npcs" if self.npc else "party"

    @property
    def save_target(self) -> int | None:
        """The most that the dice of a save may total."""
        return None

    @property
    def medics_kit(self) -> Kit | None:
        return None

    @property
    def kit_runs_out(self) -> bool:
        """Whether care for one patient can leave this medic less for another."""
        return False

    def filled(self, given: Struct) -> Self:
        """Return the sheet with whatever a command gives for its fields. Raises `Refused` for one that is not valid."""
        fields = (field for field in self.__struct_fields__ if field != "body")
        return structs.replace(self, **{it: value for it in fields if (value := getattr(given, it, None)) is not None})

    def phrases(self) -> dict[str, str]:
        """Put each field into words, in the order in which they are read out."""
        own = (field for field in self.__struct_fields__ if field not in Sheet.__struct_fields__)
        return {field: f"{field.replace('_', ' ')} {getattr(self, field)}" for field in own} | {
            "medic_skill": f"medic skill {self.medic_skill}",
            "npc": "an NPC" if self.npc else "not an NPC",
            "mook": "a mook" if self.mook else "not a mook",
            "hidden": "hidden from the players" if self.hidden else "not hidden",
        }

    def notable(self) -> list[str]:
        """List the fields that are worth reading out when the character joins."""
        blank = type(self)(self.body)
        return [field for field in self.phrases() if field != "npc" and getattr(self, field) != getattr(blank, field)]

    def in_words(self, fields: Sequence[str] = ()) -> str:
        phrases = self.phrases()
        return ", ".join(phrases[field] for field in fields or self.notable())

    def caveat(self, fields: Sequence[str]) -> str:
        """Say what the referee should know about these fields, in a sentence; or nothing."""
        return ""


if TYPE_CHECKING:
    AnySheet: TypeAlias = Sheet
else:
    AnySheet = slot(Sheet)
