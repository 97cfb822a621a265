"""Decisive blows and chances against brute force, slices against the whole story, and odds against exact answers."""

from random import Random

import pytest

from ledger import Refused, classic, commands, forecast, read_game
from ledger.corrections import Insert, Retract
from projections import autopsy, outlook
from projections.blame import is_blow
from projections.lookahead.outlook import Prospect, Spread
from projections.lookahead.sliced import Slice
from projections.lookahead.trials import Trials
from tests.support.games import small
from tests.support.random_play import AFFLICTIONS, attempt, play
from tests.support.table import command


def test_a_blow_that_has_healed_can_still_be_decisive(table):
    table.given("add Ann --st 9", "hit Ann la 2", "hit Ann la 6", "heal Ann la 2", "hit Ann head 3", "rest 1d")
    for for_players in (False, True):
        report = autopsy(table.campaign, "Ann", for_players=for_players)
        assert [line.entry for line in report.chain if line.event == "hit"] == [3, 4, 6]
        assert report.summary.endswith("would also be alive without the blow in entry 3 or 6.")


def a_death(table, random):
    table.given(
        f"house-rules dice=random {' '.join(AFFLICTIONS[2:])} {AFFLICTIONS[0]}", "add Doc --hits 30 --medic-skill 60"
    )
    table.given(f"add Ann {random.choice(['--st 12', '--st 20', '--hits 6'])}")
    while not table.campaign.character("Ann").death:
        at, kind = random.choice(["head", "chest", "la"]), random.choice(["cut", "club", "jab", "plain"])
        blow = f"hit Ann {at} {random.randint(1, 8)} --type {kind}"
        others = [f"heal Ann {at} 2", "treat Ann", "wait 3m", "wait 3h", "rest 1d"]
        sickness = f"afflict Ann {random.choice(['venom', 'rot', 'fever'])} --save-under 9"
        attempt(table, random.choice([blow] * 4 + others + [sickness]))


def lives_with(table, correction, *, for_good):
    try:
        with table.campaign.transaction(dry_run=True):
            world = table.given(correction).campaign.state()
    except Refused:
        return False
    return "Ann" in world.playing and not (for_good and forecast(world, "Ann"))


@pytest.mark.parametrize("seed", range(25))
def test_the_autopsy_finds_all_that_brute_force_does(table, seed):
    a_death(table, Random(seed))
    report, steps = autopsy(table.campaign, "Ann"), [passage.step for passage in table.campaign.story()]
    blows = [
        step.entry
        for step in steps
        if not isinstance(step.command, commands.Span) and any(is_blow(classic, it) for it in step.events)
    ]
    decisive = {entry for entry in blows if lives_with(table, Retract(entry), for_good=False)}
    assert decisive <= {line.entry for line in report.chain}
    care = [
        "treat Ann",
        "stabilize Ann",
        *(f"{how} Ann {at}" for how in ("pressure", "cauterize") for at in ("head", "chest", "la")),
    ]
    tried = (Insert(entry=step.entry, new=command(line)) for step in steps[3:] for line in care)
    if any(lives_with(table, each, for_good=True) for each in tried):
        assert "survives" in [chance.outcome for chance in report.chances]


@pytest.mark.parametrize("seed", range(8))
def test_a_trial_that_stops_on_rejoining_the_story_finds_what_a_whole_one_does(table, seed, monkeypatch):
    random, rejoined, has_rejoined = Random(seed), [], Trials._has_rejoined
    table.given("add Doc --hits 30 --medic-skill 60", "add Ann --st 30", "hazard burn Ann ll 12")
    for _ in range(6):
        at, kind = random.choice(["head", "chest", "la"]), random.choice(["cut", "club", "jab"])
        attempt(table, f"hit Ann {at} {random.randint(1, 6)} --type {kind}")
        table.given(f"rest {random.choice([1, 2, 5])}d --medic Doc")
    while not table.campaign.character("Ann").death:
        table.given("hit Ann rl 7", "wait 2h")
    monkeypatch.setattr(Trials, "_has_rejoined", lambda *given: rejoined.append(has_rejoined(*given)) or rejoined[-1])
    quick = autopsy(table.campaign, "Ann")
    monkeypatch.setattr(Trials, "_has_rejoined", lambda *given: False)
    assert (autopsy(table.campaign, "Ann"), True in rejoined) == (quick, True)


@pytest.mark.parametrize("seed", range(12))
def test_a_slice_ends_as_the_whole_story_does(table, seed):
    random, campaign = Random(seed), table.campaign
    play(table, random, 40, corrections=0.1)

    def ending(story):
        world = story.world.copy()
        for step in story.story([correction]):
            world.fold(step.events)
        ann = world.named("Ann")  # a correction may have taken her out of the story
        return world.clock, ann and (ann.death, ann.locations, ann.conditions)

    compared = 0
    with campaign.reading():
        whole = campaign.what_if(2)
        own = [it.step.entry for it in campaign.story() if getattr(it.step.command, "name", None) == "Ann"]
        while compared < 4:
            blow = commands.Hit("Ann", "chest", random.randint(1, 9), type="cut")
            correction = random.choice(
                [Insert(entry=random.choice(own), new=blow), Retract(random.choice(own[1:] or [0]))]
            )
            try:
                expected = ending(whole)
            except Refused:
                continue
            assert Slice(campaign, whole, ["Ann"]).ask(ending) == expected
            compared += 1


