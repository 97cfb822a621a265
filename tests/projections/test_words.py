"""What is read aloud is short, and the rest is one step away."""

import pytest

import projections


@pytest.fixture
def party(table):
    return table.given("add Ann --st 12 --armor 1", "add Doc --hits 23 --medic-skill 80")


@pytest.mark.parametrize(
    ("lines", "text", "arithmetic"),
    [
        (
            ["hit Ann la 10 --weapon sword --by Orc"],
            "Orc's sword cuts Ann's left arm for 9, after armour of 1.",
            "less 1 for armour",
        ),
        (["hit Ann la 1 --weapon club"], "A club strikes Ann's left arm, and the armour holds.", "still 0"),
        (["hit Doc la 29"], "Doc takes a blow to the left arm for 29: now major.", "0 to 29"),
        (["hit Doc ra 9", "treat Doc --roll 4"], "Doc dresses their own right arm: 9 to 5.", "rolled 4 on 1-4"),
    ],
)
def test_a_line_has_the_number_that_matters_and_its_full_form_the_arithmetic(party, lines, text, arithmetic):
    line = party.given(*lines[:-1]).account(lines[-1]).lines[0]
    assert (line.text, arithmetic in line.full) == (text, True)
    assert line.full in [each.text for each in projections.history(party.campaign, line.who).lines]


def test_a_long_rest_is_summed_up(party):
    told = party.given("add Peter --hits 23", "hit Peter la 69").account("rest 18d --medic Doc")
    assert len(told.lines) > 30
    left = party.status("Peter.left-arm")["damage"]
    assert [line.text for line in told.summary][-2:] == [
        "18 days of rest go by, with Doc attending.",
        f"Peter: left arm 69 to {left}.",
    ]
    assert len(told.summary) < 15


def test_a_summary_has_room_for_the_party_and_names_all_the_dead(party):
    party.given("add Orc --st 9 --npc --count 20")
    party.given(*(line for n in range(1, 21) for line in (f"hit Orc{n} la 8 --type cut", "wait 1s")))
    party.given("hit Ann la 9 --type cut")
    summary = party.account("wait 1h").summary
    assert len(summary) == 14
    assert "Ann dies of blood loss." in [line.text for line in summary]
    assert "with the deaths of Orc" in summary[-1].text


def test_hours_of_shock_are_one_line_of_the_outline(party):
    report = projections.autopsy(party.given("hit Ann chest 13", "wait 1d").campaign, "Ann")
    assert len(report.chain) > 20
    assert next(line.text for line in report.outline if line.event == "summary").startswith(
        "Shock goes on for 9h, from ST -1 to -10"
    )
    assert len(report.outline) <= 6


def test_an_afflictions_many_rolls_are_one_line(party):
    party.given("house-rules afflictions.rot.damage=1d2 afflictions.rot.every=1m", "afflict Ann rot", "wait 1h")
    report = projections.autopsy(party.campaign, "Ann")
    assert [each.text.partition(": ")[2] for each in report.rolls_in_short()] == [f"{len(report.rolls)} rolls."]
