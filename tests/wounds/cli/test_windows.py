"""What Windows does differently. scripts/test-windows runs those that need it."""

import json
import os
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest

from ledger import commands, spell
from ledger.storage.connection import file_uri
from tests.support.shell import PROGRAM
from wounds.cli.quoting import for_cmd

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="it needs Windows: see scripts/test-windows")
NAMES = {
    "Ann": "Ann",
    "Old Tom": '"Old Tom"',
    "D'Arcy": '"D\'Arcy"',
    "Grr!": '"Grr!"',
    "Tom & $al": '"Tom & $al"',
    'Al "Ox" & Co': '"Al ""Ox"" & Co"',
    "back\\": '"back\\\\"',
    "%OS%": '""^%"OS"^%""',
}


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"\\table\games\a b.db", "file:////table/games/a%20b.db"),
        (r"C:\Games\50%#1.db", "file:///C:/Games/50%25%231.db"),
    ],
)
def test_a_path_becomes_a_uri_with_no_host(path, uri):
    assert file_uri(PureWindowsPath(path)) == uri


@pytest.mark.parametrize("name", NAMES)
def test_a_command_is_quoted_for_cmd(name):
    assert for_cmd(spell(commands.Kill(name))) == f"kill {NAMES[name]}"


def test_redirected_output_is_utf8_whatever_the_code_page(wounds):
    wounds("init", "add 龍 --st 9", "hit 龍 head 1")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    out, err = (subprocess.run([*PROGRAM, "status", name], capture_output=True, env=environment) for name in "龍虎")
    assert ("龍" in out.stdout.decode(), "█" in out.stdout.decode(), "虎" in err.stderr.decode()) == (True, True, True)


@on_windows
@pytest.mark.parametrize("name", [name for name in NAMES if "%" not in name])  # a batch file has its own way with %
def test_printed_advice_can_be_pasted_into_cmd(wounds, name):
    path = str(Path("my games", "road.db").absolute())
    Path(path).parent.mkdir()
    for words in (["init"], ["add", name, "--st", "20"], ["hit", name, "chest", "5", "--type", "cut"]):
        told = wounds(["-c", path, *words])
    pasted = told.split("to stop it:")[1].splitlines()[0].strip().replace("wounds", f'"{sys.executable}" -m wounds', 1)
    Path("pasted.bat").write_text(f"@{pasted}\n")
    subprocess.run(["cmd", "/c", "pasted.bat"], check=True, capture_output=True)
    assert json.loads(wounds(["-c", path, "status", "--json"]))["characters"][name]["doom"] is None


@pytest.mark.skipif("WOUNDS_TEST_SHARE" not in os.environ, reason="it needs a share: see scripts/test-windows")
def test_a_campaign_on_a_share(wounds):
    path = os.environ["WOUNDS_TEST_SHARE"] + r"\road.db"
    for words in (["init"], ["add", "Ann", "--st", "9"], ["export", "-o", f"{path}.jsonl"], ["verify"]):
        told = wounds(["-c", path, *words])
    assert told.startswith("Sound: 2 entries")
