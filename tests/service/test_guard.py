import socket
import stat
import sys

import httpx
import pytest

from reshelf.api import guard
from reshelf.home import allowed_hosts
from reshelf.store import clients

EXTENSION = {"Origin": "chrome-extension://abcdefghijklmnop"}
PUBLIC = {"/healthz", "/pair", "/pair/{id}", "/signin"}


@pytest.fixture
def stranger(live):
    with httpx.Client(base_url=live.address, trust_env=False) as client:
        yield client


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def test_every_route_but_the_public_ones_needs_the_token(stranger):
    paths = stranger.get("/openapi.json").json()["paths"]
    assert len(paths) > 20
    for path in paths.keys() - PUBLIC:
        for method in paths[path]:
            for headers in ({}, bearer("wrong"), {"Authorization": "Bearer"}):
                response = stranger.request(method, path, headers=headers)
                assert response.status_code == 401, (method, path)
                assert response.headers["content-type"] == "application/problem+json"


@pytest.mark.parametrize(
    "host", ["evil.example", "localhost.evil.example", "127.0.0.1.evil.example", "a@localhost", ""]
)
def test_a_foreign_host_is_refused_even_with_the_token(live, host):
    for path in ("/v1/rules", "/healthz", "/"):
        assert live.client.get(path, headers={"Host": host}).status_code == 403


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:9", "127.0.0.1:80", "[::1]:7374"])
def test_a_loopback_host_passes_on_any_port(live, host):
    assert live.client.get("/v1/rules", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    "origin", ["https://evil.example", "null", "http://127.0.0.1:1", "{}.evil"]
)
def test_a_web_origin_is_refused_and_gets_no_cors_header(live, origin):
    headers = {"Origin": origin.format(live.address)}
    for response in (
        live.client.get("/v1/rules", headers=headers),
        live.client.options("/v1/rules", headers=headers),
        live.client.post("/pair", json={"name": "page"}, headers=headers),
    ):
        assert response.status_code == 403
        assert "access-control-allow-origin" not in response.headers


def test_a_public_prefix_does_not_open_other_paths(live):
    for path in (
        "/static/../v1/rules",
        "/static/../../home.py",
        "/docs/%2e%2e/core.py",
        "//v1/rules",
    ):
        with socket.create_connection(("127.0.0.1", httpx.URL(live.address).port)) as raw:
            raw.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            assert raw.recv(12).split()[1] in (b"401", b"404")


def test_pairing_gives_a_token_only_after_approval_and_only_once(live, stranger):
    offer = stranger.post("/pair", json={"name": "Chromium"}, headers=EXTENSION).json()
    collect = f"/pair/{offer['id']}"
    assert stranger.post(collect, json={"secret": offer["secret"]}).json() == {"token": None}
    assert stranger.post("/signin", json={"code": offer["secret"]}).json() == {"token": None}
    [waiting] = live.client.get("/v1/pairings").json()
    assert (waiting["code"], waiting["origin"]) == (offer["code"], EXTENSION["Origin"])

    live.client.post(f"/v1/pairings/{offer['id']}/approve")
    assert stranger.post(collect, json={"secret": offer["code"]}).status_code == 404
    token = stranger.post(collect, json={"secret": offer["secret"]}).json()["token"]
    assert stranger.post(collect, json={"secret": offer["secret"]}).status_code == 404
    assert stranger.get("/v1/rules", headers=bearer(token)).status_code == 200

    live.client.delete(f"/v1/clients/{offer['id']}")
    assert stranger.get("/v1/rules", headers=bearer(token)).status_code == 401


def test_the_command_line_approves_by_code(live, stranger, reshelf):
    offer = stranger.post("/pair", json={"name": "Firefox"}).json()
    assert "no such request" in reshelf("pair", "ZZZ-ZZZ", status=1).stderr
    reshelf("pair", offer["code"].lower())
    assert stranger.post(f"/pair/{offer['id']}", json={"secret": offer["secret"]}).json()["token"]


