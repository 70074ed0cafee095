"""The page in a real browser."""

import random
import re
import signal

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from askance.cluster.local.broker import LocalBroker, free_port
from askance.dashboard import serve
from askance.settings import Settings
from tests.dashboard.browsing import start_dashboard
from tests.dashboard.outputs import alert, board_of, highlight, review, window
from tests.deployment import Deployment
from tests.support import json_lines

SIM, PATTERN = '<img src="x"> &amp; run/1?a#b', "<script>weld</script>"
VALUE, RULE = "<b>bold</b>  and  spaced", "<i>rule</i> {0}"
RULES = f"""
default = "dog"
[[rule]]
id = "{RULE}"
label = "cat"
when = {{ legs = 4 }}
"""


def assert_well_made(page):
    """No markup came alive; and axe finds nothing serious, in either theme and at either width."""
    assert page.locator("main :is(img, script, bdi b, bdi i)").count() == 0
    for theme, width in (("dark", 390), ("light", 1400)):
        page.emulate_media(color_scheme=theme)
        page.set_viewport_size({"width": width, "height": 900})
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        violations = Axe().run(page).response["violations"]
        grave = [each for each in violations if each["impact"] in ("serious", "critical")]
        assert not [(each["id"], [node["html"] for node in each["nodes"]]) for each in grave]
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def go_to(page, tab):
    page.get_by_role("navigation", name="Views").get_by_role("link", name=tab).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(tab)


def panel(page, title):
    return page.locator(".panel", has=page.get_by_role("heading", name=title, exact=True))


def send_events(app, count, patterns):
    rng = random.Random(count)
    events = [
        {"sim": SIM, "pattern": rng.choice(patterns), "properties": {"tool": "saw"}} for _ in range(count)
    ]
    events[-1]["properties"]["tool"] = VALUE
    app.send("events", events, key=lambda event: event["sim"])


def test_a_planted_fault_appears_and_leads_to_its_run(page, app):
    app.configure("scoring.stall_after_seconds = 600")
    _, address = start_dashboard(app)
    page.goto(address)
    expect(page.get_by_text("No runs yet")).to_be_visible()
    app.start("worker", "--port", 0)
    send_events(app, 5000, ["cut", "paint", PATTERN])
    expect(page.get_by_role("row").filter(has_text=SIM)).to_contain_text("5,000")

    send_events(app, 1500, ["cut", "paint"])
    app.send("events", [{"sim": SIM, "kind": VALUE}], key=lambda event: event["sim"])
    silence = page.locator(".alert.open").filter(has_text="Silence").filter(has_text=PATTERN)
    expect(silence).to_be_visible()
    expect(page.get_by_role("heading", level=1)).to_have_text("1 of 1 live run needs attention")
    expect(page).to_have_title(re.compile(r"^\(\d\) Runs"))
    assert_well_made(page)

    silence.get_by_role("link", name=SIM).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(SIM)
    row = page.locator(".heat-map .row").filter(has_text=PATTERN)
    expect(row.locator(".fewer.level-3").first).to_be_visible()
    expect(row.locator("b.open")).to_be_visible()
    expect(panel(page, PATTERN).locator("canvas")).to_be_visible()
    rare = panel(page, "Highlights").get_by_role("listitem").filter(has_text=VALUE).first
    rare.get_by_text("Original record").click()
    assert f'"tool": "{VALUE}"' in rare.locator("pre").inner_text()
    assert_well_made(page)

    go_to(page, "Alerts")
    expect(silence).to_be_visible()
    assert_well_made(page)

    go_to(page, "Health")
    expect(panel(page, "Scorer")).to_contain_text("Running")
    expect(panel(page, "Dead letters").locator("pre")).to_contain_text(VALUE)
    assert_well_made(page)


def test_correcting_labels_changes_the_ranking(page, app):
    (app.folder / "rules.toml").write_text(RULES)
    app.configure('[rules]\nfile = "rules.toml"\nrerank_seconds = 0.2')
    app.start("worker", "labeller", "ranker", "--port", 0)
    app.send("records", [{"name": f"{VALUE} {n}", "legs": 4} for n in range(8)])
    _, address = start_dashboard(app)
    page.goto(f"{address}/#/review")
    expect(page.get_by_role("alert").first).to_contain_text("not running")  # The scorer is not.
    expect(panel(page, "Up next")).to_contain_text("8 records waiting")
    expect(page.get_by_role("button", name="dog")).to_be_visible()
    assert page.locator(".fields dd").first.inner_text().startswith(VALUE)
    assert_well_made(page)

    page.keyboard.press("c")
    expect(panel(page, "Latest rankings")).to_contain_text("1 example, 1 from reviewF1 1.000")
    page.get_by_role("button", name="dog").click()
    expect(panel(page, "Latest rankings")).to_contain_text("2 examples, 2 from reviewF1 0.500")
    expect(panel(page, "Latest verdicts")).to_contain_text("Corrected from cat to dog")
    for _ in range(6):
        page.keyboard.press("2")
    expect(page.get_by_text("Nothing to review")).to_be_visible()

    go_to(page, "Rules")
    expect(panel(page, "Dormant").get_by_role("rowheader")).to_contain_text(RULE)
    expect(panel(page, "F1 over versions")).to_contain_text("F1 0.125 → 0.875")
    assert_well_made(page)


