"""`games check`: all faults in one run, warnings for what is unfinished, and files that extend a game."""

import tomllib
from pathlib import Path

import jsonschema
import pytest

from ledger import Invalid, read_game
from ledger.games.catalog import game_named
from ledger.games.language.json_schema import json_schema
from tests.support.games import small

HALF_WRITTEN = """
language = 1
name = "half"
states.stunned = {}
routines.later = [{ wound = "nonsense" }]
checks.save = { dice = "1d20", levels.success = "roll > 9" }
"""


def faults(text):
    with pytest.raises(Invalid) as refusal:
        read_game(text)
    first, *others = str(refusal.value).split("\n  ")
    return others or [first]


def test_every_fault_is_told_once_and_none_that_only_follows_from_another():
    steps = """{ let = "D", be = "damge" }, { wound = "D" }, { roll = "x", check = "nope" }, { if = "x_roll.success", heal = "bad" },
        { wuond = 1 }, { enter = "sore", lasts = "1 month" }, { do = "r" }, { do = "r" }, { wound = "twice" }"""
    more = """states.sore = { rule = "S9", unconscious = "yes" }
    routines.r = [{ die = "wonds" }]
    derived.twice = "2 * mihgt"
    stats.json = { meaning = "x" }
    pools.luck = { maxx = 3 }"""
    assert sorted(it.split(": ")[0] for it in faults(small(steps, more))) == [
        "actions.hit.steps[1].be",
        "actions.hit.steps[3].check",
        "actions.hit.steps[4].heal",
        "actions.hit.steps[5].wuond",
        "actions.hit.steps[6].lasts",
        "derived.twice",
        "pools.luck.maxx",
        "routines.r[1].die",
        "states.sore.rule",
        "states.sore.unconscious",
        "stats.json",
    ]


@pytest.mark.parametrize(
    ("language", "steps", "more", "message"),
    [
        (1, '{ let = "second", be = 1 }', "", "'second' is a unit of time already"),
        (1, '{ let = "might", be = 1 }', "", "'might' is a stat already"),
        (1, "{ wound = 1, heal = 1 }", "", "write then = [{ wound = ... }, { heal = ... }]"),
        (1, '{ draw = "t", check = "c" }', "", "`draw` does not take it: it takes `dice`, `on`, `plus`, `called`"),
        (1, '{ wound = "dice(150, 6)" }', "", "cannot be 150d6"),
        (1, '{ wound = "explode(1d6)" }', "", "explode(...) needs `language = 2`"),
        (1, "", 'memory.x = "flag"', "memory: this key needs `language = 2`"),
        (2, '{ wound = "s.n" }', 'states.s = { several = true, carries.n = "number" }', "s.n needs one of any(...)"),
        (
            2,
            '{ enter = "s", with = { m = 1 } }',
            'states.s.carries.n = "number"',
            "'m' is not something that s carries",
        ),
        (2, '{ gain = "f", amount = 1 }', 'memory.f = "flag"', "it can only be `set`"),
        (2, '{ wound = "k(here)" }', "lookups.k = { head = 2 }", "lookups.k: it needs a value for all else"),
        (2, '{ wound = "k(here)" }', "lookups.k = { haed = 2, other = 1 }", "did you mean head"),
        (2, '{ wound = "k(1)" }', 'lookups.k = { other = "k(1)" }', "the lookup k would never end"),
        (2, '{ wound = "floor(1)" }', "", "did you mean down?"),
        (2, '{ wound = "highest(successes(3d6, 6), 1d4)" }', "", "use max(...)"),
        (2, "{ wound = damage }", "", "needs quotes"),
        (2, "", "settings.rest_length.default = 1", "write rest-length"),
        (
            2,
            '{ draw = "t" }',
            'tables.t = { dice = "1d6", rows.1 = { text = "x", steps = [{ wound = "damge" }] } }',
            "did you mean damage",
        ),
        (2, '{ do = "r", as = "x" }', "routines.r.steps = []", "r has no result to name"),
        (2, '{ draw = "t" }', 'tables.t = { dice = "d66", rows.11-66.text = "x" }', "write 1d6x10+1d6"),
        (2, "", 'states.s = { while = "s.age > 9" }', "only in an action's steps"),
        (2, "", 'bodies.b = { dice = "1d2", locations = { maw = 1, tail = 2 } }', "its kind does not follow"),
    ],
)
def test_a_fault_says_how_to_go_on(language, steps, more, message):
    assert message in " ".join(faults(small(steps, more, language=language)))


@pytest.mark.parametrize("language", [1, 2])
def test_weeks_are_a_unit_and_still_a_name(new_table, language):
    text = small('{ wound = "(1 week + week weeks) / 7d" }', "stats.week = { default = 2 }", language=language)
    new_table(game=read_game(text)).when("add Ann", "hit Ann arm 0").has("Ann", hp=7)


