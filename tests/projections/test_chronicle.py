"""The chronicle's shape: session, fight, round."""

import io
import re
import zipfile

import pytest
from markdown_it import MarkdownIt

import projections
from ledger import commands
from projections.exports.fight_chart import DIES, FALLS, fight_chart
from projections.fights import Muster
from projections.narration import Narrator
from tests.projections.test_exports import HOSTILE, Page, exported
from tests.support.games import SHIPPED

CAST = (
    "add Ann --hp 40",
    "add Eve --hp 20",
    "add Goblin --hp 10 --mook --count 4",
    "add Strahd --hp 1117 --npc --alias Coachman",
    "session start Stair",
)
FIVE_ROUNDS = (
    "fight Ann=19 Goblin1..4=15 Eve=13 Strahd=11 --title Chapel",
    *("next", "hit Goblin1 10 piercing", "next Goblin2", "hit Eve 5 piercing", "next Eve", "hit Goblin2..4 14 fire"),
    *("next", "effect Ann frightened --lasts 1h"),
    *("next Ann", "hit Strahd 601 slashing", "next Strahd", "hit Eve 15 necrotic"),
    *("next Ann", "heal Eve 10"),
    *("next", "next", "next Eve"),  # nothing happens in round 4
    *("next Ann", "hit Strahd 516 slashing --critical", "fight --end"),
)


@pytest.fixture
def cast(new_table):
    return new_table(game="5e").given(*CAST)


@pytest.fixture
def played(cast):
    return cast.given(*FIVE_ROUNDS, "wait 1m")


def headings(text):
    return re.findall("^#+ (.*)", text, re.M)


def chart_of(table, *, for_players=False):
    narrator = Narrator(table.campaign, for_players=for_players)
    return fight_chart(narrator, Muster(narrator, list(table.campaign.story(fight="last"))))


def test_a_fight_opens_with_its_outcome_has_a_heading_for_each_round_with_a_deed_and_closes_with_a_table(played):
    text = exported(played, "md", session=1)
    rounds = ["Round 1", "Round 2", "Round 3", "Round 5"]
    assert headings(text)[1:] == ["Session 1: Stair", "Fight 1: Chapel", *rounds, "Day 1, after the fight"]
    assert (
        "Ann and Eve against Goblin1 to Goblin4 and Strahd. It lasted 5 rounds, and the party won. "
        "Goblin1 to Goblin4 and Strahd died.\n\n"
        "*Day 1 00:00:00. Order of turns: Ann on 19, Goblin1 to Goblin4 on 15, Eve on 13, Strahd on 11.*"
    ) in text
    assert (
        "| Ann | 3 | 1,127 | 0 | 10 | 2 |\n| Eve | 3 | 30 | 20 | 0 | 3 |\n| Strahd | 1 | 15 | 1,117 | 0 | 0 |" in text
    )
    assert not re.search("begins|'s turn|acts on|`", text.partition("after the fight")[0])


@pytest.mark.parametrize("format", ["md", "html"])
def test_only_the_referee_gets_entries_real_times_and_the_numbers_of_npcs(played, format):
    referees, players = (exported(played, format, for_players=it, session=1) for it in (False, True))
    if format == "html":
        referees, players = (Page(it[it.index("<body>") :]).text for it in (referees, players))
    for secret in ("Strahd", "1,117", "1,127", "on 15", "damage dealt", "#9" if format == "html" else "entry 9"):
        assert (secret in referees.partition("Statistics")[0], secret in players.partition("Statistics")[0]) == (
            True,
            False,
        )
    assert players.count(" UTC") == 1


def test_the_players_get_one_line_for_each_blow_healing_and_effect(played):
    deeds = [line for line in FIVE_ROUNDS if line.startswith(("hit", "heal", "effect"))]
    md, html = (exported(played, format, fight=1, for_players=True) for format in ("md", "html"))
    rounds = "".join(re.findall('<ul class="story">.*?</ul>', html, re.S))
    assert md.count("\n- ") == rounds.count("<li") == len(deeds)


def test_the_html_sets_a_heros_death_apart_from_a_foes(cast):
    cast.given("hit Goblin1 10", "hit Eve 60")
    assert re.findall('<li class="(death.*?)"', exported(cast, "html")) == ["death", "death of-a-hero"]


def test_a_step_that_passes_several_rounds_is_told_in_each_of_them(cast):
    cast.given("fight Ann=2 Eve=1", "next", "hit Eve 20", "turn 2")
    cast.campaign.execute(commands.Next(count=2), note="Once.")
    for options in ({}, {"character": "Eve"}):
        text = exported(cast, "md", fight=1, **options)
        assert [part.count("death save") > 0 for part in text.split("#### ")[1:4]] == [True] * 3
        assert text.count("Once.") == 1


def test_a_fight_that_a_session_cuts_is_continued_with_its_rounds_and_its_whole_table(cast):
    cast.given(
        "fight Ann=2 Goblin1=1", "next", "hit Goblin1 4", "next Ann", "session start", "hit Goblin1 6", "wait 1s"
    )
    first, second = (exported(cast, "md", session=number) for number in (1, 2))
    assert "It was still going on, in round 2." in first
    assert headings(second)[1:4] == ["Session 2", "Fight 1, continued", "Round 2"]
    assert ("the party won" in second, "| Ann | 2 | 10 | 0 | 0 | 1 |" in second) == (True, True)
    assert [it for it in headings(exported(cast, "md", fight=1)) if it.startswith("Session")] == [
        "Session 1: Stair",
        "Session 2",
    ]


