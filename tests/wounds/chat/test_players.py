import pytest

from ledger import Campaign, read_game
from tests.support import secrets
from tests.support.games import small
from tests.support.shell import every_command
from tests.support.table import Table
from wounds.chat import answer, reply
from wounds.chat.typed import completions


@pytest.fixture
def game(tmp_path):
    with Campaign.create(tmp_path / "game.db", seed=secrets.SEED) as campaign:
        secrets.plant(campaign)
        Table(campaign).given("add Assassin --st 9 --hidden --medic-skill 40", "hit Doc head 1 --by Assassin")
        yield campaign


def told(game, line, may_write=True):
    return "\n".join(reply(game, line, for_players=True, may_write=may_write))


def test_no_reading_tells_a_secret(game):
    for name, _ in every_command():
        for rest in ("", "Ida", "Jon", "Orc", "Assasin", "Ida --json", "--json", "Ida --odds", "Ida --verbose"):
            if name not in ("rules", "house-rules", "cauterize", "amend", "insert"):  # their own words are marks
                text = told(game, f"{name} {rest}", may_write=False)
                assert (secrets.leaks(text), "Assassin" in text) == ([], False), (name, rest)
    assert "arterial bleeding" in told(game, "status")
    assert "Someone hits" in told(game, "history Doc")


def test_players_write_nothing_unless_they_are_allowed_to(game):
    assert "not change it" in reply(game, "kill Jon", for_players=True)[0]
    assert game.character("Jon").death is None


def test_a_write_is_told_with_no_doom_and_none_of_an_npcs_numbers(game):
    text = told(game, "hit Orc head 1800 --weapon club --by Jon")
    assert ("Jon's club strikes Orc's head: " in text, any(map(str.isdigit, text))) == (True, False)
    text = told(game, "hit Doc la 8 --type cut")
    assert ("arterial bleeding" in text, "will die" in text) == (True, False)
    assert told(game, "note hush --secret") == "```\nDone.\n```"


@pytest.mark.parametrize("line", ["hit {} 3", "hit Jon,{} 3", "treat Jon --medic {}", "retire {}"])
def test_the_hidden_are_refused_just_as_strangers_are(game, line):
    for name in ("Assassin", "Assa"):
        hidden = told(game, line.format(name))
        assert hidden == told(game, line.format("Zzzzzzzz")).replace("Zzzzzzzz", name)


def test_a_group_leaves_the_hidden_out(game):
    told(game, "hit npcs chest 1")
    assert (game.newest(), game.character("Assassin").hurt) == (len(secrets.STORY) + 4, False)


@pytest.mark.parametrize(
    "line", ["treat Jon ll --medic Orc --roll 99", "wait 1d --dry-run", "edit Orc --no-npc", "retract 7", "undo"]
)
def test_a_refusal_or_a_preview_that_would_tell_a_secret_is_withheld(game, line):
    assert "referee" in told(game, line)


@pytest.mark.parametrize(
    ("game_name", "sheet", "hurt", "line", "referees"),
    [
        ("classic", "--st 10", "hit {} chest 3", "stabilize {} --medic Doc", "is at ST 7"),
        ("classic", "--st 10", "treat {} --medic Doc", "treat {} --medic Doc", "daily care is due in"),
        ("classic", "--st 10", "note x", "edit {} --hits 20", "above ST 10"),
        ("5e", "--hp 10", "hit {} 2", "spend-hit-die {}", "has no hit dice left"),
        ("5e", "--hp 10 --hit-dice 1d8", "hit {} 2", "spend-hit-die {} --heal-roll 9", "runs from 1 to 8"),
        ("red", "--bod 5 --hp 10 --armor 3", "note x", "repair {}", "is not worn"),
    ],
)
def test_a_refusal_tells_the_numbers_of_a_hero_and_not_of_an_npc(new_table, game_name, sheet, hurt, line, referees):
    table = new_table(game=game_name).given(f"add Ann {sheet}", f"add Orc {sheet} --npc")
    if game_name == "classic":
        table.given("add Doc --st 9 --medic-skill 1 --kit none", "hit Ann,Orc chest 9" if "treat" in line else "note x")
    table.given(hurt.format("Ann"), hurt.format("Orc"))
    assert referees in told(table.campaign, line.format("Ann"))
    assert "ask the referee why" in told(table.campaign, line.format("Orc"))


