import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.support.shell import PROGRAM


@pytest.fixture
def tmp_path():
    """On the disk, where a sync is real: pytest's own folder may be in memory."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


@pytest.fixture
def game(wounds):
    wounds("init --seed 1", "add Ida --hits 10000")
    return wounds


@pytest.fixture
def start():
    """Start a real process, by default `wounds`. None outlives its test."""
    started = []

    def start(*arguments, program=PROGRAM, **settings):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        started.append(subprocess.Popen([*program, *map(str, arguments)], text=True, **pipes | settings))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()
