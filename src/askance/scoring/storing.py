"""The stored form of state, in which each object is a map of its fields by name.

msgspec writes that form by itself. It could also read it by the classes' annotations, but mypyc erases
those. So a layout is put together from these loaders, and names the fields that hold more than plain data.
"""

from collections.abc import Callable
from typing import Any, Final, TypeVar

import msgspec

T = TypeVar("T")
Load = Callable[[Any], T]

encode: Final = msgspec.msgpack.Encoder(enc_hook=list).encode
"""To MessagePack. A vector becomes a list."""


def object_of(build: Callable[..., T], **parts: Load[object]) -> Load[T]:
    loaders = list(parts.items())

    def load(fields: dict[str, Any]) -> T:
        for name, load_part in loaders:
            # Nothing is left to build of what is None, or of bytes, which stay folded.
            if (stored := fields[name]) is not None and not isinstance(stored, bytes):
                fields[name] = load_part(stored)
        return build(**fields)

    return load


def map_of(load: Load[T]) -> Load[dict[Any, T]]:
    def load_map(stored: dict[Any, Any]) -> dict[Any, T]:
        return {key: load(value) for key, value in stored.items()}

    return load_map


def list_of(load: Load[T]) -> Load[list[T]]:
    return lambda stored: list(map(load, stored))
