"""A sample of events, turned on its side: for each path, its value in every event."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

from askance.errors import BadRecord
from askance.events import values
from askance.events.projection import find, leaves
from askance.settings.paths import Steps, parse_path, spell_path

MAX_COLUMNS = 500
MIN_EVIDENCE = 50
"""With fewer values than this, how they behave may be chance."""

Series = Sequence[Hashable]
"""One value for each event of the sample, or `None`."""

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def words(text: str) -> frozenset[str]:
    """The words of a text or of a field's name.

    >>> sorted(words("AgentID start_time"))
    ['agent', 'id', 'start', 'time']
    """
    return frozenset(word.lower() for word in _WORD.findall(text))


_IDENTIFIER_WORDS = words("id ids uid uuid guid pid idx index key hash")
_NAMING_WORDS = _IDENTIFIER_WORDS | words("name number num no nr unique random rng concept")


class Column:
    def __init__(self, steps: Steps, cells: list[Any]) -> None:
        self.steps = steps
        self.path = spell_path(steps)
        self.cells = cells
        self.values = [cell for cell in cells if cell is not None]
        self.counts = Counter(self.values)
        self.presence = len(self.values) / len(cells)
        self.types = set(map(type, self.counts))
        keys = [step for step in steps if isinstance(step, str)]
        self.words = words(keys[-1])
        self.outer_words = words(" ".join(keys[:-1]))

    @property
    def distinct(self) -> int:
        return len(self.counts)

    @property
    def is_numeric(self) -> bool:
        return self.types <= {int, float}

    @property
    def can_name(self) -> bool:
        """Whether its values could be the names of runs, cases or patterns."""
        is_in_array = not all(isinstance(step, str) for step in self.steps)
        return self.types <= {str, int} and not is_in_array and not self.times

    @property
    def is_named_as_id(self) -> bool:
        return self.is_named(_IDENTIFIER_WORDS)

    def is_named(self, any_of: Collection[str]) -> bool:
        return not self.words.isdisjoint(any_of)

    def is_called(self, things: frozenset[str]) -> bool:
        """Whether it is called `agent`, `AgentID` or `agent.name`, say, but not `agent_type`."""
        about = self.words - _NAMING_WORDS or self.outer_words
        return bool(about) and about <= things

    @cached_property
    def times(self) -> list[Any] | None:
        """The cells as seconds, if they are ISO times."""
        if all(type(value) is str and _ISO_DATE.match(value) for value in self.counts):
            with suppress(BadRecord):
                seconds = {value: values.tick(value, self.path) for value in self.counts}
                return [seconds.get(cell) for cell in self.cells]
        return None

    def without_strays(self) -> "Column":
        """If it is mostly numbers, or mostly ISO times, the same with the other cells absent."""
        numbers = {value for value in self.counts if type(value) in (int, float)}
        times = {value for value in self.counts if type(value) is str and _ISO_DATE.match(value)}
        for kept in numbers, times:
            if len(self.values) / 2 < sum(self.counts[value] for value in kept) < len(self.values):
                return Column(self.steps, [cell if cell in kept else None for cell in self.cells])
        return self

    @cached_property
    def is_open_ended(self) -> bool:
        """Whether new values still keep coming late in the sample, as identifiers and free text do."""
        early = len(self.values) * 4 // 5
        known = set(self.values[:early])
        novelty = sum(value not in known for value in self.values[early:]) / (len(self.values) - early)
        is_varied = self.distinct > min(100, max(10, len(self.values) / 2))
        return self.distinct > 1_000 or (is_varied and novelty > 0.03)

    def follows_from(self, other: Series) -> bool:
        """Whether each value of `other` always comes with the same value of this column, or with none."""
        pairs = {pair for pair in zip(other, self.cells, strict=True) if pair[1] is not None}
        return len(pairs) == len({key for key, _ in pairs})


def columns_of(events: Sequence[dict[str, Any]]) -> list[Column]:
    """A column for each path that has a value somewhere, in the order met."""
    cells: dict[Steps, list[Any]] = {}
    for number, event in enumerate(events):
        for steps, cell in _cells(event):
            if (column := cells.get(steps)) is None:
                if len(cells) >= MAX_COLUMNS or not _can_be_spelt(steps):
                    continue
                column = cells[steps] = [None] * len(events)
            column[number] = cell
    return [Column(steps, column) for steps, column in cells.items()]


def threads(keys: Iterable[Hashable], series: Sequence[Any]) -> list[list[Any]]:
    """The values of a series, in one list for each key. Absent values are left out."""
    grouped: defaultdict[Hashable, list[Any]] = defaultdict(list)
    for key, value in zip(keys, series, strict=True):
        if value is not None:
            grouped[key].append(value)
    return list(grouped.values())


def rising_share(runs: Iterable[list[Any]], lag: int = 1) -> float:
    """How often a value is at least the one `lag` places before it."""
    rises = [a <= b for run in runs for a, b in zip(run, run[lag:], strict=False)]
    return sum(rises) / len(rises) if rises else 0


def _cells(event: dict[str, Any]) -> Iterator[tuple[Steps, Any]]:
    for steps, value in leaves(event):
        if type(value) is not list:
            if (cell := _cell(value)) is not None:
                yield steps, cell
        elif value and type(value[0]) is dict:
            for inner, first in leaves(value[0]):
                if type(first) in (int, float) and not _is_identifier(inner[-1]):
                    yield (*steps, 0, *inner), _cell(first)
                elif type(first) is not list:
                    yield from _set_cell((*steps, ..., *inner), find(value, (..., *inner)))
        elif value and all(type(item) in (int, float) for item in value) and len(value) <= 3:
            yield from (((*steps, position), _cell(item)) for position, item in enumerate(value))
        else:
            yield from _set_cell((*steps, ...), value)


def _set_cell(steps: Steps, items: list[Any]) -> Iterator[tuple[Steps, Any]]:
    if items and not any(type(item) in (list, dict) for item in items):
        yield steps, frozenset(items)


def _cell(value: Any) -> Any:
    """A scalar as a mapping would read it. Booleans become text, since `True == 1`."""
    if type(value) is str:
        return _text_cell(value)
    if type(value) is bool:
        return str(value).lower()
    if type(value) is int and value.bit_length() >= 64:
        return hex(value)
    return values.number(value, "") if type(value) is float else value


@lru_cache(maxsize=4096)
def _text_cell(text: str) -> Any:
    return (text or None) if (number := values.parse_numeral(text)) is None else _cell(number)


@lru_cache(maxsize=1024)
def _is_identifier(key: str) -> bool:
    return not words(key).isdisjoint(_IDENTIFIER_WORDS)


def _can_be_spelt(steps: Steps) -> bool:
    try:
        return parse_path(spell_path(steps)) == steps
    except ValueError:
        return False
