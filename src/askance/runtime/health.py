"""Serves /healthz, /readyz and /metrics for a worker and all its processes."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest

from askance.listening import address_of, listen
from askance.runtime.metrics import WorkerMetrics
from askance.runtime.supervisor import Supervisor

USUAL_PORT = 9464


@contextmanager
def serve_health(supervisor: Supervisor, host: str, port: int | None) -> Iterator[str]:
    """Yields the address. With no port given, a second worker on this machine takes any free one."""
    registry = CollectorRegistry()
    registry.register(WorkerMetrics(supervisor))

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            match self.path.partition("?")[0]:
                case "/metrics":
                    self._answer(HTTPStatus.OK, generate_latest(registry), CONTENT_TYPE_LATEST)
                case "/readyz" if not supervisor.ready:
                    self._answer(HTTPStatus.SERVICE_UNAVAILABLE, b"not ready\n")
                case "/readyz" | "/healthz":
                    self._answer(HTTPStatus.OK, b"ok\n")
                case _:
                    self._answer(HTTPStatus.NOT_FOUND, b"try /healthz, /readyz or /metrics\n")

        def _answer(self, status: HTTPStatus, body: bytes, content_type: str = "text/plain") -> None:
            self.send_response_only(status)
            self.send_header("Content-Type", content_type)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("", 0), Handler, bind_and_activate=False) as server:
        server.socket.close()
        server.socket = listen(host, port, USUAL_PORT, "health and metrics")
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        try:
            yield address_of(host, server.socket)
        finally:
            server.shutdown()
