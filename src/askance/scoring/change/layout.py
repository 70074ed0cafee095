"""The stored form of charts."""

from typing import Final

from askance.scoring.change.amounts import Amounts
from askance.scoring.change.chart import Chart, Excursion
from askance.scoring.change.gauges import Gauges
from askance.scoring.change.shares import ShareChart, Shares
from askance.scoring.storing import Form, MapOf, Object

_EXCURSIONS: Final = MapOf(Object(Excursion))
CHART: Final[Form[Chart]] = Object(Chart, excursions=_EXCURSIONS)
SHARES: Final[Form[Shares]] = Object(Shares, charts=MapOf(Object(ShareChart, excursions=_EXCURSIONS)))
AMOUNTS: Final[Form[Amounts]] = Object(Amounts, chart=CHART)
GAUGES: Final[Form[Gauges]] = Object(
    Gauges, previous=SHARES, names=SHARES, values=MapOf(SHARES), numbers=MapOf(AMOUNTS)
)
