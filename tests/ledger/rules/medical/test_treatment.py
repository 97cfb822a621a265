import pytest

from ledger import events

# Skills, then: daily with rest, daily without, first aid.
HEALING_TABLE = [
    ((1, 20), (2, 3), (1, 2), (1, 2)),
    ((21, 40), (2, 4), (1, 3), (1, 3)),
    ((41, 60), (3, 5), (1, 3), (1, 3)),
    ((61, 80), (3, 6), (1, 4), (1, 4)),
    ((81, 90), (3, 7), (1, 4), (1, 4)),
    ((91, 95), (4, 7), (1, 4), (1, 4)),
    ((96, 99), (4, 8), (1, 5), (1, 5)),
    ((100,), (4, 8), (1, 6), (1, 6)),
]


@pytest.fixture
def ward(table):
    return table.given("add Ida --hits 20", "add Doc --hits 20 --medic-skill 100 --kit doctor")


@pytest.mark.parametrize(("skill", "ranges"), [(skill, row[1:]) for row in HEALING_TABLE for skill in row[0]])
def test_the_whole_healing_table(table, skill, ranges):
    with_rest, without_rest, first_aid = ranges
    table.given("add Ida --hits 90", f"add Doc --hits 9 --medic-skill {skill}", "hit Ida chest 80")
    for before, (low, high) in [("turn", first_aid), ("wait 1d", without_rest), ("rest 1d", with_rest)]:
        table.given(before).refuses(f"treat Ida --roll {low - 1}", "cannot be")
        table.refuses(f"treat Ida --roll {high + 1}", f"from {low} to {high}")
        table.when(f"treat Ida --roll {low}", "undo", f"treat Ida --roll {high}")


def test_the_sources_worked_example_is_told_with_its_arithmetic(table):
    table.given("add Pete --hits 23", "add Doc --hits 9 --medic-skill 80 --kit doctor", "hit Pete right-arm 29")
    table.when("treat Pete --roll 4").then("Pete.right-arm", damage=25)
    table.when("rest 1d", "treat Pete --roll 4").then("Pete.right-arm", damage=23, severity="minor")
    assert "rolled 4 on 3-6, halved for a major wound: 2 healed, 25 to 23" in table.told[0]


@pytest.mark.parametrize(
    ("damage", "kit", "first_aid", "daily"),
    [
        (20, "doctor", 4, 8),
        (20, "basic", 4, 8),
        (20, "none", 2, 4),
        (39, "doctor", 4, 4),
        (39, "basic", 2, 2),
        (39, "none", 1, 1),
    ],
)
def test_the_halvings_stack(ward, damage, kit, first_aid, daily):
    ward.given("house-rules natural_healing=0", f"hit Ida chest {damage}")
    ward.when(f"treat Ida --kit {kit} --roll 4").then("Ida.chest", damage=damage - first_aid)
    ward.when("rest 1d", f"treat Ida --kit {kit} --roll 8").then("Ida.chest", damage=damage - first_aid - daily)


def test_halving_goes_by_the_severity_before_the_treatment(ward):
    ward.given("hit Ida chest 21").when("treat Ida --kit basic --roll 6").then("Ida.chest", damage=18)


def test_a_fraction_waits_for_the_next_healing(ward):
    ward.given("hit Ida chest 10").when("treat Ida --kit none --roll 1").then("Ida.chest", damage=10)
    ward.when("hit Ida chest 2", "treat Ida --kit none --roll 1").then("Ida.chest", damage=11)


def test_a_fraction_is_dropped_once_the_location_is_healthy(ward):
    ward.given("hit Ida chest 1", "treat Ida --kit none --roll 3", "hit Ida chest 5")
    ward.when("treat Ida --kit none --roll 1").then("Ida.chest", damage=5)


def test_first_aid_reaches_only_fresh_wounds_and_keeps_the_fraction_of_the_surplus(ward):
    ward.given("hit Ida chest 9", "treat Ida --roll 1", "hit Ida chest 1")
    ward.when("treat Ida --kit none --roll 5").then("Ida.chest", damage=8)
    assert ward.events(events.Treated)[0].carried == 0.5


def test_healing_goes_to_the_oldest_wound_first(ward):
    old, new = ward.entry("hit Ida chest 2"), ward.entry("hit Ida chest 5")
    assert ward.when("treat Ida --roll 3").events(events.Treated)[0].wounds == {old: 0, new: 4}


def test_daily_care_waits_24_hours_from_the_last_treatment(ward):
    ward.given("hit Ida chest 15", "treat Ida --roll 1", "wait 23h59m59s").refuses("treat Ida", "due in 1s")
    ward.when("wait 1s", "treat Ida --roll 1").then("Ida.chest", damage=13)


def test_a_major_wound_takes_daily_care_only_with_24_hours_on_the_count(ward):
    ward.given("hit Ida chest 30", "treat Ida --roll 1", "wait 1s", "rest 23h59m59s").refuses(
        "treat Ida", "1s more `rest`"
    )
    assert ward.when("rest 1s", "treat Ida").events(events.Treated)[0].care == "with-rest"


@pytest.mark.parametrize(("later", "left"), [("1s", 14), ("23h59m59s", 14), ("24h", 13)])
def test_daily_care_replaces_what_nature_gave_in_the_last_24_hours(ward, later, left):
    ward.given("hit Ida chest 19", "treat Ida --roll 1", "rest 1d", f"wait {later}").then("Ida.chest", damage=17)
    ward.when("treat Ida --roll 4").then("Ida.chest", damage=left)


def test_nature_takes_a_roll_down_to_nothing_but_no_further(ward):
    ward.given("house-rules natural_healing=6", "hit Ida chest 19", "treat Ida --roll 1", "rest 1d")
    ward.when("treat Ida --roll 4").then("Ida.chest", damage=12)


def test_without_a_location_each_that_can_be_is_treated(ward):
    ward.refuses("treat Ida", "no wound").refuses("treat Ida head", "not hurt")
    ward.given("hit Ida chest 9", "treat Ida", "hit Ida head 9", "hit Ida abdomen 9")
    ward.refuses("treat Ida --roll 2", "head or abdomen")
    assert [event.location for event in ward.when("treat Ida").events(events.Treated)] == ["head", "abdomen"]


def test_a_medic_may_treat_himself(ward):
    ward.given("hit Doc chest 5").when("treat Doc --roll 2").then("Doc.chest", damage=3)


def test_infection_stops_daily_care_but_not_first_aid(ward):
    ward.given("hit Ida chest 15", "infect Ida chest").when("treat Ida --roll 2").then("Ida.chest", damage=13)
    ward.when("wait 6d23h59m59s").refuses("treat Ida", "infected")
    ward.when("wait 1s", "treat Ida --roll 2").then("Ida.chest", damage=11, conditions=[])


def test_a_hidden_medic_is_never_implied_or_advised(table):
    table.given("add Una --st 30", "add Shaman --st 9 --medic-skill 90 --hidden", "hit Una la 9 --type cut")
    table.refuses("treat Una", "only when named")
    assert "Shaman" not in str(table.status("Una")["advice"])
    table.given("cauterize Una la --medic Shaman")
