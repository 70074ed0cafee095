from pathlib import Path

import pytest

from askance.errors import AskanceError
from askance.settings import load_settings
from tests.support import ROOT


@pytest.fixture
def load(tmp_path):
    def load(content, **environ):
        file = tmp_path / "askance.toml"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_settings(file, environ)

    return load


def test_variables_beat_the_file(load):
    settings = load(
        'app_id = "mine"\nkafka = { bootstrap_servers = "a:1", partitions = 2 }',
        ASKANCE_KAFKA__BOOTSTRAP_SERVERS="b:2, c:3",
        ASKANCE_TOPICS__DEAD_LETTERS="bin",
        ASKANCE_SCORING__BASELINES__MarriageEvent="0.2",
        ASKANCE_EVENTS__ENDS_ON='["GameOver"]',
    )
    assert (settings.kafka.servers, settings.kafka.partitions) == (["b:2", "c:3"], 2)
    assert (settings.topic("dead-letters"), settings.topic("scores")) == ("bin", "mine.scores")
    assert settings.scoring.baselines == {"MarriageEvent": 0.2}
    assert list(settings.events.ends_on) == ["GameOver"]


def test_other_peoples_variables_are_not_mistakes(load):
    assert load(
        "", ASKANCE_PORT="tcp://x", ASKANCE_SERVICE_HOST="x", ASKANCE_KAFKA_PORT="x", ASKANCE_VERSION="1"
    ) == load("")


@pytest.mark.parametrize(
    ("content", "environ", "message"),
    [
        (
            "[kafka]\nbootstrap_server = 'a:1'",
            {},
            "kafka.bootstrap_server: no such setting; did you mean kafka.bootstrap_servers?",
        ),
        ("window_ticks = 5", {}, "did you mean scoring.window_ticks?"),
        ("scoring.window = 5", {}, "did you mean scoring.window_events or scoring.window_ticks?"),
        ("[scorring]", {}, "did you mean scoring?"),
        ("topics.score = 'x'", {}, "did you mean topics.scores?"),
        ("", {"ASKANCE_KAFKA__PARTITION": "2"}, "ASKANCE_KAFKA__PARTITION: kafka.partition: no such"),
        ("", {"ASKANCE_KAFKA_BOOTSTRAP_SERVERS": "a:1"}, "did you mean kafka.bootstrap_servers?"),
        (
            "",
            {"ASKANCE_KAFKA__PARTITIONS": "many"},
            "ASKANCE_KAFKA__PARTITIONS: kafka.partitions: Input should be",
        ),
        ("kafka.bootstrap_servers = 'kafka://a:1'", {}, "host:port"),
        ("topics.events = 'askance.scores'", {}, "cannot both be askance.scores"),
        ("topics.records = 'askance.labels'", {}, "cannot both be askance.labels"),
        ("kafka.username = 'me'", {}, "need security_protocol"),
        ("app_id = “mine”", {}, "is not valid TOML: Invalid value (at line 1"),
        ("app_id = 'é'".encode("utf-16"), {}, "is not UTF-8"),
    ],
)
def test_a_mistake_is_named(load, content, environ, message):
    with pytest.raises(AskanceError) as raised:
        load(content, **environ)
    assert message in str(raised.value)


def test_a_secret_is_never_repeated(load):
    for content in "kafka.password = 'hunter2'", "kafka.pasword = 'hunter2'", "kafka.password = ['hunter2']":
        with pytest.raises(AskanceError) as raised:
            load(content)
        assert "hunter2" not in str(raised.value)
    settings = load("kafka = { security_protocol = 'SASL_SSL', username = 'me', password = 'hunter2' }")
    assert "hunter2" not in repr(settings)


def test_a_file_saved_on_windows_reads_the_same(load):
    assert load(b"\xef\xbb\xbfapp_id = 'mine'\r\n\r\n[kafka]\r\npartitions = 2\r\n") == load(
        "app_id = 'mine'\nkafka.partitions = 2"
    )


def test_paths_are_relative_to_the_file_that_holds_them(load, tmp_path):
    assert load("rules.file = 'rules.toml'").rules.file == tmp_path / "rules.toml"
    assert load("", ASKANCE_RULES__FILE="rules.toml").rules.file == Path("rules.toml")


def test_the_labeller_may_read_scores(load):
    assert load("topics.records = 'askance.scores'").topic("records") == "askance.scores"


def test_only_the_default_file_may_be_missing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert load_settings(environ={}).app_id == "askance"
    with pytest.raises(AskanceError, match=r"other\.toml: No such file"):
        load_settings("other.toml", {})


def test_the_shipped_config_shows_the_defaults():
    assert load_settings(ROOT / "config" / "askance.toml", {}).kafka == load_settings(environ={}).kafka
