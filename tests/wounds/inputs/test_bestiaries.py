"""Tables and stat blocks of the games that are files."""

from pathlib import Path

import pytest

import ledger

MARKDOWN = """# Vermin

## Cinder Moth

*Tiny elemental, unaligned*

- **Armor Class** 13
- **Hit Points** 9 (2d4 + 4)

| STR | DEX | CON | INT | WIS | CHA |
|---|---|---|---|---|---|
| 2 (\u22124) | 16 (+3) | 15 (+2) | 1 (-5) | 8 (-1) | 4 (-3) |

**Saving Throws** Con +4
**Damage Resistances** acid; slashing and piercing from weapons that aren't silvered
**Damage Immunities** fire, poison
**Condition Immunities** poisoned

### Actions

***Cocoon.*** The target is wrapped (AC 10; hp 5), and must make a DC 11 Constitution saving throw.
"""
PASTED = """Cinder Moth
Tiny elemental, unaligned
Armor Class 13
Hit Points 9 (2d4 + 4)
STR
2 (-4)
CON
15 (+2)
Damage Resistances acid; slashing and piercing
from weapons that aren't silvered
Damage Immunities fire,
poison
Actions
Cocoon. The target is wrapped.
"""
MOTH = {"hp": 9, "con": 15, "ac": 13, "hit-dice": "2d4+4", "resist": ["acid"], "immune": ["fire", "poison"]}
MOTH |= {"initiative": 0, "medicine": 0, "con-save": 2, "death-save-bonus": 0}  # the defaults
IN_FULL = {"initiative": 3, "medicine": -1, "con-save": 4, "immune": ["fire", "poison", "poisoned"]}


@pytest.mark.parametrize(
    ("text", "more"), [(MARKDOWN, IN_FULL), (PASTED, {}), (MARKDOWN.replace("\n", "\r\n"), IN_FULL)], ids=range(3)
)
def test_5e_takes_hit_points_hit_dice_con_and_the_types_and_says_what_it_left(added, text, more):
    stats, said = added("5e", text)
    assert stats == {"Cinder Moth": MOTH | more}
    assert "leaving out \"slashing and piercing from weapons that aren't silvered\" from Cinder Moth's resist" in said
    assert ("ignoring the scores STR, INT and CHA" in said) == bool(more)


def test_a_whole_pasted_bestiary_is_a_fine_file_with_only(added):
    beasts = "".join(PASTED.replace("Cinder Moth", f"Moth {a}{b}") for a in "ABCDEFGHIJ" for b in "abcdefghij")
    stats, _ = added("5e", f"# Moths\n{beasts}Broken\nHit Points 0\n", "--only 'Moth Aa' --only 'Moth Jj' --mook")
    assert stats == {"Moth Aa": MOTH, "Moth Jj": MOTH}


def test_two_blocks_with_no_name_between_them_are_refused(added):
    stats, said = added("5e", "Rat\nHit Points 2\nsome prose.\n\nHit Points 7\n")
    assert (stats, "line 5 begins another stat block" in said) == ({}, True)


@pytest.mark.parametrize(
    "scores",
    [
        "| STR | CON | SIZ |\n|--|--|--|\n| 3D6 | 3D6 | 2D6+6 |\n| 10\u201311 | 10\u201311 | 13 |",
        "STR 3D6 10-11\nCON 3D6 10-11\nSIZ 2D6+6 13",
        "| CON | 3D6 | 10-11 |\n| SIZ | 2D6+6 | 13 |",
        "STR 3D6, CON 3D6, SIZ 2D6+6",
    ],
)
def test_brp_takes_the_average_rounded_up(added, scores):
    stats, _ = added("brp", f"### Fen Hound\n\n{scores}\n\n**Hit Points** 12\n**Armor** 3-point hide\n")
    hound = stats["Fen Hound"]
    assert (hound["con"], hound["siz"], hound["hp"], set(hound["armor"].values())) == (11, 13, 12, {3})


def test_mythras_takes_the_creatures_own_body(added, wounds):
    table = "1d20 Location AP/HP\n01-06 Tail -/4\n07-16 Thorax 3/8\n17-20 Left Head 1/5"
    stats, _ = added("mythras", f"Twin Newt\nCON: 2d6+6 (13)\nSIZ: 3d6 (11)\nSkills: Endurance 46%\n{table}\n")
    newt = wounds.json("status")["characters"]["Twin Newt"]
    assert (newt["sheet"]["body"], stats["Twin Newt"]["endurance"]) == (
        {"tail": "limb", "thorax": "chest", "left-head": "head"},
        46,
    )
    assert "thorax for 5, less 3 for armour: it is at 6 of 8" in wounds("hit Twin 5 --location-roll 16")
    assert ledger.verify("campaign.db").faults == ()


