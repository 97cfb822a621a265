"""Names, scores, armour and talents in stat blocks."""

import pytest

from tests.wounds.inputs.rosters import party, sheets

GUARD = "Guard\nST 11 DX 10 HP 14 Move 5\nDR 4\n"


@pytest.mark.parametrize(
    ("block", "name", "sheet"),
    [
        ("Orc, DX14, ST10, MA 8 - 2d claws", "Orc", (10, 14, 8, None, None)),
        ("Sir Guy of the\nMarches, knight\nST 10, DX 9", "Sir Guy of the Marches", (10, 9, None, None, None)),
        ("## Giant\n\nGiants are big, and slow.\n\nST 30, DX 9", "Giant", (30, 9, None, None, None)),
        ("Al, ST 9, DX 9. Mail stops 3 hits; shield stops 2. Total: stops 5 hits.", "Al", (9, 9, None, 5, None)),
        ("Al, ST 9, DX 9\nSpells: Stone Flesh (stops 4 hits)\nArmor: 1 hit stopped", "Al", (9, 9, None, 1, None)),
        ("Al, ST 9, DX 9. Seeks a Physicker.\nTalents: Sword", "Al", (9, 9, None, None, None)),
        ("Al, ST 9\n\nThe door is stuck, ST 20 to force.\n\nArms: axe, ST 12, 2d", "Al", (9, None, None, None, None)),
        ("| Name | Cost |\n|-|-|\n| Rope | 2 |\n\nAl, ST 9, DX 9", "Al", (9, 9, None, None, None)),
    ],
)
def test_a_stat_block_is_read_as_a_person_would_read_it(add, block, name, sheet):
    add(block)
    assert party() == {name: (*sheet, False)}


@pytest.mark.parametrize(
    "text",
    [
        GUARD,
        GUARD.replace("DR 4", "DR 4 all over"),
        GUARD.replace("\n", ", "),
        GUARD.replace(" DX 10", "").replace("P ", "P: "),
    ],
)
def test_other_scores_are_read_as_a_tables_headings_or_are_said_to_be_ignored(add, text):
    assert "ignoring the scores HP and DR\n" in add(text).err
    assert (sheets()["Guard"].st, sheets()["Guard"].ma, sheets()["Guard"].armor) == (11, 5, {})


def test_a_score_can_be_mapped_like_a_column(add):
    assert add(GUARD, "--column dr=armor --column hp=st --column move=ignore").code == 0
    assert party() == {"Guard": (14, 10, None, 4, None, False)}


def test_scores_of_several_words_and_our_own_are_found(add):
    told = add("Al\nST 12, DX 9, Basic Speed 5.25, Hit Points: 14\nHits 10; Armour: 2 (leather). Medic skill 70%")
    assert told.err == "wounds: ignoring the scores Basic Speed and Hit Points\n"
    assert (party(), sheets()["Al"].hits["head"]) == ({"Al": (12, 9, None, 2, 70, False)}, 10)


@pytest.mark.parametrize(
    ("prose", "armor"),
    [
        ("Carries a potion (stops 4 hits), and would hire a Physicker.", None),
        ("Carries a charm (stops 4 hits).", None),
        ("Has a potion of stone skin, which stops 4 hits.", None),
        ("She has a potion. It stops 4 hits.", None),
        ("Carries a large shield (stops 2 hits).", 2),
        ("Carries a potion\nLeather (stops 2 hits)", 2),
        ("Wears leather (stops 2 hits) and has spare plate (stops 5 hits).", 2),
        ("Stops 5 hits, or stops 6 with a shield.", 5),
        ("Plate stops 5 hits, or stops 6 with a shield.", 5),
        ("Plate stops 5 hits (stops 6 with a shield).", 5),
        ("Plate stops 5 hits. With a shield he stops 6.", 5),
        ("Leather stops 2 hits, or chainmail stops 3.", 2),
        ("Leather (stops 2 hits) with a small shield (stops 1 hit).", 3),
        ("Chainmail, old and rusty, stops 3 hits per attack, and a shield stops 1.", 4),
        ("Its hide stops 1 hit, and stops 3 hits against fire.", 1),
        ("When it curls up, its shell stops 6 hits.", None),
        ("A cloak made from bear fur stops 1 hit from every attack.", 1),
        ("Mail stops 3 hits, and with his shield he stops 5 hits in all.", 5),
        ("Al stops 2 hits.", 2),
        ("His horse has barding (stops 3 hits)", None),
        ("His horse is old, and has barding (stops 3 hits).", None),
        ("Leather stops 2 hits. Her dog's collar stops 1 hit.", 2),
        ("Rides a horse and wears leather (stops 2 hits).", 2),
        ("Her wolf pelt stops 1 hit.", 1),
        ("Barding stops 3 hits.", 3),
        ("He stops 3 travellers a day.", None),
        ("Armor: 2 hits (leather)", 2),
        ("Armor: chainmail (3 hits stopped), large shield stops 2 hits from front.", 5),
        ("Plate stops 5 hits; plate and shield stop 7 hits.", 7),
        ("Armor: leather (stops 2 hits). His leather stops 2 hits.", 2),
    ],
)
def test_armour_is_only_what_is_worn_and_always_holds(add, prose, armor):
    add(f"Al, ST 9, DX 9\n{prose}")
    assert party() == {"Al": (9, 9, None, armor, None, False)}


