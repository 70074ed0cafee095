"""What the commands that need no broker do to files, and say of them."""

import codecs
import os
import subprocess
from pathlib import Path

import orjson
import pytest

from askance.errors import AskanceError
from tests.events.helpers import invoke
from tests.support import askance

RUN = b'{"pattern": "p"}\n' * 50
LEARN = ("learn", *(f"{number}.jsonl" for number in range(5)), "--out", "healthy.json")
COMPARE = ("compare", "0.jsonl", "--reference", "healthy.json")


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The current directory, with five healthy runs, their reference, a rule file and an example."""
    monkeypatch.chdir(tmp_path)
    for number in range(5):
        Path(f"{number}.jsonl").write_bytes(RUN)
    Path("rules.toml").write_text('rule = [{ id = "süd", label = "a" }]', "utf-8")
    Path("examples.csv").write_text("pattern,label\np,a\n")
    assert invoke(*LEARN).exit_code == 0


def test_learn_replaces_a_reference_and_no_other_file(tmp_path):
    first, second, reference = (tmp_path / name for name in ("1.jsonl", "2.jsonl", "healthy.json"))
    first.write_bytes(RUN)
    second.write_bytes(RUN)
    done = askance("learn", "--out", first, second)
    assert (done.returncode, first.read_bytes()) == (2, RUN)
    assert "is no reference" in done.stderr

    reference.touch()
    assert askance("learn", first, "--out", reference).returncode == 0
    indented = orjson.dumps(orjson.loads(reference.read_bytes()), option=orjson.OPT_INDENT_2)
    reference.write_bytes(codecs.BOM_UTF8 + indented)
    assert askance("learn", first, second, "--out", reference).returncode == 0
    assert orjson.loads(reference.read_bytes())["runs"] == 2


def test_compare_counts_bad_lines_whatever_its_verdict(tmp_path):
    (tmp_path / "healthy.jsonl").write_bytes(RUN)
    (tmp_path / "new.jsonl").write_bytes(RUN + b"nonsense\n" * 150)
    askance("learn", "healthy.jsonl", "--out", "healthy.json", cwd=tmp_path)
    done = askance("compare", "new.jsonl", "--reference", "healthy.json", cwd=tmp_path)
    assert done.returncode == 3
    assert "skipped 150 bad records" in done.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("command", [COMPARE, LEARN, ("init", "0.jsonl", "--out", "-")])
def test_a_full_disk_is_no_verdict(project, command):
    with Path("/dev/full").open("w") as full:
        done = askance(*command, capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2
    assert done.stderr == "askance: Cannot write the output: No space left on device\n"


@pytest.mark.parametrize(
    ("events", "options", "code"), [(RUN, [], 0), (RUN * 9, ["--json"], 1), (b"{}\n", [], 3)], ids=range(3)
)
def test_the_verdict_stands_when_nobody_reads_it(project, events, options, code):
    Path("0.jsonl").write_bytes(events)
    reader, writer = os.pipe()
    os.close(reader)
    done = askance(*COMPARE, *options, capture_output=False, stdout=writer, stderr=writer)
    os.close(writer)
    assert done.returncode == code


def test_closed_streams_are_empty(project):
    done = askance("replay", "-", preexec_fn=lambda: os.closerange(0, 2))
    assert done.returncode == 0
    assert done.stderr.startswith("0 events")


def test_text_that_the_output_cannot_encode_is_escaped(project):
    done = askance(
        "rules", "rank", "rules.toml", "examples.csv", env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert done.returncode == 0
    assert r"s\xfcd" in done.stdout


@pytest.mark.parametrize("command", [LEARN[:-1], (*COMPARE, "--html")])
@pytest.mark.parametrize(
    ("out", "expected"),
    [("-", "cannot print"), (".", "is a folder"), ("pipe", "no ordinary file"), ("1.jsonl/a", "no folder 1")],
)
def test_an_output_must_be_an_ordinary_file(project, command, out, expected):
    os.mkfifo("pipe")
    with pytest.raises(AskanceError, match=expected):
        invoke(*command, out)
    assert Path("pipe").is_fifo()


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write to any file")
def test_a_read_only_reference_stays(project):
    Path("healthy.json").chmod(0o444)
    with pytest.raises(AskanceError, match="read-only"):
        invoke(*LEARN)


def test_learn_writes_through_a_link(project):
    Path("link.json").symlink_to("healthy.json")
    invoke("learn", "0.jsonl", "--out", "link.json")
    assert orjson.loads(Path("healthy.json").read_bytes())["runs"] == 1


@pytest.mark.parametrize("command", [LEARN, COMPARE])
@pytest.mark.parametrize(
    ("extra", "expected"), [("crashed.jsonl", "no events in crashed.jsonl"), ("./0.jsonl", "given twice")]
)
def test_each_file_must_add_runs_of_its_own(project, command, extra, expected):
    Path("crashed.jsonl").touch()
    with pytest.raises(AskanceError, match=expected):
        invoke(*command, extra)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("rules apply 0.jsonl rules.toml", "rule file comes first"),
        ("rules rank examples.csv rules.toml", "rule file comes first"),
        ("rules apply rules.toml rules.toml", "it is TOML"),
        ("replay rules.toml", "it is TOML"),
    ],
)
def test_a_file_in_the_wrong_place_is_explained(project, command, expected):
    with pytest.raises(AskanceError, match=expected):
        invoke(*command.split())


def test_no_alerts_is_not_passed_off_as_health_without_a_reference(project):
    assert "first 3,000 events are taken as healthy" in invoke("replay", "0.jsonl").stderr
    assert "as healthy" not in invoke("replay", "0.jsonl", "--reference", "healthy.json").stderr
