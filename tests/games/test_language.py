"""What the language can say beyond the shipped games, and how a bad file is refused."""

import re
import tomllib
from contextlib import suppress
from pathlib import Path
from random import Random

import click
import jsonschema
import pytest
import tomli_w

from ledger import Invalid, Refused, read_game
from ledger.games.catalog import game_named
from ledger.games.language import lint
from ledger.games.language.json_schema import json_schema
from ledger.model import limits
from tests.support import games
from tests.support.games import SHIPPED, small
from tests.support.pages import ROOT
from tests.support.shell import every_command


@pytest.fixture
def playing(new_table):
    return lambda *parts, **named: new_table(game=read_game(small(*parts, **named))).given("add Ann")


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("7 / 2", 3),
        ("up(7 / 2) + down(-1 / 2) + abs(-2)", 5),
        ("0.1 * 30", 3),
        ("5 / 0 + 7 % 4", 3),
        ("max(1, min(might, 4))", 4),
        ("1h30m / 1 minute", 90),
        ("2 turns", 10),
        ("3 if 1 < might <= 10 and not mook else 4", 3),
        ("count(at('limb', 'head')) + sum(2)", 8),
        ("3d1 + dice(2, 1)", 5),
        ("999999999 * 999999999 * 999999999 / 999999999", 1),
    ],
)
def test_formulas(playing, formula, value):
    playing(f'{{ wound = "{formula}" }}').when("hit Ann head 0").has("Ann", hp=10 - value)


def test_multipliers_a_divisor_a_least_damage_and_a_cap(playing):
    options = 'options.type = { type = "word", choices = ["cut", "crush"], meaning = "Type." }\n'
    options += 'options.divisor = { default = 1, least = 1, meaning = "Divisor." }'
    steps = """{ let = "D", be = "max(0, damage - down(4 / divisor))" },
        { let = "D", be = "max(1, D * (4 if at('head') else pick(type, cut=1.5, other=1))) if D > 0 else 0" },
        { wound = "min(D, hp.max / 2) if at('limb') else D" }"""
    for blow, lost in [("trunk 7 --type cut", 4), ("head 3 --divisor 2", 4), ("arm 99", 5), ("trunk 4", 0)]:
        playing(steps, hit=options).when(f"hit Ann {blow}").has("Ann", hp=10 - lost)


def test_a_check_at_each_multiple_a_table_of_injuries_and_a_penalty_that_follows_a_pool(playing):
    more = """
    states.pain = { rule = "S1", while = "hp < hp.max", penalties = { all = "down((hp - hp.max) / 10)" } }
    location.states.lame = { rule = "S1", lasting = true }
    checks.under = { dice = "3d6", levels.success = "roll <= target" }
    tables.injury = { dice = "1d4", rows = { 1-3 = { text = "a scar" }, 4 = { text = "lamed", steps = [{ enter = "here.lame" }] } } }
    """
    steps = """{ let = "before", be = "max(0, down(-hp / hp.max))" }, { wound = "damage" },
        { times = "max(0, down(-hp / hp.max)) - before", then = [
          { roll = "life", check = "under", against = "18 + penalties.all" }, { if = "life_roll.failure", die = "wounds" }] },
        { if = "damage >= 30", draw = "injury" }"""
    table = playing(steps, more).given("house-rules dice=low", "hit Ann arm 31 --injury-roll 4")
    assert sum("life roll" in line for line in table.told) == 2
    table.then("Ann", penalties={"all": -4}).when("hit Ann arm 9 --life-roll 15").then_dies("Ann", "wounds", 0)
    table.when("miracle Ann").has("Ann.arm", "lame").then("Ann", penalties={})


def test_entering_again_restarts_no_timer_and_the_later_end_holds(playing):
    more = 'states.sore = { rule = "S1", timers = [{ every = "10s", steps = [{ wound = 1 }] }] }'
    table = playing('{ enter = "sore", lasts = "damage seconds" }', more)
    table.when("hit Ann arm 25", "wait 9s", "hit Ann arm 1", "wait 1s").has("Ann", "sore", hp=9)
    table.when("hit Ann arm 21", "wait 1m").has("Ann", hp=7)


