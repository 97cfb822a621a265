"""Commands that set the table."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct, field

from ledger.commands.base import Command, Name, Number, Positive, Text, Word, Words, argument, option
from ledger.values import facts, limits

_Setting: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.SETTING_LENGTH)]
Settings: TypeAlias = Annotated[
    dict[Word, _Setting | bool | int | float],
    Meta(max_length=limits.WEAPONS + 10 * limits.AFFLICTIONS + 200),
    argument("House rules; or preset=gritty or preset=heroic, for a ready set.", "KEY=VALUE"),
]
_Hits: TypeAlias = Annotated[Positive | Text | None, option("Base hits: 23, or 23,head=12,chest=35.", "SPEC")]
_St: TypeAlias = Annotated[Positive | None, option("Strength.", "N")]
_Dx: TypeAlias = Annotated[Number | None, option("Dexterity.", "N")]
_Ma: TypeAlias = Annotated[Number | None, option("Movement allowance.", "N")]
_Armor: TypeAlias = Annotated[Number | Text | None, option("Damage stopped: 2, or 2,head=0.", "SPEC")]
_Skill: TypeAlias = Annotated[Annotated[int, Meta(ge=1, le=100)] | None, option("Medic skill, 1 to 100.", "N")]
_Kit: TypeAlias = Annotated[facts.Kit | None, option("The medic's kit; basic on a new sheet.")]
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
_Title: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.TITLE_LENGTH)]
_NPC = "Not a player's character: players do not see its numbers, and the --medic of a rest passes it by."


class Init(Command, frozen=True, tag="init"):
    """Start a campaign in a new file."""

    example = 'init --name "The Salt Road"'
    name: Annotated[Word | None, option("The campaign's name.", "TEXT", "line")] = None
    seed: Annotated[
        Annotated[int, Meta(ge=0, le=limits.SEED)] | None, option("The seed of the dice; random if left out.", "N")
    ] = None
    house_rules: Settings = field(default_factory=dict)


class Add(Command, frozen=True, tag="add"):
    """Add a character, with base hits, ST or both."""

    example = "add Merv --hits 20 --medic-skill 80 --kit doctor"
    name: Annotated[Word, argument("The new character's name.", "NAME", "line")]
    hits: _Hits = None
    st: _St = None
    dx: _Dx = None
    ma: _Ma = None
    armor: _Armor = None
    medic_skill: _Skill = None
    kit: _Kit = None
    hits_per_point: _Scale = None
    body: _Body = None
    npc: Annotated[bool, option(_NPC)] = False
    count: Annotated[
        Annotated[int, Meta(ge=1, le=limits.CHARACTERS_IN_PLAY)] | None, option("Add so many: Orc1, Orc2, ...", "N")
    ] = None
    first: Annotated[
        Annotated[int, Meta(ge=1, le=10**9)] | None,
        option("The first number of --count; left out, the next after the highest used.", "N"),
    ] = None
    mook: Annotated[bool, option("An NPC who dies at ST 0 or at a severe wound, and neither bleeds nor festers.")] = (
        False
    )
    hidden: Annotated[bool, option("An NPC of whom the players learn nothing until `reveal`.")] = False
    bloodless: Annotated[bool, option(_BLOODLESS)] = False
    size: _Size = None
    supplies: _Supplies = None


class RosterRow(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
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


class AddRoster(Command, frozen=True, tag="add roster"):
    """Add a whole party, and update the sheets of those who are there already."""

    example = "add --from party.csv"
    rows: Annotated[
        tuple[RosterRow, ...], Meta(min_length=1, max_length=limits.CHARACTERS_IN_PLAY), option("A row a character.")
    ]


class Edit(Command, frozen=True, tag="edit"):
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
    npc: Annotated[bool | None, option(_NPC)] = None
    berserk: Annotated[bool | None, option("Berserk: cannot be stunned.")] = None
    lotus: Annotated[bool | None, option("On flaming lotus: cannot be stunned.")] = None
    bloodless: Annotated[bool | None, option(_BLOODLESS)] = None
    size: _Size = None
    supplies: _Supplies = None


class Rename(Command, frozen=True, tag="rename"):
    """Give a character a new name. They keep their wounds and their history."""

    example = "rename Orc2 Grak"
    old: Annotated[Word, argument("The character.", "OLD", "character")]
    new_name: Annotated[Word, argument("The new name.", "NEW", "line")]


class Reveal(Command, frozen=True, tag="reveal"):
    """Let the players know of a hidden NPC, and of what it has done."""

    example = "reveal Assassin"
    name: Name


class Retire(Command, frozen=True, tag="retire"):
    """Take characters out of the story. They leave `status`, and keep their histories."""

    example = "retire Orc1 Orc2"
    names: Annotated[Words, argument("Those who leave.", "NAME", "character")]


class SetHouseRules(Command, frozen=True, tag="house-rules"):
    """Change house rules from now on. A change acts at once on running timers, and can kill."""

    example = "house-rules natural_healing=2 tourniquet_interval=20m weapons.whip=cut"
    changes: Settings


class StartSession(Command, frozen=True, tag="session start"):
    """Begin a session of play."""

    example = 'session start "The bridge"'
    title: Annotated[_Title | None, argument("Its title.", role="line")] = None


class Note(Command, frozen=True, tag="note"):
    """Write something into the story."""

    example = 'note "The arrow was barbed" --about Peter --secret'
    text: Annotated[Text, argument("What to write.")]
    about: Annotated[Word | None, option("Whose history it belongs in.", "NAME", "character")] = None
    secret: Annotated[bool, option("Keep it from the players.")] = False
