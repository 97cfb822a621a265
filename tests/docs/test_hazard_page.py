"""The hazard of docs/building/hazards.md, as a real plug-in and as part of the ledger."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import jsonschema
import pytest

from tests.docs.test_examples import assert_shown
from tests.support.pages import ROOT, blocks
from tests.support.server import Server
from tests.support.shell import PROGRAM, importing_from

FILES = {block.title: block.text for block in blocks(ROOT / "docs/building/hazards.md")}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """An environment that has the plug-in. Without a network for pip, it is laid out as pip would."""
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    for name in ("wounds_smoke.py", "pyproject.toml"):
        (source / name).write_text(FILES[name])
    if os.environ.get("WOUNDS_TEST_INSTALL"):
        subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--target", site, source], check=True)
    else:
        shutil.copy(source / "wounds_smoke.py", site)
        (info := site / "wounds_smoke-1.0.dist-info").mkdir()
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: wounds-smoke\nVersion: 1.0\n")
        [(group, points)] = tomllib.loads(FILES["pyproject.toml"])["project"]["entry-points"].items()
        (info / "entry_points.txt").write_text(f"[{group}]\nsmoke = {points['smoke']}\n")
    return importing_from(site)


def run(line, environment):
    done = subprocess.run([*PROGRAM, *shlex.split(line)], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def play_the_page(environment):
    for example in re.split(r"^\$ wounds ", FILES["with the plug-in"], flags=re.M)[1:]:
        line, _, shown = example.partition("\n")
        assert_shown(shown or "...", run(line, environment))


def test_built_in_it_is_one_file_and_one_line(wounds, tmp_path):
    hazards = shutil.copytree(ROOT / "ledger", tmp_path / "ledger") / "games/classic/hazards"
    (hazards / "smoke.py").write_text(FILES["wounds_smoke.py"])
    with (hazards / "__init__.py").open("a") as file:
        file.write("from ledger.games.classic.hazards.smoke import Drag, Smoke\n")
    play_the_page(importing_from(tmp_path))


def test_as_a_plug_in_its_campaign_works_where_it_is_missing(wounds, installed):
    play_the_page(installed)
    for line in ("log", "history Ann", "states Ann --json", "export --format jsonl", "verify"):
        assert wounds(line) == run(line, installed)
    assert ("choking" in wounds("export --format html"), "streaming eyes" in wounds("export --format csv")) == (
        True,
        True,
    )
    assert "without the plug-in wounds-smoke" in wounds("autopsy Ann")
    wounds("export -o log.jsonl", "-c copy.db import log.jsonl", "fork fork.db")
    for line in ("retract 3", "insert 2 note x"):
        wounds.fails(line, "`hazard smoke Ann 3 --save-roll 13` cannot be decided without the plug-in wounds-smoke")

    assert "Ann no longer dies" in run("-c copy.db insert 4 drag Ann --by Bob", installed)
    assert "Ann no longer dies" in wounds("-c fork.db retract 4")
    assert "Ann will die of smoke in 10m" in wounds("undo")
    assert "Ann dies of smoke" in wounds("wait 1h --dry-run")
    assert "will die" not in wounds("cure Ann choking", "status")


def test_a_plug_in_is_served_and_its_chance_can_be_posted_back(wounds, installed):
    wounds("init", "add Ann --st 12", "add Bob --st 12")
    smoke = {"command": "hazard smoke", "name": "ann", "damage": 1, "save_roll": 18}
    with Server("serve", env=installed) as server:
        api, document = server.client("campaign"), server.client().get("api/openapi.json").json()
        assert "drag" in [form["command"] for form in api.get("forms").json()["forms"]]
        for command in (
            smoke,
            amend := {"command": "amend", "entry": 4, "new": smoke},
            {"command": "turn", "count": 200},
        ):
            api.post("commands", json=command).raise_for_status()
        jsonschema.validate(amend, {"$ref": "#/components/schemas/PostedCommand", "components": document["components"]})
        chance = api.get("characters/Ann/autopsy").json()["chances"][0]
        answer = api.post("commands", json={"command": "run", "commands": chance["data"]}).json()
    assert answer["changes"][0]["text"] == "Ann no longer dies."


def test_a_program_may_import_the_plug_in_first(wounds, installed):
    wounds("init", "add Ann --st 12")
    program = "import wounds_smoke, ledger; ledger.Campaign.open('campaign.db').execute(wounds_smoke.Smoke('Ann', 1))"
    subprocess.run([sys.executable, "-c", program], env=installed, check=True)
    assert wounds.json("log")["entries"][-1]["data"]["plugin"] == "wounds-smoke"


def test_a_broken_plug_in_is_named_and_stops_nothing_else(wounds, installed):
    wounds("init")
    Path("wounds_smoke.py").write_text("1 / 0")  # found first, in the folder that the command runs in
    done = subprocess.run([*PROGRAM, "status", "--json"], env=installed, capture_output=True, text=True)
    assert (json.loads(done.stdout)["entry"], "plug-in wounds-smoke could not be loaded" in done.stderr) == (1, True)


def with_more(code):
    """The page's plug-in and more, where it is found first: in the folder that the command runs in."""
    Path("wounds_smoke.py").write_text(FILES["wounds_smoke.py"] + code)