def test_states_that_chase_each_other_are_refused_by_name(playing):
    more = 'states.up = { rule = "S1", while = "hp < 5 and not low" }\n'
    more += 'states.low = { rule = "S1", while = "up" }'
    playing(more=more).refuses("hit Ann arm 9", "states never settle.*(up.*low|low.*up)")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (small('{ wound = "damge" }'), "actions.hit.steps[1].wound: 'damge' is not a name that is known here: did you mean damage?"),
        (small('{ wuond = "damage" }'), "actions.hit.steps[1].wuond: 'wuond' is not a key here: did you mean wound?"),
        (small('{ wound = 1, heal = 1 }'), "actions.hit.steps[1]: a step has exactly one verb"),
        (small('{ if = "hp", stop = true }'), "actions.hit.steps[1].if: `hp` is a number, where true or false is needed"),
        (small('{ die = "wonds" }'), "actions.hit.steps[1].die: 'wonds' is not one of the `deaths`"),
        (small(more='states.odd = { rule = "S2", while = true }'), "states.odd.rule: 'S2' is not a rule"),
        (small(more='states.odd = { rule = "S1", while = "1d6 > 3" }'), "states.odd.while: a throw of the dice cannot"),
        (small(more='stats.json = { meaning = "x" }'), "stats.json: --json clashes with an option"),
        (small(more='stats.x = { meaning = "x", type = "word", choices = "y" }'), "stats.x.choices: 'y' is not one of the `lists`"),
        (small(hit='options.by = { meaning = "x" }'), "actions.hit.options.by: --by clashes with an option"),
        (small('{ draw = "t" }', 'tables.t = { dice = "1d6", rows = { 1-5 = { text = "x" } } }'), "tables.t.rows: nothing is listed for a roll of 6"),
        (small('{ do = "r" }', 'routines.r = [{ do = "r" }]'), "routines.r[1]: the routine r would never end"),
        (small('{ wound = "__import__(\'os\')" }'), "'__import__' is not a function"),
        (small('{ wound = "9 ** 9 ** 9" }'), "a formula cannot have '**' in it"),
        (small(f'{{ wound = "{"(" * 200}1{")" * 200}{"+1" * 99}" }}'), "a formula can have 500 characters"),
        (small(f'{{ wound = "{"-" * 400}1" }}'), "nested too deeply"),
        (small().replace("language = 1", "language = 3"), "language: this release reads versions 1 to 2"),
        (small().replace("language = 1", 'language = "1"'), "begins with `language = 2`, with no quotes"),
        (small() + "#" * limits.GAME_LENGTH, "100,000 characters at the most"),
        ("name = ", "it is not TOML"),
    ],
    ids=lambda each: each[-30:],
)  # fmt: skip
def test_a_bad_file_names_its_key_and_nothing_is_written(wounds, text, message):
    Path("game.toml").write_text(text)
    wounds.fails("init --game game.toml", message)
    assert [path.name for path in Path().iterdir()] == ["game.toml"]


def test_routines_cannot_blow_up_a_small_file():
    doubling = "".join(f'routines.r{n} = [{{ do = "r{n + 1}" }}, {{ do = "r{n + 1}" }}]\n' for n in range(30))
    with pytest.raises(Invalid, match="20,000 terms and steps"):
        read_game(small('{ do = "r0" }', doubling + "routines.r30 = [{ wound = 1 }]"))


def play_a_little(table, game, random):
    for line in (*games.cast(game.name), *(games.story_line(random, game) for _ in range(8))):
        with suppress(Refused, click.UsageError):
            table.account(line)


@pytest.mark.parametrize("name", SHIPPED)
def test_a_file_with_a_value_changed_at_random_is_refused_or_plays(new_table, name):
    random, loaded = Random(name), 0
    odd = [
        0,
        -1,
        10**12,
        1.5,
        float("nan"),
        True,
        "",
        "x",
        "hp",
        "1d0",
        "here.hp",
        "{who} {x}",
        [],
        {},
        [1],
        [{}],
        "\0",
    ]
    for _ in range(150):
        document = node = tomllib.loads(game_named(name).definition)
        while True:
            key = random.choice(list(node) if isinstance(node, dict) else range(len(node)))
            if not (isinstance(node[key], dict | list) and node[key]) or random.random() < 0.1:
                break
            node = node[key]
        node.pop(key) if random.random() < 0.3 else node.__setitem__(key, random.choice(odd))
        with suppress(Invalid):
            game = read_game(tomli_w.dumps(document))
            if game.name == name and (loaded := loaded + 1) <= 10:
                play_a_little(new_table(game=game), game, random)
    assert 10 < loaded < 140


