import pytest


def test_a_sheet_needs_base_hits_or_st(table):
    table.refuses("add Ida --dx 10", "base hits .* ST")


def test_a_name_is_taken_in_any_case_and_stays_taken_after_retiring(table):
    table.given("add Ida --st 9").refuses("add IDA --st 9", "already a character named Ida")
    table.when("retire Ida").refuses("add ida --st 9", "retired")


def test_the_bare_number_of_a_spec_serves_every_other_location(table):
    table.given("add Ida --hits head=7,15,chest=30")
    table.then("Ida.head", base_hits=7).then("Ida.chest", base_hits=30).then("Ida.left-leg", base_hits=15)


def test_an_edit_without_a_bare_number_leaves_the_other_locations_alone(table):
    table.given("add Ida --hits 15,head=7").when("edit Ida --hits chest=30")
    table.then("Ida.head", base_hits=7).then("Ida.chest", base_hits=30)
    table.when("edit Ida --hits 20").then("Ida.head", base_hits=20)


@pytest.mark.parametrize("spec", ["0", "head=x", "5,6", "tail=3", "10001", "head=3,head=4"])
def test_a_bad_spec_is_refused(table, spec):
    table.refuses(f"add Ida --hits {spec}", "hits")


def test_base_hits_above_st_need_a_scale_and_one_is_suggested(table):
    table.given("add Ida --hits 10 --st 10").refuses("add Jon --hits 11 --st 10", "such as 3")
    table.refuses("edit Ida --st 9", "such as 3")


@pytest.mark.parametrize(("damage", "st"), [(1, 9), (3, 9), (4, 8), (6, 8), (7, 7)])
def test_points_are_damage_over_the_scale_rounded_up(table, damage, st):
    table.given("add Ida --hits 15 --st 10 --hits-per-point 3").when(f"hit Ida chest {damage}").then("Ida", st=st)


def test_without_st_a_type_is_recorded_and_said_to_do_nothing(table):
    table.given("add Ida --hits 15").when("hit Ida chest 12 --type cut")
    assert "the type has no effect" in table.told[0]
    table.then("Ida", conditions=[], st=None, blood_liters=None, blood_lost=0).then("Ida.chest", bleeding="none")


def test_a_body_of_its_own_has_only_its_own_locations(table):
    table.given("add Wyrm --hits 9 --body 'Long Neck:limb,skull:head'").refuses(
        "hit Wyrm chest 1", "long-neck or skull"
    )
    table.when("hit Wyrm skull 19").then_dies("Wyrm", "wound", 0)


@pytest.mark.parametrize("body", ["tail", "tail:fin", "a:limb,A:head", "body:chest", ","])
def test_a_bad_body_is_refused(table, body):
    table.refuses(f"add Wyrm --hits 9 --body {body}", "body")


def test_a_count_numbers_the_characters_and_adds_all_or_none(table):
    table.given("add Rat --st 3 --count 2").refuses("add Rat --st 3 --count 3 --first 2", "a higher number")
    table.when("rename Rat1 Nip", "retire Rat2", "add Rat --st 3 --count 2", "insert 2 add Rat --st 3 --count 1")
    assert list(table.campaign.state().playing) == ["Nip", "Rat5", "Rat3", "Rat4"]


def test_an_edit_acts_at_once_and_can_kill(table):
    table.given("add Ida --hits 10", "hit Ida chest 20").when("edit Ida --hits 6").then("Ida", conscious=False)
    table.when("edit Ida --hits 5").then_dies("Ida", "wound", 0)


def test_giving_base_hits_to_a_wounded_location_grades_it(table):
    table.given("add Ida --st 20", "hit Ida chest 11").when("edit Ida --hits 10").then("Ida.chest", severity="major")


def test_names_match_by_case_and_unique_prefix_and_a_miss_names_the_nearest(table):
    table.given("add Ida --st 9", "add Idaho --st 9", "add Jonas --st 9")
    assert table.when("hit jo LEFT_A 1").receipt.command.name == "Jonas"
    assert table.when("hit ida 'left leg' 1").receipt.command.location == "left-leg"
    table.refuses("hit Id chest 1", "could be Ida or Idaho").refuses("hit Jonah chest 1", "did you mean Jonas")
    table.refuses("hit Ida left 1", "left-arm or left-leg")


def test_the_one_able_medic_is_implied(table):
    table.given("add Ida --hits 9", "hit Ida chest 5").refuses("treat Ida", "nobody in play has the skill")
    table.given("add Doc --hits 9 --medic-skill 50", "add Nun --hits 9 --medic-skill 9").refuses(
        "treat Ida", "Doc or Nun"
    )
    assert table.when("hit Nun chest 19", "treat Ida").receipt.command.medic == "Doc"
    table.refuses("treat Nun --medic Nun", "incapacitated").refuses("treat Nun --medic Ida", "no medic skill")
