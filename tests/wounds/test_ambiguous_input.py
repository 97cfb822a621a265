"""Input that could mean two things is refused: something given twice, and a sign on what cannot be negative."""

from pathlib import Path

import click
import msgspec
import pytest

from ledger import Campaign, Invalid, commands, read_command, verify
from ledger.games.catalog import game_named
from ledger.model.commands.fields import fields_of
from tests.support import games
from tests.support.shell import every_command
from wounds import chat

SIGN = "not a change or a modifier such as +"


@pytest.fixture
def fifth(wounds):
    wounds("init --game 5e", "add Ann --hp 30", "add Doc --hp 10 --medicine +3", "hit Ann 8 --type fire")
    return wounds


@pytest.fixture
def classic(wounds):
    medics = "add Doc --hits 20 --medic-skill 80", "add Merv --hits 20 --medic-skill 50"
    wounds("init", "add Ann --hits 20", *medics, "hit Ann chest 3", "wait 1h")
    return wounds


def sheet(name):
    with Campaign.open("campaign.db") as campaign:
        return campaign.character(name).sheet


def test_every_option_of_every_command_is_refused_twice_unless_it_repeats(classic):
    for name, command in every_command():
        for option in command.params:
            if isinstance(option, click.Option) and not option.multiple:
                given = [option.opts[0], *["1"] * (not option.is_flag)]
                classic.fails([*name.split(), *given, *given], "is given twice", code=2)


@pytest.mark.parametrize(
    ("line", "because", "code"),
    [
        ("hit Ann 8 --type slashing --type=fire", "--type is given twice: give it once. See `wounds hit --help`", 2),
        ("edit Ann --hp 5 --hit-points 6", "--hp is given twice", 2),
        ("edit Ann --npc --no-npc", "--npc is given twice", 2),
        ("-c campaign.db --campaign other.db status", "--campaign is given twice", 2),
        ("note took -3 --about Ann --about Doc", "--about is given twice", 2),
        ("add --row 'Bob --hp 5 --hp 6'", "--hp is given twice", 2),
        ("insert 3 hit Ann 8 --by Orc --by Rat", "--by is given twice", 2),
        ("amend 4 --by Orc --by Rat", "--by is given twice", 1),
        ("amend 4 --name Ann --name Doc", "as in --name Orc1,Orc2", 1),
        ("amend 4 --critical --critical", "--critical is given twice", 1),
        ("amend 4 --no-type --no-type", "--no-type is given twice", 1),
        ("amend 4 --type cold --no-type", "--type is given twice", 1),
        ("amend 2 --hp 5 --hit-points 6", "--hp is given twice", 1),
        ("amend 4 -- hit Ann 3 --dry-run", "before the `--`", 1),
        ("house-rules rest_grace=1h rest_grace=2h", "rest_grace is given twice", 1),
        ("house-rules rest_grace=1h Rest-grace=2h", "Rest-grace is given twice", 1),
        ("edit Ann --hp +5", f"hp takes the number itself, {SIGN}5", 1),
        ("add Bob --hp 10 --con +2", f"con takes the number itself, {SIGN}2", 1),
        ("add --row 'Bob --hp 10 --con +2'", SIGN, 1),
        ("insert 3 edit Ann --hp +5", SIGN, 1),
        ("amend 2 --hp +5", SIGN, 1),
        ("amend 4 --damage +2", SIGN, 1),
        ("death-save Ann --save-roll +5", SIGN, 1),
    ],
)
def test_what_could_mean_two_things_is_refused(fifth, line, because, code):
    fifth.fails(line, because, code)


@pytest.mark.parametrize(
    ("line", "because", "code"),
    [
        ("edit Ann --armor 2 --armor head=1", "as in --armor 2,head=1", 2),
        ("edit Ann --armor arms=1,arms=2", "arms is given twice", 1),
        ("edit Ann --hits head=+2", "give the total, with no sign", 1),
        ("house-rules gritty heroic", "preset is given twice", 1),
        ("house-rules natural_healing=+1", SIGN, 1),
    ],
)
def test_so_it_is_in_lists_and_house_rules(classic, line, because, code):
    classic.fails(line, because, code)


@pytest.mark.parametrize("name", ["classic", *games.SHIPPED])
def test_a_sign_is_taken_by_exactly_the_stats_that_can_be_negative(name):
    game = game_named(name)
    for field in (it for it in fields_of(game.commands["edit"]) if int in it.kinds):
        edit = {"command": "edit", "name": "Ann", field.key: "+3"}
        if field.least < 0:
            assert getattr(read_command(edit, game), field.name) == 3
        else:
            with pytest.raises(Invalid, match="modifier") as refusal:
                read_command(edit, game)
            assert refusal.value.field == field.key


