"""Opens the port for one of Askance's servers."""

import os
import socket
from contextlib import suppress

from askance.errors import AskanceError


def listen(host: str, port: int | None, usual_port: int, what: str) -> socket.socket:
    """With no port given, this takes the usual one or else any that is free."""
    host = host.strip("[]")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, usual_port), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such host"
        raise AskanceError(f"Cannot serve {what} on {host}:{port or 0}: {cause}.") from None


def address_of(host: str, listener: socket.socket) -> str:
    """What a person on this machine would type to reach it."""
    host = host.strip("[]")
    name = "localhost" if host in ("", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{name}:{listener.getsockname()[1]}"
