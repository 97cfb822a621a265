import pytest

from ledger import events
from ledger.model.gametime import DAY, HOUR, TURN


@pytest.fixture
def bleeding(table):
    return table.given("add Ida --st 20", "hit Ida chest 8 --type cut")


def test_a_turn_is_five_seconds(table):
    assert table.when("turn", "turn 3", "wait '2 turns'").clock == 6 * TURN


@pytest.mark.parametrize(("duration", "alive"), [("428s", True), ("429s", False)])
def test_a_span_includes_its_last_second(bleeding, duration, alive):
    bleeding.when(f"wait {duration}").then("Ida", alive=alive)


def test_a_death_comes_before_the_medic_and_the_healing_of_its_second(table):
    table.given("add Ida --st 20", "hit Ida chest 5 --type cut").when("rest 1d")
    table.then_dies("Ida", "blood-loss", DAY).then("Ida.chest", damage=5)


def test_of_two_deaths_in_one_second_the_earlier_in_the_list_is_the_cause(bleeding):
    bleeding.given("house-rules cpr_window=429s", "hazard electricity Ida high 0 --in head --out chest --save-roll 24")
    bleeding.when("wait 1h").then_dies("Ida", "blood-loss", 429)


@pytest.mark.parametrize(("first", "clock"), [("1s", 424), ("424s", 424), ("427s", 427)])
def test_stopping_before_a_death(bleeding, first, clock):
    bleeding.given(f"wait {first}").when("rest 9h --stop-before-death").then("Ida", alive=True)
    assert bleeding.clock == clock
    assert bleeding.events(events.ClockStopped)[0].dying == "Ida"
    assert not bleeding.receipt.command.stop_before_death


def test_the_clock_does_not_stop_for_an_npc(bleeding):
    assert bleeding.given("edit Ida --npc").when("wait 1h --stop-before-death").clock == HOUR


@pytest.mark.parametrize("duration", ["90", "0s", "3651d", "1.5h", "1x", "1h30", "h"])
def test_a_bad_duration_is_refused(table, duration):
    table.refuses(f"wait {duration}", "duration")


@pytest.mark.parametrize(
    ("duration", "seconds"), [("1h30m", 5400), ("2 Days", 2 * DAY), ("1d, 2h", 93600), ("3650d", 3650 * DAY)]
)
def test_durations(table, duration, seconds):
    assert table.when(f"wait '{duration}'").clock == seconds


def test_naming_the_dead_in_a_span_does_nothing_and_the_retired_are_refused(bleeding):
    bleeding.when("kill Ida", "rest 1h --moved Ida --except Ida", "retire Ida").refuses(
        "wait 1h --moved Ida", "retired"
    )


@pytest.mark.parametrize(
    ("line", "seconds"),
    [
        ("wait '1d6 hours'", 6 * 3600),
        ("rest 1d3 days", 3 * 86400),
        ("wait '2D6+1 turns'", 65),
        ("wait 1d6h", 30 * 3600),
    ],
)
def test_dice_with_a_space_before_the_unit_are_rolled(table, line, seconds):
    table.given("house-rules dice=high", line)
    assert (table.clock, "rolled" in table.told[-1]) == (seconds, line != "wait 1d6h")
    assert table.given("insert 2 house-rules dice=low").clock == seconds


@pytest.mark.parametrize("line", ["wait '1h 1d6 minutes'", "turn --each '1d6 s'", "house-rules 'rest_grace=1d6 hours'"])
def test_dice_are_refused_where_they_cannot_be_rolled(table, line):
    table.refuses(line, "cannot be rolled")
