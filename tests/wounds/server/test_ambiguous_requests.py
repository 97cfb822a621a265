"""A request that could mean two things is refused, and a line can be made to depend on the newest entry."""

import pytest


@pytest.mark.parametrize(
    ("path", "body", "because"),
    [
        ("commands", '{"command": "hit", "name": "Ida", "damage": 1, "damage": 2}', "damage is given twice"),
        ("commands", '{"command": "house-rules", "changes": {"turn": "5s", "turn": "6s"}}', "turn is given twice"),
        ("commands", '{"command": "amend", "entry": 2, "new": {"st": [1, 2]}}', "--st is given twice"),
        ("commands", '{"command": "amend", "entry": 2, "note": "a", "new": {"note": "b"}}', "note is given twice"),
        ("commands?dry_run=true&dry_run=false", '{"command": "turn"}', "dry_run is given twice"),
        ("chat", '{"line": "status", "line": "turn"}', "line is given twice"),
        ("commands", '{"command": "edit", "name": "Ida", "st": "+2"}', "modifier"),
        ("commands", '{"command": "add roster", "rows": [{"name": "Ida", "hits": "+2"}]}', "modifier"),
    ],
)
def test_it_is_refused_and_nothing_is_written(api, served, path, body, because):
    answer = api.post(path, content=body, headers={"Content-Type": "application/json"})
    assert (answer.status_code, served.campaign.newest()) == (400, 3)
    assert because in answer.json()["detail"]


def test_a_read_takes_each_parameter_once(api):
    assert api.get("status?name=Ida&name=Doc").json()["detail"] == "name is given twice: give it once"


def test_a_line_writes_only_if_its_condition_holds_and_a_retry_gets_its_answer(api, served):
    def undo(newest):
        return api.post("chat", json={"line": "undo"}, headers={"If-Match": f'"{newest}"', "Idempotency-Key": "one"})

    assert (undo(2).status_code, served.campaign.newest()) == (412, 3)
    assert [undo(3).json()["entry"] for _ in range(2)] == [4, 4]


def test_advice_is_applied_only_if_the_lines_condition_holds(api, served):
    newest = served.entry("hit Ida left-arm 12 --weapon sword")
    asked = [api.post("chat", json={"line": "advice Ida --apply 1"}, headers={"If-Match": f"{n}"}) for n in (3, newest)]
    assert (asked[0].status_code, asked[1].json()["refused"]) == (412, False)
