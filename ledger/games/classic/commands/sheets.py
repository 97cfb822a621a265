"""Commands that add characters and edit their sheets."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from ledger.games.classic.values import Kit
from ledger.model import limits
from ledger.model.commands.base import Name, Number, Positive, Text, Word, argument, option
from ledger.model.commands.setup import NPC_HELP, NewCharacter, Roster, Seating, SheetCommand

_Hits: TypeAlias = Annotated[
    Positive | Text | None, option("Base hits: 23, or 23,head=12,chest=35.", "SPEC", printed=("Base hits",))
]
_St: TypeAlias = Annotated[Positive | None, option("Strength.", "N", printed=("Strength",))]
_Dx: TypeAlias = Annotated[Number | None, option("Dexterity.", "N", printed=("Dexterity",))]
_Ma: TypeAlias = Annotated[Number | None, option("Movement allowance.", "N")]
_Armor: TypeAlias = Annotated[
    Number | Text | None, option("Damage stopped: 2, or 2,head=0.", "SPEC", printed=("Armour",))
]
_Skill: TypeAlias = Annotated[
    Annotated[int, Meta(ge=1, le=100)] | None, option("Medic skill, 1 to 100.", "N", printed=("Medic",))
]
_Kit: TypeAlias = Annotated[Kit | None, option("The medic's kit; basic on a new sheet.")]
_Scale: TypeAlias = Annotated[Positive | None, option("How much damage makes one point of ST.", "N")]


_Body: TypeAlias = Annotated[
    Text | None,
    option(
        "quadruped, winged, serpent; or its own locations, each a head, chest, abdomen or limb.", "LOCATION:KIND,..."
    ),
]


_Size: TypeAlias = Annotated[
    Annotated[int, Meta(ge=1, le=limits.SIZE)] | None,
    option("For a large creature: a blow needs N times the damage to have the same effects.", "N"),
]


_Supplies: TypeAlias = Annotated[
    Number | None, option("The treatments left in the kit; left out, it never runs out.", "N")
]
_BLOODLESS = "Never bleeds, and loses no fluid."


class Add(NewCharacter, frozen=True, tag="add"):
    """Add a character, with base hits, ST or both."""

    example = "add Merv --hits 20 --medic-skill 80 --kit doctor"
    hits: _Hits = None
    st: _St = None
    dx: _Dx = None
    ma: _Ma = None
    armor: _Armor = None
    medic_skill: _Skill = None
    kit: _Kit = None
    hits_per_point: _Scale = None
    body: _Body = None
    bloodless: Annotated[bool, option(_BLOODLESS)] = False
    size: _Size = None
    supplies: _Supplies = None


class RosterRow(Seating, frozen=True):
    """One character of a roster. `row` is its place in the spreadsheet, for messages."""

    name: Annotated[Word, argument("The character's name.", "NAME")]
    hits: _Hits = None
    st: _St = None
    dx: _Dx = None
    ma: _Ma = None
    armor: _Armor = None
    medic_skill: _Skill = None
    kit: _Kit = None
    hits_per_point: _Scale = None
    body: _Body = None
    npc: bool | None = None
    row: Annotated[int, Meta(ge=1, le=limits.INPUT_FILE_BYTES)] | None = None
    mook: bool | None = None
    hidden: bool | None = None
    bloodless: bool | None = None
    size: _Size = None
    supplies: _Supplies = None


class AddRoster(Roster, frozen=True, tag="add roster"):
    """Add a whole party, and update the sheets of those who are there already."""

    example = "add --from party.csv"
    rows: Annotated[
        tuple[RosterRow, ...], Meta(min_length=1, max_length=limits.CHARACTERS_IN_PLAY), option("A row a character.")
    ]


class Edit(SheetCommand, frozen=True, tag="edit"):
    """Change a sheet. It acts at once on present damage, and can kill."""

    example = "edit Peter --hits head=12 --armor 2"
    name: Name
    hits: _Hits = None
    st: _St = None
    dx: _Dx = None
    ma: _Ma = None
    armor: _Armor = None
    medic_skill: _Skill = None
    kit: _Kit = None
    hits_per_point: _Scale = None
    npc: Annotated[bool | None, option(NPC_HELP)] = None
    berserk: Annotated[bool | None, option("Berserk: cannot be stunned.")] = None
    lotus: Annotated[bool | None, option("On flaming lotus: cannot be stunned.")] = None
    bloodless: Annotated[bool | None, option(_BLOODLESS)] = None
    size: _Size = None
    supplies: _Supplies = None
