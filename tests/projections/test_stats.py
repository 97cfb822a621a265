import msgspec
import pytest

import projections
from ledger import read_game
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
    assert (doc.healing_given, doc.rolls, doc.luck, row(stats, "Orc").deaths) == (4, 1, 88, 1)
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
    table = new_table(game=game).given(*games.cast(game), "edit Ann --armor 0" if not game.startswith("5e") else "turn")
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


# By game: lines that leave Ann hurt, Doc's care for her, and what it heals. She then heals with time.
CARE = {
    "classic": (["house-rules dice=low", "hit Ann chest 12"], "treat Ann", 1),
    "brp": (["house-rules dice=low", "hit Ann chest 6"], "first-aid Ann chest", 4),
    "mythras": (["house-rules dice=low", "hit Ann chest 6"], "first-aid Ann chest", 1),
    "5e": (["house-rules dice=high", "hit Ann 14"], "stabilize Ann", 0),
    "5e-2024": (["house-rules dice=high", "hit Ann 14"], "stabilize Ann", 0),
    "red": (["house-rules dice=high", "hit Ann 19"], "stabilize Ann", 1),
}
REGROWTH = "house-rules afflictions.regrowth.heals=1 afflictions.regrowth.every=1m afflictions.regrowth.lasts=1m"


@pytest.fixture(params=["classic", *games.SHIPPED])
def hurt(request, new_table):
    """A table where Ann is hurt, the line of Doc's care, and what that heals."""
    game = request.param
    classic = "add Ann --st 20", "add Bob --st 20", "add Doc --st 9 --medic-skill 80"
    blows, care, healed = CARE[game]
    return new_table(game=game).given(*classic if game == "classic" else games.cast(game), *blows), care, healed


def credit(table):
    """The healing given by Ann, Bob and Doc, which must be all of the party's."""
    stats = projections.stats(table.campaign)
    given = tuple(row(stats, name).healing_given for name in ("Ann", "Bob", "Doc"))
    assert stats.total.healing_given == sum(given)
    return given


def healings(table):
    """The moment and the amount of each healing that the last command brought."""
    found = ((event.at, table.campaign.game.gist(event).healed) for event in table.receipt.events)
    return [(at, healed) for at, healed in found if healed]


@pytest.mark.parametrize(
    "later",
    [["rest 8d"], [REGROWTH, "afflict Ann regrowth", "wait 1m"], ["heal Ann all"], ["heal Ann all --by Bob"]],
    ids=["rest", "a timer", "nobody's hand", "another's hand"],
)
def test_a_carer_is_not_credited_with_the_healing_of_a_later_entry(hurt, later):
    table, care, healed = hurt
    assert credit(table.given(care)) == (0, 0, healed)
    since = sum(amount for _, amount in healings(table.given(*later)))
    assert since > 0
    assert credit(table) == (0, since if "Bob" in later[-1] else 0, healed)


def test_a_medic_is_not_credited_with_what_rest_heals_later_in_the_span(hurt):
    table, _, healed = hurt
    classic = table.campaign.game.name == "classic"  # whose medic would give care again after a day
    table.given(*["rest 12h", "rest 23h --medic Doc"] if classic else ["rest 8d --medic Doc"])
    assert sum(amount for _, amount in healings(table)) > healed
    assert credit(table) == (0, 0, healed)


def test_a_medic_is_not_credited_with_what_a_timer_heals_later_in_the_span(hurt):
    table, _, healed = hurt
    table.given(REGROWTH, "afflict Ann regrowth", "wait 1m --medic Doc")
    assert healings(table)[-1] == (60, 1)
    assert credit(table) == (0, 0, healed)


def test_daily_care_is_told_apart_from_the_rest_that_heals_in_the_same_second(table):
    table.given("add Ann --st 20", "add Bob --st 20", "add Doc --st 9 --medic-skill 80", *CARE["classic"][0])
    assert healings(table.given("rest 1d --medic Doc")) == [(0, 1), (86400, 1), (86400, 2)]
    assert credit(table) == (0, 0, 3)


def test_a_carer_is_not_credited_with_the_rest_that_their_care_lets_count(new_table):
    night = 'rests.night = { rule = "S1", lasts = "1h", once_in = "1d", while = "hp > 0", steps = [{ heal = 20 }] }'
    table = new_table(game=read_game(games.small(more=night, language=2)))
    table.given("add Ann --might 14", "add Bob", "add Doc", "hit Ann trunk 14", "rest 2h", "heal Ann 1 --by Doc")
    assert (healings(table), credit(table)) == ([(7200, 1), (7200, 13)], (0, 0, 1))


def test_two_medics_who_take_turns_in_one_span_are_each_credited_with_their_own(new_table):
    table = new_table(game="brp").given(*games.cast("brp"), "house-rules dice=low", "edit Bob --first-aid 50")
    table.given("hit Ann chest 4", "hit Ann head 3", "wait 1m --medic Doc --medic Bob")
    assert (healings(table), credit(table)) == ([(0, 2), (0, 3)], (0, 3, 2))


def test_the_command_and_the_html(wounds):
    wounds("demo")
    assert "healing given" in wounds("-c wounds-demo.db stats")
    assert "Damage taken" in wounds("-c wounds-demo.db export --format html --session last")
    wounds.fails("-c wounds-demo.db stats --session first", "as `last`, or as a range")
