"""Makes the choices in turn, since each rests on those before it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from askance.errors import BadRecord
from askance.events import values
from askance.events.envelope import Envelope
from askance.events.proposal import patterns, runs
from askance.events.proposal.choice import Choice, Proposal
from askance.events.proposal.columns import Column, Series, columns_of
from askance.events.proposal.properties import Context, choose_properties


class Sampled(NamedTuple):
    key: str | None
    event: dict[str, Any]
    partition: int = 0


def propose(sample: Sequence[Sampled], partitions: int = 1) -> Proposal:
    """The settings that suit a sample of at least one event, from a file or a topic of so many partitions."""
    proposer = _Proposer(sample, partitions)
    return proposer.for_envelope() if _is_envelope(sample) else proposer.for_own_shape()


def _is_envelope(sample: Sequence[Sampled]) -> bool:
    fields = {field for sampled in sample for field in sampled.event}
    return "pattern" in fields and ("properties" in fields or fields <= set(Envelope.__struct_fields__))


class _Proposer:
    def __init__(self, sample: Sequence[Sampled], partitions: int) -> None:
        self._keys = [sampled.key for sampled in sample]
        self._origins = [sampled.partition for sampled in sample]
        self._partitions = partitions
        self._unused = columns_of([sampled.event for sampled in sample])
        self._choices: dict[str, Choice] = {}

    def for_envelope(self) -> Proposal:
        columns = {column.path: column for column in self._unused}
        sim, tick = columns.get("sim"), columns.get("tick")
        sims = sim.cells if sim else self._keys
        self._add(Choice("pattern", None, "these events are in Askance's own envelope, and need no mapping"))
        self._check_keys(sims)
        window = self._window(tick if tick and (tick.times or tick.is_numeric) else None, sims)
        return Proposal(list(self._choices.values()), scoring=[window])

    def for_own_shape(self) -> Proposal:
        sims = self._choose_sim()
        tick = self._take(*runs.find_tick(self._unused, self._lanes(sims)))
        fields = self._take_pattern(*patterns.find_pattern(self._unused))
        case = self._take(*patterns.find_case(self._unused, sims, self._joined(fields)))
        cases = list(zip(sims, case.cells, strict=True)) if case else sims
        if len(fields) == 1 and (finer := patterns.find_second_field(fields[0], self._unused, cases)):
            fields = self._take_pattern(*finer)
        self._choose_id(sims)
        self._choose_ends(sims, self._joined(fields))
        self._check_keys(sims)
        context = Context(self._lanes(sims), self._joined(fields), cases)
        chosen, left_out = choose_properties(self._unused, context)
        return Proposal(list(self._choices.values()), chosen, left_out, [self._window(tick, sims)])

    def _choose_sim(self) -> Series:
        if column := self._take(*runs.find_sim(self._unused)):
            return column.cells
        keys = set(self._keys)
        if None not in keys and len(keys) * runs.EVENTS_A_WINDOW <= len(self._keys):
            self._add(Choice("sim", None, "no field names a run, so each Kafka key is taken as one", True))
            return self._keys
        return ["all"] * len(self._keys)

    def _choose_id(self, sims: Series) -> None:
        for column in self._unused:
            is_named = column.can_name and (column.is_named_as_id or column.is_named({"seq", "sequence"}))
            if is_named and len(set(zip(sims, column.cells, strict=True))) == len(sims) > 1:
                self._take(column, Choice("id", column.path, "differs for each event; outputs repeat it"))
                return

    def _choose_ends(self, sims: Series, joined: Series) -> None:
        if not self._is_scattered(sims) and (last := patterns.find_last_patterns(sims, joined)):
            self._add(Choice("ends_on", last, "seen only as the last event of a run"))

    def _check_keys(self, sims: Series) -> None:
        with suppress(BadRecord):
            pairs = set(zip(self._keys, sims, strict=True))
            if self._partitions == 1 or all(key and key == values.name(sim, "sim") for key, sim in pairs):
                return
        reason = f"the topic's {self._partitions} partitions are not keyed by run"
        self._add(Choice("repartition", True, reason))

    def _window(self, tick: Column | None, sims: Series) -> Choice:
        if self._is_scattered(sims):
            reason = "ticks from several partitions come out of order"
            return Choice("window_events", runs.EVENTS_A_WINDOW, reason)
        if tick and tick.times:
            return runs.choose_window(tick.times, sims, "seconds; ")
        return runs.choose_window(tick.cells if tick else None, sims)

    def _lanes(self, sims: Series) -> Series:
        """Events keep their order only within one run on one partition."""
        return list(zip(sims, self._origins, strict=True))

    def _is_scattered(self, sims: Series) -> bool:
        return len(set(self._lanes(sims))) > len(set(sims))

    def _joined(self, fields: list[Column]) -> Series:
        """Each event's pattern, as the mapping will spell it."""
        rows = zip(self._keys, *(column.cells for column in fields), strict=True)
        return [":".join(str(cell) for cell in row[1:] if cell is not None) for row in rows]

    def _take(self, column: Column | None, choice: Choice) -> Column | None:
        self._add(choice)
        if column:
            self._unused = [other for other in self._unused if other.steps != column.steps]
        return column

    def _take_pattern(self, fields: list[Column], choice: Choice) -> list[Column]:
        self._add(choice)
        self._unused = [column for column in self._unused if column not in fields]
        return fields

    def _add(self, choice: Choice) -> None:
        self._choices[choice.name] = choice
