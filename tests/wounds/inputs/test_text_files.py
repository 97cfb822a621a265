"""House rules in TOML, and files for `run`."""

import io
from pathlib import Path

import pytest

SAVED = {
    "clean": lambda text: text,
    "a BOM and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "CR alone": lambda text: text.replace("\n", "\r"),
}


@pytest.fixture
def game(wounds):
    wounds("init", "add Ida --st 20")
    return wounds


def write(text):
    Path("file").write_bytes(text.encode())


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_house_rules_are_read_at_the_start_or_later(wounds, saved):
    write(saved("# ours" + ".a" * 30 + '\nnatural_healing = 2\nrest_grace = "2h"\n\n[weapons]\nwhip = "cut"\n'))
    wounds("init --house-rules file", "-c later.db init", "-c later.db house-rules --from file")
    rules = wounds.json("house-rules")
    assert (rules["natural_healing"], rules["rest_grace"], rules["weapons"]["whip"]) == (2, 7200, "cut")
    assert wounds.json("-c later.db house-rules") == rules


@pytest.mark.parametrize(
    ("text", "because"),
    [
        ("dice = 'low'\nrest_grace = 2h\n", "line 2"),
        ("rest_grace = 7200\n", "rest_grace: '7200' is not a duration"),
        ("rest_grase = '2h'\n", "did you mean rest_grace"),
        ("[afflictions.rot]\nsigns = ''\n", "afflictions.rot.signs is empty"),
        ("dice = [['low']]\n", "dice must be one plain value"),
        ("[weapons]\nwhip = 'lash'\n", "weapons.whip: 'lash'"),
        ("a = " + "[" * 50_000, "nested too deeply"),
        ("a." * 20_000 + "a = 1", "line 1: a key can have 20 dotted parts at the most"),
        ("dice = 'low'\n[" + "'a' . \"b\"." * 20_000 + "a]", "line 2: a key can have 20 dotted parts"),
        ("x = {" + "a." * 20_000 + "a = 1}", "line 1: a key can have 20 dotted parts"),
        ("natural_healing = 0x" + "f" * 9_000, "natural_healing: that number is far too large"),
        ("[weapons]\n" + "".join(f"w{n} = 'cut'\n" for n in range(60_000)), "1,000 weapons at the most"),
        ("k" * 500_000 + " = 1", "key can have 80 characters"),
    ],
    ids=range(13),
)
def test_a_fault_in_house_rules_names_its_key_or_line_and_makes_no_campaign(wounds, text, because):
    write(text)
    wounds.fails("init --house-rules file", because)
    assert not Path("campaign.db").exists()


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_run_makes_an_entry_of_each_line(game, saved):
    write(saved('# the ambush\n\nwounds hit Ida head 1 --by Orc#2  # ouch\n\tnote "Ida\'s # is up"\nundo\nredo'))
    answer = game.json("run file")
    assert [(each["entry"], each["command"]) for each in answer["entries"]] == [
        (3, 'hit Ida head 1 --by "Orc#2"'),
        (4, 'note "Ida\'s # is up"'),
        (5, "undo"),
        (6, "redo"),
    ]


def test_a_run_can_come_from_standard_input_and_be_dry(game, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"turn\nturn\n")))
    answer = game.json("run - --dry-run")
    assert (answer["entry"], answer["clock"], game.json("status")["clock"]) == (None, 10, 0)


@pytest.mark.parametrize(
    ("line", "because"),
    [
        ("hit Jon head 1", "line 3: 'Jon' is not a character"),
        ("hit Ida head", "line 3: Missing argument"),
        ("note 'Ida's", "line 3: a quotation is not closed"),
        ("undo #2", "takes a count of actions"),
        ("init", "line 3: `init` cannot be used here"),
        ("run file", "line 3: `run` cannot be used here"),
        ("turn --help", "line 3: No such option"),
    ],
)
def test_a_fault_in_a_run_names_its_line_and_nothing_is_run(game, line, because):
    write(f"turn\n\n{line}\n")
    game.fails("run file", because)
    assert game.json("status")["entry"] == 2
