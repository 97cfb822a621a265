"""Seeded properties of random fights, with held effects and a hidden NPC in the order, in every kind of game."""

import io
import re
from random import Random

import msgspec
import pytest

import ledger
import projections
from ledger import Campaign
from ledger.games.catalog import DEFAULT
from ledger.storage import snapshots
from tests.support import games
from tests.support.random_play import attempt, dump, played_and_corrected, without_entry_numbers

GAMES = ["classic", "classic", *games.SHIPPED, "5e", "5e-2024", 3, 101, 102]
NAMES = ("Ann", "Bob", "Doc", "Orc", "Rat", "Zarquon")
ORDER = "fight Ann=15 Zarquon=12 Orc=12 Bob=9 Doc=5 Rat=2"
_AWRY = re.compile(r"None|  | [,;:.]|[,;:][,;:.]|\b([a-z]+) \1\b")
STATES = {"5e": ("raging", "burning", "stunned", "prone"), "brp": ("stunned",), "random": ("dazed",)}


@pytest.fixture(params=list(enumerate(GAMES)), ids=lambda each: f"{each[1]}-{each[0]}")
def played(request, new_table, monkeypatch):
    """A function that starts a fight at a new table, and a source of random choices."""
    monkeypatch.setattr(snapshots, "_LEAST_GAP", 15)
    monkeypatch.setattr(snapshots, "_GAP_PER_CHARACTER", 1)
    seed, name = request.param
    game = DEFAULT if name == "classic" else games.game_for(name)
    sheet, skill = ("--st 12", "--medic-skill 70") if game is DEFAULT else games.SHEETS[game.name]
    cast = [f"add {who} {sheet}" for who in ("Ann", "Bob", "Orc --npc", "Rat --mook", "Zarquon --hidden")]
    venom = "house-rules afflictions.venom.damage=1 afflictions.venom.every=1turn afflictions.venom.lasts=4turns"

    def seat(*first):
        return new_table(seed=seed, game=game).given(*first, *cast, f"add Doc {sheet} {skill}", venom, ORDER, "next")

    return seat, Random(seed)


def fight_line(random, game, implied=True):
    """A line of a fight. Without `implied`, its stored form names nobody whom the line does not."""
    pick = random.choice
    who, other = pick(NAMES), pick(NAMES)
    by = pick([f"--by {other}", *[""] * implied])
    effect = pick(["Hex", "Bless", "venom", *STATES.get(game.name.split("-")[0], ())])
    end = pick(["", "--lasts 12s", "--lasts 1m", "--until start", f"--until end:{pick(NAMES)}"])
    weighted = {
        "next": 12,
        pick([f"next {who}", "turn"]): 2,
        f"hit {who} {pick([1, 4, 7, 12, '1d8+1'])} {by}": 8,
        f"effect {who} {effect} {end} {by} {pick(['', '--held'])}": 9,
        f"effect {who} Zeal --secret {end} {by}": 1,
        f"cure {who} {effect}": 1,
        f"heal {who} {pick([2, 'all'])} {by}": 2,
        f"miracle {who}": 2,
        f"fight {who}={pick(['none', 1, 12, 20])}": 2,
        pick(["fight --end", "wait 30s", f"retire {who}", f"return {who}"]): 1,
        ORDER: 0.5,
    }
    return random.choices(list(weighted), list(weighted.values()))[0]


def play(table, random, steps, corrections=0.0):
    first = table.campaign.newest()
    while steps:
        line = fight_line(random, table.campaign.game)
        if random.random() < corrections:
            entry = random.randint(first, table.campaign.newest())
            line = random.choice([f"amend {entry} {line}", f"insert {entry} {line}", f"retract {entry}"])
        steps -= attempt(table, line)


def test_replay_a_reopened_file_and_an_import_all_give_the_live_state(played, new_table, tmp_path):
    seat, random = played
    play(table := seat(), random, 70, corrections=0.2)
    campaign, live = table.campaign, dump(table.campaign.state())
    assert dump(campaign.replay()) == dump(new_table(campaign.path).campaign.state()) == live
    assert ledger.verify(campaign.path).faults == ()
    with Campaign.from_jsonl(io.BytesIO(b"".join(campaign.jsonl())), tmp_path / "imported.db") as imported:
        assert dump(imported.state()) == live


def test_undo_goes_back_through_turns_and_effects(played):
    seat, random = played
    table, states = seat(), []
    for _ in range(40):
        states.append(dump(table.campaign.state()))
        play(table, random, 1)
    for state in reversed(states):
        assert dump(table.when("undo").campaign.state()) == state


