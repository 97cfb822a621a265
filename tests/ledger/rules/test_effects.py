"""Rule G13: effects, and when they end."""

import pytest

import projections


@pytest.fixture
def fight(new_table):
    table = new_table(game="5e").given(*(f"add {name} --hp 30" for name in ("Ann", "Bob", "Eve", "Orc --npc")))
    return table.given("fight Ann=20 Bob=15 Eve=10 Orc=5", "next Bob")


def has(table, name):
    return table.status(name)["conditions"]


def ends_as_it_becomes(table, name):
    """The round and the turn that are reached by the `next` in which a character's effects end."""
    while has(table, name):
        table.when("next")
    fight = table.campaign.state().fight
    return fight.round, fight.turn


@pytest.mark.parametrize(
    ("options", "then"),
    [
        ("--until start", (1, "Orc")),
        ("--until end", (2, "Ann")),
        ("--until start:Bob", (2, "Bob")),
        ("--until end:Bob", (2, "Eve")),
        ("--lasts 12s", (3, "Bob")),
        ("--lasts 2 rounds", (3, "Bob")),
        ("--lasts 7s", (3, "Bob")),
    ],
)
def test_an_effect_ends_on_the_right_turn(fight, options, then):
    assert ends_as_it_becomes(fight.given(f"effect Orc Hex {options}"), "Orc") == then


def test_the_turn_of_the_dead_still_ends_what_waits_for_it(fight):
    assert ends_as_it_becomes(fight.given("effect Ann prone --until end:Eve", "kill Eve"), "Ann") == (1, "Orc")


def test_without_its_turn_an_effect_goes_on_the_clock(fight):
    fight.given("effect Orc Hex --until end:Ann", "effect Eve prone --lasts 1m", "fight --end")
    assert [fight.status(name)["effects"][0]["at"] for name in ("Orc", "Eve")] == [6, 60]
    assert (has(fight.when("wait 6s"), "Orc"), has(fight, "Eve")) == ([], ["prone"])


def test_what_is_overdue_ends_with_the_fight(fight):
    assert has(fight.given("effect Ann Hex --until end:Bob", "next Ann"), "Ann") == ["hex"]
    assert has(fight.when("fight --end"), "Ann") == []


def test_a_state_lasts_while_any_givers_effect_does(fight):
    fight.given("effect Orc poisoned --by Ann --until start", "effect Orc poisoned --by Eve --lasts 1h")
    fight.when("effect Orc poisoned --by Eve --lasts 1m", "next Ann")
    assert [(it["by"], it["at"]) for it in fight.status("Orc")["effects"]] == [("Eve", 60)]
    assert has(fight.when("effect Orc poisoned --by Ann", "cure Orc poisoned --given-by Eve"), "Orc") == ["poisoned"]
    assert has(fight.when("undo", "cure Orc poisoned"), "Orc") == []


def test_a_label_that_is_nearly_a_state_needs_its_flag(fight):
    fight.refuses("effect Orc poisened", "poisoned")
    assert has(fight.when("effect Orc poisened --label"), "Orc") == ["poisened"]


def test_a_state_that_would_end_at_once_is_refused(fight):
    fight.given("hit Ann 30").refuses("effect Ann raging", "would end at once")


@pytest.mark.parametrize(
    "line",
    [
        "effect Bob stunned",
        "kill Bob",
        "cure Bob concentrating",
        "effect Bob raging",
        "hit Bob 2 --concentration-roll 9",
    ],
)
def test_all_that_is_held_ends_with_the_hold(fight, line):
    fight.given("effect Ann,Eve Bless --held")
    assert [has(fight, name) for name in ("Ann", "Bob", "Eve")] == [["bless"], ["concentrating"], ["bless"]]
    assert (has(fight.when(line), "Ann"), has(fight, "Eve")) == ([], [])


def test_a_later_hold_ends_the_earlier_unless_it_is_one_with_it(fight):
    fight.given("effect Ann Bless --held")
    assert has(fight.when("effect Orc Hex --held --part-of Bless"), "Ann") == ["bless"]
    assert (has(fight.when("effect Eve Haste --held"), "Ann"), has(fight, "Orc")) == ([], [])


def test_a_part_can_join_in_a_later_round_and_has_the_time_of_the_whole(fight):
    fight.given("effect Orc Web --held --lasts 2 rounds", "turn", "effect Ann,Eve restrained --held --part-of web")
    assert [has(fight, name) for name in ("Orc", "Ann", "Eve")] == [["web"], ["restrained"], ["restrained"]]
    assert [has(fight.when("next"), "Ann"), has(fight.when("turn"), "Ann"), has(fight, "Bob")] == [
        ["restrained"],
        [],
        [],
    ]


