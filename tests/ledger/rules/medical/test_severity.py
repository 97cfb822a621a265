import pytest


@pytest.mark.parametrize(
    ("damage", "severity", "incapacitated", "conscious"),
    [
        (0, "healthy", False, True),
        (1, "minor", False, True),
        (7, "minor", False, True),
        (8, "major", False, True),
        (14, "major", False, True),
        (15, "severe", True, True),
        (21, "severe", True, True),
        (22, "critical", True, False),
        (27, "critical", True, False),
        (28, "fatal", True, False),
    ],
)
def test_each_band_on_the_way_up_and_on_the_way_down(table, damage, severity, incapacitated, conscious):
    table.given("add Up --hits 7", f"hit Up abdomen {damage}")
    table.then("Up.abdomen", severity=severity).then("Up", incapacitated=incapacitated, conscious=conscious)
    if damage < 27:
        table.given("add Down --hits 7", "hit Down abdomen 27", f"heal Down abdomen {27 - damage}")
        table.then("Down.abdomen", severity=severity).then("Down", incapacitated=incapacitated, conscious=conscious)


@pytest.mark.parametrize(
    ("rule", "damage", "alive"), [("false", 14, True), ("false", 15, False), ("true", 13, True), ("true", 14, False)]
)
def test_the_head_is_fatal_past_double_or_by_house_rule_at_it(table, rule, damage, alive):
    table.given(f"house-rules head_dies_at_double={rule}", "add Ida --hits 7")
    table.when(f"hit Ida head {damage}").then("Ida", alive=alive)


def test_changing_the_house_rule_kills_one_who_stands_at_double(table):
    table.given("add Ida --hits 7", "hit Ida head 14").when("house-rules head_dies_at_double=true")
    table.then_dies("Ida", "wound", 0)


def test_a_location_without_base_hits_is_wounded_however_deep(table):
    table.given("add Ida --hits head=5").when("hit Ida chest 900").then("Ida.chest", severity="wounded")


def test_one_who_is_killed_while_unconscious_does_not_wake_first(table):
    table.given("add Ida --hits 10", "hit Ida chest 31").when("hit Ida chest 9")
    assert [type(event).__name__ for event in table.receipt.events] == ["Hit", "Died"]
