"""One action is one sentence, for the referee and for the players."""

from pathlib import Path

import pytest

import projections
from ledger.model import grammar
from projections.write_report import for_players

CASTS = {
    "5e": (
        "add Ann --hp 38 --con 16 --hit-dice 4d10 --resist cold", "add Eve --hp 22 --medicine 3",
        "add Orc --hp 15 --npc --count 5",
    ),
    "brp": ("add Ann --con 14 --siz 12 --armor 2", "add Orc --con 12 --siz 12 --first-aid 60 --npc"),
    "mythras": ("add Ann --con 14 --siz 12",),
    "red": ("add Ann --bod 6 --will 6 --armor 7",),
    "classic": ("add Ann --st 12 --armor 2", "add Doc --st 9 --medic-skill 80", "add Orc --st 12 --npc --count 2"),
}  # fmt: skip
SAME = None
CASES = [
    ("5e", ["hit Ann 35 fire --by Goblin"], "Goblin hits Ann for 35 fire: 3 of 38 left, bloodied.", SAME),
    (
        "5e", ["hit Ann 12 cold --by Rat"],
        "Rat hits Ann for 12 cold: Ann resists the cold, down to 6, and has 32 of 38 left.", SAME,
    ),
    (
        "5e", ["hit Ann,Eve 4 fire --critical --by Rat"],
        "Rat deals 4 fire, a critical hit: Ann has 34 of 38 left; Eve has 18 of 22 left.", SAME,
    ),
    (
        "5e", ["hit Orc1 5 necrotic --drain --by Eve"],
        "Eve hits Orc1 for 5 necrotic, draining the maximum: 10 of 10 hit points.",
        "Eve hits Orc1 with necrotic damage, draining the maximum.",
    ),
    (
        "brp", ["add Rat --hp 30 --count 20", "hit Rat1..20 chest 1 --by Ann"],
        "Ann hits the chests of Rat1 to Rat20 for 1: all are at 11 of 12; all have 29 of 30 left.", SAME,
    ),
    ("5e", ["effect Ann,Eve 'Mark of Ann' --by Cy"], "Cy gives Ann and Eve Mark of Ann.", SAME),
    (
        "classic", ["hit Orc1,Ann chest 3 --type plain --by Doc"],
        "Doc hits Orc1's chest for 3 and Ann's chest for 1 (after armour of 2).",
        "Doc hits Ann's chest for 1 (after armour of 2) and Orc1's chest.",
    ),
    (
        "5e", ["hit Orc1 3 slashing 2 necrotic --critical --by Ann"],
        "Ann hits Orc1 for 3 slashing and 2 necrotic, a critical hit: 10 of 15 left.",
        "Ann hits Orc1 with slashing and necrotic damage, a critical hit: Orc1 is hurt.",
    ),
    (
        "5e", ["hit Orc1..5 27 fire --half Orc4,Orc5 --by Eve --weapon fireball"],
        "Eve's fireball does 27 fire: Orc1, Orc2 and Orc3 die; Orc4 and Orc5 take half, have 2 of 15 left and are "
        "bloodied.",
        "Eve's fireball hits Orc1 to Orc5 with fire damage: Orc1, Orc2 and Orc3 die; Orc4 and Orc5 are bloodied.",
    ),
    ("5e", ["hit Eve 22 fire --by Orc1"], "Orc1 hits Eve for 22 fire: 0 of 22 left, dying and unconscious.", SAME),
    (
        "5e", ["hit Eve 22", "death-save Eve --save-roll 4"],
        "Eve fails a death save with a 4 against 10: one failure.", SAME,
    ),
    (
        "5e", ["hit Eve 22", "hit Eve 1 --critical", "death-save Eve --save-roll 8"],
        "Eve fails a death save with an 8 against 10, and dies.", SAME,
    ),
    (
        "5e", ["hit Ann 38 fire", "hit Ann 1 fire", "stabilize Ann --skill-roll 9"],
        "Eve tries to stabilise Ann, and succeeds with 9 + 3 against 10: Ann is stable.", SAME,
    ),
    (
        "5e", ["hit Eve 22", "hit Eve 1", "heal Eve 1 --by Ann"],
        "Ann heals Eve for 1: 1 of 22 hit points, bloodied and awake again.", SAME,
    ),
    (
        "5e", ["hit Ann 17 fire", "spend-hit-die Ann --heal-roll 7"],
        "Ann spends hit dice, rolling 7 + 3: 31 of 38 hit points, 3 hit dice left.", SAME,
    ),
    (
        "5e", ["hit Ann 37 fire", "spend-hit-die Ann 3 --heal-roll 5/5/2"],
        "Ann spends hit dice, rolling 5 + 3, 5 + 3 and 2 + 3: 22 of 38 hit points, 1 hit die left.", SAME,
    ),
    (
        "5e", ["hit Orc1,Orc2,Ann 2 fire --by Eve"],
        "Eve deals 2 fire: Orc1 and Orc2 have 13 of 15 left; Ann has 36 of 38 left.",
        "Eve hits Orc1 and Orc2 with fire damage, and Ann for 2 fire: Orc1 and Orc2 are hurt; Ann has 36 of 38 left.",
    ),
    (
        "5e", ["hit Eve 22", "death-save Eve --save-roll 20"],
        "Eve gets a recovery on a death save with a 20 against 10: 1 of 22 hit points, bloodied and awake again.", SAME,
    ),
    (
        "5e", ["effect Ann,Eve bless --by Eve --held --lasts 1m"],
        "Eve gives Ann and Eve bless for a minute: Eve is concentrating.", SAME,
    ),
    (
        "5e", ["effect Ann,Eve bless --by Eve --held", "hit Eve 2 fire --concentration-roll 3"],
        "A blow hits Eve for 2 fire: 20 of 22 left; Eve fails a concentration save with a 3 against 10 and is no "
        "longer concentrating; Eve's bless ends.", SAME,
    ),
    ("5e", ["effect Orc1 prone --by Ann --lasts 1m"], "Ann leaves Orc1 prone for a minute.", "Ann leaves Orc1 prone."),
    (
        "5e", ["add Spy --hp 15 --hidden", "hit Spy,Orc1,Orc2 20 fire --by Eve"],
        "Eve deals 20 fire: Spy, Orc1 and Orc2 die.", "Eve hits Orc1 and Orc2 with fire damage: both die.",
    ),
    (
        "brp", ["hit Ann abdomen 11 --by Orc"],
        "Orc hits Ann's abdomen for 11, less 2 for armour: it is disabled and bleeding; Ann has 4 of 13 left; both "
        "legs are useless.", SAME,
    ),
    ("brp", ["hit Ann chest 2 --by Orc"], "Orc hits Ann's chest for 2, and the armour holds.", SAME),
    (
        "brp", ["hit Ann abdomen 11", "stanch Ann abdomen --medic Orc --skill-roll 50"],
        "Orc tries to stanch Ann's abdomen, and succeeds with a 50 against 60: it stops bleeding.",
        "Orc tries to stanch Ann's abdomen, and succeeds: it stops bleeding.",
    ),
    (
        "mythras", ["hit Ann left-arm 5 --endurance-roll 20"],
        "A blow hits Ann's left arm for 5: it is at 0 of 5 and has a serious wound; Ann passes an Endurance roll with "
        "a 20 against 28, wins the contest and is reeling.", SAME,
    ),
    (
        "mythras", ["hit Ann left-arm 5 --endurance-roll 20 --attack-roll 40"],
        "A blow hits Ann's left arm for 5: it is at 0 of 5, has a serious wound and is useless; Ann passes an "
        "Endurance roll with a 20 against 28, loses the contest to an attack roll of 40 and is reeling.", SAME,
    ),
    (
        "red", ["hit Ann 30 --by Sniper"],
        "Sniper hits Ann for 30, less 7 for armour: 17 of 40 left, 6 armour left, seriously wounded.", SAME,
    ),
    (
        "classic", ["hit Ann left-arm 11 --weapon sword --by Orc1"],
        "Orc1's sword cuts Ann's left arm for 9, after armour of 2: it has arterial bleeding; Ann is reeling (DX -2), "
        "stunned and losing blood at 7% a minute.", SAME,
    ),
    (
        "classic", ["hit Orc1,Orc2 chest 2 --weapon club --by Ann"],
        "Ann's club strikes Orc1's chest and Orc2's chest for 2: both have a bruise.",
        "Ann's club strikes Orc1's chest and Orc2's chest: both have a bruise.",
    ),
    ("classic", ["house-rules afflictions.flu.signs=sweats", "afflict Ann flu"], "Ann has flu: sweats.", SAME),
    ("classic", ["house-rules afflictions.rage.dx=-1", "afflict Ann rage"], "Ann has rage (DX -1).", SAME),
]  # fmt: skip


