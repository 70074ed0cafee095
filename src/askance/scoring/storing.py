"""The stored form of state, in which each object is a map of its fields by name.

msgspec writes that form by itself. It could also read it by the classes' annotations, but mypyc erases
those. So a layout is put together from these forms, and names the fields that hold more than plain data.

Where size matters most, an object is *folded*: a list of its fields in their order. That loads as well.
"""

from collections.abc import Callable
from dataclasses import fields
from operator import attrgetter
from typing import Any, Final, Generic, TypeVar

import msgspec

T = TypeVar("T")

encode: Final = msgspec.msgpack.Encoder(enc_hook=list).encode
"""To MessagePack. A vector becomes a list."""


class Form(Generic[T]):
    """A value that is built from its stored form in one call."""

    def __init__(self, build: Callable[..., T]) -> None:
        self._build = build

    def load(self, stored: Any) -> T:
        return self._build(stored)

    def fold(self, value: Any) -> Any:
        return value


class Object(Form[T]):
    """A dataclass of several fields."""

    def __init__(self, build: Any, **parts: Form[Any]) -> None:
        super().__init__(build)
        self._names = [field.name for field in fields(build)]
        self._get = attrgetter(*self._names)
        self._parts = [(self._names.index(name), form) for name, form in parts.items()]

    def load(self, stored: Any) -> T:
        row: list[Any] = stored if isinstance(stored, list) else [stored[name] for name in self._names]
        for at, form in self._parts:
            # Nothing is left to build of what is None, or of bytes, which stay folded.
            if row[at] is not None and not isinstance(row[at], bytes):
                row[at] = form.load(row[at])
        return self._build(*row)

    def fold(self, value: Any) -> Any:
        row = list(self._get(value))
        for at, form in self._parts:
            if row[at] is not None:
                row[at] = form.fold(row[at])
        return row


class MapOf(Form[Any]):
    def __init__(self, item: Form[Any]) -> None:
        self._item = item

    def load(self, stored: dict[Any, Any]) -> Any:
        return {key: self._item.load(value) for key, value in stored.items()}

    def fold(self, value: dict[Any, Any]) -> Any:
        return {key: self._item.fold(item) for key, item in value.items()}


def list_of(item: Form[T]) -> Form[list[T]]:
    return Form(lambda stored: [item.load(each) for each in stored])
