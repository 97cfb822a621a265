"""The records of the html export, which are gathered in its one pass over the story."""

import re

import pytest

import projections
from ledger import BadFile, Reader, commands
from projections.exports import html, selection, spool
from tests.projections.test_exports import Page, exported


def sections(table, **options):
    found = re.findall(r'<section class="record" id="c\d+">.*?</section>', exported(table, "html", **options), re.S)
    return {re.search("<bdi>(.*?)</bdi>", each)[1]: each for each in found}


def test_the_story_is_read_once_however_many_have_a_record(table, monkeypatch):
    table.given("add Ann --st 20", "add Orc --st 20 --npc --count 30", "hit npcs chest 2", "hit Ann head 1", "wait 1h")
    read, story = [], Reader.story
    monkeypatch.setattr(Reader, "story", lambda *given, **how: (read.append(it) or it for it in story(*given, **how)))
    assert len(sections(table)) == 31
    assert len(read) == table.campaign.steps() + 2  # and its first and last step, to see where it begins and ends


def test_a_page_that_goes_through_the_temporary_file_is_the_same(table, monkeypatch):
    table.given("add Zoë --st 20", "add Orc --st 9 --npc", *["hit Zoë,Orc chest 1", "turn"] * 5, "kill Orc")
    in_memory = exported(table, "html")
    monkeypatch.setattr(spool, "_MOST_HELD", 300)
    assert exported(table, "html") == in_memory


def test_a_temporary_folder_that_cannot_be_written_is_named_as_the_cause(table, monkeypatch, tmp_path):
    monkeypatch.setattr(spool, "_MOST_HELD", 10)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    with pytest.raises(BadFile, match="cannot write the temporary file"):
        exported(table.given("add Ann --st 9"), "html")


@pytest.mark.parametrize("first", ["note --about Ann far away", "note far away"])
def test_one_who_retired_before_the_session_and_returns_in_it_has_a_chart(table, first):
    table.given("add Ann --st 20", "hit Ann chest 3", "retire Ann", "session start", first, "return Ann")
    (record,) = sections(table.given("hit Ann head 1"), session=1).values()
    assert re.search(r'damage</b>\s*<div class="scale"><span>(\d+)', record)[1] == "4"


def test_only_the_earliest_npcs_of_a_crowd_go_undrawn(table, monkeypatch):
    monkeypatch.setattr(html, "_MOST_DRAWN", 2)
    table.given("add Ann --st 9", "add Orc --st 9 --npc --count 3", "hit npcs chest 1", "kill npcs")
    found = {name: ("Body diagram" in it, "Autopsy" in it, " die" in it) for name, it in sections(table).items()}
    assert found == {
        "Ann": (True, False, False),
        "Orc1": (False, False, True),
        "Orc2": (True, True, True),
        "Orc3": (True, True, True),
    }


@pytest.mark.parametrize(("share", "searched"), [(0.1, 7), (0, 5)])
def test_missed_chances_are_sought_in_the_last_five_deaths_and_in_more_if_they_are_quick(
    table, monkeypatch, share, searched
):
    monkeypatch.setattr(selection, "_SHARE_FOR_MORE", share)
    table.given("add Doc --st 9 --medic-skill 50", "add Hero --st 12 --count 7")
    for number in range(1, 8):
        table.given(f"hit Hero{number} left-arm 9 --type cut", "wait 1h")
    found = [("Missed chances" in it, "had no time to look" in it) for it in list(sections(table).values())[1:]]
    assert found == [(False, True)] * (7 - searched) + [(True, False)] * searched


@pytest.mark.parametrize("for_players", [False, True])
def test_the_key_has_just_the_rules_that_the_page_cites(table, for_players):
    table.given(
        "add Ann --st 12", "add Spy --st 9 --npc --hidden", "hazard burn Spy chest 4", "hit Ann head 9 --type cut"
    )
    story, key = exported(table.given("wait 1h"), "html", for_players=for_players).split('id="rules"')
    listed = dict(re.findall("<dt>(.*?)</dt><dd>(.*?)</dd>", key))
    assert set(listed) == set(re.findall(r"(?:<td>|Ruling )([A-Z]\d+)\b", story))
    assert (listed["T4"], any(id.startswith("H") for id in listed)) == ("Blood", not for_players)


def test_a_name_in_the_time_of_an_autopsy_stays_text(table):
    table.given(commands.Add("<i>", st=9), "add Ann --st 9", "fight '<i>=2' Ann=1", "next", "kill Ann")
    page = Page(exported(table, "html"))
    assert ("i" in page.tags, "Round 1, <i>'s turn" in page.text) == (False, True)


def test_a_body_that_is_shaded_is_not_said_to_have_no_wounds(new_table):
    table = new_table(game="red").given("add Ann --bod 6 --will 6", "add Bo --bod 6 --will 6", "hit Ann body 4")
    assert ["No wounds" in it for it in sections(table).values()] == [False, True]


def test_luck_is_rounded_once_so_that_every_view_has_the_same(table):
    table.given("add Ann --hits 30", "add Doc --st 9 --medic-skill 80", "hit Ann chest 9", "treat Ann --roll 3")
    luck = projections.stats(table.campaign).total.luck
    assert (type(luck), luck) == (int, 62)  # the third of four faces is at 62.5
    assert re.findall(r"\b6[23]\b(?=<| \()", exported(table, "html").split('id="statistics"')[1]) == ["62", "62"]


def test_one_who_retires_and_returns_keeps_one_record(table):
    table.given("add Ann --st 20", "hit Ann chest 3", "retire Ann", "wait 1m", "note --about Ann far away")
    (record,) = sections(table.given("return Ann", "hit Ann head 1", "retire Ann", "wait 1m")).values()
    assert re.search(r'damage</b>\s*<div class="scale"><span>(\d+)', record)[1] == "4"


def test_fewer_are_drawn_of_those_who_die_in_a_crowd(table, monkeypatch):
    monkeypatch.setattr(html, "_MOST_WORK", 10)
    table.given("add Orc --st 9 --npc --count 5", "kill npcs")
    assert [name for name, it in sections(table).items() if "Autopsy" in it] == ["Orc4", "Orc5"]