@pytest.mark.parametrize(
    ("need", "secret"),
    [
        ("dazed and might < 9", True),
        ("dazed and hp.max < 9", True),
        ("dazed and has(craft)", True),
        ("not dazed", False),
        ("doses < 3", False),
    ],
)
def test_an_unmet_need_is_secret_if_it_reads_an_npcs_numbers(new_table, need, secret):
    more = f"""
    stats.craft = {{ meaning = "Craft.", medic = true }}
    states.dazed = {{ rule = "S1", when = "true" }}
    [actions.dose]
    rule = "S1"
    help = "x"
    options.doses = {{ meaning = "How many.", default = 5 }}
    needs = [{{ that = "{need}", otherwise = "it will not work" }}]
    steps = [{{ heal = 1 }}]
    """
    table = new_table(game=read_game(small(more=more))).given("add Orc --npc")
    assert ("ask the referee why" if secret else "it will not work") in told(table.campaign, "dose Orc")


def test_a_refusal_that_tells_only_what_can_be_seen_is_given_whole(new_table):
    table = new_table(game="5e").given("add 'Orc 2' --hp 10 --npc")
    assert "no death save is due from Orc 2" in told(table.campaign, "death-save 'Orc 2'")


def test_a_hidden_medic_is_never_the_one_meant(game):
    assert "Doc or Orc" in told(Table(game).given("edit Orc --ally").campaign, "treat Jon")
    Table(game).given("retire Orc")
    assert "Doc" in told(game, "cauterize Jon ll")


def test_a_harmless_refusal_is_given(game):
    assert "Jon's chest is not bleeding" in told(game, "pressure Jon chest")


def test_the_referees_write_comes_with_what_the_table_may_hear(game):
    assert answer(game, "hit Assassin 3").announcement == []
    assert answer(game, "undo").announcement == []
    assert answer(game, "status").announcement == []
    (heard,) = answer(game, "hit Doc la 8 --type cut --by Assassin").announcement
    assert ("arterial" in heard, "Assassin" in heard, "will die" in heard) == (True, False, False)


def test_completion_offers_no_secret(game):
    assert completions(game, "status A") == ["status Assassin"]
    assert completions(game, "status A", for_players=True) == []
    assert completions(game, "treat Jon --medic ", for_players=True) == ["treat Jon --medic Doc"]
    assert completions(game, "a", for_players=True) == ["autopsy"]


@pytest.mark.parametrize("line", ["hit {} 3", "hit Jon head 1 --by {}"])
def test_a_name_used_only_while_hidden_is_a_strangers(game, line):
    Table(game).given("add Dracula --st 30 --hidden", "rename Dracula Count", "reveal Count")
    assert "Count" not in told(game, line.format("Dracula")).replace("Orc, Count", "")


def test_a_band_that_players_add_is_not_numbered_after_the_hidden(game):
    Table(game).given("add Wolf --st 9 --hidden --count 3")
    assert "Wolf4" not in told(game, "add Wolf --st 9 --npc --count 2")


@pytest.mark.parametrize(("name", "by"), [("忍者", "忍者の刀"), ("Black Knight", "the BlackKnight")])
def test_a_hidden_name_is_masked_where_no_space_sets_it_apart(game, name, by):
    Table(game).given(f"add '{name}' --st 9 --hidden", f"hit Jon head 1 --by '{by}'")
    assert name.split()[-1] not in told(game, "replay")
