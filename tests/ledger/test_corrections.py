import pytest

import ledger
from ledger import NotFound, classic, events
from ledger.engine import dice


@pytest.fixture
def ford(table):
    """Entry 4 is the cut, and 5 the hour in which Ida dies of it."""
    return table.given("add Ida --st 20", "add Doc --st 9 --medic-skill 50", "hit Ida left-arm 8 --type cut", "wait 1h")


def story(table):
    return [(it.step.entry, ledger.spell(it.step.command)) for it in table.campaign.story() if not it.step.set_aside][
        3:
    ]


def rolls(table, entry):
    return [
        event.roll.value
        for it in table.campaign.steps_of(entry)
        for event in it.step.events
        if getattr(event, "roll", 0)
    ]


def test_an_amended_entry_keeps_its_number_and_all_after_it_is_decided_again(ford):
    ford.when("amend 4 hit Ida left-arm 5 --type cut").then("Ida", alive=True, blood_lost=2.08)
    assert story(ford) == [(4, "hit Ida left-arm 5 --type cut"), (5, "wait 1h")]


@pytest.mark.parametrize(("time", "alive"), [("00:07:08", True), ("00:00", True)])
def test_an_insert_at_a_moment_cuts_the_span_there(ford, time, alive):
    ford.when(f"insert --time 'Day 1 {time}' cauterize Ida left-arm").then("Ida", alive=alive)
    assert ford.clock == 3600


def test_the_new_command_must_itself_be_accepted(ford):
    ford.refuses("insert --time 'Day 1 00:07:09' cauterize Ida left-arm", "is dead").refuses(
        "amend 4 hit Jon head 1", "Jon"
    )
    ford.refuses("insert --time 'Day 1 01:00:01' turn", "has not come").refuses("insert 4 undo", "cannot be put")
    ford.refuses("insert turn", "say where").refuses("insert 4 --time 'Day 1' turn", "not both")


def test_a_command_that_no_longer_fits_is_set_aside_and_comes_back(ford):
    burnt = ford.entry("insert 4 cauterize Ida left-arm")
    ford.when("amend 4 hit Ida left-arm 1")
    assert ford.campaign.steps_of(burnt)[0].step.set_aside == "Ida's left arm is not bleeding"
    ford.when("amend 4 hit Ida left-arm 9 --type jab").then("Ida", alive=True, blood_lost=0)
    assert ford.campaign.steps_of(burnt)[0].step.set_aside is None


def test_a_stored_name_never_slides_to_another_by_prefix(table):
    table.given("add Al --st 9", "add Alma --st 9", "hit Al chest 3").when("retract 2").then("Alma", st=9)


def test_a_span_is_never_set_aside_and_its_options_that_no_longer_fit_do_nothing(ford):
    ford.given("amend 5 wait 1h --medic Doc --moved Doc").then("Ida", alive=True).when("retract 3").then(
        "Ida", alive=False
    )
    assert ford.campaign.steps_of(5)[0].step.events[-1].ignored == ("--moved Doc", "--medic Doc")
    assert ford.clock == 3600


def test_a_span_that_stopped_before_a_death_keeps_its_real_length(ford):
    ford.given("amend 5 wait 1h --stop-before-death").when("retract 4")
    assert ford.clock == 424


def test_an_amended_span_stays_cut_where_something_was_inserted(ford):
    ford.given("insert --time 'Day 1 00:02' cauterize Ida left-arm", "insert --time 'Day 1 00:30' note x")
    ford.when("amend 5 rest 10m")
    assert story(ford)[1:] == [(5, "rest 2m"), (6, "cauterize Ida left-arm --medic Doc"), (5, "rest 8m"), (7, "note x")]
    assert [entry for entry, _ in story(ford.when("amend 5 note y"))] == [4, 5, 6, 7]
    assert [entry for entry, _ in story(ford.when("undo 2", "retract 5"))] == [4, 6, 7]


def test_an_insert_after_a_cut_span_follows_its_last_part(ford):
    ford.given("insert --time 'Day 1 00:02' note x").when("insert 5 note y")
    assert [entry for entry, _ in story(ford)] == [4, 5, 6, 5, 7]


