"""The stored form of charts."""

from typing import Any, Final

from askance.scoring.change.amounts import Amounts
from askance.scoring.change.chart import Chart, Excursion
from askance.scoring.change.gauges import Gauges
from askance.scoring.change.shares import ShareChart, Shares
from askance.scoring.storing import Form, MapOf, Object


class _ShareCharts(MapOf):
    """Most of a sheet's objects. They fold into one list: a value, its chart's fields, the next value..."""

    def fold(self, value: dict[str, ShareChart]) -> Any:
        flat: list[Any] = []
        for name, chart in value.items():
            excursions = _EXCURSIONS.fold(chart.excursions) if chart.excursions else None
            flat += [name, chart.looked_at, excursions, chart.grade, chart.count, chart.trials]
        return flat

    def load(self, stored: Any) -> Any:
        if isinstance(stored, dict):
            return super().load(stored)
        flat: list[Any] = stored
        charts: dict[str, ShareChart] = {}
        for at in range(0, len(flat), 6):
            # mypyc leaves a dataclass's `__init__` interpreted, and that would be most of the cost.
            chart = charts[flat[at]] = ShareChart.__new__(ShareChart)
            chart.looked_at = flat[at + 1]
            chart.excursions = None if flat[at + 2] is None else _EXCURSIONS.load(flat[at + 2])
            chart.grade, chart.count, chart.trials = flat[at + 3], flat[at + 4], flat[at + 5]
        return charts


_EXCURSIONS: Final = MapOf(Object(Excursion))
CHART: Final[Form[Chart]] = Object(Chart, excursions=_EXCURSIONS)
SHARES: Final[Form[Shares]] = Object(Shares, charts=_ShareCharts(Object(ShareChart, excursions=_EXCURSIONS)))
AMOUNTS: Final[Form[Amounts]] = Object(Amounts, chart=CHART)
GAUGES: Final[Form[Gauges]] = Object(
    Gauges, previous=SHARES, names=SHARES, values=MapOf(SHARES), numbers=MapOf(AMOUNTS)
)
