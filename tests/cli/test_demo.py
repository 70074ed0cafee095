import os
import re
import signal
import subprocess
import sys

import pytest

from tests.deployment import Process, eventually, is_alive
from tests.support import ASKANCE, ROOT


def watch_demo(command, folder):
    scratch = folder / "tmp"
    scratch.mkdir()
    demo = Process(
        [*command, "demo"],
        folder / "demo.log",
        cwd=folder,
        env=os.environ | {"TMPDIR": str(scratch)},
        start_new_session=True,
    )
    try:
        for news in (
            "\nscores ",
            "\nhighlights ",
            "\nlabels ",
            "dropping seniors-retire",
            "silence open: StartJobEvent",
        ):
            demo.wait_for_log(news, seconds=120)
        # Labels are only sampled, and a third version may follow the second before one is shown.
        eventually(lambda: re.search(r"\nlabels .* in v[2-9]", demo.log))
        children = demo.children()
        os.killpg(demo.popen.pid, signal.SIGINT)  # As a terminal does on Ctrl-C.
        assert demo.popen.wait(60) == 0
    finally:
        demo.kill()
        print(demo.log[-3000:])
    assert len(children) >= 4
    assert list(filter(is_alive, children)) == []
    assert "Traceback" not in demo.log
    assert [path for path in scratch.iterdir() if path.name.startswith("askance")] == []
    return demo.log


def test_the_demo_shows_it_all_and_leaves_nothing(tmp_path):
    watch_demo(ASKANCE, tmp_path)


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_askance_runs_the_demo(tmp_path, source):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    pip = [tmp_path / "venv" / "bin" / "pip", "--quiet"]
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
    url = next(tmp_path.glob("*.whl")).as_uri() if source == "wheel" else f"git+file://localhost{ROOT}"
    subprocess.run([*pip, "install", f"askance[local] @ {url}"], check=True, cwd=tmp_path)
    watch_demo([tmp_path / "venv" / "bin" / "askance"], tmp_path)