def test_waiting_pairings_are_limited(stranger):
    asks = [stranger.post("/pair", json={"name": "x"}) for _ in range(clients.MAX_WAITING + 1)]
    assert [ask.status_code for ask in asks[-2:]] == [200, 429]


def test_a_sign_in_code_works_once_and_expires(live, stranger, reshelf, monkeypatch):
    code = reshelf("dashboard", "--no-browser").stdout.strip().split("#code=")[1]
    assert stranger.post("/signin", json={"code": code}).json()["token"]
    assert stranger.post("/signin", json={"code": code}).status_code == 404
    monkeypatch.setattr(clients, "GRANT_SECONDS", -1)
    late = live.service.store.clients.sign_in_code()
    assert stranger.post("/signin", json={"code": late}).status_code == 404


def test_signing_in_again_retires_the_old_token(live, stranger):
    token = "none yet"
    for _ in range(3):
        code = {"code": live.service.store.clients.sign_in_code()}
        token = stranger.post("/signin", json=code, headers=bearer(token)).json()["token"]
    assert len(stranger.get("/v1/clients", headers=bearer(token)).json()) == 1


def test_the_scheme_of_a_token_may_be_in_any_case(live, stranger):
    code = {"code": live.service.store.clients.sign_in_code()}
    token = stranger.post("/signin", json=code).json()["token"]
    [client] = stranger.get("/v1/clients", headers={"Authorization": f"bearer {token}"}).json()
    assert client["current"]


def test_a_body_past_the_limit_is_refused_announced_or_not(live, monkeypatch):
    monkeypatch.setattr(guard, "MAX_BODY_BYTES", 1000)
    json = {"Content-Type": "application/json"}
    for body in (b" " * 1001, iter([b" " * 600] * 2)):
        response = live.client.post("/v1/recommend", content=body, headers=json)
        assert (response.status_code, response.json()["code"]) == (413, "too_large")
        assert "1,000 bytes" in response.json()["detail"]


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[" * 100_000,
        b'{"url": "\\ud800"}',
        b'{"url": "http://a", "remeber": false}',
        b"\xff",
    ],
)
def test_a_malformed_body_is_a_clear_problem(live, body):
    headers = {"Content-Type": "application/json"}
    response = live.client.post("/v1/recommend", content=body, headers=headers)
    assert response.status_code == 422
    assert response.json()["detail"]


@pytest.mark.skipif(sys.platform == "win32", reason="there the profile folder's own rights apply")
def test_stored_files_are_the_owners_alone(live, site, home):
    live.recommend(site.url(1))
    stored = [home, *home.iterdir()]
    assert {"token", "reshelf.db", "reshelf.db-wal"} <= {path.name for path in stored}
    assert [path for path in stored if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_the_api_docs_need_no_outside_asset(stranger):
    page = stranger.get("/docs").text
    assert "https://" not in page
    assert stranger.get("/docs/swagger-ui-bundle.js").status_code == 200


def test_a_setting_names_further_hosts(home, monkeypatch, request):
    monkeypatch.setenv("RESHELF_ALLOWED_HOSTS", "Reshelf, shelf.lan:7374")
    live = request.getfixturevalue("live")

    def status(host, **headers):
        return live.client.get("/v1/rules", headers={"Host": host, **headers}).status_code

    assert {*map(status, ["reshelf", "reshelf:7374", "shelf.lan:7374", "localhost"])} == {200}
    assert {*map(status, ["shelf.lan:80", "reshelf.evil.example", "evil.example"])} == {403}
    assert status("reshelf", Authorization="") == 401


@pytest.mark.parametrize("names", ["*", "http://reshelf:7374"])
def test_further_hosts_must_be_names(monkeypatch, names):
    monkeypatch.setenv("RESHELF_ALLOWED_HOSTS", names)
    with pytest.raises(ValueError, match="names such as"):
        allowed_hosts()
