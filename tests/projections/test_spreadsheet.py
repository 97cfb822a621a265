"""The CSV's severities, and what it leaves to the log."""

import csv
import io

import pytest

from ledger import read_game
from ledger.commands import Add, Note
from tests.projections.test_exports import exported, rows
from tests.support.games import small


def severities(table, **options):
    return [(it["location"], it["damage_after"], it["severity"]) for it in rows(table, **options) if it["damage_after"]]


@pytest.mark.parametrize("for_players", [False, True])
@pytest.mark.parametrize(
    ("game", "lines", "expected"),
    [
        (
            "5e",
            ["add Ann --hp 20", "hit Ann 3", "hit Ann 1", "hit Ann 8", "heal Ann 12"],
            [("", "3", "hurt"), ("", "4", "hurt"), ("", "12", "bloodied"), ("", "0", "healthy")],
        ),
        (
            "brp",
            ["add Ann --con 12 --siz 12", "hit Ann left-arm 3", "hit Ann head 1"],
            [("left-arm", "3", "disabled"), ("", "3", "disabled"), ("head", "1", "hurt"), ("", "4", "disabled")],
        ),
        (
            "red",
            ["add Ann --hp 30 --bod 6", "hit Ann body 3", "hit Ann body 20"],
            [("", "3", "minor"), ("", "23", "severe")],
        ),
    ],
)
def test_in_a_files_game_each_change_of_damage_has_its_severity(new_table, game, lines, expected, for_players):
    assert severities(new_table(game=game).given(*lines), for_players=for_players) == expected


def test_a_level_that_began_before_the_session_is_still_known(new_table):
    table = new_table(game="5e").given("add Ann --hp 20", "hit Ann 12", "session start", "note so", "hit Ann 1")
    assert severities(table, session=1) == [("", "13", "bloodied")]


def test_each_second_of_a_span_has_the_severity_of_that_second(new_table):
    table = new_table(game="5e").given(
        "add Ann --hp 8", "house-rules afflictions.venom.damage=3 afflictions.venom.every=6s"
    )
    table.given("afflict Ann venom", "wait 12s")
    assert severities(table) == [("", "3", "hurt"), ("", "6", "bloodied")]


@pytest.mark.parametrize("game", ["5e", "brp"])
def test_the_bookkeeping_of_rests_has_no_rows(new_table, game):
    table = new_table(game=game).given(*{"5e": ["add Ann --hp 9"], "brp": ["add Ann --con 9 --siz 9"]}[game])
    table.given("hit Ann 1" if game == "5e" else "hit Ann chest 1")
    changes = [it for step in table.campaign.story() for it in step.step.events if hasattr(it, "trigger")]
    told = [it for it in rows(table) if it["event"] == "state-changed"]
    assert (len(changes), len(told), told[0]["severity"] != "") == (2, 1, True)


def test_nor_has_a_games_memory_but_the_referee_has_its_secrets(new_table):
    more = 'memory.struck = "flag"\nstates.cursed = { rule = "S1", hidden = true }'
    game = read_game(small('{ set = "struck", to = "true" }, { enter = "cursed" }', more, language=2))
    table = new_table(game=game).given("add Ann", "hit Ann arm 0")
    assert [[word in exported(table, "csv", for_players=it) for word in ("struck", "cursed")] for it in (0, 1)] == [
        [False, True],
        [False, False],
    ]


def test_it_is_just_what_the_standard_writer_makes_of_its_cells(table):
    table.given(Add('Al "the" Bold, Jr', st=12), "hit Al chest 2d6 --by Zoë", Note('one\n"two", three;'))
    text, again = exported(table, "csv").removeprefix("\ufeff"), io.StringIO()
    cells = csv.reader(io.StringIO(text, newline=""), quoting=csv.QUOTE_NONNUMERIC)
    whole = ([int(it) if isinstance(it, float) else it for it in row] for row in cells)
    csv.writer(again, quoting=csv.QUOTE_NONNUMERIC).writerows(whole)
    assert again.getvalue() == text
