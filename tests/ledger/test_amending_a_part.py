"""Amending only some fields of an entry, and moving care with its blow."""

import pytest

from ledger import read_command, spell, verify
from tests.support import games


@pytest.fixture
def struck(table):
    cast = "add Ann --hits 20", "add Bob --hits 20", "add Doc --hits 20 --medic-skill 80"
    return table.given(*cast, "hit Ann chest 10 --weapon sword --by Orc")


def standing(table, entry):
    return " + ".join(spell(passage.step.command) for passage in table.campaign.steps_of(entry))


@pytest.mark.parametrize(
    ("part", "whole"),
    [
        ("--damage 7", "hit Ann chest 7 --weapon sword --by Orc"),
        ("--name bo --location=ll", "hit Bob left-leg 10 --weapon sword --by Orc"),
        ("--by Sir Aldric --damage 1d4", 'hit Ann chest 1d4 --weapon sword --by "Sir Aldric"'),
        ("--no-weapon --type CLUB", "hit Ann chest 10 --type club --by Orc"),
        ("--note oops", "hit Ann chest 10 --weapon sword --by Orc"),
    ],
)
def test_a_part_keeps_the_rest_and_the_log_has_the_whole(struck, part, whole):
    struck.when(f"amend 5 {part}")
    assert (standing(struck, 5), spell(struck.receipt.command)) == (whole, f"amend 5 {whole}")


def test_the_library_and_json_take_a_part(struck):
    struck.campaign.amend(5, damage=3)
    struck.when(read_command({"command": "amend", "entry": 5, "new": {"by": None}}))
    assert standing(struck, 5) == "hit Ann chest 3 --weapon sword"


@pytest.mark.parametrize(
    ("line", "because"),
    [
        ("amend 5 --medic Doc", "`hit`, which has no --medic: it has --name"),
        ("amend 5 --damage", "--damage needs a value"),
        ("amend 5 --no-damage", "hit needs damage"),
        ("amend 9 --damage 1", "no entry 9"),
        ("amend 1 --name Other", "entry 1 begins the campaign"),
    ],
)
def test_a_part_that_does_not_fit_is_refused(struck, line, because):
    struck.refuses(line, because)


def test_a_part_of_a_cut_span_keeps_its_whole_length(struck):
    struck.given("wait 1h", "insert --time 'Day 1 00:20' note hello", "amend 6 --medic Doc")
    assert standing(struck, 6) == "wait 20m --medic Doc + wait 40m --medic Doc"
    assert struck.when("amend 6 --until 02:00").clock == 7200


def test_a_whole_line_says_what_it_dropped(struck):
    said = [it.text for it in struck.account("amend 5 hit Ann chest 4").changes if it.kind == "dropped"]
    assert said == ["The new command leaves out --weapon sword and --by Orc."]


def test_care_stays_behind_and_that_is_said(struck):
    told = struck.given("treat Ann chest").account("amend 5 --name Bob")
    assert [it.kind for it in told.changes if it.kind in ("set-aside", "care")] == ["set-aside", "care"]


@pytest.mark.parametrize(("part", "place"), [("--name Bob", "Bob.chest"), ("--location abdomen", "Ann.abdomen")])
def test_care_moves_with_its_dice_as_one_action(struck, part, place):
    left = struck.given("treat Ann chest").status("Ann.chest")["damage"]
    told = struck.account(f"amend 5 {part} --with-care")
    assert not {"set-aside", "care"} & {it.kind for it in told.changes}
    struck.then(place, damage=left).then("Ann.chest", damage=0).when("undo").then("Ann.chest", damage=left)
    assert verify(struck.campaign.path).faults == ()


@pytest.mark.parametrize("game", games.SHIPPED)
def test_a_part_works_in_every_game(new_table, game):
    table = new_table(game=game).given(*games.cast(game))
    blow = table.entry("hit Ann 5 --by Orc")
    table.when(f"amend {blow} --name Bob --damage 6")
    assert [table.campaign.character(name).hurt for name in ("Ann", "Bob")] == [False, True]
    assert standing(table, blow).endswith("6 --by Orc")


def test_a_games_own_care_moves_too(new_table):
    table = new_table(game="5e").given(*games.cast("5e"))
    blow = table.entry("hit Ann 14")
    table.given("stabilize Ann --skill-roll 19", f"amend {blow} --name Bob --with-care")
    assert standing(table, blow + 1).startswith("stabilize Bob")


def test_healing_that_has_nothing_left_to_heal_moves_too(struck):
    struck.given("heal Ann chest 3", "amend 5 --name Bob --with-care").then("Bob.chest", damage=7)
