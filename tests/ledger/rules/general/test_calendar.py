"""Dates, and spans that end at an hour or at health."""

import pytest

import projections
from ledger import events
from ledger.model.gametime import DAY, HOUR


@pytest.fixture
def dated(table):
    return table.given("house-rules start=2000-07-18 06:30", "add Peter --hits 20")


def test_moments_are_shown_and_accepted_as_dates(dated):
    dated.given("wait 2d", "insert --time 2000-07-19 08:00 hit Peter head 3", "infect Peter head")
    status = projections.status(dated.campaign, time="2000-07-19 08:00")
    assert (status.clock, status.time, status.characters["Peter"].locations["head"].damage) == (
        91_800,
        "2000-07-19 08:00:00",
        3,
    )
    for format in ("md", "csv", "html"):
        told = b"".join(projections.export(dated.campaign, format)).decode()
        assert ("2000-07-19" in told, "Day " in told) == (True, False)


def test_no_stored_moment_shifts_when_the_start_does(dated):
    dated.given("wait 2d", "insert --time '2000-07-19 06:30' hit Peter head 3", "amend 2 house-rules start=1066-10-14")
    assert [(line.at, line.time) for line in projections.history(dated.campaign, "Peter").lines][1] == (
        DAY,
        "1066-10-15 00:00:00",
    )


def test_until_runs_to_the_next_such_time_or_to_a_moment(dated):
    ends = ["07:00", "07:00", "'2000-07-20 06:30'", "'Day 4 00:00'"]
    assert [dated.given(f"wait --until {end}").clock for end in ends] == [HOUR // 2, DAY + HOUR // 2, 2 * DAY, 3 * DAY]


@pytest.mark.parametrize(
    ("line", "because"),
    [
        ("wait --until 2000-07-17", "before the campaign began"),
        ("wait --until 25:00", "not a moment"),
        ("wait 1h --until 07:00", "just one way"),
        ("wait", "how long"),
        ("wait 0s", "0s|at least"),
        ("house-rules start=2001-02-29", "start"),
    ],
)
def test_what_makes_no_sense_is_refused(dated, line, because):
    dated.refuses(line, because)


def test_rest_stops_in_the_second_that_the_party_is_healed(dated):
    dated.given("add Orc --hits 20 --npc", "hit Orc chest 9", "hit Peter chest 3", "rest --until-healed")
    assert dated.then("Peter.chest", damage=0).then("Orc.chest", damage=6).clock == 3 * DAY


def test_rest_until_healed_does_not_let_anyone_die_of_it(dated):
    dated.given("add Ann --st 20", "hit Ann la 9 --type cut", "rest --until-healed").then("Ann", alive=True)
    assert dated.events(events.ClockStopped)[0].dying == "Ann"


def test_rest_until_healed_is_refused_where_that_cannot_come(dated):
    dated.refuses("rest --until-healed", "nobody|no damage").given("house-rules natural_healing=0", "hit Peter chest 3")
    dated.refuses("rest --until-healed", "Peter")


def test_of_several_medics_the_best_who_is_able_acts(table):
    table.given("add Ace --st 9 --medic-skill 100", "add Bungler --hits 20 --medic-skill 10", "add Peter --hits 20")
    table.given("hit Peter chest 19", "hazard cold Ace 3 --every 20h", "rest 3d --medic Bungler --medic Ace")
    medics = [event.medic for event in table.events(events.Treated) if event.who == "Peter"]
    assert (medics[0], medics[-1]) == ("Ace", "Bungler")


@pytest.mark.parametrize("end", ["08:00", "'2000-07-18 08:00'"])
def test_a_correction_reads_a_time_by_todays_calendar(table, end):
    table.given("wait 1h", "house-rules start=2000-07-18 06:30", f"amend 2 wait --until {end}")
    assert table.clock == 1.5 * HOUR