@pytest.fixture
def seated(new_table):
    return lambda game: new_table(game=None if game == "classic" else game).given(*CASTS[game])


def texts(lines):
    return [line.text for line in lines]


@pytest.mark.parametrize(("game", "lines", "referee", "players"), CASES)
def test_an_action_is_the_same_one_sentence_when_it_is_written_and_replayed(seated, game, lines, referee, players):
    table = seated(game).given(*lines[:-1])
    told = table.account(lines[-1])
    assert texts(told.summary) == [referee]
    assert texts(for_players(table.campaign, told)) == [players or referee]
    for audience, wanted in ((False, referee), (True, players or referee)):
        assert texts(list(projections.replay(table.campaign, for_players=audience))[-1].summary) == [wanted]


def test_the_arithmetic_is_one_step_away(wounds):
    wounds("init --game 5e", "add Ann --hp 38 --resist cold", "hit Ann 2d6 cold")
    assert ("rolled" in wounds("replay"), "rolled" in wounds("replay --verbose")) == (False, True)
    last = wounds.json("replay")["entries"][-1]
    assert last["summary"][0]["full"] == " ".join(line["full"] for line in last["lines"])


def test_a_turn_in_which_nothing_happened_is_told_only_as_it_happens(wounds):
    wounds("init --game 5e", "add Ann --hp 9", "add Bob --hp 9", "fight Ann=2 Bob=1", "next")
    assert "It is Bob's turn" in wounds("next")
    assert ("turn" in wounds("replay"), "Initiative: Ann (2) and Bob (1)." in wounds("replay")) == (False, True)