def test_a_random_formula_is_refused_or_gives_a_number(new_table):
    atoms = "hp hp.max might damage 0 7 2.5 1d6 3d0 1h turns mook 'x' (hp) up(hp) at('head') max(1,hp) dice(hp,hp) true".split()  # noqa: SIM905
    joints = [*"+-*/%<,.()'", "==", "**", "//", "if", "else", "and", "not", "in", "is", "lambda", ""]
    random, played = Random(1), 0
    for _ in range(1_500):
        text = " ".join(random.choice(joints if n % 2 else atoms) for n in range(random.choice([1, 3, 3, 5, 7])))
        with suppress(Invalid):
            game = read_game(small(f'{{ wound = "{text}" }}'))
            if (played := played + 1) % 10 == 0:
                assert (
                    new_table(game=game).given("add Ann", "hit Ann arm 3").status("Ann")["pools"]["hp"]["value"] <= 10
                )
    assert played > 100


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_game_is_short_passes_its_examples_and_fits_the_schema(wounds, name):
    Path("copy.toml").write_text(text := wounds(f"games show {name}"))
    written = (ROOT / f"ledger/games/library/{name}.toml").read_text()
    assert len(written.splitlines()) <= {"5e": 600, "5e-2024": 80}.get(name, 255)
    assert wounds.json("games check copy.toml")["examples"]
    jsonschema.validate(tomllib.loads(text), json_schema())
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(tomllib.loads(text.replace("health =", "helth =")), json_schema())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("expect Ann: hp == 9", "line 3: `expect Ann: hp == 9` is not so. For Ann, hp is 8."),
        ("expect Ann: hq == 8", "examples[1].play, line 3: 'hq' is not a name"),
        ("refused: hit Ann arm 1", "was meant to be refused"),
        ("hit Bob arm 1", "was refused: 'Bob' is not a character"),
    ],
)
def test_an_example_that_fails_says_where_and_why(wounds, line, message):
    Path("game.toml").write_text(f'{small()}[[examples]]\ntitle = "x"\nplay = """\nadd Ann\nhit Ann arm 2\n{line}"""')
    wounds.fails("games check game.toml", message)


def test_no_game_can_take_the_name_of_a_command_of_every_game(new_table):
    classics = set(game_named("classic").commands) - set(read_game(small()).commands)
    shared = {name.split()[0] for name, _ in every_command() if name not in classics}
    assert shared - lint.COMMANDS <= {"hit"}


def test_no_python_source_names_a_shipped_game_or_its_terms():
    terms = r"\b(brp|mythras|5e|cyberpunk|chaosium|death.saves?|hit.dice|stanch|endurance|siz|bod|bloodied)\b"
    sources = (path for folder in ("ledger", "projections", "scripts") for path in (ROOT / folder).rglob("*.py"))
    assert [str(path) for path in sources if re.search(terms, path.read_text(), re.I)] == []


def test_harm_and_healing_that_balance_for_ever_bring_no_doom(playing):
    timers = '{ every = "1m", steps = [{ wound = 2 }, { if = "hp <= 0", die = "wounds" }] }, { every = "3m", steps = [{ heal = "GAIN" }] }'
    for gain, doom in (("6", None), ("5", {"cause": "wounds", "at": 900})):
        more = f'states.ill = {{ rule = "S1", timers = [{timers.replace("GAIN", gain)}] }}'
        playing('{ enter = "ill" }', more).when("hit Ann arm 0").then("Ann", doom=doom)


def test_a_decimal_option_a_checks_target_and_a_quiet_pool(playing):
    more = 'pools.tally = { quiet = true }\nchecks.c = { dice = "1d1", levels.success = "true" }'
    steps = (
        '{ roll = "x", check = "c", against = 3 }, { wound = "x_roll.target / by_" }, { gain = "tally", amount = 1 }'
    )
    table = playing(
        steps.replace("by_", "divisor"),
        more,
        hit='options.divisor = { type = "decimal", meaning = "x", default = 1.5 }',
    )
    assert not any("tally" in line.text for line in table.account("hit Ann arm 0").lines)
    table.when("hit Ann arm 0 --divisor 0.5").has("Ann", hp=2, tally=2).refuses(
        "hit Ann arm 0 --divisor x", "such as 0.5"
    )
