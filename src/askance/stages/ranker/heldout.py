"""The held-out examples that the ranker keeps, and their state rows."""

import time
from collections import OrderedDict, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from hashlib import blake2b
from itertools import takewhile
from typing import Any

import msgspec

from askance.errors import BadRecord
from askance.events.parsing import parse
from askance.events.projection import parse_object
from askance.events.record import Record
from askance.rules import BadExample, Example, Matcher, RuleFailed, RuleSet
from askance.rules.cases import Case, case_of
from askance.rules.evidence import Evidence
from askance.rules.examples import parse_example
from askance.rules.model import Output
from askance.stages.stage import RowChanges, Rows

MAX_SENT = 10_000
MAX_REVIEWED = 2_000
MAX_EXAMPLE_BYTES = 100_000
MAX_POOL_BYTES = 100_000_000
PAGE_EXAMPLES = 100
MAX_MATCHING_SECONDS = 60
"""Rules so slow that they need longer are measured on the newest examples. The ranker must not look hung."""

_PAGE = b"page"


def reviewed_example(record: dict[str, Any], expected_output: Output) -> tuple[bytes, bytes]:
    """The key and value, for `heldout`, of a person's verdict on a record. Raises `BadRecord` for a bad one.

    A later verdict on the same record replaces it.

    >>> reviewed_example({"name": "Enya"}, {"label": "female"})[1]
    b'{"input":{"name":"Enya"},"expected_output":{"label":"female"},"source":"review"}'
    """
    value = msgspec.json.encode({"input": record, "expected_output": expected_output, "source": "review"})
    read_example(value)
    digest = blake2b(msgspec.json.encode(record, order="sorted"), digest_size=12).hexdigest()
    return f"review-{digest}".encode(), value


def read_example(value: bytes) -> tuple[Example, bool]:
    """The example, and whether it came from review. Raises `BadRecord`."""
    if len(value) > MAX_EXAMPLE_BYTES:
        raise BadRecord(
            f"too large: {len(value):,} bytes, and the limit for an example is {MAX_EXAMPLE_BYTES:,}"
        )
    fields = parse(value, parse_object)
    try:
        return parse_example(fields), "expected_output" in fields and fields.get("source") == "review"
    except BadExample as error:
        raise BadRecord(str(error)) from None


class _Held(msgspec.Struct, array_like=True, frozen=True):
    serial: int
    key: bytes | None
    reviewed: bool
    value: bytes


class _Pool:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.size_bytes = 0
        self.held: OrderedDict[bytes | int, _Held] = OrderedDict()
        """By key, or by serial number where there is none. The oldest first."""


class HeldOut:
    """The latest examples, in two pools, so that those from review never push out those that were sent.

    A key replaces the example of that key in the same pool, and a null value deletes it.
    """

    def __init__(self) -> None:
        self._pools = {False: _Pool(MAX_SENT), True: _Pool(MAX_REVIEWED)}
        self._pages: defaultdict[int, dict[int, _Held]] = defaultdict(dict)
        self._changed_pages: set[int] = set()
        self._next_serial = 0
        self._rules: RuleSet | None = None
        self._matcher: Matcher | None = None
        self._cases: dict[int, Case] = {}
        """By serial number, in order of arrival."""

    def __len__(self) -> int:
        return sum(len(pool.held) for pool in self._pools.values())

    @property
    def reviewed(self) -> int:
        return len(self._pools[True].held)

    def take(self, record: Record) -> bool:
        """Add, replace or delete an example, and say if that changed anything. Raises `BadRecord`."""
        if record.value is None and record.key is not None:
            return any([self._drop(pool, record.key) for pool in self._pools.values()])  # noqa: C419
        example, reviewed = read_example(record.value or b"")
        if self._matcher is not None:
            try:
                self._cases[self._next_serial] = case_of(example, self._matcher, self._matcher.task.mode)
            except (RuleFailed, BadExample) as error:
                raise BadRecord(str(error)) from None
        self._hold(_Held(self._next_serial, record.key, reviewed, record.value or b""))
        return True

    def match_with(self, rules: RuleSet) -> None:
        """Match the examples that are held, and those to come, against these rules."""
        if rules is self._rules:
            return
        self._rules, self._matcher = rules, Matcher(rules, strict=True)
        cases, deadline = {}, time.monotonic() + MAX_MATCHING_SECONDS
        for serial, example in takewhile(lambda _: time.monotonic() < deadline, self.examples()):
            with suppress(RuleFailed, BadExample):  # It stays, since it may suit the next rules.
                cases[serial] = case_of(example, self._matcher, rules.task.mode)
        self._cases = dict(reversed(cases.items()))

    def evidence(self, rules: RuleSet) -> Evidence:
        self.match_with(rules)
        return Evidence(rules, self._cases.values())

    def examples(self) -> Iterator[tuple[int, Example]]:
        """Each with its serial number, the newest first."""
        for page in reversed(self._pages.values()):
            for held in reversed(page.values()):
                yield held.serial, read_example(held.value)[0]

    def relent(self) -> None:
        if self._matcher is not None:
            self._matcher.relent()

    def changed_rows(self) -> RowChanges:
        changed, self._changed_pages = self._changed_pages, set()
        return {_PAGE + page.to_bytes(8, "big"): self._row(page) for page in sorted(changed)}

    def restore(self, rows: Rows) -> None:
        for key in sorted(key for key in rows if key.startswith(_PAGE)):
            for held in msgspec.msgpack.decode(rows[key], type=list[_Held]):
                self._hold(held)
        self._changed_pages.clear()

    def _row(self, page: int) -> bytes | None:
        return msgspec.msgpack.encode(list(self._pages[page].values())) if page in self._pages else None

    def _hold(self, held: _Held) -> None:
        pool, name = self._pools[held.reviewed], held.serial if held.key is None else held.key
        self._drop(pool, name)
        pool.held[name] = self._pages[held.serial // PAGE_EXAMPLES][held.serial] = held
        pool.size_bytes += _size(held)
        self._changed_pages.add(held.serial // PAGE_EXAMPLES)
        self._next_serial = held.serial + 1
        while len(pool.held) > pool.capacity or pool.size_bytes > MAX_POOL_BYTES:
            self._drop(pool, next(iter(pool.held)))

    def _drop(self, pool: _Pool, name: bytes | int) -> bool:
        if (held := pool.held.pop(name, None)) is None:
            return False
        pool.size_bytes -= _size(held)
        self._cases.pop(held.serial, None)
        page = held.serial // PAGE_EXAMPLES
        del self._pages[page][held.serial]
        if not self._pages[page]:
            del self._pages[page]
        self._changed_pages.add(page)
        return True


def _size(held: _Held) -> int:
    return len(held.value) + len(held.key or b"")
