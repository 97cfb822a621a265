import pytest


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
