"""A hidden state is the referee's secret."""

import re

import msgspec
import pytest

import projections
from ledger import Refused, read_game
from tests.games.test_version_2 import D6, ill
from tests.support.games import small
from wounds.as_player import perform_as


@pytest.fixture
def playing(new_table):
    return lambda *parts: new_table(game=read_game(small(*parts, language=2))).given("add Ann")


def all_that_is_shown(campaign, **who):
    read = [list(projections.replay(campaign, **who)), projections.stats(campaign, **who)]
    read += [projections.status(campaign, at=entry, **who) for entry in range(1, campaign.newest() + 1)]
    for each in campaign.state().cast():
        read += [projections.history(campaign, each.name, **who), projections.states(campaign, each.name, **who)]
        read += [projections.autopsy(campaign, each.name, **who)] if each.death else []
    exports = [projections.export(campaign, it, **who) for it in ("csv", "md", "html", "digest")]
    return msgspec.json.encode(read).decode() + b"".join(map(b"".join, exports)).decode()


@pytest.mark.parametrize("keys", ["", "incapacitated = true,", "unconscious = true,", "lasting = true,"])
@pytest.mark.parametrize("end", ["wait 1h", "cure Ann,Orc ill", "heal Ann,Orc all", "heal Ann,Orc arm 1 --close"])
def test_the_referee_sees_it_and_the_players_never_do(playing, keys, end):
    more = ill('{ die = "wounds" }', more=f"hidden = true, signs = 'a pallor', penalties.curse = -4, {keys}")
    table = playing('{ enter = "ill" }', more).given("add Orc --npc", "hit Orc arm 0", "hit Ann arm 0")
    assert table.told[1] == "Ann is ill (hidden): a pallor."
    assert [mark["name"] for mark in table.status("Ann")["marks"]] == ["ill (hidden)"]
    seen = projections.status(table.campaign, for_players=True).characters
    assert [it.incapacitated for it in seen.values()] == [keys.startswith(("inc", "unc"))] * 2
    table.given(end).then("Ann", alive=end != "wait 1h")
    assert not re.search(r"\bill\b|pallor|curse", all_that_is_shown(table.campaign, for_players=True))


def test_a_correction_and_an_autopsy_tell_the_referee_of_it(playing):
    table = playing('{ enter = "ill" }', ill('{ die = "wounds" }', more="hidden = true,"))
    changes = table.given("hit Ann arm 0", "cure Ann ill").account("retract 4").changes
    assert "Ann: conditions ill (hidden) (was none)." in [it.text for it in changes]
    report = projections.autopsy(table.given("wait 1h").campaign, "Ann")
    assert [move.to for move in projections.states(table.campaign, "Ann").moves] == ["ill", "dead"]
    assert "Ann is ill (hidden)." in [line.text for line in report.outline]


def test_players_learn_nothing_of_a_hidden_state_or_of_a_value_that_is_not_told(playing):
    more = ill(
        '{ roll = "rot", dice = "1d6" }, { say = "the rot spreads" }', more="hidden = true, penalties.curse = -4,"
    )
    more += '\nstates.cut = { carries = { what = "text", kills = "time" }, called = "{what}" }'
    table = playing('{ enter = "ill" }, { enter = "cut", with = { what = "\'a gash\'", kills = 7717 } }', more)
    table.given("hit Ann arm 0", "wait 1m")

    def everything(**who):
        read = projections.status(table.campaign, **who), projections.history(table.campaign, "Ann", **who)
        return msgspec.json.encode(read).decode() + b"".join(projections.export(table.campaign, "csv", **who)).decode()

    marks = ["rot roll", "rot spreads", "curse", "7717", "a gash"]
    assert [it for it in marks if it in everything()] == marks
    assert [it for it in marks if it in everything(for_players=True)] == ["a gash"]


def test_the_rolls_of_a_hidden_state_are_not_in_the_players_autopsy_or_luck(playing):
    steps = '{ roll = "rot", check = "c" }, { die = "wounds" }'
    table = playing('{ enter = "ill" }', f"{ill(steps, more='hidden = true,')}\n{D6.replace('DICE', '1d6')}")
    table.given("hit Ann arm 0", "wait 1h")

    def rolls(**who):
        return len(projections.autopsy(table.campaign, "Ann", **who).rolls), projections.stats(
            table.campaign, **who
        ).total.rolls

    assert (rolls(), rolls(for_players=True)) == ((1, 1), (0, 0))


