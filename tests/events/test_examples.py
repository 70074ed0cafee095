"""The programs in examples/, and the commands and code on the pages about one's own simulation."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from askance.settings import load_settings
from tests.deployment import eventually
from tests.events.helpers import decode
from tests.support import ROOT, json_lines, write_lines


def example(name, *args, **options):
    command = [sys.executable, ROOT / "examples" / name, *args]
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


@pytest.fixture
def shell(tmp_path):
    """Runs shell lines beside an events.jsonl in which one action stops part-way."""
    events = [{"step": n, "action": "sleep" if n % 3 or n > 5_000 else "eat"} for n in range(7_000)]
    events[4_000]["action"] = "fly"
    write_lines(tmp_path / "events.jsonl", events)
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

    def run(lines):
        command = ["bash", "-eo", "pipefail", "-c", lines]
        return subprocess.run(
            command, cwd=tmp_path, env=env, capture_output=True, text=True, check=True
        ).stdout

    return run


def test_the_library_alone():
    assert example("library_alone.py").splitlines()[1:] == [
        "betrayal with trait=loyal: 0.07",
        "betrayal after alliance: 2.58 bits",
        "ends-in-a: marginal F1 +0.21",
        "starts-with-en: marginal F1 -0.36",
    ]


def test_the_mesa_model_is_quiet_until_its_parameter_changes(tmp_path):
    change, first_alert, *_ = example("mesa_epidemic.py", cwd=tmp_path).splitlines()
    assert change.startswith("day 300: a typo")
    assert re.match(r"day 3[012]\d: \w+ open: .*(senior|IMMUNE)", first_alert)


def test_the_mesa_model_reaches_the_subscriber_through_kafka(app):
    app.start("worker", "scorer")
    example("mesa_epidemic.py", "--kafka", cwd=app.folder, env=os.environ | app.env)
    reason = app.wait_for("alerts")[0]["reason"]
    command = [sys.executable, ROOT / "examples" / "alert_subscriber.py"]
    subscriber = app.start(
        app.settings.kafka.bootstrap_servers, app.settings.topic("alerts"), command=command
    )
    eventually(lambda: f"in 'town-1': {reason!r}" in subscriber.log)


def test_from_a_log_file_to_an_alert(shell):
    printed = shell(blocks("your-simulation.md", "sh")[0])
    alerts = json_lines(printed[printed.index('{"ts"') :])
    assert any(alert["pattern"] == "eat" and 5_000 < alert["seq"] < 5_600 for alert in alerts)


@pytest.mark.skipif(not shutil.which("jq"), reason="needs jq")
def test_the_jq_recipes(shell):
    lines = shell("askance init events.jsonl > /dev/null\n" + blocks("consuming.md", "sh")[0]).splitlines()
    assert re.match("all: .*eat", lines[0])
    assert '{"step":4000,"action":"fly"}' in lines
    assert any(line.startswith('"all",1,"eat",33,') for line in lines)


def test_the_monitor_snippet(tmp_path):
    code = "import random; random.seed(1)\n" + blocks("your-simulation.md", "python")[0]
    printed = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    ).stdout
    assert re.match(r"9\d\d\d open .*seconds", printed)


def test_the_emitter_snippet(app):
    code = blocks("your-simulation.md", "python")[1]
    subprocess.run([sys.executable, "-c", code], cwd=app.folder, env=os.environ | app.env, check=True)
    assert [decode(record.value, key=record.key).pattern for record in app.records("events")] == [
        "betrayal",
        "",
    ]


def test_the_envelope_and_the_mapping_on_the_events_page(tmp_path):
    assert decode(blocks("events.md", "json")[0].encode()).properties == {"actor_trait": "loyal"}
    (tmp_path / "c.toml").write_text(blocks("events.md", "toml")[0])
    assert load_settings(tmp_path / "c.toml").events.is_mapped
