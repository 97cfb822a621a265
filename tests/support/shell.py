"""The `wounds` command, as a test calls it."""

import json
import os
import shlex
import signal
import sys
from typing import NamedTuple

import click

from tests.support.pages import ROOT
from wounds.cli import run
from wounds.cli.root import root

PROGRAM = [sys.executable, "-m", "wounds"]


class Result(NamedTuple):
    code: int
    out: str
    err: str


class Shell:
    def __init__(self, capsys):
        self._capsys = capsys

    def attempt(self, line):
        code = run(shlex.split(line) if isinstance(line, str) else line)
        return Result(code, *self._capsys.readouterr())

    def __call__(self, *lines):
        """Run lines that must succeed, and return the output of the last."""
        for line in lines:
            result = self.attempt(line)
            assert result.code == 0, f"{line}: {result.err}"
        return result.out

    def json(self, line):
        return json.loads(self(f"{line} --json"))

    def fails(self, line, because, code=1):
        result = self.attempt(line)
        assert (result.code, result.out) == (code, "")
        assert because in result.err
        assert result.err.count("\n") == 1


def every_command(group=root, prefix=""):
    """Each command's full name, with its click command."""
    context, found = click.Context(group), []
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        found += every_command(command, f"{name} ") if isinstance(command, click.Group) else [(prefix + name, command)]
    return found


def importing_from(*folders):
    """An environment in which Python looks in these folders first, and then in this checkout."""
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [*folders, ROOT, ROOT / "scripts"]))}


def heed_signals():
    """For `preexec_fn`. Tests that run in the background would pass on that these are ignored."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
