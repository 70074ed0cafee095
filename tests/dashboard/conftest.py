import pytest
from playwright.sync_api import expect

from tests.dashboard.browsing import CHROMIUM, NO_CHROMIUM, chromium


@pytest.fixture
def page():
    """Fails its test if the page raises, breaks its policy or asks another host for anything.

    Each test has its own browser, since Playwright keeps an event loop running in this thread.
    """
    if not CHROMIUM:
        pytest.skip(NO_CHROMIUM)
    expect.set_options(timeout=30_000)
    faults = []
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Policy" in message.text and faults.append(message.text))
        page.on(
            "request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request)
        )
        yield page
    assert not faults
