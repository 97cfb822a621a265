from contextlib import suppress
from random import Random

import pytest
from msgspec import structs

import ledger
import projections
from ledger import Refused, commands, forecast
from ledger.engine.budget import Budget, spending
from ledger.model.gametime import format_moment
from projections import autopsy
from tests.support.random_play import play
from tests.support.table import command


@pytest.fixture
def party(table):
    return table.given("add Ida --st 20", "add Doc --st 20 --medic-skill 50")


def chances(table, name="Ida"):
    return [(each.commands, each.deadline, each.outcome) for each in autopsy(table.campaign, name).chances]


def test_each_has_its_commands_its_last_moment_and_its_outcome(party):
    assert chances(party.given("hit Ida chest 8 --type cut", "wait 1h")) == [
        (["insert 4 cauterize Ida chest --medic Doc"], 428, "survives"),
        (["amend 5 wait 1h --medic Doc"], None, "survives"),
    ]


@pytest.mark.parametrize(
    ("lines", "found"),
    [
        (["hit Ida chest 5 --type cut", "wait 2d"], "insert 4 pressure Ida chest"),
        (["hit Ida left-arm 8 --type cut", "wait 10m"], "insert 4 tourniquet apply Ida left-arm --medic Doc"),
        (["hit Ida chest 15", "hit Ida head 6", "wait 1d"], "insert 5 stabilize Ida --medic Doc"),
        (
            ["hazard electricity Ida high 2 --in head --out chest --save-roll 24", "wait 1h"],
            "insert 4 cpr Ida --by Doc",
        ),
        (["edit Ida --hits 5", "hit Ida chest 13", "wait 3d --travel"], "amend 6 rest 3d"),
    ],
)
def test_each_kind_of_help_is_tried(party, lines, found):
    assert [found] in [commands for commands, _, _ in chances(party.given(*lines))]


def test_a_medic_is_used_only_while_he_was_able(party):
    party.given("hit Ida chest 8 --type cut", "wait 1m", "kill Doc", "wait 1h")
    assert chances(party)[0] == (["insert 4 cauterize Ida chest --medic Doc"], 59, "survives")


def test_no_help_is_expected_of_the_one_who_struck_the_blow(party):
    report = autopsy(party.given("hit Ida chest 8 --type cut --by Doc", "wait 1h").campaign, "Ida")
    assert (report.chances, report.verdict.startswith("None of the game's own care")) == ([], True)


def test_a_chance_that_leaves_a_doom_says_that_help_is_still_needed(party):
    found = autopsy(party.given("hit Ida left-arm 8 --type cut", "wait 10m").campaign, "Ida").chances[-1]
    assert (found.outcome, found.death.cause) == ("dies-later", "tourniquet")
    assert found.text.endswith("would have bought Ida 1h 52m, with help still needed.")


def test_a_remedy_that_makes_no_difference_is_left_out(party):
    party.given("hit Ida chest 8 --type cut", "hit Ida head 1", "wait 10m")
    inserts = [commands for commands, deadline, _ in chances(party) if deadline is not None]
    assert inserts == [["insert 4 cauterize Ida chest --medic Doc"]]


def test_a_span_can_be_amended_though_the_origin_was_inserted_into_it(party):
    party.given("wait 1h", "insert --time 'Day 1 00:10' hit Ida chest 8 --type cut")
    assert (["amend 4 wait 1h --medic Doc"], None, "survives") in chances(party)


def test_the_search_is_bounded_and_says_so(party, monkeypatch):
    monkeypatch.setattr("ledger.model.limits.LOOKAHEAD_WORK", 40)
    report = autopsy(party.given("hit Ida chest 8 --type cut", "wait 1h").campaign, "Ida")
    assert report.verdict.startswith("The search stopped at its limit")


def outcome_of(table, name, corrections, original):
    """What really making these corrections leads to. They are then rolled back."""
    try:
        with table.campaign.transaction(dry_run=True):
            table.given(*corrections)
            end = table.campaign.character(name).death or forecast(table.campaign.state(), name)
    except Refused:
        return "no gain"
    return "survives" if end is None else "dies-later" if end.at > original else "no gain"