def test_pause_holds_the_view_and_filters_are_in_the_address(page, app):
    app.send("alerts", [alert("a")])
    with serve(app.settings, port=0) as address:
        page.goto(f"{address}/#/alerts")
        rows = page.locator(".alert")
        expect(rows).to_have_count(1)
        page.get_by_role("button", name="Pause").click()
        app.send("alerts", [alert("b", kind="surge")])
        expect(page.get_by_role("link", name="Alerts 2")).to_be_visible()
        assert rows.count() == 1
        page.keyboard.press("p")
        expect(rows).to_have_count(2)

        page.get_by_role("link", name="Surge 1").click()
        page.reload()
        expect(rows).to_have_text([re.compile("^Surge")])


def test_extracted_items_can_be_mended(page, app):
    output = {"spans": [{"text": "Ada", "start": 0, "end": 3, "rule_id": "r"}]}
    app.send("review", [review({"text": "Ada Lovelace"}, None, output=output)])
    with serve(app.settings, port=0) as address:
        page.goto(f"{address}/#/review")
        editor = page.get_by_label("What was extracted")
        editor.fill("{oops")
        page.get_by_role("button", name="Confirm").click()
        expect(page.get_by_text("A verdict was not saved.")).to_be_visible()

        editor.fill('{"spans": [{"text": "Ada Lovelace", "start": 0, "end": 12}]}')
        page.get_by_role("button", name="Confirm").click()
        expect(panel(page, "Latest verdicts")).to_contain_text("Ada Lovelace")
    [saved] = json_lines(app.run("tail", "heldout", "--no-follow").stdout)
    assert saved["expected_output"] == {"spans": [{"text": "Ada Lovelace", "start": 0, "end": 12}]}


def test_one_run_in_ten_thousand_is_reached_by_keyboard(page):
    windows = [each for n in range(10_000) for each in window(f"run-{n}", 0, {"cut": 9, "weld": 40})]
    board = board_of(windows=windows, highlights=[highlight("run-9999")])
    with serve(Settings(), port=0, recording=board) as address:
        page.goto(address)
        expect(page.get_by_text("1 to 50 of 10,000")).to_be_visible()
        page.keyboard.press("/")
        page.keyboard.type("run-9999")
        expect(page.get_by_role("rowheader")).to_have_text(["run-9999"])
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", level=1)).to_have_text("run-9999")

        for key in ["Tab"] * 5 + ["Enter"]:  # Runs, two zooms and two patterns.
            page.keyboard.press(key)
        panel(page, "weld").get_by_text("As a table").press("Enter")
        expect(page.get_by_role("cell")).to_have_text(["40", "10", "21.9"])
        page.go_back()
        expect(panel(page, "cut")).to_be_visible()


def test_it_asks_for_the_token_and_finds_a_lost_server_again(page):
    settings, port = Settings(dashboard={"token": "0123456789abcdef"}), free_port()
    with serve(settings, port=port, recording=board_of(windows=window("before", 0))) as address:
        page.goto(address)
        page.get_by_label("Token").fill("wrong")
        page.keyboard.press("Enter")
        expect(page.get_by_text("That was not the token.")).to_be_visible()
        page.get_by_label("Token").fill("0123456789abcdef")
        page.keyboard.press("Enter")
        expect(page.get_by_role("rowheader")).to_have_text(["before"])
    expect(page.get_by_role("alert")).to_contain_text("Lost the dashboard's server")
    with serve(settings, port=port, recording=board_of(windows=window("after", 0))):
        expect(page.get_by_role("rowheader")).to_have_text(["after"])
        expect(page.get_by_role("alert")).to_be_empty()


def test_with_no_broker_every_view_says_so(page, brokerless):
    with serve(brokerless.settings, port=0) as address:
        for view in ("Runs", "Alerts", "Rules", "Review", "Health"):
            page.goto(f"{address}/#/{view.lower()}")
            expect(page.get_by_role("heading", level=1)).to_have_text(view)
            expect(page.get_by_role("alert").first).to_contain_text("Cannot reach Kafka")


@pytest.mark.slow
def test_it_outlasts_a_broker_that_hangs_and_one_that_dies(page, tmp_path):
    (tmp_path / "kafka").mkdir()
    with LocalBroker(tmp_path / "kafka") as broker, Deployment(broker.address, tmp_path) as app:
        app.send("alerts", [alert("a")])
        process, address = start_dashboard(app)
        page.goto(address)
        status = page.get_by_role("status")
        expect(status).to_have_text("Live")

        broker.process.send_signal(signal.SIGSTOP)
        expect(status).to_have_text("No broker")
        broker.process.send_signal(signal.SIGCONT)
        expect(status).to_have_text("Live")

        broker.stop(signal.SIGKILL)
        expect(status).to_have_text("No broker")
        expect(page.get_by_role("rowheader")).to_have_text(["a"])
        broker.launch()
        broker.wait_until_ready()
        app.send("alerts", [alert("b")])
        expect(page.get_by_role("rowheader")).to_have_text(["a", "b"])
        assert process.stop() == 0 and "Traceback" not in process.log