def test_an_amount_may_have_a_sign(fifth):
    assert fifth.json("hit Ann +5")["command"].endswith(" 5")
    assert sheet("Doc").stats["medicine"] == 3


def test_a_list_may_be_given_in_several_options(fifth):
    fifth("edit Ann --resist fire --resist cold", "amend 3 --immune acid --immune poison")
    assert (sheet("Ann").stats["resist"], sheet("Doc").stats["immune"]) == (["fire", "cold"], ["acid", "poison"])


def test_an_amended_span_takes_several_medics(classic):
    told = classic.json("amend 6 --medic Merv --medic Doc --duration=2 days")
    assert told["command"].endswith("--medic Merv --medic Doc")
    assert told["clock"] == 2 * 86400


def test_a_typed_house_rule_wins_over_the_files_in_any_spelling(classic):
    Path("rules.toml").write_text('rest_grace = "2h"')
    assert classic.json("house-rules --from rules.toml rest-grace=3h")["command"] == "house-rules rest_grace=3h"


def test_a_file_of_commands_a_chat_and_the_library_refuse_the_same(classic):
    Path("lines").write_text("hit Ann 3 --by Orc --by Rat\n")
    classic.fails("run lines", "line 1: --by is given twice")
    with Campaign.open("campaign.db") as campaign:
        assert "--by is given twice" in chat.reply(campaign, "hit Ann 3 --by Orc --by Rat")[0]
        assert SIGN in " ".join(chat.reply(campaign, "edit Ann --st +2")[0].split())
        with pytest.raises(Invalid, match="modifier"):
            campaign.execute(commands.Edit("Ann", hits="+5"))
        with pytest.raises(Invalid, match="given twice"):
            campaign.execute(commands.SetHouseRules({"rest_grace": "1h", "rest-grace": "2h"}))
    with pytest.raises(Invalid, match="damage is given twice"):
        read_command('{"command": "amend", "entry": 5, "new": {"damage": 1, "damage": 2}}')


def test_what_an_earlier_release_took_is_still_decided_again(classic, monkeypatch):
    with Campaign.open("campaign.db") as campaign, monkeypatch.context() as patch:
        patch.setattr("ledger.campaign.checked", lambda game, command: command)
        campaign.execute(commands.SetHouseRules({"natural_healing": "+2"}))
        campaign.execute(commands.Edit("Ann", armor="arms=1,arms=2"))
    told = classic.json("amend 5 --damage 4")
    assert "set-aside" not in msgspec.json.encode(told).decode()
    assert (sheet("Ann").armor["left-arm"], verify("campaign.db").faults) == (2, ())


@pytest.mark.parametrize(
    ("game", "roster", "row"),
    [
        ("5e", "Name,HP,CON,Medicine\nAnn,12,14 (+2),+3", "Ann --hp 12 --con 14 --medicine 3"),
        ("classic", "Name,ST,Armour,Head armor\nAnn,12,+2,+1", "Ann --st 12 --armor 2,head=1"),
        ("classic", "Wolf\nST 10, MA 12. Armor +1. DX +2.", "Wolf --st 10 --ma 12 --armor 1"),
        ("brp", "# Wolf\nCON 12 SIZ 9\nArmor: +2\nFirst Aid +10%", "Wolf --con 12 --siz 9 --armor 2"),
    ],
)
def test_a_roster_keeps_a_sign_that_is_right_and_takes_no_bonus_for_a_score(wounds, game, roster, row):
    Path("roster").write_text(roster)
    wounds(f"init --game {game}")
    assert wounds.json("add --from roster")["command"] == f'add --row "{row}"'


@pytest.mark.parametrize(
    ("game", "roster"),
    [("5e", "Name,HP,CON\nAnn,12,+2"), ("mythras", "Name,CON,SIZ,HP\nAnn,9,9,+1"), ("classic", "Name,ST\nAnn,+2")],
)
def test_a_table_of_modifiers_is_refused(wounds, game, roster):
    Path("roster").write_text(roster)
    wounds(f"init --game {game}")
    wounds.fails("add --from roster", SIGN)


def test_a_heading_is_mapped_once(classic):
    Path("roster").write_text("Name,Pow\nBob,12")
    for again in ("Pow", "pow"):
        classic.fails(f"add --from roster --column Pow=st --column {again}=hits", f"{again} is given twice")


def test_a_house_rule_that_overrides_a_preset_is_stored_once(classic):
    line = classic.json("house-rules gritty natural-healing=3")["command"]
    assert [word for word in line.split() if "healing=" in word and "natural" in word] == ["natural_healing=3"]


def test_an_undo_names_the_player_whose_entry_it_takes_back(classic):
    chat.reply("campaign.db", "edit Ann --player Kim")
    chat.reply("campaign.db", "note hello", player="Kim")
    assert "Entry 8, by Kim, is taken back: note hello" in classic("undo")
