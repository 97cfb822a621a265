import json
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import click
import pytest

from ledger import Campaign, classic, spell
from tests.support.games import SHIPPED
from tests.support.shell import every_command
from tests.support.table import command

READING = (
    "status",
    "history Ida",
    "states Ida",
    "log",
    "replay",
    "autopsy Ida",
    "session list",
    "export",
    "verify",
    "house-rules",
)


@pytest.fixture
def game(wounds):
    wounds("init", "add Ida --st 20", "add Doc --st 9 --medic-skill 50", "hit Ida left-arm 8 --type cut")
    return wounds


def log_of(path="campaign.db"):
    with Campaign.open(path) as campaign:
        return list(campaign.jsonl())


@pytest.mark.parametrize(("name", "found"), every_command(), ids=lambda it: it if isinstance(it, str) else "")
def test_every_command_has_help_with_an_example_and_takes_json(wounds, name, found):
    assert f"Example:\n    wounds {'-c copy.db ' * (name == 'import')}{name}" in wounds(f"{name} --help")
    flags = {flag for each in found.params if isinstance(each, click.Option) for flag in each.opts}
    assert flags >= ({"--json", "--dry-run", "--note"} if name in (*classic.commands, "run") else {"--json"})


@pytest.mark.parametrize(
    "kind", [kind for name, kind in classic.commands.items() if name not in ("init", "add roster", "add sheet")]
)
def test_every_example_parses_and_is_spelled_back_to_the_same_command(kind):
    parsed = command(kind.example)
    assert isinstance(parsed, kind)
    assert command(spell(parsed)) == parsed


def test_a_write_prints_its_entry_and_events_and_a_dry_run_writes_nothing(game):
    before, preview = log_of(), game.json("turn --dry-run")
    assert (preview["entry"], log_of()) == (None, before)
    answer = game.json("turn")
    assert (answer["entry"], answer["events"]) == (5, preview["events"])


def test_every_reading_prints_json_and_writes_nothing(game):
    before = game("wait 1h") and log_of()
    assert all(game.json(line) for line in READING)
    assert log_of() == before


@pytest.mark.parametrize(
    ("line", "because", "code"),
    [
        ("hit Ada head 1", "did you mean Ida?", 1),
        ("hit Ida hed 1", "did you mean head?", 1),
        ("hit Ida left 1", "could be left-arm or left-leg", 1),
        ("hit Ida head -3", "-3 is negative", 1),
        ("hit Ida head 10001", "from 0 to 10,000", 1),
        ("hit Ida head 1 --weapon swrod", "did you mean sword", 1),
        ("hit Ida head 1 --type slash", "type cannot be 'slash'", 1),
        ("treat Ida left-arm --roll 99", "cannot be 99", 1),
        ("cure Ida edma", "edema", 1),
        ("wait 5", "not a duration", 1),
        ("wait 0s", "from 1s to 3650d", 1),
        ("house-rules tourniquet_interval=0m", "tourniquet_interval: a duration runs from 1s", 1),
        ("house-rules natural_heeling=2", "did you mean natural_healing", 1),
        ("undo 9", "only 3 can be undone", 1),
        ("amend 4 status", "cannot be used here", 1),
        pytest.param("note he said -- no way", "put its text in quotes", 1, id="a dash in a note"),
        pytest.param("amend 2 " * 400 + "note x", "`amend` cannot be put into the past", 1, id="amends without end"),
        pytest.param("insert 2 " * 400 + "note x", "`insert` cannot be put into the past", 1, id="inserts without end"),
        ("status --at 0", "no entry 0", 1),
        ("status --time noon", "not a moment", 1),
        ("rules T99", "did you mean T9", 1),
        ("run missing.txt", "cannot read missing.txt", 1),
        ("add --from missing.csv", "cannot read missing.csv", 1),
        ("init", "never overwritten", 1),
        ("fork campaign.db", "never overwritten", 1),
        ("hit Ida", "Missing argument", 2),
        ("hti Ida head 1", "did you mean hit", 2),
    ],
)
def test_bad_input_gets_one_clear_line_and_writes_nothing(game, line, because, code):
    before = log_of()
    game.fails(line, because, code)
    assert (log_of(), [path.name for path in Path().iterdir()]) == (before, ["campaign.db"])


