import signal
import socket
import subprocess
import sys

import pytest

from askance.cluster.local.broker import HOST, free_port
from askance.cluster.local.jars import kafka_jars, pinned_jars
from askance.errors import AskanceError
from tests.deployment import Deployment, eventually, is_alive
from tests.support import json_lines

EVENTS = '{"sim":"a","pattern":"p"}\n{"sim":"b","pattern":"p"}\nnonsense\n{"sim":"b","kind":"end"}\n'


def test_send_keys_events_ends_their_runs_and_names_bad_lines(app):
    (app.folder / "events.jsonl").write_text(EVENTS)
    done = app.run("send", "events.jsonl")
    assert done.returncode == 1
    assert "events.jsonl, line 3: not JSON" in done.stderr
    assert sorted((r.key, r.value is None) for r in app.records("events")) == [
        (b"a", False),
        (b"a", True),
        (b"b", False),
        (b"b", False),
    ]


def test_a_file_of_examples_sent_twice_has_the_same_keys(app):
    example = '{"input": {"name": "Ann"}, "expected_output": {"label": "female"}}\n'
    for _ in range(2):
        assert app.run("send", "-", "--to", "heldout", input=example * 2).returncode == 0
    first, repeat, *again = (record.key for record in app.records("heldout"))
    assert first != repeat
    assert again == [first, repeat]


def test_tail_follows_from_now_unless_told_otherwise(app):
    app.send("rankings", [{"n": 0}])
    tail = app.start("tail", "rankings")
    eventually(lambda: app.send("rankings", [{"n": 1}]) or tail.log)
    assert tail.stop(signal.SIGINT) == 0
    assert {line["n"] for line in json_lines(tail.log)} == {1}
    assert json_lines(app.run("tail", "rankings", "--from-start", "--no-follow").stdout)[0] == {"n": 0}


@pytest.mark.parametrize("command", [["worker"], ["send", "-"], ["tail", "scores"], ["status"]])
def test_no_broker_gives_one_plain_line(brokerless, command):
    done = brokerless.run(*command, input="")
    [line] = done.stderr.splitlines()
    assert (done.returncode, line[:30]) == (2, "askance: Cannot reach Kafka at")


def test_help_and_the_scoring_library_load_no_kafka_client():
    code = "import sys, askance.cli, askance.scoring; askance.cli.build_app(); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert {"kafka", "aiokafka", "faust", "pydantic"}.isdisjoint(modules)


@pytest.mark.slow
def test_the_broker_keeps_its_data_and_stops_with_its_command(tmp_path):
    port = free_port()
    with Deployment(f"{HOST}:{port}", tmp_path) as app:
        for how in signal.SIGINT, signal.SIGKILL:
            broker = app.start("broker", "--port", port, "--data", "dätä, dir 🙂")
            broker.wait_for_log("is listening")
            assert "already in use" in app.run("broker", "--port", port).stderr
            app.send("rankings", [how])
            assert app.read("rankings")[0] == signal.SIGINT
            children = broker.children()
            broker.stop(how)
            eventually(lambda children=children: not any(map(is_alive, children)))
    assert [meta.parent for meta in tmp_path.rglob("meta.properties")] == [tmp_path / "dätä, dir 🙂" / "log"]


def test_a_jar_is_used_only_with_its_pinned_hash(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    jar = min(pinned_jars(), key=lambda jar: jar.size)
    with pytest.raises(AskanceError, match="pinned hash"):
        kafka_jars([jar._replace(sha256="0" * 64)])
    [file] = kafka_jars([jar])
    file.write_bytes(b"damaged")
    assert jar.matches(*kafka_jars([jar]))


def test_a_cache_that_cannot_be_written_is_named(tmp_path, monkeypatch):
    (tmp_path / "a file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "a file"))
    with pytest.raises(AskanceError, match=r"a file.*XDG_CACHE_HOME"):
        kafka_jars()


def test_a_free_port_is_kept_for_a_server():
    port = free_port()
    with socket.socket() as other, pytest.raises(OSError, match="in use"):
        other.bind((HOST, port))
    socket.create_server((HOST, port)).close()
