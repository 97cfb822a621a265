"""The entry point of the `wounds` command."""

import gc
import sys
from typing import NoReturn


def main() -> NoReturn:
    # Imported objects live as long as the process, so scanning them for garbage, now or at exit, wastes time.
    gc.disable()
    from wounds import process
    from wounds.cli import run

    gc.freeze()
    gc.set_threshold(50_000)  # a command, and the campaign's game, import more
    gc.enable()
    process.prepare()
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    main()
