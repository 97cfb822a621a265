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
    gc.enable()
    process.prepare()
    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    main()
