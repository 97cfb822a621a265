"""Whom a death is laid to, and what a correction says of deaths."""

import csv
from importlib import import_module
from random import Random

import pytest

from ledger import Refused
from ledger.model import events
from ledger.model.commands.corrections import Retract
from projections import autopsy, export, stats
from projections.blame import is_blow
from tests.support import games, random_play

THREE_BLOWS = ("hit Ann 14 --by Orc", "hit Ann 3 --critical --by Goblin", "hit Ann 1 --by Rat")
THREE_SAVES = ("death-save Ann --save-roll 5", "turn") * 2 + ("death-save Ann --save-roll 5",)


@pytest.fixture
def fight(new_table):
    """The next entry is 4."""
    return new_table(game="5e").given("add Ann --hp 12 --player Kim", "add Orc --hp 15 --npc")


def kills(table, **which):
    return {it.name: it.kills for it in stats(table.campaign, **which).characters if it.kills}


def said(table, line, *kinds):
    return [it.text for it in table.account(line).changes if it.kind in kinds]


def test_a_death_goes_back_to_the_blow_whoever_typed_the_saves(fight):
    report = autopsy(fight.given("hit Ann 14 --by Orc", *THREE_SAVES).campaign, "Ann")
    assert (report.origin.entry, report.felled.entry, report.finished.by, report.decisive) == (4, 4, "Orc", [4])
    assert report.summary.endswith("It goes back to Orc's blow in entry 4, 12s earlier.")
    rows = csv.DictReader(b"".join(export(fight.campaign, "csv")).decode().splitlines())
    assert [row["origin_entry"] for row in rows if row["event"] == "died"] == ["4"]
    assert kills(fight) == {"Orc": 1}


def test_so_does_one_in_another_game(new_table):
    table = new_table(game="red").given("add Ann --bod 4 --hp 16", "hit Ann 3 --by Rat", "hit Ann 30 --by Orc")
    assert autopsy(table.given("death-save Ann --save-roll 10").campaign, "Ann").origin.by == "Orc"
    assert kills(table) == {"Orc": 1}


def test_one_blow_fells_and_another_has_the_kill(fight):
    report = autopsy(fight.given(*THREE_BLOWS).campaign, "Ann")
    assert (report.origin.by, report.felled.by, report.finished.by, report.decisive) == ("Orc", "Orc", "Rat", [4, 5, 6])
    assert "That felled Ann, and Rat's blow in entry 6 finished them." in report.summary
    assert "Ann gains 2 death save failures: now 2 of 3." in [line.text for line in report.chain if line.entry == 5]
    assert kills(fight) == {"Rat": 1}


def test_the_danger_begins_anew_for_one_who_was_stable(fight):
    fight.given("add Doc --hp 9 --medicine 1", "hit Ann 14 --by Orc", "stabilize Ann --kit", "hit Ann 1 --by Rat")
    report = autopsy(fight.given("death-save Ann --save-roll 1").campaign, "Ann")
    assert (report.origin.by, report.felled.by, report.finished.by) == ("Rat", "Orc", "Rat")


def test_the_last_blow_has_the_kill_in_classic_too(table):
    table.given("add Bob --hits 10", "hit Bob chest 30 --by Orc", "hit Bob chest 10 --by Goblin")
    assert (autopsy(table.campaign, "Bob").finished.by, kills(table)) == ("Goblin", {"Goblin": 1})


def test_a_kill_counts_in_the_session_of_the_death(fight):
    fight.given("session start", "hit Ann 14 --by Orc", "session start", *THREE_SAVES)
    assert (kills(fight, session=1), kills(fight, session=2)) == ({}, {"Orc": 1})


def test_so_does_the_damage_of_an_older_blow(new_table):
    table = new_table(game="5e").given(*games.cast("5e"), "house-rules dice=high", "session start")
    table.given("afflict Ann venom --by Orc", "wait 1m", "session start", "wait 2m")
    whole, *each = (stats(table.campaign, session=it).characters for it in (None, 1, 2))
    dealt = [sum(it.damage_dealt for it in tallies) for tallies in (whole, *each)]
    assert dealt == [6, 2, 4]


@pytest.mark.parametrize(("game", "sheet"), [(None, "--st 10"), ("5e", "--hp 5")])
def test_the_referee_can_give_someone_a_kill(new_table, game, sheet):
    table = new_table(game=game).given(f"add Ann {sheet}", f"add Orc {sheet} --npc", "kill Orc --by Ann")
    assert (kills(table), autopsy(table.campaign, "Orc").finished.by) == ({"Ann": 1}, "Ann")


