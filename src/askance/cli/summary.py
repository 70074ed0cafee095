"""What `replay` says on stderr once a file is through."""

import heapq
import sys
from collections import Counter

import msgspec

from askance.cli.terminal import plain
from askance.scoring.change.watch import LEARNING_EVENTS
from askance.settings.kafka import Role
from askance.stages.runner import Cut

TOP_HIGHLIGHTS = 5


class _Highlight(msgspec.Struct):
    sim: str
    seq: int
    pattern: str
    rarity_bits: float | None = None
    one_in: float | None = None
    reason: str | None = None


class _Alert(msgspec.Struct):
    kind: str
    state: str


class Summary:
    """Takes up cuts in constant memory."""

    OUTPUTS: tuple[Role, ...] = ("highlights", "alerts")

    def __init__(self) -> None:
        self.refused = 0
        self._highlights = 0
        self._top: list[_Highlight] = []
        self._alerts: Counter[str] = Counter()
        self._caps_reached: Counter[str] = Counter()

    def add(self, cut: Cut) -> None:
        highlights = [msgspec.json.decode(v, type=_Highlight) for _, v in cut.outputs["highlights"] if v]
        alerts = [msgspec.json.decode(v, type=_Alert) for _, v in cut.outputs["alerts"] if v]
        self.refused += len(cut.dead_letters)
        self._highlights += len(highlights)
        self._top = heapq.nlargest(TOP_HIGHLIGHTS, self._top + highlights, key=lambda h: h.rarity_bits or 0)
        self._alerts.update(alert.kind for alert in alerts if alert.state == "open")
        self._caps_reached += cut.caps_reached

    def print(self, records: int, *, has_reference: bool) -> None:
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in self._alerts.most_common())
        lines = [
            f"{_count(records - self.refused, 'event')}: "
            f"{_count(self._alerts.total(), 'alert')}{kinds and f' ({kinds})'}, "
            f"{_count(self._highlights, 'highlight')}."
        ]
        if self._top:
            lines.append("The rarest events:")
        lines += [
            f"  run {h.sim}, event {h.seq}: {h.reason or h.pattern} (one in {h.one_in or 0:,.0f})"
            for h in self._top
        ]
        lines += [f"Reached the cap on {cap} {_count(n, 'time')}." for cap, n in self._caps_reached.items()]
        if records > self.refused and not self._alerts and not has_reference:
            lines.append(
                f"With no reference, a run's first {LEARNING_EVENTS:,} events are taken as healthy. "
                "`askance learn` makes one."
            )
        print(*map(plain, lines), sep="\n", file=sys.stderr)


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
