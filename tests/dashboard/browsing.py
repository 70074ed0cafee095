"""A real browser, for tests and benchmarks. It is the system's own: Playwright downloads none."""

import re
import shutil
import socket
from contextlib import contextmanager
from urllib.request import urlopen

import orjson
from playwright.sync_api import sync_playwright

from tests.deployment import eventually

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
NO_CHROMIUM = "needs Chromium on the PATH, as from `apt-get install chromium`"


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        yield browser
        browser.close()


@contextmanager
def browser_that_never_reads(address, view):
    """A socket that has asked for a view's stream."""
    request = f"GET /api/{view} HTTP/1.1\r\nHost: localhost\r\nAccept: text/event-stream\r\n\r\n"
    with socket.socket() as stuck:
        stuck.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stuck.connect(("127.0.0.1", int(address.rpartition(":")[2])))
        stuck.sendall(request.encode())
        yield stuck


def start_dashboard(app, *options, port=0):
    """The command's process, and the address that it prints."""
    process = app.start("dashboard", "--port", port, *options)
    return process, eventually(lambda: re.search(r"http://\S+", process.log))[0]


def frame(address, path):
    """What the page would be sent."""
    with urlopen(f"{address}/api/{path}") as response:
        return orjson.loads(response.read())
