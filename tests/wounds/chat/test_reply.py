import random
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ledger import classic, commands
from ledger.commands import Note
from tests.support.fight import FIGHT
from tests.support.shell import every_command
from wounds.chat import answer, reply
from wounds.chat.typed import completions
from wounds.cli import run


@pytest.fixture(autouse=True)
def it_prints_nothing(capfd):
    yield
    assert capfd.readouterr() == ("", "")


@pytest.fixture
def game(table):
    return table.given("add Ida --st 20", "add Doc --st 9 --medic-skill 50").campaign


def said(campaign, line, **how):
    messages = reply(campaign, line, **how)
    assert 1 <= len(messages) <= 4
    for message in messages:
        assert len(message.encode("utf-16-le")) // 2 <= 2000
        assert message.count("```") in (0, 2)
        assert not re.search("@(everyone|here|[&!]?[0-9])", message)
    return "\n".join(messages)


def test_a_fight_a_death_and_its_rescue(table):
    for line, expected in FIGHT:
        assert expected in said(table.campaign, line), line
    table.then("Ann", alive=True).given("undo").then("Ann", alive=False)


@pytest.mark.parametrize(
    "line",
    [
        "status",
        "history Ida",
        "states Ida",
        "advice Ida",
        "outlook",
        "log",
        "replay",
        "rules T9",
        "verify",
        "session list",
        "status --json",
        "export --format csv",
        "house-rules --toml",
        "hit Ida head 2 --dry-run",
        "--version",
    ],
)
def test_a_line_that_reads_is_answered_as_in_a_terminal(table, game, line, monkeypatch, capfd):
    table.given("hit Ida left-arm 8 --type cut")
    monkeypatch.setenv("WOUNDS_CAMPAIGN", str(game.path))
    assert run(line.split()) == 0
    printed = [row.rstrip() for row in capfd.readouterr().out.splitlines()]
    rows = answer(game, line, may_write=False).rows
    assert ["".join(span.text for span in row).rstrip() for row in rows] == printed


def test_every_command_has_help_or_is_refused_for_needing_a_terminal(game):
    refused = [name for name, _ in every_command() if f"Usage: wounds {name}" not in said(game, f"help {name}")]
    assert sorted(refused) == ["completion", "demo", "diff", "fork", "import", "init", "merge", "run", "serve"]
    for line in ("", "help", "--help", "wounds"):
        assert ("autopsy" in said(game, line), "Serve the" in said(game, line)) == (True, False)
    assert "adjust" in said(game, "tourniquet")


