"""Finding a fight, listing the fights, and keeping a view to one."""

import pytest

import projections
from ledger import Invalid, NotFound
from ledger.storage.timeline import Timeline
from projections.narration.phrases import roll_call
from wounds.chat import reply

STORY = (
    "add Ann --hp 30",  # 2
    "add Bob --hp 10",
    "add Orc --hp 9 --mook",
    "add Ogre --hp 40 --npc",
    "fight Ann=15 Orc=9 --title Gate",  # 6
    "next",
    "hit Orc 9",
    "fight --end",  # 9
    "session start",
    "hit Ann 1",
    "fight Ogre=12 Bob=5",  # 12
    "next",
    "hit Bob 10",
    "session start",  # 15
    "hit Ann 3 --by Ogre",
    "wait 1s",  # 17
    "fight Ann=1",
)


@pytest.fixture
def played(new_table):
    return new_table(game="5e").given(*STORY)


def entries(table, fight, **how):
    return [line.entry for line in projections.log(table.campaign, fight=fight, **how)]


@pytest.mark.parametrize(
    ("fight", "first", "last"), [(1, 6, 9), ("2", 12, 16), ("last", 18, 18), ("1-2", 6, 16), ("2..last", 12, 18)]
)
def test_a_fight_runs_to_its_end_but_a_wait_that_ends_it_comes_after(played, fight, first, last):
    assert entries(played, fight) == list(range(first, last + 1))


def test_the_list_says_who_fought_and_how_each_ended(played):
    found = projections.fights(played.campaign)
    assert [(it.number, it.title, it.session, it.rounds, it.ended, it.winner) for it in found] == [
        (1, "Gate", 0, 1, True, "party"),
        (2, None, 1, 1, True, None),
        (3, None, 2, 0, False, None),
    ]
    assert [f"{it.who} {it.outcome}" for it in found] == [
        "Ann against Orc. It lasted 1 round, and the party won. Orc died.",
        "Bob and Ann against Ogre. It ended after 1 round, with no side beaten. Bob lay unconscious.",
        "Ann fought. It is still going on.",
    ]


def test_fights_are_numbered_as_the_story_now_stands(played):
    played.given("insert 3 fight Bob=1", "insert 19 fight --end")
    assert (entries(played, 1), entries(played, 2)) == ([19, 20], [6, 7, 8, 9])
    played.when("undo 2", "retract 6")
    assert entries(played, 1) == [12, 13, 14, 15, 16]
    assert len(played.when("undo").campaign.fight_numbers()) == 3


def test_the_whole_log_of_a_fight_has_what_was_undone_in_it_and_its_later_corrections(played):
    played.given("hit Ann 2", "undo", "hit Ann 4", "fight --end", "amend 8 --damage 10", "amend 21 --damage 5")
    assert entries(played, 3, everything=True) == [18, 19, 20, 21, 22, 24]
    assert entries(played, 1, everything=True) == [6, 7, 8, 9, 23]
    assert entries(played, 1, everything=True, after=7, limit=2) == [8, 9]


def test_finding_a_fight_reads_only_its_own_steps(played, monkeypatch):
    played.given(*["note later"] * 50)
    read, passages = [], Timeline.passages
    monkeypatch.setattr(Timeline, "passages", lambda *given: read.append(given[1:3]) or passages(*given))
    entries(played, 1)
    assert set(read) == {(9, 9), (6, 9)}


@pytest.mark.parametrize(
    ("given", "error", "because"),
    [
        ({"fight": 4}, NotFound, "no fight 4: they run from 1 to 3"),
        ({"fight": 0}, NotFound, "no fight 0"),
        ({"fight": "gate"}, Invalid, "give a fight as a number"),
        ({"fight": 1, "session": 1}, Invalid, "but not both"),
    ],
)
@pytest.mark.parametrize("view", [projections.replay, projections.stats, projections.log, projections.export])
def test_a_fight_that_cannot_be_found_is_refused_at_once(played, view, given, error, because):
    with pytest.raises(error, match=because):
        view(played.campaign, **given)


def test_there_is_no_last_fight_before_the_first(table):
    with pytest.raises(NotFound, match="there is no fight: none has been started"):
        projections.stats(table.campaign, fight="last")


def test_every_view_keeps_to_the_fight(played):
    assert [step.entry for step in projections.replay(played.campaign, fight=1)] == [6, 7, 8, 9]
    assert projections.stats(played.campaign, fight=2).total.damage_taken == 13
    for format in ("md", "html", "csv", "digest"):
        text = b"".join(projections.export(played.campaign, format, fight=1)).decode()
        assert ("Orc" in text, "Ogre" in text) == (True, False)
    assert "Fight 1: Gate" in text
    for format in ("jsonl", "vault", "sheet"):
        with pytest.raises(Invalid):
            projections.export(played.campaign, format, fight=1)


def test_players_are_told_only_of_those_whom_they_saw(new_table):
    table = new_table(game="5e").given("add Ann --hp 30", "add Zargoth --hp 9 --hidden", "add Spy --hp 9 --npc")
    table.given("add Strahd --hp 5 --mook --alias Coachman", "fight Ann=9 Zargoth=5 Strahd=3 Spy=1 --title Zargoth")
    table.given("next", "hit Strahd 5", "hide Spy", "hit Spy 30", "hit Ann 2 --by Zargoth", "fight --end")
    (seen,) = projections.fights(table.campaign, for_players=True)
    assert (seen.title, seen.who) == ("someone", "Ann against Coachman and Spy.")
    assert seen.outcome == "It lasted 1 round, and the party won. Coachman died; Spy left."
    (told,) = reply(table.campaign, "fight --list", for_players=True)
    assert "Coachman" in told and "Zargoth" not in told
    assert "Ann against Zargoth, Strahd and Spy" in reply(table.campaign, "fight --list")[0]


def test_a_long_run_of_numbered_names_is_shortened():
    called = ["Ann", "Orc1", "Orc2", "Orc3", "Orc4", "Orc6", "Rat7", "Rat8"]
    assert roll_call(called) == ["Ann", "Orc1 to Orc4", "Orc6", "Rat7", "Rat8"]


def test_the_command_line_lists_and_selects(wounds):
    assert "No fight has been started" in wounds("init --game 5e", "fight --list")
    assert "1  Gate · before the first session · Day 1 00:00:00 · 1 round" in wounds(*STORY, "fight --list")
    assert [it["number"] for it in wounds.json("fight --list --for-players")["fights"]] == [1, 2, 3]
    for line in ("replay", "log"):
        assert [it["entry"] for it in wounds.json(f"{line} --fight last")["entries"]] == [18]
    assert wounds.json("stats --fight 2")["total"]["damage_taken"] == 13
    assert "fights 1 to 2" in wounds("export --fight 1-2")
    for line in ("fight Bob=3 --list", "fight --end --for-players", "insert 5 fight --list"):
        wounds.fails(line, "only read")
