import pytest

from ledger import events
from ledger.model.gametime import DAY, HOUR, MINUTE


@pytest.fixture
def camp(table):
    return table.given("house-rules dice=low", "add Ida --st 20", "add Doc --hits 10 --medic-skill 50")


def test_the_order_of_work_in_the_first_second(camp):
    camp.given("hit Ida head 5 --type cut", "hit Ida chest 8 --type cut", "hit Ida left-leg 8 --type cut")
    camp.given("hazard electricity Ida high 0 --in head --out chest --save-roll 24").when("wait 1s --medic Doc")
    work = [
        event for event in camp.receipt.events if "Doc" in (getattr(event, "medic", 0), getattr(event, "helper", 0))
    ]
    assert [(type(event).__name__, getattr(event, "location", None)) for event in work if event.at == 0] == [
        ("ConditionEnded", None),
        ("BleedingStopped", "chest"),
        ("TourniquetApplied", "left-leg"),
        ("BleedingStopped", "head"),
        ("Stabilized", None),
        ("Treated", "head"),
        ("Treated", "chest"),
        ("Treated", "left-leg"),
    ]


def test_a_tourniquet_is_adjusted_at_each_interval_and_taken_off_when_the_artery_closes(camp):
    camp.given("hit Ida left-leg 8 --type cut").when("wait 9h --medic Doc")
    assert [event.at for event in camp.events(events.TourniquetAdjusted)] == list(
        range(30 * MINUTE, 6 * HOUR + 1, 30 * MINUTE)
    )
    assert [event.at for event in camp.events(events.TourniquetRemoved)] == [6 * HOUR]
    assert not camp.events(events.TourniquetFellOverdue)


def test_a_capillary_cut_does_not_keep_a_tourniquet_on(camp):
    camp.given("hit Ida left-leg 8 --type cut", "tourniquet apply Ida left-leg", "cauterize Ida left-leg")
    camp.when("hit Ida left-leg 1 --type cut", "wait 1s --medic Doc").then("Ida.left-leg", tourniquet="none")


def test_daily_care_comes_as_soon_as_it_is_allowed(camp):
    camp.given("add Jon --hits 10", "hit Jon chest 19", "hit Jon head 9", "treat Jon", "wait 5h").when(
        "rest 25h --medic Doc"
    )
    assert [(event.location, event.at) for event in camp.events(events.Treated)] == [
        ("head", DAY),
        ("chest", DAY + 5 * HOUR),
    ]


def test_he_looks_after_himself_but_not_npcs_and_rests_meanwhile(camp):
    camp.given("add Orc --st 9 --npc", "hit Orc chest 5", "hit Doc chest 9").when("rest 1d --medic Doc")
    assert [(event.who, event.care) for event in camp.events(events.Treated)] == [
        ("Doc", "first-aid"),
        ("Doc", "with-rest"),
    ]


def test_he_must_be_able_when_the_span_starts(camp):
    camp.given("hit Doc chest 21").refuses("rest 9d --medic Doc", "incapacitated").refuses(
        "wait 1h --kit none", "--medic"
    )


def test_he_stops_when_he_can_no_longer(table):
    table.given("add Ida --st 20", "add Doc --st 9 --medic-skill 50", "hit Ida left-leg 8 --type cut")
    table.given("hazard narcosis Doc 7 --every 45m", "house-rules narcosis_death=1d")
    table.when("wait 9h --medic Doc").then_dies("Ida", "tourniquet", 150 * MINUTE)
