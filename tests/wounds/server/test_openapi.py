import subprocess
import sys

import jsonschema
import pytest

from wounds.server.app import create_app

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_the_document_lists_every_route_of_the_api(server):
    routes = {route.path.replace(":str", "") for route in create_app(None).routes if route.path.startswith("/api/")}
    assert server.client().get("api/openapi.json").json()["paths"].keys() == routes - {"/api/openapi.json"}


@pytest.mark.parametrize("route", ["status", "log", "replay", "characters/{name}/history", "characters/{name}/autopsy"])
@pytest.mark.parametrize("for_players", [False, True])
def test_a_full_answer_fits_its_schema(server, api, served, route, for_players):
    served.given("add Orc --st 9 --npc", "hit Ida left-arm 8 --type cut", "wait 1h", "hit Doc head 8 --type cut")
    document = server.client().get("api/openapi.json").json()
    content = document["paths"][f"/api/campaigns/{{id}}/{route}"]["get"]["responses"]["200"]["content"]
    answer = api.get(route.format(name="Ida"), params={"for_players": for_players}).raise_for_status().json()
    schema = content["application/json"]["schema"] | {"components": document["components"]}
    assert list(jsonschema.Draft202012Validator(schema).iter_errors(answer)) == []


def test_generated_requests_never_get_a_500_or_an_answer_off_the_schema(server, served, tmp_path):
    served.given("hit Ida left-arm 8 --type cut", "wait 1h")
    (tmp_path / "schemathesis.toml").write_text(
        f'[parameters]\n"path.id" = "{served.campaign.path.stem}"\n"path.name" = "Ida"\n"header.If-Match" = "*"\n'
    )
    program = [sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()"]
    options = ["--seed", "1", "--max-examples", "15", "--phases", "fuzzing", "--checks", CHECKS]
    options += ["--exclude-operation-id", "stream", "--suppress-health-check", "all"]
    done = subprocess.run(
        [*program, "run", f"{server.url}api/openapi.json", *options], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Tested: 26" in done.stdout