def test_a_half_written_file_has_warnings_and_plays(wounds):
    Path("half.toml").write_text(HALF_WRITTEN)
    keys = ["actions", "pools", "states.stunned", "states.stunned", "routines.later", "checks.save"]
    assert [it.split(": ")[0] for it in wounds.json("games check half.toml")["warnings"]] == keys
    assert "half can be played, but has 6 warnings." in wounds("games check half.toml")
    assert "warning: states.stunned: nothing enters it" in wounds.attempt("init --game half.toml").err
    wounds("add Ann", "hit Ann 3", "heal Ann all", "rules X0", "export")
    wounds.fails("heal Ann 3", "this game has no pool of health")


def test_every_example_that_fails_is_told_with_only_what_it_read(wounds):
    play = 'title = "x"\nplay = """\nadd Ann\nadd Bob\nexpect Ann: hp == 9 or dead"""\n'
    Path("game.toml").write_text(small() + f"[[examples]]\n{play}" * 2)
    told = wounds.attempt("games check game.toml").err
    assert (told.count("For Ann, hp is 10 and dead is false."), "Bob" in told) == (2, False)


def test_a_campaign_stores_the_whole_of_a_game_that_extends_another(wounds):
    text = 'language = 2\nname = "ours"\nextends = "brp"\nsource = "Ours."\nremoves = ["actions.stanch"]\n'
    Path("ours.toml").write_text(text := text + "settings.stamina.default = 3")
    wounds("init --game ours.toml")
    stored, brp = tomllib.loads(wounds("games show")), tomllib.loads(game_named("brp").definition)
    assert stored["source"] == brp["source"] + "\n\nOurs."
    assert stored["settings"]["stamina"] == brp["settings"]["stamina"] | {"default": 3}
    assert (stored.keys() ^ brp.keys(), brp["actions"].keys() - stored["actions"].keys()) == ({"examples"}, {"stanch"})
    jsonschema.validate(tomllib.loads(text), json_schema())


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('extends = "classic"', "extends: 'classic' is not a game that ships as a file"),
        ('extends = "../x.toml"', "is not a game that ships as a file"),
        ('removes = ["rules"]', "extends: give the name of a game that ships"),
        ('extends = "red"\nremoves = ["actions.repiar"]', "did you mean repair?"),
        ('extends = "red"\nremoves = ["x"]\nmooks.die = "y"', "mooks.die: 'y' is not"),
        pytest.param('extends = "red"\n' + "a." * 3000 + "a = 1", "nested too deeply", id="deep"),
        ('extends = "red"\nremoves = ["source"]', "holds its credit and licence"),
        ('extends = "red"\nremoves = ["states.injured"]', "'injured' is not a state"),
    ],
)
def test_a_bad_extension_is_refused(lines, message):
    assert message in " ".join(faults(f'language = 2\nname = "ours"\n{lines}'))


def test_the_terminal_gives_each_fault_a_line(wounds):
    Path("game.toml").write_text(small('{ wound = "x" }, { wound = "y" }'))
    assert len(wounds.attempt("games check game.toml").err.splitlines()) == 3


def test_a_word_that_only_python_keeps_is_a_name(new_table):
    more = 'stats.class = { default = 2 }\nchecks.c = { dice = "1d1", levels.raise = "class == 2" }'
    text = small('{ roll = "x", check = "c" }, { if = "x_roll.raise", wound = "class" }', more, language=2)
    new_table(game=read_game(text)).when("add Ann --class 2", "hit Ann arm 0").has("Ann", hp=8)


@pytest.mark.parametrize(
    ("amount", "warned"), [("-1", True), ("1 if mook else -2", True), ("-hp", False), ("damage - 1", False)]
)
def test_a_negative_amount_gets_a_warning(amount, warned):
    assert bool(read_game(small(f'{{ gain = "hp", amount = "{amount}" }}')).setup.warnings()) == warned


def test_an_inline_table_may_have_several_lines_with_any_python():
    assert read_game(small("{ wound = 1,\n if = true, }", language=2)).name == "small"


@pytest.mark.parametrize(
    ("steps", "more", "warning"),
    [
        ('{ enter = "ill" }', 'states.ill = { rule = "S1", timers = [{ every = "12", steps = [] }] }', "as seconds"),
        ('{ enter = "ill", lasts = "1d6" }', 'states.ill = { rule = "S1" }', "as seconds"),
        ('{ roll = "r", check = "c" }', 'checks.c = { dice = "1d6", levels.success = "roll > target" }', "`against`"),
    ],
)
def test_a_forgotten_unit_or_target_gets_a_warning(steps, more, warning):
    (found,) = read_game(small(steps, more, language=2)).setup.warnings()
    assert warning in found


@pytest.mark.parametrize(("text", "advice"), [("might rounds", "weeks or turns"), ("(might + 1)d6", "write dice(")])
def test_a_formula_that_cannot_be_read_gets_a_way_on(text, advice):
    assert advice in faults(small(f'{{ wound = "{text}" }}', language=2))[0]