def test_bystanders_change_no_chance(new_table):
    found = []
    for crowd in ([], ["add Orc --st 9 --npc --count 300", "hit npcs la 8 --type cut"]):
        table = new_table().given(
            "add Ann --st 12", "add Doc --st 9 --medic-skill 50", "hit Ann la 9 --type cut", *crowd
        )
        report = autopsy(table.given("turn", "wait 1h").campaign, "Ann")
        found.append(([(each.outcome, each.deadline, each.death) for each in report.chances], report.verdict))
    assert found[0] == found[1]


@pytest.mark.parametrize(
    ("lines", "exact", "roll"),
    [
        (["hit Ann chest 11 --save-roll 12"], 3 / 36, "The save against the massive blow"),
        (["house-rules dice=high", "hit Ann la 1d10 --type cut", "wait 10m"], 3 / 10, "Damage"),
    ],
)
def test_the_odds_are_near_the_exact_answer_and_name_the_roll(table, lines, exact, roll):
    newest = table.given("add Ann --st 10", *lines).campaign.newest()
    report = autopsy(table.campaign, "Ann", odds=True)
    assert report.odds == pytest.approx(exact, abs=3 * (exact * (1 - exact) / 1000) ** 0.5)
    assert (report.luck.replays, report.luck.roll, report.luck.entry) == (1000, roll, report.origin.entry)
    assert (autopsy(table.campaign, "Ann", odds=True), table.campaign.newest()) == (report, newest)


def test_a_death_without_dice_is_certain_and_players_get_no_odds(table):
    report = autopsy(table.given("add Ann --st 10", "hit Ann la 9 --type cut", "wait 1h").campaign, "Ann", odds=True)
    assert (report.odds, report.luck.certain) == (1, True)
    with pytest.raises(Refused, match="not for the players"):
        autopsy(table.campaign, "Ann", odds=True, for_players=True)


def test_the_outlook_without_dice_is_exact(table):
    table.given(
        "add Peter --hits 2", "add Ann --st 9", "add Bob --st 9", "hit Peter chest 5", "hit Ann la 8 --type cut"
    )
    found = outlook(table.campaign)
    # Half a point a day from 5 down to 2, and a whole one after that. He can act at 4.
    assert found.characters["Peter"] == Prospect(0, Spread(2, 2, 2), Spread(8, 8, 8))
    assert found.characters["Ann"] == Prospect(1, Spread(None, None, None), Spread(None, None, None))
    assert (list(found.characters), found.replays, found.alternatives) == (["Peter", "Ann"], 1, [])


def test_the_outlook_spreads_as_the_medics_dice_do_and_not_as_the_campaigns(new_table):
    lines = ("add Doc --hits 9 --medic-skill 10", "add Ann --hits 9", "hit Ann chest 2")
    found, other = (
        outlook(new_table().given(f"house-rules dice={dice}", *lines).campaign, medic="Doc") for dice in ("low", "high")
    )
    # First aid heals 1 or 2, evenly. What is left goes in a day.
    assert (found.characters["Ann"].healed_days.low, found.characters["Ann"].healed_days.high, other) == (0, 1, found)
    assert [(each.medic, each.kit) for each in found.alternatives] == [(None, None), ("Doc", "doctor")]
    assert found.alternatives[0].characters["Ann"].healed_days == Spread(2, 2, 2)


def test_a_decisive_blow_is_found_at_any_distance_or_the_search_says_that_it_stopped(table, monkeypatch):
    table.given("add Ann --st 9", "hit Ann la 2", *["hit Ann rl 0"] * 40, *["note aside"] * 400)
    table.given("hit Ann la 6", "heal Ann la 2", "hit Ann head 3", "rest 1d")
    assert "without the blow in entry 3 or 446." in autopsy(table.campaign, "Ann").summary
    monkeypatch.setattr("ledger.model.limits.LOOKAHEAD_WORK", 6_667)
    assert "search for decisive blows stopped" in autopsy(table.campaign, "Ann").summary


def test_nobody_is_whole_before_they_can_act(new_table):
    more = 'states.out = { rule = "S1", unconscious = true }'
    game = read_game(small('{ enter = "out", lasts = "damage minutes" }', more))
    table = new_table(game=game).given("add Ann", "hit Ann arm 2")
    assert outlook(table.campaign, "Ann").characters["Ann"] == Prospect(0, *[Spread(0.01, 0.01, 0.01)] * 2)