def test_what_cannot_be_corrected(ford):
    ford.given("amend 4 hit Ida head 1", "retract 4", "note x", "undo")
    for entry, because in [
        (1, "stays"),
        (4, "retracted"),
        (6, "known as entry 4"),
        (7, "retract"),
        (8, "undid"),
        (99, "1 to 9"),
    ]:
        ford.refuses(f"amend {entry} turn", because).refuses(f"retract {entry}", because)


class TestRolls:
    @pytest.fixture
    def treated(self, table):
        """Entry 5 is the day between the two treatments."""
        table.given("add Ida --hits 500", "add Doc --hits 9 --medic-skill 100", "hit Ida chest 1d100+300", "turn")
        return table.given("treat Ida", "rest 9d --medic Doc")

    def test_they_are_kept_when_their_second_has_moved(self, treated):
        before = [rolls(treated, entry) for entry in (4, 6, 7)]
        treated.when("insert 3 wait 77s", "amend 4 hit Ida chest 1d100+300 --by Orc")
        assert [rolls(treated, entry) for entry in (4, 6, 7)] == before

    def test_they_are_kept_across_a_cut_and_while_set_aside(self, treated):
        before = [rolls(treated, entry) for entry in (6, 7)]
        treated.when("insert --time 'Day 4 12:00' note x", "amend 4 hit Ida chest 0", "insert 3 wait 77s")
        assert rolls(treated, 6) == []
        treated.when("amend 4 hit Ida chest 300")
        assert [rolls(treated, entry) for entry in (6, 7)] == before

    def test_one_whose_range_has_changed_is_rolled_anew(self, treated):
        treated.when("amend 3 add Doc --hits 9 --medic-skill 1")
        assert set(rolls(treated, 7)) == {2, 3}

    def test_one_thrown_at_the_table_stands_while_the_dice_could_show_it(self, treated):
        treated.given("amend 6 treat Ida --roll 3").when("amend 3 add Doc --hits 9 --medic-skill 30")
        assert rolls(treated, 6) == [3]
        treated.when("amend 3 add Doc --hits 9 --medic-skill 20")
        assert "cannot be 3" in treated.campaign.steps_of(6)[0].step.set_aside


class TestReadingThePast:
    def test_at_a_time_it_is_exact_in_the_middle_of_a_span(self, ford):
        assert ford.status("Ida", time="Day 1 00:00:30")["blood_lost"] == 3.5
        assert ford.status("Ida", time=428)["alive"]
        assert not ford.status("Ida", time=429)["alive"]

    def test_at_an_entry_it_is_the_story_as_it_now_stands(self, ford):
        assert ford.when("amend 4 hit Ida left-arm 2").status("Ida", at=4)["st"] == 18
        with pytest.raises(NotFound, match="clock is at"):
            ford.status("Ida", time=3601)

    def test_no_rule_is_run_and_no_die_rolled(self, ford, new_table, monkeypatch):
        ford.given("hit Doc head 1d4", "insert --time 'Day 1 00:01' cauterize Ida left-arm", "undo", "redo")
        monkeypatch.setattr(classic.play, "handlers", dict.fromkeys(classic.play.handlers))
        monkeypatch.setattr(dice.Dice, "faces", None)
        reopened = new_table(ford.campaign.path).campaign
        assert reopened.replay().cast() == reopened.state(time=3600).cast() == reopened.state(at=6).cast()
        assert not ledger.verify(reopened.path).faults

    def test_a_fork_copies_rows_without_later_corrections(self, ford, new_table, tmp_path):
        ford.given("retract 4")
        assert ledger.fork(ford.campaign.path, tmp_path / "fork.db", at=5) == 5
        forked = new_table(tmp_path / "fork.db").then("Ida", alive=False)
        assert list(forked.campaign.jsonl()) == list(ford.campaign.jsonl())[:5]
        assert isinstance(forked.when("undo").receipt.events[0], events.Undone)
        with pytest.raises(NotFound, match="1 to 6"):
            ledger.fork(ford.campaign.path, tmp_path / "other.db", at=7)
        assert not (tmp_path / "other.db").exists()
