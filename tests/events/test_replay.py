import gzip
import os
import pty
import re
import select
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import orjson
import pytest

from askance.cli import reading
from askance.cli.printing import printer
from askance.cli.table import StreamingTable
from tests.events.helpers import invoke
from tests.support import ASKANCE, ROOT, askance, json_lines, shared, write_lines

HOSTILE = "\x1b[2J\x9b31m\x7f\r\u202e[red]"


def steady(count):
    return [{"tick": n, "pattern": "ab"[n % 2], "properties": {"size": "small"}} for n in range(count)]


def on_a_terminal(*args):
    """All that a command writes to a terminal, but for the progress bar that a slow machine would add."""
    code = "from askance.cli import main, reading; reading.BAR_DELAY_SECONDS = float('inf'); main()"
    command = [sys.executable, "-c", code, *map(str, args)]
    ours, theirs = pty.openpty()
    env = os.environ | {"COLUMNS": "100", "TERM": "xterm"}
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(ours, 65536):
                shown += chunk
    os.close(ours)
    return shown.decode().replace("\r\n", "\n")


def test_it_prints_one_output_and_sums_up_on_stderr(tmp_path):
    events = steady(3_000)
    events[2_500]["properties"]["size"] = "huge"
    result = invoke("replay", write_lines(tmp_path / "e.jsonl", events), "--show", "highlights")
    assert result.exit_code == 0
    assert [(h["seq"], h["event"]) for h in json_lines(result.stdout)] == [(2_500, events[2_500])]
    assert re.match(
        r"3,000 events: 0 alerts, 1 highlight.\n.*\n  run default, event 2500: .*huge", result.stderr
    )


def test_the_end_of_the_file_ends_its_runs(tmp_path):
    result = invoke("replay", write_lines(tmp_path / "e.jsonl", steady(3)), "--show", "windows")
    assert [(w["pattern"], w["count"]) for w in json_lines(result.stdout)] == [("a", 2), ("b", 1)]


def test_bad_lines_are_named_and_the_rest_is_scored(tmp_path):
    path = tmp_path / "e.jsonl"
    path.write_bytes(b'started\n{"pattern":"a"}\n\n{"pattern":"b","tick":"noon"}\n"\xff"\n{"pattern":"c"}')
    result = askance("replay", path, "--show", "scores")
    assert result.returncode == 1
    assert [score["pattern"] for score in json_lines(result.stdout)] == ["a", "c"]
    named = re.findall(rf"askance: {path}, line (\d): ([\w -]+):", result.stderr)
    assert named == [("1", "not JSON"), ("4", "tick"), ("5", "not UTF-8")]
    assert "2 events" in result.stderr


def test_a_flood_of_bad_lines_is_counted(tmp_path):
    result = invoke("replay", write_lines(tmp_path / "e.jsonl", [{"type": "a"}] * 1_500))
    assert result.stderr.count("askance init") == reading.MAX_NAMED_LINES
    assert "skipped 1,500 bad records" in result.stderr


