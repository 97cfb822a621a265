"""The start of the process."""

import gc
import sys
from typing import NoReturn


def main() -> NoReturn:
    # What is imported lives as long as the process. Searching it for garbage, then and at exit, is time wasted.
    gc.disable()
    from wounds import process
    from wounds.cli import run

    gc.freeze()
    gc.enable()
    process.prepare()
    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    main()
