"""A client that openapi-python-client makes from our document."""

import importlib
import subprocess
import sys
from collections import Counter

import pytest

from ledger import classic
from wounds.server import openapi


@pytest.fixture
def generated(server, tmp_path, monkeypatch):
    (tmp_path / "settings.yml").write_text("post_hooks: []")
    options = ["--meta", "none", "--output-path", "generated", "--config", "settings.yml", "--fail-on-warning"]
    command = [sys.executable, "-m", "openapi_python_client", "generate", "--url", f"{server.url}api/openapi.json"]
    subprocess.run([*command, *options], cwd=tmp_path, check=True)
    monkeypatch.syspath_prepend(tmp_path)
    return lambda module: importlib.import_module(f"generated.{module}")


def titles(schema):
    if isinstance(schema, dict) and isinstance(schema.get("title"), str):
        yield schema["title"]
    if isinstance(schema, dict | list):
        for each in schema.values() if isinstance(schema, dict) else schema:
            yield from titles(each)


def test_each_schema_has_a_title_of_its_own():
    counted = Counter(titles(openapi.document(classic)))
    assert set(counted.values()) == {1}
    assert {"HitCommand", "HitEvent", *openapi.document(classic)["components"]["schemas"]} <= counted.keys()


def test_it_plays_a_fight_a_death_and_its_rescue(generated, server, served):
    models, id = generated("models"), served.campaign.path.stem
    with generated("client").Client(server.url, httpx_args={"trust_env": False}) as client:

        def call(operation, *path, **more):
            return generated(f"api.default.{operation}").sync(id, *path, client=client, **more)

        call("commands", body=models.RosterFile(text="Orc, ST 8, DX 9", mook=True, count=2))
        call("commands", body=models.Add(name="Ann", st=12))
        call("commands", body=models.HitCommand(name="npcs", damage=9, by="Ann"))
        blow = call(
            "commands", body=models.HitCommand(name="Ann", location="la", damage=9, weapon="sword", note="ouch")
        )
        assert (type(blow.events[0]), blow.warnings[0].cause) == (models.HitEvent, "blood-loss")
        assert call("commands", body=models.Pressure(name="Ann", location="head")).status == 422
        call("commands", body=models.Wait(duration="10m"))
        report = call("autopsy", "Ann")
        assert (report.cause, report.chances[0].outcome) == ("blood-loss", "survives")

        call("commands", body=models.Run(commands=report.chances[0].data, as_one=True))
        assert call("status").characters["Ann"].alive
        call("commands", body=models.Undo())
        softer = models.HitCommand(name="Ann", location="la", damage=2, weapon="sword")
        amended = call("commands", body=models.Amend(entry=blow.entry, new=softer))
        assert amended.changes[0].text == "Ann no longer dies."
        assert "ST 10" in call("chat", body=models.ChatLine(line="status Ann")).messages[0]
        for operation in ("log", "replay", "rules", "forms", "sessions", "outlook", "characters", "undoable"):
            assert not isinstance(call(operation), models.Problem | None), operation
    served.then("Ann", st=10).then("Orc2", alive=False)
