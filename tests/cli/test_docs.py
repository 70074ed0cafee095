"""The README's commands run, and no link in the docs is broken."""

import re
import shlex

import pytest

from tests.runtime.harness import made_up_events
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


def test_the_readmes_commands_run(app):
    """`make demo` and `askance broker` have tests of their own, so this uses the tests' broker."""
    files = {
        "healthy.jsonl": made_up_events(40_000, sims=10)[:20_000],
        "events.jsonl": made_up_events(4000, sims=2),
    }
    for name, events in files.items():
        (app.folder / name).write_bytes(b"\n".join(event.value for event in events))
    (app.folder / "askance.toml").unlink()
    (app.folder / "config").symlink_to(ROOT / "config")

    finished, running = {}, {}
    for line in re.findall(r"^askance (?!broker|demo)(.*)", PAGES[0].read_text(), re.MULTILINE):
        command = shlex.split(line, comments=True)
        if command[-1] == "&" or command[0] in ("tail", "dashboard"):
            running[command[0]] = app.start(*[word for word in command if word != "&"])
            if command[0] == "worker":  # It creates the topics, and `tail` refuses a missing one.
                running["worker"].wait_for_log("Starting")
        else:
            finished[command[0]] = app.run(*command)
            if command[0] == "learn":
                app.env["ASKANCE_SCORING__REFERENCE"] = "healthy.json"

    assert {name: done.returncode for name, done in finished.items()} == {
        "init": 0,
        "replay": 0,
        "learn": 0,
        "compare": 1,
        "send": 0,
    }
    assert "sleep" in finished["compare"].stdout
    running["tail"].wait_for_log('"pattern":"sleep"')
    running["dashboard"].wait_for_log("http://127.0.0.1:")
