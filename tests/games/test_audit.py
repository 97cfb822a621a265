"""Risk, advice and missed chances in the shipped games, against sums done by hand and against every throw."""

from functools import cache
from itertools import product

import pytest

import projections
from ledger import Refused
from tests.support import games

DEATHS = {  # a blow, and the dice of the care that could have saved Ann
    "brp": (["hit Ann left-leg 8", "hit Ann right-leg 8"], {"skill": 100, "heal": 6}),
    "mythras": (["hit Ann head 11 --endurance-roll 1"], {"skill": 100}),
    "5e": (["hit Ann 14", "death-save Ann --save-roll 1", "house-rules dice=low"], {"skill": 20}),
    "5e-2024": (["hit Ann 14", "death-save Ann --save-roll 1", "house-rules dice=low"], {"skill": 20}),
    "red": (["hit Ann 30"], {"skill": 10}),
}


@pytest.fixture(params=DEATHS)
def dying(request, new_table):
    return new_table(game=request.param).given(*games.cast(request.param), *DEATHS[request.param][0])


def test_the_risk_of_bleeding_is_what_a_sum_by_hand_gives(new_table):
    table = new_table(game="brp").given("add Ann --con 8 --siz 18", "hit Ann abdomen 9")
    # She has 4 hit points, and loses the last unless one of three rolls of 40 or less comes first.
    assert table.status("Ann")["risk"] == {"percent": round(100 * 0.6**3, 1), "soonest": 72}


def test_the_risk_of_two_wounds_that_bleed_at_once(new_table):
    @cache
    def dies(hp, wounds):
        if hp - wounds <= 0 or not wounds:
            return float(hp - wounds <= 0)
        left = {2: {2: 0.25, 1: 0.5, 0: 0.25}, 1: {1: 0.5, 0: 0.5}}[wounds]
        return sum(chance * dies(hp - wounds, still) for still, chance in left.items())

    table = new_table(game="brp").given("add Ann --con 10 --hp 30", "hit Ann abdomen 10", "hit Ann chest 12")
    assert table.status("Ann")["risk"]["percent"] == pytest.approx(100 * dies(8, 2), abs=0.1)


def test_risk_orders_the_status_and_never_depends_on_the_campaigns_dice(new_table):
    shown = []
    for seed in (1, 2):
        table = new_table(game="5e", seed=seed).given("add Ann --hp 5", "add Bob --hp 5", "hit party 5", "hit Bob 1")
        shown.append(projections.status(table.given(f"house-rules dice={'low' if seed == 1 else 'high'}").campaign))
    assert shown[0].order == ["Bob", "Ann"]
    assert [it.risk for it in shown[0].characters.values()] == [it.risk for it in shown[1].characters.values()]


def test_classic_has_a_risk_too(table):
    assert table.given("add Ida --st 20", "hit Ida chest 8 --type cut").status("Ida")["risk"]["percent"] == 100
    table.given("add Jon --st 10").then("Jon", risk=None)


def test_advice_works_with_a_good_throw(dying):
    advice = projections.status(dying.campaign, "Ann").characters["Ann"].advice[0]
    assert (advice.rolled, advice.doom) == (True, None)
    good = "--skill-roll 1 --heal-roll 3" if dying.campaign.game.name in ("brp", "mythras") else "--skill-roll 10"
    dying.when(*(f"{line} {good}" for line in advice.commands), "wait 1h").then("Ann", alive=True)


def share_saved(table, line, dice):
    """Give a correction with every throw, and count how often Ann lives. A throw that is too high is refused."""
    saved = 0
    for skill in range(1, dice["skill"] + 1):
        outcomes = {}
        for heal in range(1, dice.get("heal", 1) + 1):
            try:
                with table.campaign.transaction(dry_run=True):
                    table.given(f"{line} --skill-roll {skill}" + f" --heal-roll {heal}" * ("heal" in dice))
                    outcomes[heal] = table.campaign.character("Ann").death is None
            except Refused:
                continue
        throws = [sum(it) for it in product([1, 2, 3], repeat=2)] if 6 in outcomes and 1 not in outcomes else outcomes
        saved += sum(outcomes[it] for it in throws) / max(1, len(throws))
    return round(100 * saved / dice["skill"])


def test_a_chance_is_as_likely_as_every_throw_shows_up_to_its_deadline_and_no_later(dying):
    report = projections.autopsy(dying.given("wait 10m").campaign, "Ann")
    chance = next(it for it in report.chances if it.deadline is not None and len(it.commands) == 1)
    dice = DEATHS[dying.campaign.game.name][1]
    assert (chance.outcome, "would have saved Ann" in chance.text, " in 10" in chance.text) == ("survives", True, True)
    assert share_saved(dying, chance.commands[0], dice) == share_saved(dying, chance.last_commands[0], dice)
    assert share_saved(dying, chance.commands[0], dice) == chance.percent
    late = chance.commands[0].split(maxsplit=2)[2]
    assert share_saved(dying, f"insert --time 'Day 1 00:00:{chance.deadline + 1:02}' {late}", dice) < chance.percent


def test_applying_a_chance_takes_the_tables_throw(wounds):
    wounds("init --game 5e", *games.cast("5e"), *DEATHS["5e"][0], "wait 1m")
    number = [it["deadline"] is not None for it in wounds.json("autopsy Ann")["chances"]].index(True) + 1
    assert "no longer dies" not in wounds(f"autopsy Ann --apply {number} --roll 6 --dry-run")
    wounds.fails(f"autopsy Ann --apply {number} --roll 7 --roll 7", "it takes 1 throw, not 2")
    assert "Ann no longer dies" in wounds(f"autopsy Ann --apply {number} --roll 7")


def test_the_autopsy_has_the_blow_the_chart_and_the_odds(dying):
    report = projections.autopsy(dying.given("wait 10m").campaign, "Ann", odds=True)
    assert ("hits Ann" in report.chain[0].text, report.chain[-1].tone) == (True, "death")
    assert report.plots[0].shown(report.chart[0]) > report.plots[0].shown(report.chart[-1])
    assert 0 < report.odds <= 1
    assert projections.outlook(dying.given("undo").campaign, "Ann", medic="Doc").characters["Ann"].dies < 1
