import subprocess
import sys

import pytest

from tests.support.pages import ROOT
from tests.support.shell import importing_from


def test_the_benchmark_measures_each_row_of_its_page(tmp_path):
    """At a toy size, and with no regard to what it measures."""
    pytest.importorskip("eventsourcing", reason="the benchmark's peer is not installed: scripts/bench installs it")
    command = [sys.executable, "-m", "benchmark", "--events", "1000", "--rounds", "1"]
    environment = importing_from()
    printed = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True).stdout
    assert works(printed) >= works((ROOT / "docs/performance.md").read_text()) != set()


def works(text):
    """Return what each row of the table of figures measures, without the size of its campaign."""
    _, _, *rows = text[text.index("| work |") :].partition("\n\n")[0].splitlines()
    return {row.split(" | ")[0].split(", at ")[0] for row in rows}