@pytest.mark.parametrize(
    ("game", "sheet", "blow"), [(None, "--st 10", "chest 14 --save-roll 4"), ("5e", "--hp 5 --traits death-saves", "5")]
)
@pytest.mark.parametrize(("word", "killer"), [("kill npcs", "Ann"), ("kill Orc --by Bob", "Bob")])
def test_killing_one_who_is_down_keeps_the_blow_in_the_audit(new_table, game, sheet, blow, word, killer):
    table = new_table(game=game).given(f"add Orc {sheet} --npc", f"hit Orc {blow} --by Ann", word)
    report = autopsy(table.campaign, "Orc")
    assert (report.origin.by, report.felled.by, report.chain[0].entry, kills(table)) == ("Ann", "Ann", 3, {killer: 1})


def test_a_blow_on_the_medic_can_be_decisive(fight):
    fight.given("add Doc --hp 5 --medicine 1", "hit Ann 14 --by Orc", "stabilize Ann --kit", "house-rules dice=low")
    fight.given("wait 1m", "insert 4 hit Doc 30 --by Rat")
    assert autopsy(fight.campaign, "Ann").decisive == [9, 5]
    assert autopsy(fight.campaign, "Ann", for_players=True).decisive == [5]


def test_a_correction_tells_of_a_death_that_a_miracle_undid(fight):
    death = "of failed death saves, at Day 1 00:00:00"
    assert said(fight.given(*THREE_BLOWS, "miracle Ann"), "retract 4", "lives") == [f"Ann no longer dies {death}."]
    assert said(fight, "undo", "dies") == [f"Ann now dies {death}, and a later miracle undoes that."]


def test_and_of_the_death_of_one_who_has_retired(fight):
    assert said(fight.given(*THREE_BLOWS, "retire Ann"), "retract 4", "lives") == [
        "Ann no longer dies of failed death saves, at Day 1 00:00:00."
    ]
    assert said(fight, "undo", "dies") == ["Ann now dies of failed death saves, at Day 1 00:00:00."]
    assert said(fight, "undo", "dies", "lives") == []  # which only brings her back from retirement


def test_a_chance_that_fails_says_what_was_rolled(wounds):
    wounds("init --game 5e", "add Ann --hp 12", "add Doc --hp 9 --medicine 1", "hit Ann 14", *THREE_SAVES)
    told = wounds("autopsy Ann --apply 1 --roll 2")
    assert "Doc's Medicine check (rolled 2 on 1d20, +1 for 3, against 10): failure." in told
    assert "Ann still dies of failed death saves" in told


@pytest.mark.parametrize(
    ("game", "lines", "moved"),
    [
        ("5e", ["add Ann --hp 12", "hit Ann 3", "edit Ann --hp 5"], ["Ann: hit points 2 (was 9)."]),
        ("5e", ["add Ann --hp 12", "edit Ann --con 5"], []),
        (None, ["add Ann --st 12 --hits 9", "edit Ann --st 10"], ["Ann: ST 10 (was 12)."]),
    ],
)
def test_an_edit_that_moves_a_pool_says_so(new_table, game, lines, moved):
    assert said(new_table(game=game).given(*lines[:-1]), lines[-1], "differs") == moved


def until_someone_dies(table, line):
    while not any(isinstance(event, events.Died) and event.cause != "referee" for event in table.receipt.events):
        random_play.attempt(table, line())
    return table.events(events.Died)[0].who


def lives_without(table, name, entry):
    try:
        with table.campaign.transaction(dry_run=True):
            return table.given(Retract(entry)).campaign.character(name).death is None
    except Refused:
        return False


@pytest.mark.parametrize("name", ["classic", *games.SHIPPED])
def test_the_decisive_blows_are_those_whose_retraction_saves(new_table, name, monkeypatch):
    # The missed chances would take most of the time.
    monkeypatch.setattr(import_module("projections.autopsy.report"), "_SHARE_OF_CHANCES", 0)
    decisive = 0
    for seed in range(8):
        random, table = Random(seed), new_table(seed=seed, game=name)
        game = table.campaign.game
        table.given(*(games.cast(name) if game.definition else random_play.CAST))

        def line(random=random, game=game):
            return games.story_line(random, game) if game.definition else random_play.story_line(random)

        dead = until_someone_dies(table, line)
        last = table.receipt.entry
        for _ in range(seed % 3):
            if "miracle" not in (later := line()):
                random_play.attempt(table, later)
        blows = [
            step.entry
            for step in (passage.step for passage in table.campaign.story())
            if step.entry <= last and any(is_blow(game, it) and it.origin == step.entry for it in step.events)
        ]
        expected = [entry for entry in blows if lives_without(table, dead, entry)]
        assert autopsy(table.campaign, dead).decisive == expected, seed
        decisive += len(expected)
    assert decisive > 4