@pytest.mark.parametrize("line", [*READING, "turn", "fork other.db", "serve"])
def test_nothing_but_init_creates_a_campaign(wounds, line):
    wounds.fails(line, "there is no campaign file at campaign.db")
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("content", [b"", b"Name,ST\nIda,12\n" * 99, None])
def test_a_file_that_is_no_campaign_is_refused_and_left_alone(wounds, content):
    path = Path("campaign.db")
    if content is None:
        with closing(sqlite3.connect(path)) as other:
            other.execute("CREATE TABLE recipes (name)")
    else:
        path.write_bytes(content)
    before = path.read_bytes()
    wounds.fails("turn", "is not a campaign file")
    wounds.fails("init", "never overwritten")
    assert path.read_bytes() == before


def test_a_newer_format_is_refused(game):
    with closing(sqlite3.connect("campaign.db")) as file:
        file.execute("PRAGMA user_version = 9")
    game.fails("status", "has format 9, and this Wound Ledger reads up to 3")


def test_the_campaign_is_named_by_the_option_or_else_the_environment(wounds, monkeypatch):
    monkeypatch.setenv("WOUNDS_CAMPAIGN", "usual.db")
    wounds("init", "-c other.db init", "-c third.db init --dry-run")
    assert sorted(path.name for path in Path().iterdir()) == ["other.db", "usual.db"]


def test_a_location_or_a_duration_of_two_words_needs_no_quotes(game):
    assert game.json("hit doc Right Arm 1")["command"] == "hit Doc right-arm 1"
    assert game.json("wait 2 days")["clock"] == 2 * 86400


def test_the_rulebook_can_be_read_without_a_campaign_and_marks_its_rulings(wounds):
    assert "Ruling: " in wounds("rules t9")
    assert "tourniquet_interval  30m" in wounds("rules")


def test_help_is_a_word_too(wounds):
    assert "Changing the past:" in wounds("help")
    assert wounds("help " * 2_000 + "hit") == wounds("hit --help")
    assert wounds("help tourniquet apply") == wounds("tourniquet apply --help")


def test_likely_slips_are_answered_with_what_would_work(game):
    game.fails("status -c campaign.db", "-c goes before the command: `wounds -c FILE status`", code=2)
    game.fails("insert 4 --weapon axe", "give the whole command")
    game.fails("add Ida --st 9", "or change the sheet with `edit`")
    game("retire Ida", "hazard radiation Doc gamma 3")
    game.fails("add Ida --st 9", "choose another name\n")
    game.fails("treat Doc --medic Doc", "the whole body heals by rest")
    assert game("rules tourniquet") == game("rules T5")


def test_the_demo_saves_its_dead_character_in_files_of_its_own(wounds, monkeypatch):
    monkeypatch.setenv("WOUNDS_CAMPAIGN", "real.db")
    Path("wounds-demo.md").write_text("mine")
    told = wounds("demo")
    for step in ("29 to 25", "25 to 23", "Feldman dies of a tourniquet", "Missed chances", "Feldman no longer dies"):
        assert step in told
    assert Path("wounds-demo.md").read_text() == "mine"
    assert sorted(path.name for path in Path().glob("*-2.*")) == [
        f"wounds-demo-2.{end}" for end in ("db", "html", "md")
    ]
    feldman = wounds.json("-c wounds-demo-2.db status")["characters"]["Feldman"]
    assert (feldman["alive"], feldman["doom"], Path("real.db").exists()) == (True, None, False)
    assert json.loads(wounds("demo --json"))["campaign"] == "wounds-demo-3.db"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("hi", ["hide", "hit", "history"]), ("hit i", ["Ida"]), ("hit Ida le", ["left-arm", "left-leg"]),
     ("treat Ida --medic ''", ["Doc"]), ("hazard bl", ["blast"]), ("hit Ida head 1 --weapon cros", ["crossbow"])],
)  # fmt: skip
def test_the_shell_completes_commands_and_the_campaigns_own_names(game, monkeypatch, capsys, typed, offered):
    assert "_WOUNDS_COMPLETE=bash_complete" in game("completion bash")
    monkeypatch.setenv("_WOUNDS_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"wounds {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(shlex.split(typed))))
    with pytest.raises(SystemExit):
        game.attempt([])
    assert capsys.readouterr().out.split() == [f"plain,{word}" for word in offered]


@pytest.mark.parametrize("game", SHIPPED)
def test_each_games_demo_has_a_death_that_dice_decide_a_machines_path_and_a_rescue(wounds, game):
    told = wounds(f"demo --game {game}")
    assert all(it in told for it in ("† ", " → ", "What mattered most was", " in 10.", "Ann no longer dies"))
    assert all(it in told for it in ("### Fight 1: ", "#### Round 2"))
