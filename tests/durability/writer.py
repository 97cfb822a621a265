"""A process that gives one command after another, as the command line does, and prints a line for each that is done.

It says when it is ready and waits for a line, so that a test's timing does not depend on Python's start-up.
"""

import io
import shlex
import sys
from contextlib import redirect_stdout
from itertools import cycle, islice

from wounds.cli import run

rounds, *lines = sys.argv[1:]
with redirect_stdout(io.StringIO()):
    run(["--help"])  # imports every command
print("ready", flush=True)
input()
for number, line in enumerate(islice(cycle(lines), int(rounds))):
    with redirect_stdout(io.TextIOWrapper(answer := io.BytesIO())) as output:
        if code := run([*shlex.split(line.format(number=number)), "--json"]):
            sys.exit(code)
    output.detach()
    print(answer.getvalue().decode().replace("\n", ""), flush=True)
