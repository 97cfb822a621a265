"""The charts of the html export's records, as a browser lays them out."""

from itertools import combinations

import pytest

import projections

_BOXES = """charts => charts.flatMap(chart => [...chart.querySelectorAll("b, span, svg")].map(it => {
  const range = document.createRange();
  range.selectNodeContents(it);
  const { left, right, top, bottom } = (it.matches("svg") ? it : range).getBoundingClientRect();
  return { left, right, top, bottom, size: parseFloat(getComputedStyle(it).fontSize) };
}))"""


@pytest.mark.parametrize("width", [320, 1200])
@pytest.mark.parametrize(
    ("game", "add", "hit"),
    [
        ("classic", "add Ann --st 30", "hit Ann left-arm 3 --type cut"),
        ("5e", "add Ann --hp 4000", "hit Ann 3"),
        ("mythras", "add Ann --con 30 --siz 30", "hit Ann chest 1"),
    ],
)
def test_its_words_keep_their_size_and_run_into_nothing(browser, new_table, game, add, hit, width):
    table = new_table(game=game).given("house-rules 'start=2000-07-18 06:30'", add, *[hit, "wait 10m"] * 5)
    with browser.new_context(viewport={"width": width, "height": 800}) as context:
        page = context.new_page()
        page.set_content(b"".join(projections.export(table.campaign, "html")).decode())
        boxes = page.locator(".record .chart").evaluate_all(_BOXES)
    assert len(boxes) >= 7
    assert all(it["size"] >= 12 and it["left"] >= 0 and it["right"] <= width for it in boxes)
    for one, other in combinations(boxes, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert min(across, down) < 2, (one, other)
