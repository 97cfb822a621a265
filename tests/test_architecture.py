"""The part of the layering that import-linter cannot see: names in strings."""

import ast
import re
from collections import defaultdict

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


def test_the_shared_layers_have_no_word_of_classics():
    own = re.compile(r"\b(kits?|dx|ma|ribs?|cpr|night|strain|graft)\b", re.IGNORECASE)
    paths = (
        path
        for folder in ("model", "engine", "games/common", "timeline")
        for path in (ROOT / "ledger" / folder).rglob("*.py")
    )
    assert [(path.name, it) for path in paths for it in own.findall(path.read_text().replace("_", " "))] == []


def test_two_classes_share_a_name_only_if_one_is_a_games_version_of_the_other():
    homes = defaultdict(list)
    for path in (it for folder in ("ledger", "projections", "scripts") for it in (ROOT / folder).rglob("*.py")):
        for node in ast.parse(path.read_text()).body:
            if isinstance(node, ast.ClassDef) and not any(ast.unparse(it).endswith(node.name) for it in node.bases):
                homes[node.name].append(path)
    assert {name for name, paths in homes.items() if paths[1:]} == {"Hit"}  # the public command, and its public event
