"""History, the log, the replay and the sessions."""

from typing import get_args

import pytest

import projections
from ledger import classic
from ledger.model.events.base import AnyEvent


@pytest.fixture
def arm(table):
    table.given("add Peter --hits 23", "add Merv --hits 20 --medic-skill 80 --kit doctor", "session start Ambush")
    return table.given("hit Peter left-arm 29 --by Sniper", "treat Peter --roll 4", "rest 1d", "treat Peter --roll 4")


def fates(table, **options):
    lines = projections.log(table.campaign, everything=True, **options)
    return {line.entry: line.fate and (line.fate.what, line.fate.by) for line in lines}


def test_every_kind_of_event_has_a_sentence():
    assert set(get_args(classic.codec.types[AnyEvent])) == set(classic.words.tellings)


def test_a_history_shows_who_dealt_each_wound_and_the_arithmetic_of_each_treatment(arm):
    told = [(line.time, line.text) for line in projections.history(arm.campaign, "Peter", "left arm").lines]
    assert told[0] == ("Day 1 00:00:00", "Peter is hit in the left arm by Sniper: 29 damage; 0 to 29, now major.")
    assert told[-1][0] == "Day 2 00:00:00"
    assert "rolled 4 on 3-6, halved for a major wound: 2 healed, 25 to 23, now minor" in told[-1][1]
    assert projections.history(arm.campaign, "Peter", "head").lines == []


def test_a_history_holds_notes_about_its_character_and_nothing_undone_or_done_to_others(arm):
    arm.given("note Brave --about Peter", "hit Merv head 1 --by Peter", "hit Peter head 1", "undo")
    assert [line.entry for line in projections.history(arm.campaign, "Peter").lines] == [2, 5, 6, 7, 7, 8, 9]


def test_the_log_is_in_story_order_and_all_of_it_says_what_befell_each_entry(arm):
    arm.given("insert 5 note early", "amend 5 hit Peter left-arm 0", "retract 7", "turn", "undo")
    assert [line.entry for line in projections.log(arm.campaign)] == [1, 2, 3, 4, 5, 9]
    assert {entry: fate for entry, fate in fates(arm).items() if fate} == {
        5: ("replaced", 10),
        6: ("set-aside", 10),
        7: ("retracted", 11),
        8: ("set-aside", 10),
        12: ("undone", 13),
    }


def test_a_session_inserted_later_does_not_cut_short_the_log_of_the_one_before(arm):
    arm.given("session start Second", "turn", "insert 6 session start Between")
    assert list(fates(arm, session=1)) == [4, 5, 6, 7, 8]


def test_the_note_of_an_amend_replaces_the_note_of_its_entry(table, wounds):
    path = table.given("add Ida --st 9").campaign.path
    wounds(f"-c {path} hit Ida head 1 --note first", f"-c {path} amend 3 hit Ida head 2 --note second")
    assert list(projections.log(table.campaign))[-1].note == "second"


def test_a_replay_tells_one_session_entry_by_entry(arm):
    scenes = list(projections.replay(arm.given("session start").campaign, session=1))
    assert [(scene.entry, scene.clock) for scene in scenes] == [(4, 0), (5, 0), (6, 0), (7, 86400), (8, 86400)]
    assert scenes[2].command == "treat Peter --medic Merv --roll 4"


def test_each_session_has_its_times_wounds_and_deaths(arm):
    arm.given("session start", "hit Merv head 0", "hit Merv head 41", "wait 1h")
    found = [(it.title, it.clock_from, it.clock_to, it.wounds, it.deaths) for it in projections.sessions(arm.campaign)]
    assert found == [("Ambush", 0, 86400, 1, []), (None, 86400, 90000, 1, ["Merv"])]


def test_a_weapon_that_is_named_for_its_type_is_named_once(table):
    assert "in the head (club): 2 damage" in table.given("add Ida --st 9", "hit Ida head 2 --weapon club").told[0]


def test_an_entry_stays_set_aside_by_the_correction_that_first_did_it(table):
    table.given("add Ida --st 20", "hit Ida chest 5 --type cut", "pressure Ida chest")
    table.given("amend 3 hit Ida chest 4", "amend 3 hit Ida chest 3")
    fate = list(projections.log(table.campaign, everything=True))[3].fate
    assert (fate.what, fate.by) == ("set-aside", 5)


def test_the_reason_for_setting_an_entry_aside_is_todays(table):
    table.given("add Ann --st 20", "hit Ann chest 5 --type cut", "pressure Ann chest")
    table.given("insert 3 kill Ann", "retract 3", "retract 5")
    assert [scene.set_aside for scene in projections.replay(table.campaign)][-1] == "Ann's chest is not bleeding"
