"""The part of the layering that import-linter cannot see: names in strings."""

import re

import pytest

from ledger import classic
from ledger.games.common import common
from tests.support.pages import ROOT


@pytest.mark.parametrize("folder", ["ledger/engine", "projections"])
def test_the_engine_and_the_read_side_name_no_rule_and_no_cause_of_death(folder):
    causes = (
        classic.rulebook.causes.keys() - common.rulebook.causes.keys() - {"wound"}
    )  # which is also an everyday word
    quoted = re.compile("|".join(f"[\"']{name}[\"']" for name in (*classic.rulebook.rules, *causes)))
    assert [(path.name, it) for path in (ROOT / folder).rglob("*.py") for it in quoted.findall(path.read_text())] == []
