"""Seeded properties of random campaigns, in each shipped game and in random games."""

import io
from random import Random

import msgspec
import pytest
from msgspec import structs

import ledger
import projections
from ledger import Campaign, Refused
from ledger.model.commands.fields import fields_of
from ledger.storage import snapshots
from tests.support import games
from tests.support.random_play import attempt, dump, played_and_corrected, without_entry_numbers

GAMES = [*games.SHIPPED * 2, *range(6), 101, 102]


@pytest.fixture(params=list(enumerate(GAMES)), ids=lambda each: f"{each[1]}-{each[0]}")
def played(request, new_table, monkeypatch):
    """A function that seats the cast at a new table, the game, and a source of random choices."""
    monkeypatch.setattr(snapshots, "_LEAST_GAP", 15)
    monkeypatch.setattr(snapshots, "_GAP_PER_CHARACTER", 1)
    seed, game = request.param[0], games.game_for(request.param[1])

    def seat(*first):
        return new_table(seed=seed, game=game).given(*first, *games.cast(game.name))

    return seat, game, Random(seed)


def play(table, game, random, steps, corrections=0.0):
    while steps:
        line = games.story_line(random, game)
        if random.random() < corrections:
            entry = random.randint(8, max(8, table.campaign.newest()))
            line = random.choice(
                [f"amend {entry} {line}", f"insert {entry} {line}", f"retract {entry}", "undo", "redo"]
            )
        steps -= attempt(table, line)


def test_replay_a_reopened_file_and_an_import_all_give_the_live_state(played, new_table, tmp_path):
    seat, game, random = played
    play(table := seat(), game, random, 50, corrections=0.25)
    campaign, live = table.campaign, dump(table.campaign.state())
    assert dump(campaign.replay()) == dump(new_table(campaign.path).campaign.state()) == live
    assert ledger.verify(campaign.path).faults == ()
    exported = b"".join(campaign.jsonl())
    with Campaign.from_jsonl(io.BytesIO(exported), tmp_path / "imported.db") as imported:
        assert (dump(imported.state()), b"".join(imported.jsonl())) == (live, exported)
        for format in ("csv", "md", "html"):
            assert list(projections.export(imported, format)) == list(projections.export(campaign, format))


def test_cutting_a_span_changes_nothing(played):
    seat, game, random = played
    table, compared = seat(), 0
    while compared < 12:
        play(table, game, random, 3)
        first, second = (
            random.choice([1, 5, 6, 12, 24, 60, 3600, 28800, 86400, random.randint(1, 9**6)]) for _ in "ab"
        )
        span = table.command(games.span(random, f"{first + second}s"))
        try:
            with table.campaign.transaction(dry_run=True):
                table.given(structs.replace(span, duration=f"{first}s"), structs.replace(span, duration=f"{second}s"))
                cut = without_entry_numbers(table.campaign.state())
        except Refused:  # the medic is not able, at the start or at the cut
            continue
        assert without_entry_numbers(table.when(span).campaign.state()) == cut
        compared += 1


def test_a_corrected_campaign_equals_one_played_that_way(played):
    seat, game, random = played
    fixed = f"house-rules dice={random.choice(['low', 'high'])}"
    table = seat(fixed)

    def fresh_line():
        """One whose stored form leaves nothing to be worked out again: no implied medic or location, and no turn."""
        line = games.story_line(random, game)
        implied = any(it.role == "medic" for it in fields_of(type(table.command(line))))
        return (
            fresh_line() if "turn" in line or (implied and line[:4] not in ("wait", "rest")) or "Doc" in line else line
        )

    lines = played_and_corrected(table, random, fresh_line, steps=20, corrections=6)
    straight = seat(fixed)
    for line in lines:
        attempt(straight, line) or attempt(straight, line.replace("--except Bob", ""))
    assert without_entry_numbers(table.campaign.state()) == without_entry_numbers(straight.campaign.state())


def test_no_secret_reaches_the_players(played):
    seat, game, random = played
    sheet, skill = games.SHEETS[game.name]
    stat = sheet.split()[0]
    table = seat().given(f"add Zarquon {sheet} {skill} --hidden", f"edit Orc {stat} 7717", "hit Orc 5552 --by Zarquon")
    for _ in range(12):
        play(table, game, random, 2)
        attempt(table, games.story_line(random, game).replace("Ann", "Zarquon").replace("--by Orc", "--by Zarquon"))

    def everything(for_players):
        campaign, who = table.campaign, {"for_players": for_players}
        read = [projections.status(campaign, **who), list(projections.replay(campaign, **who))]
        for each in (it for it in campaign.state().cast() if not it.sheet.hidden):
            read += [projections.history(campaign, each.name, **who), projections.states(campaign, each.name, **who)]
            read += [projections.autopsy(campaign, each.name, chances=False, **who)] if each.deaths else []
        formats = ("csv", "md", "html") if for_players else ("csv", "md")  # the referee's html searches each death
        exports = (b"".join(projections.export(campaign, format, **who)) for format in formats)
        return b" ".join([msgspec.json.encode(read), *exports]).decode()

    marks = ["Zarquon", "7717", "5552", '"risk"', '"doom"']
    for for_players, expected in ((False, marks), (True, [])):
        text = everything(for_players)
        assert [mark for mark in marks if mark in text] == expected
