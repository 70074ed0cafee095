"""Shows the demo's outputs as they come: a live screen on a terminal, and a line at a time in a pipe."""

import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import orjson
from rich.console import Console, Group
from rich.live import Live
from rich.rule import Rule
from rich.text import Text

from askance.settings.kafka import Role
from askance.text import plain

Fields = dict[str, Any]


class Feed(NamedTuple):
    about: str
    style: str
    line: Callable[[Fields], str]
    is_busy: bool = False
    """Whether it is too fast to read, so that only a sample is shown."""


def _when(record: Fields) -> str:
    return f"{record['sim']:8} month {record['tick']:<5}"


def _score(score: Fields) -> str:
    return f"{_when(score)} {score['pattern']:21} {score['rarity_bits']:5.1f} bits  {score['reason']}"


def _highlight(highlight: Fields) -> str:
    return f"{_when(highlight)} 1 in {highlight['one_in']:<6,.0f} {highlight['reason']}"


def _alert(alert: Fields) -> str:
    return f"{_when(alert)} {alert['kind']} {alert['state']}: {alert['reason']}"


def _label(label: Fields) -> str:
    job, trust = label["record"], "" if label["trust"] is None else f", trust {label['trust']:.2f}"
    who, why = f"{job['occupation']}, {job['character']['age']}", label["rule_id"] or "default"
    return f"{job['town']:8} {who:22} {label['label']:19} {why} in v{label['version']}{trust}"


def _ranking(ranking: Fields) -> str:
    return f"version {ranking['version']}: {ranking['reason']}"


SHOWN: dict[Role, Feed] = {
    "scores": Feed("every event", "blue", _score, is_busy=True),
    "highlights": Feed("the rarest events", "magenta", _highlight),
    "alerts": Feed("lasting changes", "red", _alert),
    "labels": Feed("the rules guess why a job ended", "green", _label, is_busy=True),
    "rankings": Feed("the rules, held against other towns", "yellow", _ranking),
}
SAMPLE_SECONDS = 0.5


class Screen:
    """`add` may be called from any thread."""

    def __init__(self, notes: Sequence[str]) -> None:
        self._notes = [*notes, "Ctrl-C stops the demo and removes its data."]
        self._console = Console(highlight=False)
        self._lock = threading.RLock()
        self._counts: Counter[Role] = Counter()
        self._lines = {role: deque[str](maxlen=20) for role in SHOWN}
        self._sampled_at = dict.fromkeys(SHOWN, 0.0)
        self._live = Live(console=self._console, get_renderable=self._draw, vertical_overflow="crop")

    def __enter__(self) -> Self:
        if self._console.is_terminal:
            self._live.start()
        else:
            print(*self._notes, sep="\n", flush=True)
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def add(self, role: Role, records: list[bytes]) -> None:
        feed = SHOWN[role]
        with self._lock:
            self._counts[role] += len(records)
            if feed.is_busy:
                if time.monotonic() - self._sampled_at[role] < SAMPLE_SECONDS:
                    return
                records, self._sampled_at[role] = records[-1:], time.monotonic()
            for record in map(orjson.loads, records):
                # Rankings come every other second. Those that changed something are the news.
                if role != "rankings" or record["changes"]:
                    self._show(role, plain(feed.line(record)))

    def _show(self, role: Role, line: str) -> None:
        self._lines[role].append(line)
        if not self._console.is_terminal:
            print(f"{role:10} {line}", flush=True)

    def _draw(self) -> Group:
        room = max(1, (self._console.height - len(self._notes) - 1) // len(SHOWN) - 1)
        parts: list[Rule | Text] = [Text(note, no_wrap=True, overflow="ellipsis") for note in self._notes]
        with self._lock:
            for role, feed in SHOWN.items():
                count = f"{self._counts[role]:,} {role}"
                title = Text.assemble((count, f"bold {feed.style}"), (f"  {feed.about}", "dim"))
                parts.append(Rule(title, align="left", style="dim"))
                parts += self._latest(role, room)
        return Group(*parts)

    def _latest(self, role: Role, room: int) -> list[Text]:
        """Sentences wrap, and samples are cut short."""
        console, no_wrap = self._console, SHOWN[role].is_busy
        rows: list[Text] = []
        for line in list(self._lines[role])[-room:]:
            rows += Text(line).wrap(console, console.width, no_wrap=no_wrap, overflow="ellipsis")
        return rows[-room:] + [Text()] * (room - len(rows))
