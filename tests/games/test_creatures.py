"""The creatures of a game's own list."""

import re
from pathlib import Path

import pytest

import projections
from ledger import Campaign, Invalid, World, read_command, read_game
from ledger.engine.decide import decide
from ledger.games.catalog import game_named, game_names
from tests.support.pages import ROOT
from wounds.chat import reply
from wounds.chat.typed import completions

OURS = """language = 2
extends = "5e"
name = "ours"
[bestiary.creatures]
"Fen Wisp" = { hp = 27, resist = ["cold"], note = "It relights at dusk." }
goblin = { hp = 3 }
"""


@pytest.fixture
def fifth(wounds):
    wounds("init --game 5e")
    return wounds


def stats(wounds):
    return {name: it["sheet"]["stats"] for name, it in wounds.json("status")["characters"].items()}


def test_a_creature_is_an_npc_and_what_is_typed_overrides_it(fifth):
    fifth("add --creature goblin --count 2", "add --creature GOBLIN --count 1", "add Snik --creature goblin --hp 12")
    found = {name: (it["hp"], it["ac"], it["initiative"]) for name, it in stats(fifth).items()}
    assert found == {"Goblin1": (7, 15, 2), "Goblin2": (7, 15, 2), "Goblin3": (7, 15, 2), "Snik": (12, 15, 2)}
    assert all(it["sheet"]["npc"] for it in fifth.json("status")["characters"].values())
    fifth("add --creature troll --regeneration-stopped-by none")
    assert stats(fifth)["Troll"]["regeneration-stopped-by"] == []


def test_a_name_may_be_given_as_an_index_prints_it(wounds):
    wounds("init --game brp", "add --creature 'Demon, Greater'", "add --creature 'Snake (Venomous)'")
    assert {name: it["hp"] for name, it in stats(wounds).items()} == {"Greater Demon": 23, "Venomous Snake": 6}


def test_a_creature_has_its_own_body(wounds):
    wounds("init --game mythras", "add --creature dragon")
    assert "right wing for 10, less 8 for armour: it is at 14 of 16" in wounds("hit Dragon 10 --location-roll 9")


@pytest.mark.parametrize(("game", "count"), [("5e", 324), ("5e-2024", 335), ("brp", 72), ("mythras", 12)])
def test_the_manual_has_the_number_that_ship(game, count):
    assert len(game_named(game).setup.creatures()) == count
    assert f"| `{game}` | {count} |" in (ROOT / "docs/playing/characters.md").read_text()


@pytest.mark.parametrize("game", ["5e", "5e-2024"])
def test_hit_points_are_the_average_of_the_hit_dice(game):
    """A slip in one of a creature's numbers shows against the other two."""
    for creature in game_named(game).setup.creatures():
        if (creature.note and "spell level" in creature.note) or "hit_dice" not in creature.stats:
            continue
        count, sides, flat = re.fullmatch(r"(\d+)d(\d+)(.*)", creature.stats["hit_dice"]).groups()
        count, flat = int(count), int(flat or 0)
        assert creature.stats["hp"] == max(1, count * (int(sides) + 1) // 2 + flat), creature.name
        assert flat == count * ((creature.stats["con"] - 10) // 2), creature.name


def test_the_log_has_the_sheet_and_not_the_creature(fifth):
    line = fifth.json("add --creature goblin") and fifth.json("log")["entries"][1]["command"]
    assert ("--hp 7" in line, "--creature" in line) == (True, False)


def test_corrections_take_a_creature(fifth):
    fifth("add Grum --creature troll --hidden", "add --creature orc --count 2", "amend 2 --creature ogre")
    fifth("insert 2 add --creature orc --count 1")
    found = stats(fifth)
    assert (found["Grum"]["hp"], "regeneration" in found["Grum"], found["Orc3"]["hp"]) == (59, False, 15)
    assert fifth.json("status")["characters"]["Grum"]["sheet"]["hidden"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("add --creature gobblin", "did you mean Goblin?"),
        ("add --creature 'red dragon'", "Adult Red Dragon"),
        ("add --creature '?'", "`creatures` lists them"),
        ("add Ann", "Ann needs --hp"),
        ("add --creature goblin --hp 0", "hp must be"),
    ],
)
def test_a_slip_is_refused(fifth, line, message):
    fifth.fails(line, message)


def test_the_search_puts_the_best_first(tmp_path):
    with Campaign.create(tmp_path / "c.db", game="5e") as campaign:
        assert [it.name for it in projections.creatures(campaign, "wolf")][:2] == ["Wolf", "Dire Wolf"]
        assert projections.creatures(campaign, "drag red you")[0].name == "Young Red Dragon"
        assert projections.creatures(campaign, "trol")[0].summary == "84 hit points, AC 15, regenerates 10"
        assert projections.creatures(campaign, "qqqq") == []
        with pytest.raises(Invalid, match="give a name, or --creature"):
            campaign.execute(read_command({"command": "add", "hp": 5, "count": 2}, campaign.game))


@pytest.mark.parametrize("name", game_names())
def test_every_creature_that_ships_can_join(name):
    game = game_named(name)
    for creature in game.setup.creatures():
        command = read_command({"command": "add", "creature": creature.name}, game)
        assert decide(World(game), command, 1).world.character(creature.name).sheet.npc


@pytest.mark.parametrize("game", ["classic", "red"])
def test_a_game_with_none_says_so(wounds, game):
    wounds(f"init --game {game}")
    for line in ("creatures", "add --creature goblin"):
        wounds.fails(line, f"{game} has no list of creatures")


def test_a_campaign_with_an_older_file_is_told_how_to_get_them(wounds):
    Path("old.toml").write_text('language = 2\nextends = "5e"\nname = "5e"\nremoves = ["bestiary"]')
    wounds("init --game old.toml")
    wounds.fails("add --creature goblin", "`games use 5e`")
    assert "Goblin joins" in wounds("games use 5e", "add --creature goblin")


def test_a_file_adds_its_own_to_those_of_the_game_that_it_extends(wounds):
    Path("ours.toml").write_text(OURS)
    wounds("init --game ours.toml", "add --creature goblin", "add --creature orc")
    assert "Fen Wisp: It relights at dusk." in wounds.attempt("add --creature 'fen wisp'").err
    assert {name: it["hp"] for name, it in stats(wounds).items()} == {"goblin": 3, "Orc": 15, "Fen Wisp": 27}


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("Imp = { hq = 3 }", "bestiary.creatures.Imp: 'hq' is not a stat"),
        ("Imp = { con = 3 }", "Imp needs --hp"),
        ("Imp = { hp = 3, resist = ['clod'] }", "did you mean cold"),
        ("[bestiary]\nincludes = '6e'", "bestiary.includes"),
    ],
)
def test_a_files_creatures_are_checked(more, message):
    with pytest.raises(Invalid, match=message):
        read_game(OURS + more)


