import pytest

from ledger import Invalid


@pytest.fixture
def played(table):
    return table.given("add Ida --hits 90", *(f"hit Ida chest {damage}" for damage in (1, 2, 4, 8)))


def test_each_undo_goes_further_back_and_each_redo_reverses_a_whole_one(played):
    played.when("undo").then("Ida.chest", damage=7).when("undo 2").then("Ida.chest", damage=1)
    played.when("redo").then("Ida.chest", damage=7).when("redo").then("Ida.chest", damage=15)
    played.refuses("redo", "nothing to redo")


def test_redo_with_a_count_restores_so_many_entries(played):
    played.given("undo", "undo 3").refuses("redo 5", "only 4").when("redo 2").then("Ida.chest", damage=3)
    played.when("redo").then("Ida.chest", damage=7)


def test_another_write_ends_the_chance_to_redo_even_if_it_is_undone(played):
    played.given("undo 2", "note hello").refuses("redo", "nothing to redo")
    played.when("undo", "redo").refuses("redo", "nothing to redo").then("Ida.chest", damage=3)


def test_undoing_more_than_there_is_is_refused_and_init_stays(played):
    played.refuses("undo 6", "only 5").when("undo 5").refuses("undo", "nothing to undo")


def test_numbers_are_never_reused(played):
    assert played.when("undo").entry("note hello") == 8


def test_undoing_several_passes_back_through_a_retract(played):
    played.given("retract 6").when("undo 2").then("Ida.chest", damage=7)
    played.when("redo 1").then("Ida.chest", damage=15).when("redo").then("Ida.chest", damage=7)


def test_the_last_session_is_undone_with_its_corrections_and_its_start_stays(played):
    played.refuses("undo --last-session", "no session")
    played.given("session start", "hit Ida chest 16", "amend 3 hit Ida chest 32", "rest 1h").when("undo --last-session")
    played.then("Ida.chest", damage=15).refuses("undo --last-session", "nothing has happened")
    assert (played.clock, played.campaign.state().session) == (0, 1)
    played.when("redo").then("Ida.chest", damage=62)


def test_undoing_the_last_session_again_takes_the_one_before(played):
    played.given("session start", "hit Ida chest 16", "session start", "hit Ida chest 32")
    played.when("undo --last-session").then("Ida.chest", damage=31)
    played.when("undo --last-session").then("Ida.chest", damage=15).refuses("undo --last-session", "nothing has")
    assert played.campaign.state().session == 1
    played.when("redo").then("Ida.chest", damage=31).when("redo").then("Ida.chest", damage=63)
    assert played.campaign.state().session == 2


def test_each_undo_of_the_last_fight_takes_one_back_with_all_that_followed(played):
    played.refuses("undo --last-fight", "no fight has been started")
    played.given("fight Ida=3", "hit Ida chest 16", "fight --end", "note after", "fight Ida=5", "hit Ida chest 32")
    played.when("undo --last-fight").then("Ida.chest", damage=31)
    assert (played.campaign.state().fight, next(played.campaign.story(last=1)).step.command.text) == (None, "after")
    played.when("undo --last-fight").then("Ida.chest", damage=15).refuses("undo --last-fight", "no fight")
    played.when("redo", "redo").then("Ida.chest", damage=63)
    assert list(played.campaign.fight_numbers()) == [1, 2]


def test_a_fight_is_undone_whole_though_its_beginning_was_inserted(played):
    played.given("add Bob --hits 9", "fight Ida=3", "hit Ida chest 16", "insert 7 fight Bob=9")
    played.when("undo --last-fight").then("Ida.chest", damage=15)
    assert not played.campaign.fight_numbers()


@pytest.mark.parametrize("line", ["undo 2 --last-fight", "undo 1 --last-session", "undo --last-fight --last-session"])
def test_an_undo_takes_one_way_to_say_how_far(played, line):
    with pytest.raises(Invalid, match="just one of"):
        played.when(line)


def test_a_session_whose_start_was_inserted_is_undone_without_the_one_before(played):
    kept = played.given("session start").entry("hit Ida chest 16")
    played.given("hit Ida chest 32", f"insert {kept} session start").when("undo --last-session")
    assert played.then("Ida.chest", damage=31).campaign.state().session == 1