def test_a_missing_file_is_one_plain_message(tmp_path):
    result = askance("replay", "nowhere.csv", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (
        2,
        "askance: Cannot read nowhere.csv: No such file or directory\n",
    )


def test_a_mapped_field_that_no_event_has_is_reported(tmp_path):
    (tmp_path / "c.toml").write_text('[events]\npattern = "pattern"\nproperties.size = "properties.Size"')
    result = invoke("replay", write_lines(tmp_path / "e.jsonl", steady(80)), "--config", tmp_path / "c.toml")
    assert "events.properties.size: none of 80 events has properties.Size. Did you mean properties.size?" in (
        result.stderr
    )


def test_gzipped_csv_on_standard_input_scores_like_json_lines(tmp_path):
    rows = "".join(f"{e['tick']};{e['pattern']};small\r\n" for e in steady(300))
    piped = askance(
        "replay",
        "-",
        "--show",
        "scores",
        input=gzip.compress(f"Tick;pattern;properties.size\r\n{rows}".encode()),
        text=False,
    )
    assert (
        piped.stdout
        == invoke("replay", write_lines(tmp_path / "e", steady(300)), "--show", "scores").stdout_bytes
    )
    assert piped.stdout.count(b"\n") == 300


def test_a_pipe_is_scored_while_it_is_still_open():
    command = [*ASKANCE, "replay", "-", "--show", "scores"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for pattern in "ab":
            process.stdin.write(orjson.dumps({"pattern": pattern}) + b"\n")
            assert select.select([process.stdout], [], [], 60)[0]
            assert orjson.loads(process.stdout.readline())["pattern"] == pattern


def test_it_ends_quietly_when_its_reader_leaves(tmp_path):
    command = [*ASKANCE, "replay", write_lines(tmp_path / "e.jsonl", steady(20_000)), "--show", "scores"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_plain_message(tmp_path):
    path = write_lines(tmp_path / "e.jsonl", steady(9))
    with Path("/dev/full").open("w") as full:
        result = askance(
            "replay", path, "--show", "scores", capture_output=False, stdout=full, stderr=subprocess.PIPE
        )
    assert (result.returncode, result.stderr) == (
        2,
        "askance: Cannot write the output: No space left on device\n",
    )


def test_control_characters_reach_a_terminal_as_text(tmp_path):
    events = [{"sim": HOSTILE, "pattern": HOSTILE}, {"pattern": "a", "properties": {HOSTILE: {}}}]
    shown = on_a_terminal("replay", write_lines(tmp_path / "e\x1b[H.jsonl", events), "--show", "scores")
    heading = re.search("\x1b\\[1m(sim +seq +pattern .*)\x1b\\[0m", shown)
    assert shown.replace(heading[0], "").replace("\n", "").isprintable()
    assert shown.count(r"\x1b[2J\x9b31m") == 3


def test_control_characters_reach_a_pipe_as_escapes(capsysbinary):
    show = printer("scores")
    show([orjson.dumps({"a": "\x1b\x9b\x7f£"}), b'{\r\n\t"b":1}'])
    show([b'{\n"c":1}'])
    assert capsysbinary.readouterr().out.decode() == '{"a":"\\u001b\\u009b\\u007f£"}\n{   "b":1}\n{ "c":1}\n'


def test_the_table_lines_up_and_wraps_its_last_column(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "72")
    alert = {
        "sim": "東京",
        "seq": 7,
        "tick": 1.5,
        "kind": "surge",
        "state": "open",
        "reason": "far too many " * 4,
    }
    table = StreamingTable("alerts")
    table.print([orjson.dumps(alert)])
    table.print([orjson.dumps(alert | {"sim": "b", "tick": None, "reason": "short"})])
    assert capsys.readouterr().out.splitlines() == [
        "\x1b[1msim      seq    tick  kind   state  reason\x1b[0m",
        "東京       7    1.50  surge  open   far too many far too many far too",
        "                                    many far too many",
        "b          7       -  surge  open   short",
    ]


def test_a_slow_file_gets_a_progress_bar_on_a_terminal(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(reading, "BAR_DELAY_SECONDS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.chdir(tmp_path)
    path = write_lines(tmp_path / "[red].jsonl", steady(2_000))
    with reading.Reading() as files:
        assert sum(map(len, files.batches(path.relative_to(tmp_path)))) == 2_000
    size = f"{path.stat().st_size / 1000:.1f}"
    assert re.search(rf"\[red\].jsonl.*{size}/{size} kB", capsys.readouterr().err)


@pytest.mark.parametrize(
    ("config", "stream"),
    [
        ("neighborly", "neighborly_talktown"),
        ("mesa", "mesa_wolf_sheep"),
        ("wyscout", "wyscout_worldcup2018"),
        ("binet_p2p", "binet_p2p"),
        ("binet_medium", "binet_medium"),
    ],
)
def test_each_shipped_config_reads_its_stream(config, stream, tmp_path):
    with gzip.open(shared(f"streams/{stream}.jsonl.gz")) as lines:
        (tmp_path / "e").write_bytes(b"".join(next(lines) for _ in range(3_000)))
    result = invoke(
        "replay", tmp_path / "e", "--config", ROOT / "config" / f"{config}.toml", "--show", "scores"
    )
    assert (result.exit_code, result.stdout.count("\n")) == (0, 3_000)
    assert "none of" not in result.stderr