@pytest.mark.parametrize(
    ("block", "skill"),
    [
        ("Al, a village physicker, ST 9, DX 9", 60),
        ("Al, ST 9, DX 9, Physicker", 60),
        ("Al, ST 9, DX 9. She is a Master Physicker.", 90),
        ("Al, ST 9, DX 9. Knows Sword, Shield and Physicker.", 60),
        ("Al, ST 9, DX 9\nTalents:\n- Sword\n- Physicker (2)\n- Literacy", 60),
        ("Al, ST 9, DX 9. Talents: Physicker. Was taught by a Master Physicker.", 60),
        ("Al, ST 9, DX 9. Talents: Sword. Would hire a\nPhysicker.", None),
        ("Al, ST 9, DX 9. Her brother is a Physicker.", None),
        ("Al, ST 9, DX 9. A Physicker treats him.", None),
        ("Al, ST 9, DX 9. He is no Physicker.", None),
        ("Al, who seeks a physicker, ST 9, DX 9", None),
        ("Al, ST 9, DX 9\nEnemies: Bob, Master Physicker", None),
        ("Al, ST 9, DX 9\nEnemies: Bob, Master Physicker\nTalents: Physicker", 60),
        ("Al, ST 9, DX 9\nNotes: brave, Physicker", 60),
    ],
)
def test_a_medic_is_one_who_has_the_talent(add, block, skill):
    add(block)
    assert party() == {"Al": (9, 9, None, None, skill, False)}


@pytest.mark.parametrize("prose", ["Armour 2 (head 4, left arm 3)", "Leather stops 2 hits (Head: 4; arms 3)."])
def test_locations_in_brackets_after_the_armour_have_their_own_armour(add, prose):
    add(f"Al\nST 9, DX 9\n{prose}")
    sheet = sheets()["Al"]
    assert (sheet.hits, [sheet.armor[it] for it in ("chest", "left-arm", "head")]) == ({}, [2, 3, 4])


def test_it_says_what_it_did_not_count(add):
    told = add("Al, ST 9, DX 9. He carries a potion (stops 4 hits), and would hire a Physicker.").err
    assert ("potion (stops 4 hits" in told, "not counting a mention of a Physicker" in told) == (True, True)


@pytest.mark.parametrize(
    ("before", "name"),
    [
        ("The guards of the keep are lazy, and\nslow to wake.\nHal\n", "Hal"),
        ("Hal\nHuman fighter\nAge 24\n", "Hal"),
        ("Hal\nHuman, age 24\n", "Hal"),
        ("Beware the dog\nName: Guard\n", "Guard"),
        ("Hal\n\nAge 24\n", "Hal"),
        ("Hal\n\nAge 24, ", "Hal"),
        ("Hal\nAge 24\n\n", "Hal"),
        ("Hal (age 24) ", "Hal"),
        ("Hal HP 14 ", "Hal"),
        ("Race: Human\nName: Hal\n", "Hal"),
        ("## Hal\n\nHe guards the gate.\n", "Hal"),
        ("## It that waits under the old bridge\n", "It that waits under the old bridge"),
        ("Guard 2\n", "Guard 2"),
        ("giant cave spider, ", "giant cave spider"),
        ("Cave bear. ", "Cave bear"),
        ("Sgt. Monk of the Watch\n", "Sgt. Monk of the Watch"),
    ],
)
def test_the_name_is_found_among_prose_and_details(add, before, name):
    add(f"{before}ST 9, DX 9")
    assert list(party()) == [name]


@pytest.mark.parametrize(
    ("text", "because"),
    [
        ("Age 24\nST 9, DX 9", "no name before its ST, only 'Age 24'"),
        ("Age 24\n\nST 9, DX 9", "no name"),
        ("Beware the dog\nGuard\nST 11 DX 10", "could be 'Beware the dog' or 'Guard': put 'Name:' before"),
        ("Human, age 24\nHal\nST 11 DX 10", "could be 'Human' or 'Hal'"),
        ("Male, 24\nST 9, DX 9", "no name"),
        ("32 points, ST 9, DX 9", "no name"),
        ("They attack at dawn.\n\nST 9, DX 9", "no name"),
        ("Wolves hunt in packs\nST 9, DX 9", "no name"),
        ("Very dangerous.\nST 9, DX 9", "no name"),
        ("Hungry and lean, they hunt at night.\nST 9, DX 9", "no name"),
        ("Al, ST 9, DX 9. A torc stops 2 hits.", "line 1: it is not clear whether 'a torc stops 2 hits' is armour"),
        ("Al, ST 9, DX 9. Its hide stops 2-3 hits.", "Al's armour is not one whole number"),
    ],
)
def test_a_block_that_is_unclear_is_refused_with_the_cause(add, text, because):
    result = add(text)
    assert (result.code, because in result.err, party()) == (1, True, {}), result.err
