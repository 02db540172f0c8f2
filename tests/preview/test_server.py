import json
import socket

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect


def get(server, path, **headers):
    return httpx.get(server.url + path, headers=headers, trust_env=False)


def open_game(server, origin):
    address = httpx.URL(server.url)
    direct = socket.create_connection((address.host, address.port))
    return connect(f"ws://{address.host}:{address.port}/play", sock=direct, origin=origin)


@pytest.fixture
def first_frame(server):
    with open_game(server, server.url.rstrip("/")) as connection:
        connection.send(json.dumps({"op": "launch", "screen": "show5", "locale": ""}))
        while not (message := json.loads(connection.recv(timeout=30))).get("items"):
            assert message["type"] != "error", message
        return message


def test_it_listens_on_loopback(server):
    assert server.url.startswith("http://127.0.0.1:")
    assert get(server, "", Host="localhost:1234").status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.com"},
        {"Host": "127.0.0.1.example.com"},
        {"Origin": "http://example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_foreign_requests_are_refused(server, headers):
    assert {get(server, path, **headers).status_code for path in ("", "export.json", "static/page.js")} == {403}


def test_a_foreign_page_cannot_play(server):
    with pytest.raises(InvalidStatus, match="403"):
        open_game(server, "http://example.com")


def test_only_what_the_build_made_is_served(server, first_frame):
    pictures = {item["source"] for item in first_frame["items"] if item["type"] == "Image"}
    assert {get(server, source.lstrip("/")).headers["content-type"] for source in pictures} == {"image/png"}
    for path in (
        "game.py",
        "assets/game.py",
        "assets/apple.png",
        "assets/..%2Fgame.py",
        "static/..%2F..%2F__init__.py",
    ):
        assert get(server, path).status_code == 404


def test_what_is_not_a_message_is_ignored(server):
    with open_game(server, server.url.rstrip("/")) as connection:
        for junk in ("{", b"\xff", "[" * 4000, "null"):
            connection.send(junk)
        connection.send(json.dumps({"op": "launch", "screen": "show5", "locale": ""}))
        assert [json.loads(connection.recv(timeout=30))["type"] for _ in range(2)] == ["warnings", "game"]
