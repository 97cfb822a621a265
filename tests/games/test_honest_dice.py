"""Dice can be neither foretold nor fished for."""

from random import Random

import pytest

import projections
from ledger import Refused, forecast, read_game
from ledger.engine.dice import with_other_dice
from ledger.engine.forecast import at_worst
from ledger.engine.risk import risk
from projections.lookahead.advice import advise
from tests.support import games, random_play
from wounds.as_player import perform_as


def fading(kills_if, more="", rolls=""):
    """A game in which a plain roll, and not a check, decides whether the fallen die."""
    steps = f'{rolls}{{ roll = "save", dice = "1d20" }}, {{ if = "{kills_if}", die = "wounds" }}'
    timers = f'timers = [{{ after = "1 turn", steps = [{steps}] }}]'
    return read_game(games.small(more=f'states.dying = {{ rule = "S1", while = "hp <= 0", {timers} }}\n{more}'))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    ("kills_if", "percent"),
    [("save_roll <= 12", 60), ("save_roll > 3", 85), ("save_roll != 7", 95), ("save_roll == 7", 5)],
)
def test_a_plain_roll_that_may_kill_is_a_risk_and_no_doom(new_table, seed, kills_if, percent):
    table = new_table(game=fading(kills_if), seed=seed).given("add Ann", "hit Ann trunk 10")
    shown = table.status("Ann")
    assert (shown["doom"], shown["risk"]["percent"]) == (None, percent)
    assert at_worst(table.campaign.state(), "Ann").cause == "wounds"


@pytest.mark.parametrize("kills_if", ["save_roll <= 10 or luck_roll <= 3", "save_roll + luck_roll <= 21"])
def test_so_are_two_that_must_both_go_well(new_table, kills_if):
    game = fading(kills_if, rolls='{ roll = "luck", dice = "1d6" }, ')
    assert new_table(game=game).given("add Ann", "hit Ann trunk 10").status("Ann")["doom"] is None


def test_one_that_kills_whatever_it_shows_is_a_doom(new_table):
    assert new_table(game=fading("save_roll > 0")).given("add Ann", "hit Ann trunk 10").status("Ann")["doom"]


@pytest.mark.parametrize(("dice", "minutes"), [("random", 5), ("low", 5), ("high", 1)])
def test_a_doom_is_the_latest_that_the_dice_allow(new_table, dice, minutes):
    table = new_table(game="5e").given("add Rat --hp 5 --mook", f"house-rules dice={dice}")
    table.given("house-rules afflictions.venom.damage=1d6 afflictions.venom.every=1m", "afflict Rat venom")
    assert table.status("Rat")["doom"]["at"] == 60 * minutes


@pytest.mark.parametrize("seed", range(4))
def test_care_that_needs_a_low_plain_roll_is_advised_as_worth_a_try(new_table, seed):
    care = """stats.craft = { meaning = "Craft.", medic = true }
    [actions.tend]
    rule = "S1"
    help = "Care."
    medic = "craft"
    steps = [{ roll = "skill", dice = "1d6" }, { if = "skill_roll <= 2", heal = 5 }]"""
    table = new_table(game=fading("save_roll > 0", care), seed=seed)
    (advice,) = table.given("add Ann", "add Doc --craft 1", "hit Ann trunk 10").status("Ann")["advice"]
    assert (advice["commands"], advice["rolled"], advice["doom"]) == (("tend Ann --medic Doc",), True, None)


def outlook_of(world, name):
    doom = forecast(world, name)
    return doom, at_worst(world, name), risk(world, name), advise(world, world.playing[name], doom)


@pytest.mark.parametrize("name", ["classic", *games.SHIPPED, 1, 2, 3, 5])
def test_no_doom_risk_or_advice_depends_on_the_seed(new_table, name):
    game, random, in_danger = None if name == "classic" else games.game_for(name), Random(str(name)), 0
    table = new_table(game=game).given(*(games.cast(game.name) if game else random_play.CAST))
    table.given("house-rules afflictions.venom.damage=1d8 afflictions.venom.every=1m afflictions.venom.lasts=4m")
    for _ in range(20):
        line = games.story_line(random, game) if game else random_play.story_line(random)
        deadly = "hit Ann 11" if game else "hit Ann left-arm 8 --type cut"
        if random_play.attempt(table, random.choice([line, line, line, "afflict Ann venom", deadly])):
            world = table.campaign.state()
            for who in {"Ann", *(event.subject for event in table.receipt.events)} & world.playing.keys():
                seen = outlook_of(world, who)
                assert outlook_of(with_other_dice(world, random.randrange(99)), who) == seen
                in_danger += any(seen)
    assert in_danger or name not in ("classic", *games.SHIPPED)


@pytest.fixture
def seated(new_table):
    table = new_table(game="5e").given("add Ann --hp 12 --hit-dice 3d8 --player Kim", "house-rules dice=random")
    return table.given("add Doc --hp 9 --medicine -20 --player Sam", "add Eve --hp 9 --medicine -20 --player Lee")


def gives(table, player, line):
    return perform_as(table.campaign, player, table.command(line))


def test_a_player_cannot_undo_a_roll(seated):
    gives(seated.given("hit Ann 12"), "Kim", "death-save Ann")
    with pytest.raises(Refused, match="dice were rolled for that"):
        gives(seated, "Kim", "undo")
    gives(seated, "Sam", "note ouch")
    assert gives(seated, "Sam", "undo").entry


def test_nor_repeat_one_until_the_clock_has_moved(seated):
    gives(seated.given("house-rules dice=low", "hit Ann 12"), "Sam", "stabilize Ann")
    with pytest.raises(Refused, match="once the clock has moved"):
        gives(seated, "Sam", "stabilize Ann")
    gives(seated, "Lee", "stabilize Ann")
    assert gives(seated.given("wait 1s"), "Sam", "stabilize Ann").entry


def test_nor_one_that_the_referee_made_for_their_character(seated):
    with pytest.raises(Refused, match="once the clock has moved"):
        gives(seated.given("hit Ann 12", "stabilize Ann --medic Doc --skill-roll 5"), "Sam", "stabilize Ann")


def test_a_save_that_the_clock_made_does_not_count(seated):
    seated.given("hit Ann 12", "house-rules save-target=21", "turn")
    assert gives(seated, "Kim", "death-save Ann").entry


def test_nor_does_another_kind_of_care(new_table):
    table = new_table(game="brp").given(
        "add Ann --con 12 --siz 12", "add Doc --con 9 --siz 9 --medicine 9 --player Sam"
    )
    gives(table.given("house-rules dice=high", "hit Ann chest 5"), "Sam", "medicine Ann chest")
    assert gives(table, "Sam", "first-aid Ann chest").entry


def test_each_hit_die_is_a_roll_of_its_own(seated):
    seated.given("hit Ann 11")
    for _ in range(2):
        gives(seated, "Kim", "spend-hit-die Ann")
    assert projections.status(seated.campaign, "Ann").characters["Ann"].pools["hit-dice"].value == 1