def test_those_who_rest_together_share_a_sentence_and_one_who_cannot_has_their_own(seated):
    table = seated("5e").given("retire npcs", "rest long", "wait 7h", "add Di --hp 5", "add Flo --hp 5", "hit Di 1")
    told = texts(table.account("rest 8h").summary)
    assert "Di and Flo take a long rest: Di has 5 of 5 hit points." in told
    assert "Ann has no long rest yet: their last was 15 hours ago." in told


def test_two_timers_in_one_turn_are_two_sentences(seated):
    table = seated("5e").given("add Troll --hp 84 --regeneration 10 --npc", "house-rules dice=low", "hit Troll 30")
    told = texts(table.given("fight Troll=1", "effect Troll burning").account("next").summary)
    assert told[1:3] == ["Troll regenerates: 64 of 84 hit points.", "Troll burns, rolling a 1: 63 of 84 left."]


def test_a_secret_effect_is_never_folded_into_what_is_read_aloud(seated):
    table = seated("5e").given("effect Ann hex --by Eve --held --secret")
    told = table.account("hit Eve 22 fire")
    assert ["hex" in line.text for line in told.summary if "hits" in line.text] == [False]
    assert "hex" not in " ".join(texts(for_players(table.campaign, told)))


@pytest.mark.parametrize(
    ("name", "begins", "ends"),
    [
        ("stunned", "is stunned", "is no longer stunned"),
        ("bless", "has bless", "no longer has bless"),
        ("guiding bolt", "has guiding bolt", "no longer has guiding bolt"),
        ("major wound", "has a major wound", "no longer has a major wound"),
        ("seriously wounded", "is seriously wounded", "is no longer seriously wounded"),
        ("not breathing", "is not breathing", "is breathing again"),
        ("shock", "is in shock", "is no longer in shock"),
    ],
)
def test_a_condition_gets_the_verb_that_its_name_needs(name, begins, ends):
    assert (grammar.having(name), grammar.having(name, ended=True)) == (begins, ends)


