"""The server over HTTP, with no broker."""

from contextlib import closing, contextmanager
from http.client import HTTPConnection

import pytest

from askance.dashboard import serve, web
from askance.errors import AskanceError
from askance.settings import Settings, load_settings
from tests.dashboard.browsing import browser_that_never_reads, frame, start_dashboard
from tests.dashboard.outputs import board_of, highlight, review, window
from tests.deployment import eventually
from tests.support import askance

TOKEN = "0123456789abcdef"


def connect(address):
    return HTTPConnection(address.removeprefix("http://"), timeout=20)


def ask(address, path, body=None, **headers):
    with closing(connect(address)) as connection:
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers


@pytest.fixture
def address(brokerless):
    board = board_of(windows=window("a", 0), review=[review({"n": 1})])
    with serve(brokerless.settings, port=0, recording=board) as address:
        yield address


def test_every_answer_carries_a_strict_policy(address):
    for path in ("/", "/page/js/main.js", "/page/vendor/uplot/LICENSE", "/api/runs", "/nothing"):
        status, _, headers = ask(address, path)
        policy = headers["Content-Security-Policy"]
        assert status == (404 if path == "/nothing" else 200)
        assert "default-src 'none'" in policy and "unsafe" not in policy


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:1", 200),
        ("[::1]:80", 200),
        ("other.test", 403),
        ("localhost.other.test:80", 403),
        ("", 403),
    ],
)
def test_it_answers_only_to_the_names_of_loopback(address, host, status):
    assert ask(address, "/api/runs", Host=host)[0] == status


@pytest.mark.parametrize("origin", [None, "null", "http://other.test", "http://127.0.0.1:1"])
def test_a_write_needs_the_pages_own_origin(address, origin):
    headers = {"Origin": origin} if origin else {}
    assert ask(address, "/api/verdicts/x", b"{}", **headers)[0] == 403


def test_a_verdict_that_cannot_be_saved_says_why(address):
    path = f"/api/verdicts/{frame(address, 'review')['view']['queue'][0]['id']}"
    for where, body, status, words in [
        (path, b"{", 400, "no valid example"),
        (path, b'{"label": ["a"]}', 400, "not text"),
        (path, b'{"label": "%b"}' % (b"a" * 200_000), 400, "too large"),
        ("/api/verdicts/gone", b"{}", 404, "Newer records"),
        (path, b'{"label": "dog"}', 503, "Cannot reach Kafka"),
    ]:
        answer = ask(address, where, body, Origin=address)
        assert answer[0] == status and words in answer[1]


def test_a_bad_address_is_refused_in_words(address):
    assert ask(address, "/api/runs?page=0")[:2] == (
        400,
        "This address is not valid: Expected `int` >= 1 - at `$.page`",
    )
    assert ask(address, "/api/nothing")[0] == 404
    assert frame(address, "run?sim=" + "%F0%9F%99%82" * 1000)["view"]["state"] is None


def test_any_other_address_needs_a_token(tmp_path):
    result = askance("dashboard", "--host", "0.0.0.0", cwd=tmp_path)
    assert result.returncode == 2 and "ASKANCE_DASHBOARD__TOKEN" in result.stderr


def test_a_weak_token_is_refused_and_not_repeated():
    with pytest.raises(AskanceError, match="16 to 1,000") as refusal:
        load_settings(None, {"ASKANCE_DASHBOARD__TOKEN": "hunter2"})
    assert "hunter2" not in str(refusal.value)


def test_with_a_token_the_data_needs_it():
    with serve(Settings(dashboard={"token": TOKEN}), port=0, recording=board_of()) as address:
        assert [ask(address, path)[0] for path in ("/", "/healthz", "/api/runs", "/%61pi/runs")] == [
            200,
            200,
            401,
            401,
        ]
        assert ask(address, "/api/runs", Authorization="Bearer é")[0] == 401
        assert ask(address, "/api/verdicts/x", b"{}", Origin=address)[0] == 401
        assert ask(address, "/api/runs", Authorization=f"Bearer {TOKEN}", Host="askance.test")[0] == 200


def test_a_port_that_is_taken_is_named(address):
    port = int(address.rpartition(":")[2])
    with pytest.raises(AskanceError, match=f"{port}: Address already in use"), serve(Settings(), port=port):
        pass


@contextmanager
def only_stream_stuck(monkeypatch, seconds):
    """A server with room for one stream, which is taken by a browser that it will drop after so long."""
    monkeypatch.setattr(web, "MAX_STREAMS", 1)
    monkeypatch.setattr(web, "STUCK_SECONDS", seconds)
    # One frame is more than the sockets between them can hold.
    board = board_of(highlights=[highlight("a", reason="x" * 500_000)] * 20)
    with (
        serve(Settings(), port=0, recording=board) as address,
        browser_that_never_reads(address, "alerts") as stuck,
    ):
        assert stuck.recv(12) == b"HTTP/1.1 200"
        yield address


def status_of_a_stream(address):
    with closing(connect(address)) as connection:
        connection.request("GET", "/api/runs", headers={"Accept": "text/event-stream"})
        return connection.getresponse().status


def test_a_browser_that_stops_reading_holds_its_place_and_nobody_up(monkeypatch):
    with only_stream_stuck(monkeypatch, seconds=600) as address:
        assert status_of_a_stream(address) == 503
        assert ask(address, "/api/runs")[0] == 200


def test_a_browser_that_stops_reading_is_dropped(monkeypatch):
    with only_stream_stuck(monkeypatch, seconds=1) as address:
        eventually(lambda: status_of_a_stream(address) == 200, 20)


def test_a_replay_needs_no_broker_and_names_bad_lines(brokerless):
    (brokerless.folder / "run.jsonl").write_text('{"sim":"a","pattern":"x"}\n' * 250 + "oops\n")
    process, address = start_dashboard(brokerless, "--replay", "run.jsonl")
    found = frame(address, "run?sim=a")

    assert found["summary"]["replay"] and found["view"]["state"] == "ended"
    assert found["view"]["patterns"][0]["counts"] == [100, 100, 50]
    assert "run.jsonl, line 251" in process.log
    assert process.stop() == 1