def test_a_latecomer_is_told_of_and_a_hidden_one_is_not(cast):
    cast.given("add Lurker --hp 5 --hidden", "fight Ann=2", "next", "fight Goblin1..2=5 Lurker=4 Ann=9")
    assert "- Goblin1 and Goblin2 join the fight.\n" in (text := exported(cast, "md", for_players=True))
    assert "Order of turns: Ann, Goblin1, Goblin2." in text
    cast.given("add Wolf --hp 5 --mook", "fight Wolf=1")
    assert exported(cast, "md", for_players=True).count("Wolf joins") == 1
    assert "Goblin1, Goblin2 and Lurker join the fight." in exported(cast, "md")


def test_leaving_is_told_though_the_same_command_changes_the_order(cast):
    cast.given("fight Ann=2 Eve=1 Strahd=0", "next", "fight Ann=7 Eve=none Strahd=9")
    assert re.findall("^- (.*)", exported(cast, "md", fight=1, for_players=True), re.M) == ["Eve leaves the order."]


def test_one_characters_export_has_only_the_fights_that_they_were_in(cast):
    cast.given("fight Ann=2", "hit Ann 1", "fight --end", "fight Eve=2", "fight --end")
    assert [it for it in headings(exported(cast, "md", character="Eve")) if "Fight" in it] == ["Fight 2"]


@pytest.mark.parametrize("format", ["md", "html"])
def test_a_quiet_session_is_not_said_to_be_the_whole_story(played, format):
    played.given("session start", "hit Ann 1")
    assert "There is nothing to tell of Eve in session 2." in exported(played, format, session=2, character="Eve")


def test_one_characters_digest_does_not_say_that_the_party_was_unhurt(played):
    played.given("session start", "hit Ann 1")
    assert "Eve took 0 blows." in (text := exported(played, "digest", character="Eve"))
    assert "The party" not in text


def test_a_crowds_table_sums_up_the_least_of_it(cast):
    cast.given("add Rat --hp 2 --mook --count 30", "fight Ann=1", "next", "hit Rat1..30 1")
    assert "| 12 others | 0 | 0 | 12 | 0 | 0 |" in exported(cast, "md")


def test_the_vault_has_the_fight_on_its_sessions_page_and_in_its_index(played):
    vault = zipfile.ZipFile(io.BytesIO(b"".join(projections.export(played.campaign, "vault"))))
    assert "## Fight 1: Chapel" in (page := vault.read("Sessions/Session 1.md").decode())
    assert ("### Round 5" in page, "| Eve | 3 |" in page) == (True, True)
    assert "- [Fight 1: Chapel](Sessions/Session%201.md). It lasted 5" in vault.read("Index.md").decode()


def test_names_and_titles_stay_text_in_a_fight(table):
    for name in HOSTILE:
        table.given(commands.Add(name, st=9, npc=True, side="<i>"))
    table.given(commands.SetOrder(tuple(f"{name}=1" for name in HOSTILE), HOSTILE[0]), commands.Next())
    table.given(*(commands.Hit(name, "head", 40) for name in reversed(HOSTILE)))
    assert not {"script", "i"} & Page(exported(table, "html")).tags
    page = Page(MarkdownIt().enable("table").render(exported(table, "md")))
    assert ("table" in page.tags, {"script", "a", "i"} & page.tags) == (True, set())


class TestTheChart:
    def test_has_each_sides_mean_health_with_its_falls_and_deaths(self, played):
        party, foes = chart_of(played).sides
        assert party.health == [1, 0.875, 0.5, 0.75, 0.75, 0.75]
        assert foes.health == pytest.approx([1, 0.2, *[516 / 1117 / 5] * 3, 0])
        assert party.losses == {2: {FALLS: ["Eve"]}}
        assert foes.losses == {1: {DIES: [f"Goblin{n}" for n in (1, 2, 3, 4)]}, 5: {DIES: ["Strahd"]}}
        text = Page(exported(played, "html", for_players=True)).text
        assert all(it in text for it in ("▼ Eve falls in round 2", "† Coachman dies in round 5", "as they looked"))

    def test_tells_players_no_more_of_an_npc_than_they_can_see(self, cast):
        cast.given("add Lurker --hp 9 --hidden", "fight Ann=2 Strahd=1 Lurker=0", "next")
        cast.given("hit Strahd 1", "turn", "hit Strahd 500", "hit Lurker 30", "turn", "hit Strahd 100", "turn")
        cast.given("hide Strahd", "hit Strahd 2000")
        _, foes = chart_of(cast, for_players=True).sides
        assert (foes.health, foes.losses) == ([1, 0.75, 0.75, 0.35, 0.35], {})

    def test_begins_a_side_when_it_joins_and_follows_one_who_returns_or_is_renamed(self, cast):
        cast.given("retire Goblin1", "fight Ann=2", "next", "turn", "return Goblin1", "fight Goblin1=1")
        cast.given("rename Goblin1 Snag", "hit Snag 5")
        assert [side.health for side in chart_of(cast).sides] == [[1, 1, 1], [None, None, 0.5]]

    def test_is_left_out_if_nobody_was_hurt(self, cast):
        assert chart_of(cast.given("fight Ann=2 Strahd=1", "next", "turn 3")) is None

    @pytest.mark.parametrize("game", ["classic", *SHIPPED])
    def test_falls_with_a_blow_in_every_game(self, new_table, game):
        table = new_table(game=game)
        sheet = " ".join(table.campaign.game.commands["add"].example.split()[2:])
        table.given(f"add Ann {sheet}", f"add Orc {sheet} --npc", "fight Ann=2 Orc=1", "next", "hit Orc 14")
        party, foes = chart_of(table).sides
        assert (party.health, foes.health[0], foes.health[1] < 1) == ([1, 1], 1, True)
