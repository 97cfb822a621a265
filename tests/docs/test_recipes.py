import re
from pathlib import Path

import pytest

from tests.support.pages import ROOT, blocks

PAGE = ROOT / "docs/writing/recipes.md"
HEAD, *RECIPES = (block.text for block in blocks(PAGE))


@pytest.mark.parametrize("recipe", RECIPES, ids=re.findall(r"^## (.*)", PAGE.read_text(), re.M))
def test_a_recipe_passes_its_example_with_no_hidden_state(wounds, recipe):
    Path("ours.toml").write_text(HEAD + recipe)
    checked = wounds.json("games check ours.toml")
    assert len(checked["examples"]) == 1
    assert [it for it in checked["warnings"] if "cites no `rule`" not in it] == []
    assert "hidden" not in recipe
