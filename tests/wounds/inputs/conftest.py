from pathlib import Path

import pytest

from tests.wounds.inputs.rosters import as_bytes


@pytest.fixture
def add(wounds):
    wounds("init")

    def add_from(content, options=""):
        Path("roster").write_bytes(as_bytes(content))
        return wounds.attempt(f"add --from roster {options}")

    return add_from