@pytest.mark.parametrize(
    ("one", "several"),
    [("dies", "die"), ("tries again", "try again"), ("passes a save", "pass a save"), ("loses it", "lose it"),
     ("no longer has bless", "no longer have bless"), ("goes into shock", "go into shock")],
)  # fmt: skip
def test_what_is_said_of_one_can_be_said_of_several(one, several):
    assert grammar.plural(one) == several


def test_a_characters_story_has_their_deeds_and_their_record_only_their_wounds(seated):
    table = seated("5e").given("hit Orc1 20 fire --by Ann", "hit Ann 3 fire --by Orc2", "hit Eve 1 --by Orc2")
    own = ["Ann hits Orc1 for 20 fire: Orc1 dies.", "Orc2 hits Ann for 3 fire: 35 of 38 left."]
    assert [line.text for it in projections.replay(table.campaign, character="Ann") for line in it.summary][1:] == own
    assert texts(projections.history(table.campaign, "Ann").summary)[1:] == own[1:]


def test_a_correction_retells_the_blow_as_it_now_stands(seated):
    table = seated("5e")
    told = table.account(f"amend {table.entry('hit Ann 3 fire --by Orc2')} --damage 5")
    assert texts(told.summary)[1:] == ["Orc2 hits Ann for 5 fire: 33 of 38 left."]


def test_bleeding_that_only_moves_a_number_is_told_once_in_a_wait(seated):
    table = seated("mythras").given("hit Ann chest 1 --bleed --bleed-roll 99", "turn")
    assert texts(table.account("wait 20s").summary) == ["Ann bleeds: 5 fatigue.", "20 seconds go by."]


def test_the_commands_of_one_gesture_keep_their_own_sentences(wounds):
    wounds("init --game 5e", "add Orc --hp 99 --count 3")
    blows = [f"hit Orc{n} {1 + (n == 3)} fire --by Ann" for n in (1, 3, 2, 2, *[1] * 14)]
    Path("evening.txt").write_text("\n".join([*blows, "note Dawn", "wait 10m"]))
    told = wounds("run evening.txt --as-one", "export")
    assert all(
        it in told
        for it in ("Ann hits Orc3 for 2 fire:", "Orc2 for 1 fire: 98", "84 of 99", "Note: Dawn", "10 minutes go by")
    )


def test_a_long_rest_names_each_of_a_group_who_dies_in_it(seated):
    table = seated("classic").given("add Rat --st 9 --npc --count 20", "hit Rat1..20 la 8 --type cut")
    assert "Rat1 to Rat20 die of blood loss." in texts(table.account("rest 1h").summary)


def test_a_renamed_giver_is_told_by_todays_name(wounds):
    wounds("init --game 5e", "add Ann --hp 9", "add Orc --hp 9", "effect Orc prone --by Ann", "rename Ann Anna")
    assert "Anna (then Ann) leaves Orc prone." in wounds("export")


def test_two_losses_in_one_second_are_not_told_as_the_last_alone(wounds):
    states = "".join(
        f'[states.s{n}]\nrule = "R3"\nwhile = "hp < 60"\ntimers = [{{ every = "1m", steps = [{{ wound = {n} }}] }}]\n'
        for n in (5, 1)
    )
    Path("game.toml").write_text(wounds("games show red") + states)
    wounds("init --game game.toml", "add Bob --hp 60 --bod 5", "hit Bob 1")
    assert "Bob has 53 of 60 left." in wounds("wait 1m")


def test_a_correction_of_all_targets_retells_them_together(seated):
    table = seated("5e")
    told = table.account(f"amend {table.entry('hit Ann,Eve 3 fire --by Rat')} --damage 5 --all-targets")
    assert told.summary[-1].text == "Rat deals 5 fire: Ann has 33 of 38 left; Eve has 17 of 22 left."


def test_a_long_undo_begins_with_the_fights_and_sessions_that_it_takes(wounds):
    wounds("init --game 5e", "add Ann --hp 9", "fight Ann=1 --title Ford", "fight --end", "session start Two")
    assert 'with the fight "Ford" and the session "Two" and all that followed' in wounds("undo --last-fight")