def test_a_spell_that_is_moved_from_the_dead_keeps_its_time(fight):
    fight.given("effect Orc Hex --held --lasts 12s", "kill Orc", "next", "effect Ann Hex --held --part-of Hex --by Bob")
    assert (ends_as_it_becomes(fight, "Ann"), has(fight, "Bob")) == ((3, "Bob"), [])


def test_a_part_of_what_is_not_held_is_refused(fight):
    fight.given("effect Orc Web --held").refuses("effect Ann restrained --held --part-of Wbe", "Bob holds no Wbe")


def test_the_hold_ends_with_the_last_effect_but_outlives_its_bearer(fight):
    fight.given("effect Orc Hex --held --lasts 12s")
    assert has(fight.when("cure Orc Hex"), "Bob") == []
    assert ends_as_it_becomes(fight.when("undo", "kill Orc"), "Bob") == (3, "Bob")


def test_in_a_game_with_no_state_for_it_a_hold_still_ends(table):
    table.given("add Ann --st 10", "add Bob --st 10", "effect Bob Blur --by Ann --held")
    assert (has(table, "Bob"), has(table, "Ann"), has(table.when("kill Ann"), "Bob")) == (["blur"], [], [])


def test_an_affliction_can_be_given_until_a_turn(fight):
    fight.given("house-rules afflictions.acid.damage=2 afflictions.acid.every=6s", "effect Orc acid --until end:Bob")
    assert ends_as_it_becomes(fight, "Orc") == (2, "Eve")
    fight.has("Orc", hp=28)


def test_players_do_not_see_a_secret_effect(fight):
    fight.given("effect Ann charmed --secret", "effect Ann Bless")
    assert fight.status("Ann", for_players=True)["conditions"] == ["bless"]
    assert "charmed" not in str(list(projections.replay(fight.campaign, for_players=True)))


def test_a_correction_says_whose_concentration_came_out_differently(fight):
    entry = fight.given("effect Orc Hex --held", "next Orc").entry("hit Bob 5 --concentration-roll 10")
    told = " ".join(it.text for it in fight.account(f"amend {entry} --damage 22").changes if it.kind == "effect")
    assert "Hex" in told
    assert "concentrating" in told


def test_the_first_target_of_a_held_effect_is_not_needed_to_end_the_earlier(fight):
    first = fight.given("effect Ann Bless --held").entry("effect Orc,Eve paralyzed --held") - 1
    assert (has(fight.when(f"retract {first}"), "Ann"), has(fight, "Eve")) == ([], ["paralyzed"])


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("lasts", "left"), [("6s", 20), ("1m", 10)])
def test_afflict_and_an_effect_each_keep_their_own_end(fight, order, lasts, left):
    fight.given(
        "fight --end", "house-rules afflictions.acid.damage=2 afflictions.acid.every=6s afflictions.acid.lasts=30s"
    )
    fight.given(*["afflict Orc acid", f"effect Orc acid --by Ann --lasts {lasts}"][::order])
    fight.when("wait 2m").has("Orc", hp=left)


def test_a_label_that_begins_like_a_state_gets_a_warning(fight):
    assert [it.kind for it in fight.account("effect Ann rage").changes] == ["label"]
    assert fight.account("effect Ann Hex").changes == []


@pytest.mark.parametrize(
    ("effect", "blow", "word"),
    [
        ("effect Orc Hex --held --by Ann", "hit Ann 2", "concentrat"),
        ("effect Ann raging", "hit Ann 4 slashing", "resists"),
        ("effect Ann death-ward", "hit Ann 30", "ward"),
    ],
)
@pytest.mark.parametrize("secret", ["", "--secret"])
def test_what_a_secret_state_rolls_and_says_is_secret_too(fight, effect, blow, word, secret):
    campaign = fight.given(f"{effect} {secret}", blow).campaign
    read = list(projections.replay(campaign, for_players=True)), projections.states(campaign, "Ann", for_players=True)
    assert (word in str(read)) == (not secret)


def test_a_character_who_moves_leaves_what_is_held_behind(wounds):
    wounds("init --game 5e", "add Ann --hp 9", "add Bob --hp 9", "effect Ann prone")
    wounds("effect Ann Bless --held --by Bob", "effect Bob Hex --held --by Ann")
    wounds(
        "export --format sheet --character Ann -o ann.json", "-c new.db init --game 5e", "-c new.db add --from ann.json"
    )
    assert wounds.json("-c new.db status")["characters"]["Ann"]["conditions"] == ["prone"]