def test_players_do_not_hear_of_an_action_that_only_gives_it(playing):
    more = (
        ill("{ wound = 1 }", more="hidden = true,")
        + """
    routines.catch = [{ roll = "germs", dice = "1d6" }, { say = "a cough" }, { enter = "ill" }]
    actions.infect = { rule = "S1", help = "x", says = "{who} is exposed", steps = [{ do = "catch" }] }
    actions.bite = { rule = "S1", help = "x", says = "{who} is bitten", steps = [{ wound = 1 }, { enter = "ill" }] }"""
    )
    table = playing("{ wound = 1 }", more).given("add Orc --npc", "infect Ann,Orc", "bite Ann", "wait 2m")
    marks = ["exposed", "germs", "cough", "infect Ann", "bitten"]
    assert [it for it in marks[:3] if it in all_that_is_shown(table.campaign)] == marks[:3]
    assert [it for it in marks if it in all_that_is_shown(table.campaign, for_players=True)] == ["bitten"]


@pytest.mark.parametrize(
    "roll", ['plus = "7700 + penalties.luck"', 'against = "7700 + penalties.luck"', 'dice = "dice(n, 6)"']
)
def test_the_arithmetic_of_a_roll_does_not_give_it_away(playing, roll):
    steps = f'{{ enter = "ill" }}, {{ let = "n", be = "17 if ill else 1" }}, {{ roll = "r", check = "c", {roll} }}'
    more = ill("{ wound = 1 }", more="hidden = true, penalties.luck = 17,") + f"\n{D6.replace('DICE', '1d6')}"
    campaign = playing(steps, more).given("hit Ann arm 0").campaign
    for_referee, for_players = all_that_is_shown(campaign), all_that_is_shown(campaign, for_players=True)
    assert [bool(re.search("7717|17d6", it)) for it in (for_referee, for_players)] == [True, False]
    assert "Ann's r roll" in for_players


def test_its_harm_cites_no_rule_of_its_own_to_the_players(playing):
    more = (
        ill("{ wound = 1 }", more="hidden = true, unconscious = true,").replace("S1", "P77")
        + '\nrules.P77 = { title = "Pox", text = "x" }'
    )
    campaign = playing('{ enter = "ill" }', more).given("hit Ann arm 0", "wait 30m").campaign
    assert "P77" in all_that_is_shown(campaign)
    assert not re.search("P77|Pox", all_that_is_shown(campaign, for_players=True))


def test_players_hear_no_false_number_for_a_roll_that_it_may_change(playing):
    more = ill("{ wound = 1 }", more="hidden = true, penalties.luck = -2,")
    campaign = (
        playing('{ roll = "rally", dice = "1d6", plus = "5 + penalties.luck" }', more).given("hit Ann arm 0").campaign
    )
    assert ["rally" in all_that_is_shown(campaign, for_players=it) for it in (False, True)] == [True, False]


def test_players_cannot_learn_who_has_it_by_trying_care(playing):
    more = (
        ill("{ wound = 1 }", more="hidden = true, penalties.luck = -2,")
        + """
    stats.craft = { medic = true }
    actions.purge = { rule = "S1", medic = "craft", steps = [{ leave = "ill" }] }
    actions.salve = { medic = "craft", needs = [{ that = "ill", otherwise = "no" }], steps = [{ heal = 1 }] }
    actions.dose = { medic = "craft", steps = [{ if = "ill", then = [{ leave = "ill" }, { heal = 1 }] }] }
    actions.bind = { rule = "S1", medic = "craft", steps = [{ heal = "3 + medic.penalties.luck" }] }"""
    )
    table = playing("{ wound = 1 }", more).given("add Doc --craft 3 --player Sam", "hit Ann arm 0")
    perform_as(table.campaign, "Sam", table.command("bind Ann"))
    perform_as(table.campaign, "Sam", table.command("dose Doc"))
    table.given("add Bo").refuses("purge Bo", "can do nothing")
    for care in ("purge", "salve"):
        with pytest.raises(Refused, match="referee"):
            perform_as(table.campaign, "Sam", table.command(f"{care} Ann"))


def test_a_roll_to_catch_it_is_secret_in_its_own_steps(playing):
    catching = 'on_enter = [{ roll = "germs", dice = "1d6" }, { if = "germs_roll > 0", leave = "ill" }],'
    table = playing('{ enter = "ill" }', ill("{ wound = 1 }", more=f"hidden = true, {catching}"))
    campaign = table.given("hit Ann arm 0").has("Ann").campaign
    assert ["germs" in all_that_is_shown(campaign, for_players=it) for it in (False, True)] == [True, False]