def test_only_the_able_hold_effects_and_only_the_living_bear_them(played):
    seat, random = played
    table, seen = seat(), 0
    for _ in range(80):
        play(table, random, 1)
        world = table.campaign.state()
        assert not any(it.effects for it in world.cast() if it.death)
        for giver in (effect.by for it in world.playing.values() for effect in it.effects if effect.held):
            holder = table.campaign.character(giver)
            assert not (holder.incapacitated or holder.death)
            seen += 1
    assert seen


def test_a_round_is_its_turns(played):
    seat, random = played
    table, compared = seat(), 0
    while compared < 6:
        play(table, random, 5)
        fight = table.campaign.state().fight
        if not (fight and fight.turn and attempt(table, "turn")):
            attempt(table, ORDER)
            continue
        whole = table.campaign.state()
        table.when("undo")
        while table.campaign.state().fight != whole.fight:
            table.when("next")
        assert without_entry_numbers(table.campaign.state()) == without_entry_numbers(whole)
        compared += 1


def test_a_corrected_fight_equals_one_played_that_way(played):
    seat, random = played
    fixed = f"house-rules dice={random.choice(['low', 'high'])}"
    table = seat(fixed)

    def fresh_line():
        # A correction keeps these as far as they still fit, where a new campaign would refuse them.
        line = fight_line(random, table.campaign.game, implied=False)
        return fresh_line() if line in ("turn", ORDER) or line.startswith("heal") else line

    lines = played_and_corrected(table, random, fresh_line, steps=30, corrections=8)
    straight = seat(fixed)
    for line in lines:
        attempt(straight, line)
    assert without_entry_numbers(table.campaign.state()) == without_entry_numbers(straight.campaign.state())


def test_no_secret_of_a_fight_reaches_the_players(played):
    seat, random = played
    table = seat().given("effect Ann Zeal --secret", "effect Bob Hex --by Zarquon --held --until end:Zarquon")

    def shown(read):
        return [mark for mark in ("zarquon", "zeal") if mark in msgspec.json.encode(read).decode().lower()]

    assert shown(projections.status(table.campaign)) == ["zarquon", "zeal"]
    for _ in range(40):
        assert shown(projections.status(table.campaign, for_players=True)) == []
        play(table, random, 1, corrections=0.1)
    campaign, who = table.campaign, {"for_players": True}
    read = [list(projections.replay(campaign, **who)), projections.fights(campaign, **who)]
    for each in (it for it in campaign.state().cast() if not it.sheet.hidden):
        read += [projections.history(campaign, each.name, **who), projections.states(campaign, each.name, **who)]
        read += [projections.autopsy(campaign, each.name, **who)] if each.deaths else []
    read += [b"".join(projections.export(campaign, format, **who)).decode() for format in ("csv", "md", "html")]
    assert shown(read) == []


def test_each_fight_is_found_where_the_story_has_it_and_can_be_exported_alone(played):
    seat, random = played
    table = seat()
    for line in ("session start", "fight --end", ORDER, "rename Orc Ugluk", "hide Rat", "wait 1m", ORDER):
        play(table, random, 8, corrections=0.2)
        attempt(table, line)
    campaign, expected, running = table.campaign, [], False
    for passage in campaign.story():
        was_running, running = running, campaign.state(position=passage.position).fight is not None
        expected += [[]] * (running and not was_running)
        if running or (was_running and not passage.step.span):
            expected[-1].append(passage.position)
    assert [[it.position for it in campaign.story(fight=n)] for n in campaign.fight_numbers()] == expected
    for each in projections.fights(campaign):
        page = b"".join(projections.export(campaign, "html", fight=each.number, for_players=each.number % 2 == 0))
        assert f"<h3>Fight {each.number}".encode() in page


def test_every_action_of_a_random_fight_is_told_in_whole_sentences_that_miss_no_death(played):
    seat, random = played
    table = seat()
    for _ in range(120):
        attempt(table, fight_line(random, table.campaign.game))
    for for_players in (False, True):
        steps = list(projections.replay(table.campaign, for_players=for_players))
        told = [line for step in steps for line in step.summary]
        assert [it.text for it in told if not re.fullmatch(r"[A-Z0-9][^{}]*\.", it.text) or _AWRY.search(it.text)] == []
        dead = {line.who for step in steps for line in step.lines if line.event == "died"}
        assert all(any(name in it.text for it in told if it.tone == "death" or "deaths" in it.text) for name in dead)
        blows = [step for step in steps if step.summary and (step.command or "").startswith("hit")]
        assert all(sum("(secret)" not in line.text for line in it.summary) == 1 for it in blows)