@pytest.mark.parametrize("player", [None, "Sam"])
def test_players_learn_nothing_of_the_list(tmp_path, player):
    with Campaign.create(tmp_path / "c.db", game=read_game(OURS)) as campaign:
        reply(campaign, "add Ann --hp 9 --player Sam", may_write=True)
        for line in ("creatures fen", "add --creature 'fen wisp'", "add --creature 'fen wasp'"):
            said = "".join(reply(campaign, line, for_players=True, player=player, may_write=True))
            assert ("referee" in said, "Wisp" in said) == (True, False)
        assert completions(campaign, "add --creature fen", for_players=True, player=player) == []
        assert completions(campaign, "add --creature fen") == ['add --creature "Fen Wisp"']
        assert "27 hit points" in reply(campaign, "creatures fen")[0]


def test_a_brp_beast_has_its_own_table_of_locations(wounds):
    wounds("init --game brp", "add --creature wolf")
    assert "Wolf's hindquarters" in wounds("hit Wolf 3 --location-roll 5")


@pytest.mark.parametrize("game", ["brp", "mythras"])
def test_hit_points_follow_a_con_or_siz_that_is_typed(wounds, game):
    wounds(f"init --game {game}", "add Big --creature orc --siz 25 --con 20", "add Small --creature orc")
    assert ("hp" in stats(wounds)["Big"], "hp" in stats(wounds)["Small"]) == (False, True)


def test_one_locations_armour_leaves_the_others(wounds):
    wounds("init --game brp", "add --creature horse --armor head=3", "add Bare --creature horse --armor 0")
    horse, bare = (stats(wounds)[name].get("armor", {}) for name in ("Horse", "Bare"))
    assert (horse["head"], horse["forequarters"], any(bare.values())) == (3, 1, False)


def test_another_body_has_none_of_the_old_ones_locations(wounds):
    wounds("init --game mythras", "add --creature orc --body quadruped --armor 2")
    assert ("hp" in stats(wounds)["Orc"], set(stats(wounds)["Orc"]["armor"].values())) == (False, {2})


@pytest.mark.parametrize("game", ["5e", "5e-2024"])
def test_a_trait_that_the_sheet_cannot_hold_has_a_note(game):
    notes = {it.name: it.note for it in game_named(game).setup.creatures()}
    assert all(
        notes[it] for it in ("Vampire", "Vampire Spawn", "Hydra", "Ochre Jelly", "Black Pudding", "Swarm of Rats")
    )


def test_a_creature_with_one_hit_point_is_listed_in_the_singular(wounds):
    assert "1 hit point, AC 12" in wounds("init --game 5e", "creatures bat")