@pytest.mark.parametrize(
    "line",
    [
        "-c other.db status",
        "--campaign=other.db status",
        "-cother.db status",
        "export -o out.md",
        "export --output=out.md",
        "add --from party.csv",
        "add --from -",
        "amend 2 add --from party.csv",
        "insert 1 house-rules --from party.csv",
        "run party.csv",
        "fork out.db",
        "import party.csv",
        "init",
        "serve",
        "demo",
        "replay --step",
    ],
)
def test_it_touches_no_file_but_the_campaign(game, line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("party.csv").write_text("Name,ST\nJon,9\n")
    before = sorted(tmp_path.iterdir())
    assert "only in a terminal" in said(game, line)
    assert (sorted(tmp_path.iterdir()), game.newest()) == (before, 3)


@pytest.mark.parametrize(
    ("line", "because"),
    [
        ("hti Ida 3", "did you mean hit?"),
        ("add --row --help", "No such option"),
        ("hit Ida", "Missing argument 'DAMAGE'"),
        ("hit Jon 3", "'Jon' is not a character"),
        ("hit 'Ida's arm", "a quotation is not closed"),
        ("hit Ida 3 # first\nhit Ida 4", "one command at a time"),
        ("note \x1b[2J", "control character"),
        ("note \ud800", "U+D800"),
        ("note " + "x" * 30_000, "20,000 characters at the most"),
    ],
    ids=lambda it: ascii(it)[:20],
)
def test_bad_input_is_a_reply(game, line, because):
    assert because in said(game, line)
    assert (answer(game, line).refused, game.newest()) == (True, 3)


def test_no_jumble_of_words_raises(game):
    dice = random.Random(1)
    flags = {flag for _, command in every_command() for each in command.params for flag in each.opts if flag[0] == "-"}
    values = ["Ida", "Doc", "la", "3", "-1", "9" * 30, "1d6", "1h", "party", "--", "''", "\0", "\udc80", "a=b", "٣"]
    names = [name for name, _ in every_command()]
    for _ in range(1500):
        words = [dice.choice(values if dice.random() < 0.75 else sorted(flags)) for _ in range(dice.randrange(5))]
        said(game, " ".join([dice.choice(names), *words]), for_players=dice.random() < 0.3)


def test_a_missing_campaign_is_a_reply_that_does_not_say_where_it_is_kept(tmp_path):
    assert "no campaign file at gone.db:" in said(tmp_path / "gone.db", "status")


def test_a_phones_corrections_are_undone(game):
    said(game, "note \u201cthe orc ran\u201d \u2014secret")
    said(game, 'note "two\nlines \u2014 kept"')
    written = [entry.command for entry in game.entries(after=3)]
    assert written == [commands.Note("the orc ran", secret=True), commands.Note("two\nlines \u2014 kept")]


def test_users_text_calls_nobody_and_stays_in_its_block(game):
    name = "````@everyone <@&12> @here"
    game.execute(commands.Add(name, st=9))
    game.execute(commands.Note("\U0001f5e1" * 3000 + "```@everyone"))
    for line in ("status", "log", "replay --json", "export", "hit '```@everyone' 3", "export --format digest"):
        assert "everyone" in said(game, line)


def test_a_long_answer_keeps_both_its_ends_and_says_that_it_is_cut(table, game):
    table.given(*(f"note 'number {number}'" for number in range(400)))
    told = said(game, "log")
    assert ("init" in told, "number 399" in told, "number 200" in told) == (True, True, False)
    shown = sum(row[:5].strip().isdigit() for row in told.splitlines())
    assert f"{403 - shown} more lines are left out" in told


def test_an_endless_answer_is_stopped(table, game, monkeypatch):
    monkeypatch.setattr("wounds.chat.guest.MOST_CHARACTERS", 10_000)
    table.given(*(f"note 'number {number}'" for number in range(400)))
    for line in ("log", "export --format jsonl"):
        assert ("The rest is cut" in said(game, line), "number 399" in said(game, line)) == (True, False)


def test_a_digest_is_posted_as_it_is(game):
    assert reply(game, "export --format digest")[0].startswith("**Test**")


def test_one_who_may_not_write_writes_nothing(table, game):
    table.given("hit Ida left-arm 8 --type cut")
    for line in ("hit Ida 3", "undo", "advice Ida --apply 1", "house-rules turn=6s", "verify --rebuild"):
        assert "not change it" in said(game, line, may_write=False)
    for kind in classic.commands.values():
        said(game, kind.example.replace("Feldman", "Ida").replace("Peter", "Ida"), may_write=False)
    assert game.newest() == 4


@pytest.mark.parametrize("line", ["hit party 3", "note x", "undo", "autopsy Jon --apply 1", "advice Ida --apply 1"])
def test_a_line_that_is_delivered_twice_is_written_once(table, game, line):
    table.given("add Jon --st 9", "hit Jon la 8 --type cut", "wait 1h", "hit Ida la 8 --type cut")
    first, newest = said(game, line, key="81"), game.newest()
    assert (said(game, line, key=81), game.newest()) == (first, newest)
    assert newest > 7
    assert "used for another command" in said(game, "hit Doc 1", key="81")


def test_threads_get_their_own_answers(game):
    def note(number):
        return said(game if number % 2 else game.path, f"note n{number % 40}x", key=str(number % 40))

    with ThreadPoolExecutor(8) as pool:
        for number, told in enumerate(pool.map(note, range(80))):
            assert set(re.findall(r"n(\d+)x", told)) == {str(number % 40)}
    assert game.newest() == 43


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("hi", ["hide", "hit", "history"]),
        ("hit i", ["hit Ida"]),
        ("hit Ida,d", ["hit Ida,Doc"]),
        ("hit party left-", ["hit party left-arm", "hit party left-leg"]),
        ("amend 4 hit Ida chest 3 --weapon rapi", ["amend 4 hit Ida chest 3 --weapon rapier"]),
        ('status "sir a', ['status "Sir Aldric"']),
        ("treat Ida --med", ["treat Ida --medic"]),
        ("ser", []),
        ("add --from ", []),
    ],
)
def test_a_line_is_completed(table, game, line, expected):
    table.given("add 'Sir Aldric' --st 9")
    assert completions(game, line) == expected


@pytest.mark.parametrize(
    ("line", "stored"),
    [
        ("hit Ida head 1 --by K'tal --note it's", ("K'tal", "it's")),
        ("hit Ida head 1 --by James' --note 'the orc's axe'", ("James'", "the orc's axe")),
        ("hit Ida head 1 --by Orc#2 --note #1", ("Orc#2", "#1")),
    ],
)
def test_an_apostrophe_or_a_hash_is_a_letter(game, line, stored):
    *_, entry = game.entries() if not answer(game, line).refused else ()
    assert (entry.command.by, entry.note) == stored


def test_a_hash_starts_no_comment_and_may_mark_an_entry(game):
    entry = answer(game, "note Room #3 is trapped --secret").entry
    assert game.steps_of(entry)[0].step.command == Note("Room #3 is trapped", secret=True)
    assert "use `retract ENTRY`" in said(game, f"undo #{entry}")
    for line in ("status --at #{}", "insert #{} turn", "amend #{} turn", "retract #{}"):
        assert not answer(game, line.format(entry)).refused
