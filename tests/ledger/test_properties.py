"""Seeded properties of random campaigns."""

import io
from random import Random

import pytest
from msgspec import structs

import ledger
import projections
from ledger import Campaign, Refused
from ledger.model.gametime import format_moment
from ledger.storage import snapshots
from tests.support import random_play
from tests.support.random_play import attempt, correction_line, dump, play, story_line, without_entry_numbers
from tests.support.table import command

SEEDS = range(12)


@pytest.fixture(autouse=True)
def frequent_snapshots(monkeypatch):
    monkeypatch.setattr(snapshots, "_LEAST_GAP", 15)
    monkeypatch.setattr(snapshots, "_GAP_PER_CHARACTER", 1)


@pytest.mark.parametrize("seed", SEEDS)
def test_replaying_gives_the_live_state_and_every_cache(table, new_table, seed):
    play(table, Random(seed), 70, corrections=0.25)
    live = dump(table.campaign.state())
    assert dump(table.campaign.replay()) == dump(new_table(table.campaign.path).campaign.state()) == live
    assert ledger.verify(table.campaign.path).faults == ()


@pytest.mark.parametrize("seed", SEEDS)
def test_undo_gives_the_state_before_and_redo_the_state_after_and_no_row_ever_changes(table, seed):
    random, campaign = Random(seed), table.campaign
    play(table, random, 10)
    states, rows = [dump(campaign.state())], list(campaign.jsonl())
    while len(states) < 30:
        if attempt(table, correction_line(random, table) if random.random() < 0.4 else story_line(random)):
            states.append(dump(campaign.state()))
    for state in reversed(states[:-1]):
        assert dump(table.when("undo").campaign.state()) == state
    for state in states[1:]:
        assert dump(table.when("redo").campaign.state()) == state
    assert dump(table.when("undo 29").campaign.state()) == states[0]
    assert list(campaign.jsonl())[: len(rows)] == rows


@pytest.mark.parametrize("seed", SEEDS)
def test_cutting_a_span_changes_nothing(table, seed):
    random, campaign = Random(seed), table.campaign
    table.given(*random_play.CAST)
    compared = 0
    while compared < 12:
        for _ in range(4):
            attempt(table, story_line(random))
        first, second = (
            random.choice([1, 5, 429, 1800, 3600, 3601, 28800, 86400, random.randint(1, 200_000)]) for _ in "ab"
        )
        span = command(random_play.span(random, f"{first + second}s"))
        try:
            with campaign.transaction(dry_run=True):
                table.given(structs.replace(span, duration=f"{first}s"), structs.replace(span, duration=f"{second}s"))
                cut = without_entry_numbers(campaign.state())
        except Refused:  # the medic is not able, at the start or at the cut
            continue
        assert without_entry_numbers(table.when(span).campaign.state()) == cut
        compared += 1


@pytest.mark.parametrize("seed", SEEDS)
def test_a_note_inserted_at_any_moment_changes_nothing_and_finds_the_state_of_that_moment(table, seed):
    random, campaign = Random(seed), table.campaign
    play(table, random, 40, corrections=0.2)
    end = dump(campaign.state())
    for moment in (random.randint(0, table.clock) for _ in range(4)):
        then = dump(campaign.state(time=moment))
        entry = table.entry(f"insert --time '{format_moment(moment)}' note here")
        assert dump(campaign.state()) == end
        assert projections.status(campaign, at=entry).characters == projections.status(campaign, time=moment).characters
        assert dump(campaign.state(time=moment)) == then


@pytest.mark.parametrize("seed", SEEDS)
def test_a_corrected_campaign_equals_one_played_that_way_from_the_start(table, new_table, seed):
    random, rolls = Random(seed), f"house-rules dice={'low' if seed % 2 else 'high'}"
    # The dice are fixed for good, so that both campaigns have the same rolls.
    table.given(rolls, *random_play.CAST)
    lines = []

    def fresh_line():
        line = story_line(random)
        # A span keeps the length that it had, however that was found.
        return fresh_line() if any(it in line for it in ("dice=", "--roll", "--stop", "--until", "turn=")) else line

    while len(lines) < 25:
        if attempt(table, line := fresh_line()):
            lines.append((table.receipt.entry, line))
    for _ in range(8):
        index, new = random.randrange(len(lines)), fresh_line()
        entry, kind = lines[index][0], random.choice(["amend", "insert", "retract"])
        if attempt(table, f"{kind} {entry} {new * (kind != 'retract')}"):
            added = {"amend": [(entry, new)], "insert": [lines[index], (table.receipt.entry, new)], "retract": []}
            lines[index : index + 1] = added[kind]

    straight = new_table().given(rolls, *random_play.CAST)
    for _, line in lines:
        _play_as_far_as_it_fits(straight, command(line))
    assert without_entry_numbers(table.campaign.state()) == without_entry_numbers(straight.campaign.state())


def _play_as_far_as_it_fits(table, given):
    if isinstance(given, ledger.commands.Span):
        playing = table.campaign.state().playing
        able = given.medic in playing and playing[given.medic].is_medic
        named = {
            key: tuple(it for it in getattr(given, key) if it in playing)
            for key in ("moved", "except_")
            if hasattr(given, key)
        }
        given = structs.replace(given, **named, **({} if able else {"medic": None, "kit": None}))
    attempt(table, given)


@pytest.mark.parametrize("seed", SEEDS[:6])
def test_export_and_import_is_a_round_trip(table, tmp_path, seed):
    play(table, Random(seed), 60, corrections=0.3)
    exported = b"".join(projections.export(table.campaign, "jsonl"))
    with Campaign.from_jsonl(io.BytesIO(exported), tmp_path / "imported.db") as imported:
        assert b"".join(projections.export(imported, "jsonl")) == exported
        assert projections.status(imported) == projections.status(table.campaign)
        for character in imported.state().cast():
            assert projections.history(imported, character.name) == projections.history(table.campaign, character.name)
        for format in ("csv", "md", "html"):
            assert list(projections.export(imported, format)) == list(projections.export(table.campaign, format))