def with_its_lowest_roll(table, correction):
    """A deadline holds for the worst roll of first aid, so a lucky one may come later and still save."""
    with suppress(Refused):
        if isinstance(correction.new, commands.Treat):
            added = table.campaign.execute(correction, dry_run=True).added
            own = (event for step in added if step.entry > table.campaign.newest() for event in step.events)
            if lows := [roll.low for event in own for roll in event.rolls()]:
                return structs.replace(correction, new=structs.replace(correction.new, roll=lows[0]))
    return correction


@pytest.mark.parametrize("seed", range(10))
def test_every_chance_gives_its_outcome_on_a_fork_and_one_second_late_does_not(new_table, tmp_path, seed):
    random, checked = Random(seed), 0
    while checked < 4:
        play(table := new_table(), random, 25, corrections=0.1)
        ledger.fork(table.campaign.path, path := tmp_path / f"fork-{table.campaign.path.name}")
        fork = new_table(path)
        for dead in (each for each in table.campaign.state().cast() if each.death):
            for chance in autopsy(table.campaign, dead.name).chances:
                if chance.percent < 100:  # tests/games/test_audit.py checks those against every throw
                    continue
                checked += 1
                for lines in (chance.commands, chance.last_commands):
                    assert outcome_of(fork, dead.name, lines, dead.death.at) == chance.outcome, lines
                if chance.deadline is not None:
                    late = [with_its_lowest_roll(fork, it) for it in one_second_late(chance)]
                    assert outcome_of(fork, dead.name, late, dead.death.at) not in (chance.outcome, "survives"), late


def test_a_later_blow_that_a_rescue_would_bring_back_counts_against_it(party):
    party.given("hit Ida chest 8 --type cut", "wait 1m", "wait 30d --medic Doc", "kill Ida")
    party.given("amend 5 wait 1h")
    assert {outcome for _, _, outcome in chances(party)} == {"dies-later"}


def test_what_was_set_aside_for_others_does_not_use_up_the_search(party, monkeypatch):
    party.given("hit Ida chest 8 --type cut", "wait 1h", *["wait 30d"] * 3, *["turn"] * 300)
    joined = party.entry("add Jon --st 9")
    party.given("hit Jon head 1", f"retract {joined}")
    monkeypatch.setattr("ledger.model.limits.LOOKAHEAD_WORK", 6_000)
    assert autopsy(party.campaign, "Ida").verdict.startswith("Each was proved")


def one_second_late(chance):
    given = [command(line) for line in chance.last_commands]
    first = [each for each in given if (each.entry, each.time) == (given[0].entry, given[0].time)]
    in_order = first[::-1] if given[0].entry else first
    late = [structs.replace(each, entry=None, time=format_moment(chance.deadline + 1)) for each in in_order]
    return late + given[len(first) :]


def test_a_remedy_is_tried_at_each_place_where_it_applies(table):
    table.given("add Zoë --st 30", "add Merv --hits 20 --medic-skill 80", "hit Zoë la 9 --type cut", "turn")
    table.given("cauterize Zoë la", "hit Zoë ll 10 --type cut", "wait 10m")
    tied = [it.text for it in projections.autopsy(table.campaign, "Zoë").chances if "tourniquet" in it.text]
    assert [("left leg" in text, "1h 52m" in text) for text in tied] == [(True, True)]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_trials_that_skip_the_beginning_that_they_share_find_the_same(new_table, monkeypatch, seed):
    table = new_table(seed=seed).given("add Doc --st 12 --medic-skill 60", "add Ann --st 14")
    table.given(*["hit Ann chest 2", "turn", "treat Ann", "wait 2m"] * 4, "hit Ann left-arm 9 --type cut")
    table.given(*["wait 20s", "hit Doc head 1"] * 3, "wait 1h", "insert --time 'Day 1 00:05' note a cut span")
    found = []
    for stride in (1, 10_000):
        monkeypatch.setattr("ledger.timeline.what_if._STRIDE", stride)
        with spending(Budget()) as budget:
            report = projections.autopsy(table.campaign, "Ann")
        found.append((report, budget.spent))
    (skipping, less), (whole, more) = found
    assert (skipping == whole, bool(whole.chances), less < more) == (True, True, True)
