"""Which rows a task keeps: journal pages, snapshots of runs, and the references that those need.

A checkpoint costs one page. Once the pages outgrow their allowance, the runs with the oldest unsaved
entries are snapshotted, a few at each checkpoint, and the pages that no run needs any more are dropped.
So restoring takes time in proportion to the live runs, whatever traffic came before.
"""

from collections import OrderedDict, deque
from collections.abc import Iterable, Mapping
from heapq import heappop, heappush
from typing import NamedTuple

import msgspec

from askance.scoring.storing import encode
from askance.stages.scorer.layout import RUN
from askance.stages.scorer.page import Page
from askance.stages.scorer.reference import NO_REFERENCE, Edition, parse_reference
from askance.stages.scorer.run import Run
from askance.stages.scorer.state import RunState
from askance.stages.stage import RowChanges, Rows

PAGE, SNAPSHOT, REFERENCE = b"journal/", b"run/", b"reference/"

FREE_JOURNAL_BYTES = 16_000_000
"""Over all partitions. This much replays in about a second, however little the snapshots weigh."""
JOURNAL_OF_SNAPSHOTS = 0.2
"""A journal of this weight replays in about the time that the snapshots take to load."""
JOURNAL_OF_SNAPSHOTS_WHEN_BEHIND = 0.6
"""A task that cannot keep up spends less on snapshots, at the price of a longer restore."""
BEHIND_BYTES = 1_000_000
"""A task is behind once it has written this much journal without its input running dry."""
MAX_PAGES = 4_096
LEAST_SNAPSHOT_BYTES = 256_000
"""What a checkpoint may always spend on snapshots. A large page allows enough to catch up with it."""

_decode_page = msgspec.msgpack.Decoder(Page).decode


class _Kept(NamedTuple):
    """A page that is in a row."""

    first: int
    slot: int
    size: int
    reference: str


class Store:
    def __init__(self, current: Edition, partitions: int) -> None:
        self._partitions = partitions
        self.editions = {NO_REFERENCE.digest: NO_REFERENCE, current.digest: current}
        self._current = current
        self._stored_references: set[str] = set()
        self._pages: deque[_Kept] = deque()
        self._free_slots: list[int] = []
        self._journal_bytes = 0
        self._bytes_since_caught_up = 0
        self._snapshot_sizes: dict[str, int] = {}
        self._snapshot_bytes = 0
        self._unsaved: OrderedDict[str, int] = OrderedDict()
        """For each run that is ahead of its snapshot, the first page that it needs. Oldest first."""

    def open(self, rows: Rows) -> tuple[list[RunState], list[Page]]:
        """Read the snapshots, and the pages in their order. Report each replayed page with `note`."""
        states, pages = [], {}
        for key, value in rows.items():
            if key.startswith(SNAPSHOT):
                states.append(state := RUN.load(msgspec.msgpack.decode(value)))
                self._set_snapshot_size(state.sim, len(value))
            elif key.startswith(PAGE):
                page = _decode_page(value)
                pages[_Kept(page.first, int(key.removeprefix(PAGE)), len(value), page.reference)] = page
            else:
                edition = parse_reference(value)
                self.editions[edition.digest] = edition
                self._stored_references.add(edition.digest)
        self._pages = deque(sorted(pages))
        self._journal_bytes = sum(kept.size for kept in pages)
        slots = {kept.slot for kept in pages}
        self._free_slots = [slot for slot in range(max(slots, default=0)) if slot not in slots]
        return states, [pages[kept] for kept in self._pages]

    def note(self, page: Page, sims: Iterable[str], runs: Mapping[str, Run]) -> None:
        """Record that these runs changed in this page, or ended in it."""
        for sim in sims:
            if sim in runs:
                self._unsaved.setdefault(sim, page.first)
            else:
                self._unsaved.pop(sim, None)

    def note_caught_up(self) -> None:
        self._bytes_since_caught_up = 0

    def save(self, page: Page, sims: list[str], runs: Mapping[str, Run]) -> RowChanges:
        """The rows to change for a new page, at whose end the task has these runs."""
        self.note(page, sims, runs)
        changes: RowChanges = {}
        for sim in sims:
            if sim not in runs and sim in self._snapshot_sizes:
                changes[SNAPSHOT + sim.encode()] = None
                self._snapshot_bytes -= self._snapshot_sizes.pop(sim)
        encoded = encode(page)
        self._bytes_since_caught_up += len(encoded)
        self._snapshot_oldest(runs, len(encoded), changes)
        self._drop_passed_pages(changes)
        if self._unsaved:
            slot = heappop(self._free_slots) if self._free_slots else len(self._pages)
            self._pages.append(_Kept(page.first, slot, len(encoded), page.reference))
            self._journal_bytes += len(encoded)
            changes[b"%s%d" % (PAGE, slot)] = encoded
        self._keep_references(runs, changes)
        return changes

    def _snapshot_oldest(self, runs: Mapping[str, Run], page_bytes: int, changes: RowChanges) -> None:
        is_behind = self._bytes_since_caught_up > BEHIND_BYTES
        weight = JOURNAL_OF_SNAPSHOTS_WHEN_BEHIND if is_behind else JOURNAL_OF_SNAPSHOTS
        allowed = max(FREE_JOURNAL_BYTES / self._partitions, weight * self._snapshot_bytes)
        budget = max(LEAST_SNAPSHOT_BYTES, 1.5 * page_bytes / weight)
        while budget > 0 and self._unsaved:
            if self._journal_bytes + page_bytes <= allowed and len(self._pages) < MAX_PAGES:
                return
            sim, _ = self._unsaved.popitem(last=False)
            changes[SNAPSHOT + runs[sim].key] = snapshot = encode(runs[sim].state)
            self._set_snapshot_size(sim, len(snapshot))
            budget -= len(snapshot)
            self._drop_passed_pages(changes)

    def _set_snapshot_size(self, sim: str, size: int) -> None:
        self._snapshot_bytes += size - self._snapshot_sizes.get(sim, 0)
        self._snapshot_sizes[sim] = size

    def _drop_passed_pages(self, changes: RowChanges) -> None:
        needed_from = next(iter(self._unsaved.values()), float("inf"))
        while self._pages and self._pages[0].first < needed_from:
            kept = self._pages.popleft()
            changes[b"%s%d" % (PAGE, kept.slot)] = None
            heappush(self._free_slots, kept.slot)
            self._journal_bytes -= kept.size

    def _keep_references(self, runs: Mapping[str, Run], changes: RowChanges) -> None:
        needed = {self._current.digest}
        if self._stored_references - needed:
            needed |= {run.state.reference for run in runs.values()} | {
                kept.reference for kept in self._pages
            }
        needed.discard(NO_REFERENCE.digest)
        for digest in self._stored_references - needed:
            changes[REFERENCE + digest.encode()] = None
            del self.editions[digest]
        for digest in needed - self._stored_references:
            changes[REFERENCE + digest.encode()] = self.editions[digest].encoded
        self._stored_references = needed