@pytest.mark.parametrize(
    ("fault", "because"),
    [
        ("1 / 0", "division by zero"),
        ("plugins.staged('cold', 'H9', [plugins.Rung('chilly', 'shivers')])", "already a machine named cold"),
        ("plugins.can_kill(Cause('fumes', rests_on=('choking',)))", "no ruling 'choking'"),
        ("import ledger; plugins.decides(ledger.commands.Hit)(smoke)", "there is already a command named `hit`"),
    ],
)
def test_a_plug_in_that_fails_late_counts_as_missing(wounds, installed, fault, because):
    wounds("init", "add Ann --st 12")
    with_more(fault)
    done = subprocess.run([*PROGRAM, "hazard", "smoke", "Ann", "1"], env=installed, capture_output=True, text=True)
    assert (because in done.stderr, "'smoke' is not a command" in done.stderr) == (True, True)


STAGES = """
FUMES = plugins.staged("fumes", "H9", [plugins.Rung(f"r{n}", "coughs", deadly=n == 3) for n in range(1, %d)])
class Fumes(Command, frozen=True, tag="fumes"):
    example = "fumes Ann"
    name: plugins.Name
plugins.decides(Fumes)(lambda scene, it: plugins.set_stage(scene, scene.patient(it.name), FUMES, 1, 60))
"""


def test_what_its_timers_did_outlasts_its_absence_and_its_next_version(wounds, installed):
    wounds("init", "add Ann --st 12")
    with_more(STAGES % 4)
    for line in ("fumes Ann", "note x", "wait 1h"):
        run(line, installed)
    for line in ("insert 4 note y", "insert --time 'Day 1 00:30' note y"):
        wounds.fails(line, "entry 5 cannot be decided again without the plug-in that has rule H9")
    with_more(STAGES % 3)
    assert "Sound" in run("verify --rebuild", installed)
    assert "fumes stage 3" in run("history Ann", installed)


def test_a_timer_that_stays_due_is_named(wounds, installed):
    wounds("init", "add Ann --st 12")
    with_more("def idle(): pass\nplugins.timed(plugins.Phase.EXPIRY)(lambda scene, who: [plugins.Due(60, idle)])")
    done = subprocess.run([*PROGRAM, "wait", "1h"], env=installed, capture_output=True, text=True)
    assert "the timer idle stays due for Ann" in done.stderr


def test_a_command_that_records_nothing_is_refused(wounds, installed):
    wounds("init")
    with_more("class Nap(Command, frozen=True, tag='nap'):\n    example = 'nap'\nplugins.decides(Nap)(lambda *_: None)")
    done = subprocess.run([*PROGRAM, "nap"], env=installed, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "wounds: `nap` changes nothing here, so there is nothing to record\n")
