import pytest

import projections
from projections.exports.markdown import escape
from tests.support import secrets


def digest(table, **options):
    return b"".join(projections.export(table.campaign, "digest", **options)).decode()


def test_it_tells_what_happened_who_fell_and_how_each_hero_stands(table):
    table.given(
        "add Ann --st 12", "add Bob --hits 9", "add Cy --st 9", "add Orc --st 5 --mook --count 2", "session start Ford"
    )
    table.given("hit npcs chest 5", "hit Ann la 9 --type cut", "hit Bob head 3", "note 'The bridge burns'", "wait 1h")
    assert digest(table).partition("\n")[2] == (
        "An hour went by, to Day 1 01:00:00. The party took 2 blows, and NPCs took 2.\n"
        "\n**What happened**\n- Ann takes a cut to the left arm for 9: it has arterial bleeding; "
        "Ann is reeling (DX -2), stunned and losing blood at 7% a minute.\n- Note: The bridge burns\n"
        "\n**Who fell**\n- † Ann takes a cut to the left arm for 9. 7 minutes later, Ann dies of blood loss.\n"
        "- Orc1 and Orc2 take a blow to the chest: both die.\n"
        "\n**How they stand**\n- Bob: head minor.\n- Cy: unhurt.\n"
    )


def test_it_fits_a_message_however_long_the_evening(table):
    table.given(
        f"add {'*' * 70} --st 9 --count 60", "hit party 1", f"kill {'*' * 70}1..30", *[f"note {'😀' * 900}"] * 20
    )
    told = digest(table)
    assert len(told.encode("utf-16-le")) // 2 <= 2000
    assert told.count(" more\n") == 3


def test_the_players_form_has_no_secret(table):
    secrets.plant(table.campaign)
    assert "SECRET-NOTE" in digest(table, for_referee=True)
    assert secrets.leaks(digest(table) + digest(table, for_players=True)) == []


@pytest.mark.parametrize("text", ["Tom & Jerry", "a@b.org", "snake_case", "3 < 4 > 2", "No. #5 costs $4"])
def test_what_is_no_markup_is_left_alone(text):
    assert escape(text) == text


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("@everyone", "@\u200beveryone"),
        ("<@123> <b>", "&lt;@\u200b123> &lt;b>"),
        ("*a* _b_ [c](d)", r"\*a\* \_b\_ \[c\](d)"),
        ("&lt;", "&amp;lt;"),
    ],
)
def test_what_would_be_markup_or_a_call_is_not(text, escaped):
    assert escape(text) == escaped


def test_it_is_escaped_as_a_chat_reads_it(table):
    table.given("add '12. Legion <of> &amp;' --st 9")
    assert "- 12\\. Legion \\<of> \\&amp;: unhurt." in digest(table)


def test_it_tells_a_poisoning_a_shock_an_infection_and_a_rescue_and_not_the_revived_as_fallen(table):
    table.given(
        "add Ann --st 12", "add Bob --st 20", "add Doc --hits 20 --medic-skill 80", "add Orc --st 9 --npc",
        "house-rules dice=high afflictions.venom.dx=-1", "afflict Bob venom", "hit Bob chest 2 --type cut",
        "infect Bob chest", "hazard electricity Bob low 2 --in la --out ll", "hit Ann la 9 --type cut", "turn",
        "cauterize Ann la", "kill Orc,Doc", "miracle Orc,Doc",
    )  # fmt: skip
    told = b"".join(projections.export(table.campaign, "digest")).decode()
    wanted = "venom", "infected", "Low voltage", "Ann came close to death, and was saved by Doc", "A miracle undoes it"
    assert ([it for it in wanted if it not in told], "Who fell" in told) == ([], False), told


def test_it_says_who_dealt_the_blow_in_a_game_that_is_a_file(new_table):
    table = new_table(game="5e").given("add Ann --hp 10", "hit Ann 12 --by Orc")
    told = b"".join(projections.export(table.campaign, "digest")).decode()
    assert ("- Orc hits Ann for 12: 0 of 10 left, dying" in told, "loses" in told) == (True, False), told


def test_each_death_is_told_with_the_blow_behind_it(new_table):
    table = new_table(game="5e").given(
        "add Ann --hp 10", "add Bob --hp 10", "add Rat --hp 2 --npc --count 2", "house-rules dice=low",
        "hit Rat1,Rat2 3 fire --by Bob", "hit Ann 10 --by Troll --weapon claw", "hit Ann 1 --by Troll --critical",
        "hit Ann 4 necrotic --by Wight --weapon bite", "hit Bob 10 --by Troll", "wait 1m",
    )  # fmt: skip
    fell = digest(table).partition("**Who fell**\n")[2].splitlines()
    assert fell == [
        "- † Troll's claw hits Ann for 10. Troll hits Ann for 1, a critical hit. Wight's bite hits Ann for 4 necrotic: "
        "Ann dies of failed death saves.",
        "- † Troll hits Bob for 10. 12 seconds later, Bob dies of failed death saves.",
        "- Bob hits Rat1 and Rat2 with fire damage: both die.",
    ]


def test_it_names_each_fight_and_calls_nobody_saved_who_died_of_the_saving(table):
    table.given("add Ann --st 12", "add Doc --st 9 --medic-skill 80", "fight Ann=2 Doc=1 --title Ford", "next")
    table.given("hit Ann la 9 --type cut", "turn", "tourniquet apply Ann la")
    assert "saved by Doc" in digest(table)
    told = digest(table.given("wait 1d"))
    assert ("- Ford: Ann and Doc fought." in told, "saved" in told, "of a tourniquet" in told) == (True, False, True)


def test_one_characters_digest_has_their_fights_and_kills(new_table):
    table = new_table(game="5e").given("add Eve --hp 9", "add Bob --hp 9", "add Rat --hp 2 --npc --count 2")
    table.given("fight Eve=2 Rat1=1", "hit Rat1 3 fire --by Eve", "hit Rat2 3 fire --by Bob")
    told = digest(table, character="Eve")
    assert ("- Fight 1: " in told, "Eve hits Rat1" in told, "hits Rat2" in told) == (True, True, False)
