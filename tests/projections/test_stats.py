import msgspec
import pytest

import projections
from tests.support import games


@pytest.fixture
def fought(table):
    return table.given(
        "add Ann --st 12", "add Doc --hits 20 --medic-skill 80", "add Orc --st 9 --mook", "add Lurker --st 9 --hidden",
        "session start", "hit Orc chest 77 --by Ann", "hit Lurker chest 1 --by Ann",
        "hit Ann la 9 --type cut --by Lurker", "wait 7m", "cauterize Ann la",
        "session start", "rename Ann Anna", "treat Anna --roll 4",
    )  # fmt: skip


def row(stats, name):
    return next(each for each in stats.characters if each.name == name)


def test_each_count(fought):
    stats = projections.stats(fought.campaign)
    ann, doc = row(stats, "Anna"), row(stats, "Doc")
    assert (ann.blows_dealt, ann.damage_dealt, ann.kills, ann.blows_taken, ann.damage_taken) == (2, 78, 1, 1, 9)
    assert (doc.healing_given, doc.rolls, doc.luck, row(stats, "Orc").deaths) == (4, 1, 87.5, 1)
    assert [(it.name, it.damage_taken, it.healing_given) for it in stats.sessions] == [
        ("session 1", 9, 0),
        ("session 2", 0, 4),
    ]
    assert [it.text for it in stats.close_calls] == ["Anna (then Ann) was 9s from death, and was saved by Doc."]


@pytest.mark.parametrize(("session", "healing", "damage"), [("last", 4, 0), (1, 0, 9), ("1-2", 4, 9)])
def test_by_session(fought, session, healing, damage):
    total = projections.stats(fought.campaign, session=session).total
    assert (total.healing_given, total.damage_taken) == (healing, damage)


def test_the_players_get_no_npc_and_no_number_of_one(fought):
    stats = projections.stats(fought.campaign, for_players=True)
    assert [(it.name, it.blows_dealt, it.damage_dealt) for it in stats.characters] == [
        ("Anna", 1, None),
        ("Doc", 0, None),
    ]
    assert (stats.close_calls[0].spare, b"Lurker" in msgspec.json.encode(stats)) == (None, False)


def test_a_low_throw_is_lucky_for_a_check_that_rolls_under_and_a_high_one_for_others(new_table):
    for game, check in {"brp": "first-aid Ann chest --skill-roll 1", "5e": "stabilize Ann --skill-roll 20"}.items():
        table = new_table(game=game).given(
            *games.cast(game), "hit Ann chest 4" if game == "brp" else "hit Ann 14", check
        )
        assert row(projections.stats(table.campaign), "Doc").luck > 95


@pytest.mark.parametrize("game", games.SHIPPED)
def test_damage_and_healing_are_counted_once_and_fair_dice_are_average(new_table, game):
    table = new_table(game=game).given(*games.cast(game), "edit Ann --armor 0" if game != "5e" else "turn")
    table.given("hit Ann 3 --by Orc", "heal Ann 2 --by Doc")
    stats = projections.stats(table.campaign)
    assert (row(stats, "Ann").damage_taken, row(stats, "Orc").damage_dealt, row(stats, "Doc").healing_given) == (
        3,
        3,
        2,
    )
    for _ in range(100):
        table.given("heal Ann all", "hit Ann 1d3 --by Bob", "turn")
    assert 42 < row(projections.stats(table.campaign), "Bob").luck < 58


def test_the_command_and_the_html(wounds):
    wounds("demo")
    assert "healing given" in wounds("-c wounds-demo.db stats")
    assert "Damage taken" in wounds("-c wounds-demo.db export --format html --session last")
    wounds.fails("-c wounds-demo.db stats --session first", "as `last`, or as a range")
