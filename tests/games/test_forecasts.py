"""Forecasts are shared and pared down, and come out as they would if every timer of the real character were played."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from random import Random

import pytest
from msgspec import structs

import projections
from ledger import Refused, forecast, read_game
from ledger.engine import memory, timetable
from ledger.engine.budget import Budget, spending
from ledger.engine.focus import EVERYTHING
from ledger.engine.forecast import at_worst
from ledger.engine.risk import risk
from ledger.engine.scene import Scene
from ledger.engine.stand_in import states_of
from ledger.games.language import timers
from projections.lookahead.convalescence import convalesce
from projections.narration.phrases import to_die
from tests.support.games import small
from tests.support.pages import ROOT

CHECK = 'checks.under = { dice = "1d6", levels.success = "roll <= target" }'


@pytest.fixture(autouse=True)
def cold():
    forget()


def forget():
    """Be as a process that has just started."""
    memory.forget()
    timetable._played.cache_clear()


@pytest.fixture
def played(monkeypatch):
    """The name of the state of each timer that is run."""
    names, run = [], timers.run_timer
    monkeypatch.setattr(timers, "run_timer", lambda *given: (names.append(given[3].name), run(*given)))
    return names


@pytest.fixture
def bleeding(new_table):
    table = new_table(game=read_game((ROOT / "scripts/benchmark/heartbeat.toml").read_text()))
    return table.given("add Ann --life 10 --grit 11", "add Doc --life 10 --leechcraft 13", "hit Ann 5 --edge keen")


def fate(world, name="Ann"):
    return forecast(world, name), at_worst(world, name), risk(world, name)


def in_full(world):
    """The same world, in a game that shares no forecast and leaves nothing out of one."""
    play = replace(world.game.play, focus=lambda *asked: EVERYTHING, undated=False)
    return structs.replace(world, game=replace(world.game, play=play))


def perilous_game(random, language):
    """A game with a timer that kills, and others that may or may not bear on it, each in a way of its own."""
    pick = random.choice
    number = ["1", "2", "strain", "penalties.pain", "1d2", "down(fear / 2) + 1"]
    test = ["true", "dazed", "not dazed", "unconscious", "not unconscious", "any(here.bad)", "rested(20m)", "ward"]
    new_verbs, new_times, new_parts = [], [], ""
    if language > 1:
        number += ["tally", "most(cut.depth)", "hp.max - 7"]
        test += ["tally > 0", "any(cut.depth > 1)"]
        new_times = ['rest = "25m"']
        new_verbs = [
            'set = "tally", to = 2',
            'enter = "cut", with = { depth = "fear" }, lasts = "15m"',
            'then = [{ first = "cut", gain = "cut.depth", amount = 1 }]',
        ]
        new_parts = f"""memory.tally = {{ type = "number", until = "{pick(["dazed", "strain > 2"])}" }}
        states.cut = {{ several = true, carries.depth = "number", timers = [{{ after = "8m", steps = [{{ wound = "cut.depth" }}] }}] }}"""

    def step():
        verb = pick(
            [
                f'wound = "{pick(number)}"',
                'heal = 1',
                f'{pick(["gain", "lose"])} = "{pick(["strain", "fear"])}", amount = 1',
                f'enter = "{pick(["dazed", "ward"])}", lasts = "{pick(["7m", "12m", "25m"])}"',
                f'leave = "{pick(["dazed", "ward", "out"])}"',
                'enter = "out"',
                *new_verbs,
            ]
        )  # fmt: skip
        return f'{{ if = "{pick(test)}", {verb} }}'

    def timer():
        times = ['every = "9m"', 'every = "20m"', 'after = "10m"', 'after = "(5 + 5 * fear) minutes"', "rest_days = 1"]
        when = pick(times + new_times)
        return f"timers = [{{ {when}, steps = [{step()}] }}]"

    blow = """{ wound = "damage" }, { enter = "open" }, { gain = "fear", amount = 1 }, { gain = "strain", amount = 1 },
        { if = "damage == 1", enter = "ward", lasts = "15m" }, { if = "damage == 2", enter = "dazed" },
        { if = "damage == 3", enter = "out" }"""
    more = f"""{CHECK}
        {new_parts}
        pools.strain = {{ start = 0, max = 3 }}
        pools.fear = {{ start = 0, max = 3 }}
        location.levels.sound = {{ rule = "S1" }}
        location.levels.bad = {{ rule = "S1", while = "{pick(["strain >= 2", "hp < 4"])}" }}
        states.ward = {{ rule = "S1", on_leave = [{step()}] }}
        states.dazed = {{ rule = "S1", penalties.pain = "fear", {timer()} }}
        states.out = {{ rule = "S1", unconscious = true, {timer()} }}
        states.hurt = {{ rule = "S1", while = "hp < hp.max", {timer()} }}
        states.gone = {{ rule = "S1", when = "hp <= 0", on_enter = [{{ die = "wounds" }}] }}
        states.open = {{ rule = "S1", timers = [{{ every = "10m", steps = [
            {{ roll = "clot", check = "under", against = "3 if {pick(test)} else 1" }},
            {{ if = "clot_roll.success", leave = "open", else = [{{ wound = "1 + {pick(number)}" }}] }},
            {step()} ] }}] }}"""
    text = small(blow, more, language=language)
    most = pick(["might", "might - strain", "might - (2 if dazed else 0)"]) if language > 1 else "might"
    return read_game(text.replace('max = "might"', f'max = "{most}"'))


@pytest.mark.parametrize("seed", range(60))
def test_what_is_left_out_changes_no_forecast(new_table, seed):
    random = Random(seed)
    table = new_table(game=perilous_game(random, 1 + seed % 2), seed=seed).given("add Ann --might 9", "hit Ann arm 1")
    table.given("house-rules afflictions.rot.damage=1 afflictions.rot.every=25m afflictions.rot.lasts=50m")
    lines = ["hit Ann arm 1", "hit Ann arm 2", "hit Ann arm 3", "wait 4m", "rest 13m", "afflict Ann rot"]
    for line in [*random.choices(lines, k=4), "activity Ann resting"]:
        try:
            world = table.given(line).campaign.state()
        except Refused:
            break
        assert fate(world) == fate(in_full(world)), line


def test_nor_does_a_stand_in_change_one_in_classic(table):
    table.given("add Ann --st 20", "add Doc --st 9 --medic-skill 50", "wait 3d")
    for line in (
        "hit Ann la 9 --type cut",
        "wait 1m",
        "tourniquet apply Ann la",
        "hit Ann chest 9",
        "rest 2h",
        "rest 1d",
    ):
        world = table.given(line).campaign.state()
        assert fate(world) == fate(in_full(world)), line
    assert any(fate(table.campaign.state(at=at))[0] for at in (5, 7))


def test_a_timer_that_cannot_bear_on_a_death_is_not_played(bleeding, played):
    assert risk(bleeding.campaign.state(), "Ann")
    assert set(played) == {"open", "on-the-brink"}


@pytest.mark.parametrize(
    ("game", "sheet", "blow"),
    [("5e", "--hp 10", "10"), ("brp", "--con 8 --siz 12", "chest 6"), ("classic", "--st 12", "la 9 --type cut")],
)
def test_a_state_has_no_name_entry_date_or_seed(new_table, game, sheet, blow):
    first = new_table(game=game).given(f"add Ann {sheet}", f"hit Ann {blow}").campaign.state()
    other = new_table(game=game, seed=2).given("wait 1001s", f"add Bo {sheet} --player Sam", f"hit Bo {blow}")
    later = other.campaign.state()
    assert states_of(first, ["Ann"])["Ann"] == states_of(later, ["Bo"])["Bo"]
    assert risk(later, "Bo").soonest == risk(first, "Ann").soonest + 1001
    for change in ("wait 1s", "house-rules turn=20s"):
        was = states_of(other.campaign.state(), ["Bo"])
        assert states_of(other.given(change).campaign.state(), ["Bo"]) != was


def test_those_in_one_state_share_a_forecast_and_so_do_later_commands(new_table, monkeypatch):
    scenes, make = [], Scene.__init__
    monkeypatch.setattr(Scene, "__init__", lambda *given, **named: (scenes.append(1), make(*given, **named))[1])

    def work(dying):
        table = new_table(game="5e").given(f"add Hero --hp 10 --count {dying}", "hit party 10")
        table.given("add Doc --hp 10 --medicine 3")
        scenes.clear()
        shown = projections.status(table.campaign).characters
        assert shown[f"Hero{dying}"].advice[0].commands == (f"stabilize Hero{dying} --medic Doc",)
        return len(scenes)

    few, again = work(2), work(30)
    forget()
    assert (few > 1, again, work(30)) == (True, 0, few)


@pytest.mark.parametrize(
    "damage",
    [
        None,
        "DROP TABLE risks",
        "ALTER TABLE risks DROP COLUMN seal",
        "UPDATE risks SET answer = CAST(replace(answer, '\"percent\":2', '\"percent\":9') AS BLOB)",
        "UPDATE risks SET answer = NULL, state = 7",
    ],
)
def test_another_process_takes_a_slow_risk_from_the_file_unless_that_is_damaged(bleeding, played, damage):
    bleeding.account("turn")
    expected = bleeding.status("Ann")
    with closing(sqlite3.connect(bleeding.campaign.path)) as file, file:
        file.execute(damage or "SELECT * FROM risks")
    forget()
    played.clear()
    stored = bleeding.campaign.path.read_bytes()
    assert bleeding.status("Ann") == expected
    assert (len(played) > 1_000, bleeding.campaign.path.read_bytes()) == (bool(damage), stored)
    assert bleeding.account("hit Ann 2").warnings
    forget()
    played.clear()
    assert (bool(bleeding.status("Ann")["risk"]), len(played) > 1_000) == (True, False)


def test_a_sampled_risk_is_within_three_points_and_says_so(bleeding, monkeypatch):
    sampled = risk(world := bleeding.campaign.state(), "Ann")
    assert bleeding.status("Ann")["risk"]["basis"] == "sampled"
    assert f"has about a {sampled.percent:.0f}% chance" in bleeding.given("undo").account("redo").warnings[0].text
    memory.forget()
    monkeypatch.setattr("ledger.engine.risk._GRAIN", 0)
    monkeypatch.setattr("ledger.engine.risk._MOST_EXACT_WAYS", 10**6)
    exact = risk(world, "Ann")
    assert (exact.basis, sampled.soonest) == ("exact", exact.soonest)
    assert sampled.percent == pytest.approx(exact.percent, abs=3)


@pytest.mark.parametrize(("sides", "basis", "within"), [(6, "exact", 0.05), (30, "sampled", 3)])
def test_a_risk_where_the_single_dice_matter_is_sampled_if_they_fall_in_too_many_ways(new_table, sides, basis, within):
    steps = f'{{ roll = "pool", dice = "3d{sides}" }}, {{ if = "faces(pool_roll, 1) >= 1", die = "wounds" }}'
    more = f'states.open = {{ rule = "S1", timers = [{{ every = "20m", steps = [{steps}] }}] }}'
    table = new_table(game=read_game(small('{ enter = "open" }', more))).given("add Ann", "hit Ann arm 1")
    found = risk(table.campaign.state(), "Ann")
    assert (found.basis, found.percent) == (basis, pytest.approx(100 * (1 - (1 - 1 / sides) ** 9), abs=within))


def test_a_result_that_the_budget_cuts_short_says_so_whatever_is_remembered(bleeding):
    def with_little():
        with spending(Budget(11_000)) as little:
            return risk(bleeding.campaign.state(), "Ann"), little.spent

    first, spent = with_little()
    assert (first.basis, spent < 12_000) == ("cut-short", True)
    assert risk(bleeding.campaign.state(), "Ann").basis == "sampled"
    assert with_little() == (first, spent)


def test_one_budget_is_shared_alike_whoever_comes_first(new_table, bleeding, monkeypatch):
    monkeypatch.setattr("ledger.model.limits.LOOKAHEAD_WORK", 33_000)

    def risks(*grits):
        table = new_table(game=bleeding.campaign.game)
        table.given(*(f"add Hero{it} --life 10 --grit {it}" for it in grits), "hit party 5 --edge keen")
        return {name: it.risk for name, it in projections.status(table.campaign).characters.items()}

    together = risks(9, 10, 11)
    assert together == risks(11, 10, 9) != {**risks(9), **risks(10), **risks(11)}
    assert {it.basis for it in together.values()} == {"cut-short"}


def test_bystanders_are_replayed_only_where_they_share_the_medic(new_table):
    def chances(heroes):
        names = ["Ann", *(f"Hero{number}" for number in range(heroes))]
        table = new_table(game="brp", seed=8).given("add Doc --con 12 --siz 12 --first-aid 60")
        table.given(*(f"add {it} --con 8 --siz 12 --first-aid 30" for it in names))
        table.given(*(f"hit {it} chest 6" for it in names), "wait 10m")
        return projections.autopsy(table.campaign, "Ann").chances

    def care(found):
        return [(it.text, it.percent, it.basis) for it in found if it.deadline is not None]

    alone, crowded = chances(0), chances(8)
    assert care(alone) == care(crowded) != []
    attending = [next(it for it in found if it.deadline is None) for found in (alone, crowded)]
    assert [it.basis for it in attending] == ["sampled", "cut-short"]
    assert ("about" in attending[0].text, "very roughly" in attending[1].text) == (True, True)


def test_a_risk_that_the_budget_does_not_let_finish_is_not_taken_for_safety(new_table):
    steps = '{ roll = "x", check = "under", against = 1 }, { if = "x_roll.failure", wound = 1 }, { if = "hp < -900", die = "wounds" }'
    more = f'{CHECK}\nstates.open = {{ rule = "S1", timers = [{{ every = "1s", steps = [{steps}] }}] }}'
    world = (
        new_table(game=read_game(small('{ enter = "open" }', more))).given("add Ann", "hit Ann arm 1").campaign.state()
    )
    with spending(Budget(2_000)):
        found = risk(world, "Ann")
    assert (found.basis, found.percent, to_die(found)) == ("unfinished", 0, "may die")


def test_nor_does_it_promise_more_time_than_the_worst_dice_leave(new_table):
    steps = '{ times = 10, if = "1d100 == 1", lose = "luck", amount = 1 }, { if = "luck == 0", die = "wounds" }'
    more = f'pools.luck.max = 20\nstates.open.timers = [{{ every = "1s", steps = [{steps}] }}]'
    table = new_table(game=read_game(small('{ enter = "open" }', more, language=2))).given("add Ann", "hit Ann arm 1")
    with spending(Budget(5_000)):
        assert risk(table.campaign.state(), "Ann").soonest <= 2


def test_an_attending_medic_is_charged_to_the_budget_and_acts_alike_without_any(new_table):
    table = new_table(game="brp").given("add Doc --con 12 --siz 12 --first-aid 60", "add Ann --con 8 --siz 12")
    world = table.given("hit Ann chest 6").campaign.state()

    def rest(work):
        with spending(Budget(work)) as paid:
            return convalesce(world, ["Ann"], {"medic": "Doc"}, 0), paid.spent

    (recovery, cost), penniless = rest(10_000), rest(0)
    assert (penniless, cost > 0) == ((recovery, cost), True)


def test_the_seconds_before_a_slow_timer_share_one_doom(new_table, played):
    more = 'states.rot = { rule = "S1", timers = [{ every = "20h", steps = [{ die = "wounds" }] }] }'
    table = new_table(game=read_game(small('{ enter = "rot" }', more))).given("add Ann", "hit Ann arm 1")
    dooms = [forecast(table.given("turn").campaign.state(), "Ann").at for _ in range(3)]
    assert (dooms, len(played)) == ([20 * 3600] * 3, 1)


def test_close_calls_have_a_budget_for_each_session_and_say_when_it_has_gone(bleeding, monkeypatch):
    for grit in (7, 8):
        bleeding.given("heal party all", f"edit Ann --grit {grit}", "hit Ann 5 --edge keen")
    bleeding.given("heal Ann all", "session start", "hit Ann 5 --edge keen", "heal Ann all")

    def known():
        found = projections.stats(bleeding.campaign)
        calls = sorted(found.close_calls, key=lambda it: it.entry)
        assert found.total.close_calls == sum("no time to work out" not in it.text for it in calls)
        return [it.is_known for it in calls]

    assert known() == [True] * 4
    monkeypatch.setattr("ledger.model.limits.LOOKAHEAD_WORK", 20_000)
    monkeypatch.setattr("projections.lookahead.close_calls._SHARE", 1)
    first, _, last, in_the_next_session = known()
    assert (first, last, in_the_next_session) == (True, False, True)


@pytest.mark.parametrize("format", ["html", "vault"])
def test_the_autopsies_of_an_export_share_one_budget(new_table, monkeypatch, format):
    table = new_table(game="5e").given("add Hero --hp 9 --count 4", "add Doc --hp 9 --medicine 3")
    table.given("house-rules dice=low", "hit Hero1..4 9", "wait 1m")
    budgets = []
    monkeypatch.setattr("projections.exports.selection.Budget", lambda: budgets.append(Budget()) or budgets[-1])
    with spending(Budget()) as one:
        projections.autopsy(table.campaign, "Hero1")
    list(projections.export(table.campaign, format))
    assert [it.spent > 2 * one.spent > 0 for it in budgets] == [True]


def test_a_close_call_whose_worst_moment_was_not_worked_out_says_at_least(bleeding, monkeypatch):
    bleeding.given("hit Ann 2 --edge keen", "hit Ann 2 --edge keen", "heal Ann all")
    monkeypatch.setattr("ledger.model.limits.LOOKAHEAD_WORK", 20_000)
    monkeypatch.setattr("projections.lookahead.close_calls._SHARE", 1)
    (call,) = projections.stats(bleeding.campaign).close_calls
    assert (call.basis, "a risk of at least" in call.text) == ("unfinished", True)


def test_the_worst_fate_is_not_crowded_out_by_what_comes_after_the_day(new_table):
    steps = '{ roll = "r", dice = "1d6" }, { if = "r_roll == 1", die = "wounds" }, { enter = "busy" }'
    more = f"""pools.ticks = {{}}
    states.rot = {{ rule = "S1", timers = [{{ after = "23h", steps = [{steps}] }}] }}
    states.busy = {{ rule = "S1", timers = [{{ every = "3s", steps = [
        {{ gain = "ticks", amount = 1 }}, {{ if = "ticks > 90000", die = "wounds" }}] }}] }}"""
    table = new_table(game=read_game(small('{ enter = "rot" }', more))).given("add Ann", "hit Ann arm 1")
    assert at_worst(table.campaign.state(), "Ann").at == 23 * 3600
