import pytest

import projections
from ledger import Refused


def advice(table, name):
    return [(list(each["commands"]), each["doom"] and each["doom"]["cause"]) for each in table.status(name)["advice"]]


def test_whoever_dies_next_comes_first_and_the_dead_last(table):
    table.given("add Dead --st 9", "add Well --st 9", "add Hurt --hits 9", "add Slow --st 20", "add Fast --st 20")
    table.given("kill Dead", "hit Hurt chest 10", "hit Slow chest 5 --type cut", "hit Fast chest 8 --type cut")
    assert projections.status(table.campaign).order == ["Fast", "Slow", "Hurt", "Well", "Dead"]
    assert projections.status(table.campaign, for_players=True).order == ["Dead", "Well", "Hurt", "Slow", "Fast"]


def test_each_penalty_is_explained(table):
    table.given("add Ida --st 20 --dx 12 --ma 10", "hit Ida left-arm 6 --type club")
    table.then("Ida", penalties=["ST 14 = 20, -6 left arm", "DX 9 = 12, -2 reeling, -1 swollen left arm"])


def test_blood_loss_costs_ma_only_where_the_sheet_has_some(table):
    table.given("add Ida --st 20 --ma 10", "add Jon --st 20", "hit Ida head 8 --type cut", "hit Jon head 8 --type cut")
    assert not any("MA" in text for text in table.when("wait 2m").told if "Jon" in text)
    table.then("Ida", penalties=["ST 12 = 20, -8 head", "MA 8 = 10, -2 blood loss"]).then("Jon", ma=None)


def test_advice_gives_what_ends_a_doom_and_then_what_puts_it_off(table):
    table.given("add Ida --st 20", "add Doc --st 9 --medic-skill 50", "hit Ida left-arm 8 --type cut")
    assert advice(table, "Ida") == [
        (["cauterize Ida left-arm --medic Doc"], None),
        (["tourniquet apply Ida left-arm --medic Doc"], "tourniquet"),
    ]


def test_with_no_medic_the_advice_is_a_miracle(table):
    table.given("add Ida --st 20", "hit Ida chest 8 --type cut")
    assert advice(table, "Ida") == [(["miracle Ida"], None)]


def test_the_retired_have_a_history_but_no_status(table):
    table.given("add Ida --st 9", "retire Ida")
    assert projections.status(table.campaign).characters == {}
    assert projections.history(table.campaign, "ida").lines[-1].text == "Ida leaves the story."
    with pytest.raises(Refused, match="has retired"):
        projections.status(table.campaign, "Ida")


@pytest.mark.parametrize("entry", [-1, 0, 2, 2**70])
def test_an_entry_outside_the_log_is_refused(table, entry):
    with pytest.raises(Refused, match="runs from 1 to 1"):
        projections.status(table.campaign, at=entry)