def test_a_table_is_read_by_the_games_stats_and_their_other_spellings_and_updates_sheets(added, wounds):
    text = "Name,Constitution,Size,First Aid,Armour,Head armor,Luck\nAnn,14,12,60%,2,4,3\nBob,10,10,,,,\n"
    stats, said = added("brp", text)
    ann = stats["Ann"]
    assert (ann["con"], ann["siz"], ann["first-aid"], ann["armor"]["head"], ann["armor"]["chest"]) == (14, 12, 60, 4, 2)
    assert "ignoring the column Luck" in said
    Path("more.csv").write_text("Name,CON\nBob,18\n")
    assert wounds("add --from more.csv") and wounds.json("status Bob")["characters"]["Bob"]["pools"]["hp"]["max"] == 14
    assert "Ann joins" in wounds(
        "-c other.db init --game brp", f"-c other.db {wounds.json('log')['entries'][1]['command']}"
    )


@pytest.mark.parametrize(("cell", "reason"), [("many", "column HP: 'many' should be"), ("", "Rat 57 needs HP")])
def test_one_bad_row_names_itself_and_the_way_to_leave_it_out(added, wounds, cell, reason):
    rows = "".join(f"Rat {n},{cell if n == 57 else 5},cold\n" for n in range(300))
    stats, said = added("5e", f"Name,HP,Resistances\n{rows}")
    assert (stats, f"row 59, {reason}" in said, 'add --without "Rat 57"' in said) == ({}, True, True)
    wounds("add --from file.txt --without 'Rat 57'")
    assert len(wounds.json("status")["characters"]) == 299


@pytest.mark.parametrize(
    ("game", "text", "hint"),
    [
        ("red", "Name,Vigour\nAnn,30\n", "--column Vigour=hp"),
        ("5e", "Name,Life\nAnn,30\n", "--column Life=hp"),
        ("classic", "Who,ST\nAnn,9\n", "--column Who=name"),
    ],
)
def test_a_refusals_hint_names_a_column_that_is_there(added, game, text, hint):
    assert hint in added(game, text)[1]


BEAST = "Bear\nCON 12, SIZ 20\n"


@pytest.mark.parametrize(
    ("game", "text", "stat", "value"),
    [
        ("brp", BEAST + "Armor: Chain (7 points)", "armor", 7),
        ("brp", BEAST + "Armor 1-point hide\nD20 Location HP\n1-10 Forequarters 2/5", "armor", 1),
        ("brp", "Bear\nCharacteristic Roll Average\nCON 3D6×2 21\nSIZ 9", "con", 21),
        ("brp", "Bear\nCON 3D6x2\nSIZ 1,200", "siz", 1200),
        ("mythras", BEAST + "Skills: Brawn 60%, Endurance\n42%, Swim 9%", "endurance", 42),
        ("mythras", BEAST + "Skills: Brawn 60%, Ancient\nLore (Tactics) 52%, Endurance 42%", "endurance", 42),
        ("mythras", BEAST + "AP 2", "armor", None),
        ("mythras", BEAST + "| 1d20 | Location | AP | HP |\n|-|-|-|-|\n| 1-20 | Head | 3 | 8 |", "armor", 3),
        ("mythras", "Bear\nCharacteristics Attributes 1d20 Location AP/HP\nCON: 12 Move 6m 1-9 Leg 3/8\nSIZ: 9 Luck 2 10-20 Head 3/7", "armor", 3),
        ("5e", "Bear\nHit Points 9\nDamage Resistance cold", "resist", ["cold"]),
        ("5e", "Bear\nHit Points 9\nDamage Resistances cold; slashing\nPage 12 of the book.\nfrom plain blades", "resist", ["cold"]),
        ("5e", "Bear\nHit Points 9\nDamage Resistances cold; piercing,\nSlashing\nFrom plain blades", "resist", ["cold"]),
        ("5e", "Bear\nArmor Class\n12\nHit Points\n22 (4d8 + 4)\nCON\n16 (+3)", "con", 16),
        ("5e", "Bear\nHit\tPoints\t9\nCON\t16\nDire\tBear\nHit\tPoints\t30\nDamage\tImmunities\tcold", "immune", None),
        ("5e", "Bear\nHit Points 9\nGnome, Deep (Grey)\nSmall Humanoid, Neutral\nHit Points 16", "hp", 9),
    ],
    ids=range(15),
)  # fmt: skip
def test_blocks_as_books_and_pasting_leave_them(added, game, text, stat, value):
    stats, said = added(game, text + "\n")
    found = stats["Bear"].get(stat)
    assert set(found.values()) == {value} if isinstance(found, dict) else found == value, said
