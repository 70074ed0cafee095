"""Rebuilds charts from their stored form."""

from askance.scoring.change.amounts import Amounts
from askance.scoring.change.chart import Chart, Excursion
from askance.scoring.change.gauges import Gauges
from askance.scoring.change.shares import ShareChart, Shares
from askance.scoring.storing import map_of, object_of

_excursions = map_of(object_of(Excursion))
load_chart = object_of(Chart, excursions=_excursions)
load_shares = object_of(Shares, charts=map_of(object_of(ShareChart, excursions=_excursions)))
load_amounts = object_of(Amounts, chart=load_chart)
load_gauges = object_of(
    Gauges, previous=load_shares, names=load_shares, values=map_of(load_shares), numbers=map_of(load_amounts)
)
