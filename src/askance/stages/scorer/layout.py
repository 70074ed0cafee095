"""Rebuilds a run's state, and a reference's, from the stored form."""

from librt.vecs import vec
from mypy_extensions import i64

from askance.scoring.change import layout as charts
from askance.scoring.change.episodes import Episode, Episodes
from askance.scoring.change.pacing import Baselines, Tempo
from askance.scoring.change.sheet import Sheet
from askance.scoring.change.subject import Subject
from askance.scoring.change.watch import Watch
from askance.scoring.counts import Context
from askance.scoring.model import Model
from askance.scoring.pmi import Pairs
from askance.scoring.profile import Profile
from askance.scoring.rarities import Rarities
from askance.scoring.rates import Rate, Rates
from askance.scoring.storing import list_of, map_of, object_of
from askance.scoring.triples import Triples
from askance.stages.scorer.clock import Clock
from askance.stages.scorer.state import RunState

_context = object_of(Context)
load_model = object_of(
    Model,
    patterns=_context,
    profiles=map_of(object_of(Profile, properties=map_of(_context), pairs=object_of(Pairs))),
    transitions=map_of(_context),
    triples=object_of(Triples, cells=vec[i64]),
    cases=map_of(tuple),
    pending_pairs=list_of(tuple),
)

load_watch = object_of(
    Watch,
    patterns=charts.load_shares,
    sheets=map_of(object_of(Sheet, gauges=charts.load_gauges)),
    tempo=object_of(Tempo, amounts=charts.load_amounts),
    baselines=object_of(Baselines, charts=map_of(charts.load_chart)),
)

load_run = object_of(
    RunState,
    model=load_model,
    rarities=object_of(Rarities, at_or_above=vec[float]),
    watch=load_watch,
    episodes=object_of(Episodes, open=list_of(object_of(Episode, subject=Subject._make))),
    rates=object_of(Rates, patterns=map_of(object_of(Rate))),
    clock=object_of(Clock),
    highlighted=list_of(tuple),
)
