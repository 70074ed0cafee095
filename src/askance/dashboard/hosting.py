"""Runs the server on a thread of its own."""

import asyncio
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from aiohttp import web

from askance.dashboard.board import Board
from askance.dashboard.feed import Feed
from askance.dashboard.guard import is_loopback
from askance.dashboard.web import Site
from askance.errors import AskanceError
from askance.listening import address_of, listen
from askance.settings import Settings

USUAL_PORT = 8642
STOP_SECONDS = 3

_MAX_ADDRESS_BYTES = 40_000
"""An address may hold a sim's name and a pattern's, at up to twelve bytes a character."""


@contextmanager
def serve(
    settings: Settings, host: str = "127.0.0.1", port: int | None = None, *, recording: Board | None = None
) -> Iterator[str]:
    """Serve the dashboard while the block runs, and yield its address. It needs no broker to start.

    With no port it takes the usual one, or any that is free. A `recording` is shown in place of the
    topics. Raises `AskanceError` if it cannot listen, or would be open to others without a token.
    """
    check_exposure(settings, host)
    stop = threading.Event()
    with listen(host, port, USUAL_PORT, "the dashboard") as listener:
        serving = _serve(Feed(settings, recording), listener, stop)
        thread = threading.Thread(target=asyncio.run, args=[serving], name="askance-dashboard", daemon=True)
        thread.start()
        try:
            yield address_of(host, listener)
        finally:
            stop.set()
            thread.join(STOP_SECONDS)


def check_exposure(settings: Settings, host: str) -> None:
    if not is_loopback(host) and settings.dashboard.token is None:
        raise AskanceError(
            f"Others could reach the dashboard on {host or 'every address'}, so it needs a token. "
            "Set ASKANCE_DASHBOARD__TOKEN, for example to what `openssl rand -hex 16` prints."
        )


async def _serve(feed: Feed, listener: socket.socket, stop: threading.Event) -> None:
    runner = web.AppRunner(
        Site(feed).application(),
        access_log=None,
        handler_cancellation=True,
        shutdown_timeout=0.1,
        max_line_size=_MAX_ADDRESS_BYTES,
    )
    await runner.setup()
    await web.SockSite(runner, listener).start()
    feeding = None if feed.is_replay else asyncio.create_task(feed.run())
    while not stop.is_set():
        await asyncio.sleep(0.1)
    if feeding:
        feeding.cancel()
    await runner.cleanup()
