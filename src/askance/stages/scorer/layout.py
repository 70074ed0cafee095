"""The stored form of a run's state, and of a reference's."""

from librt.vecs import vec
from mypy_extensions import i64

from askance.scoring.change import layout as charts
from askance.scoring.change.episodes import Episode, Episodes
from askance.scoring.change.pacing import Baselines, Tempo
from askance.scoring.change.sheet import Sheet
from askance.scoring.change.subject import Subject
from askance.scoring.change.watch import Watch
from askance.scoring.context import Context
from askance.scoring.model import Model
from askance.scoring.pmi import Pairs
from askance.scoring.profile import Profile
from askance.scoring.rarities import Rarities
from askance.scoring.rates import Rate, Rates
from askance.scoring.storing import Form, MapOf, Object, list_of
from askance.scoring.triples import Triples
from askance.stages.scorer.clock import Clock
from askance.stages.scorer.state import RunState

_CELLS, _TUPLE = Form(vec[i64]), Form(tuple)
_CONTEXT: Form[Context] = Object(Context, cells=_CELLS)

MODEL: Form[Model] = Object(
    Model,
    patterns=_CONTEXT,
    profiles=MapOf(Object(Profile, properties=MapOf(_CONTEXT), pairs=Object(Pairs))),
    transitions=MapOf(_CONTEXT),
    triples=Object(Triples, cells=_CELLS, pending=_CELLS),
    cases=MapOf(_TUPLE),
    pending_keys=_CELLS,
    pending_pairs=list_of(_TUPLE),
)

WATCH: Form[Watch] = Object(
    Watch,
    patterns=charts.SHARES,
    sheets=MapOf(Object(Sheet, gauges=charts.GAUGES)),
    tempo=Object(Tempo, amounts=charts.AMOUNTS),
    baselines=Object(Baselines, charts=MapOf(charts.CHART)),
)

RUN: Form[RunState] = Object(
    RunState,
    model=MODEL,
    rarities=Object(Rarities, at_or_above=Form(vec[float])),
    watch=WATCH,
    episodes=Object(Episodes, open=list_of(Object(Episode, subject=Form(Subject._make)))),
    rates=Object(Rates, patterns=MapOf(Object(Rate))),
    clock=Object(Clock),
    highlighted=list_of(_TUPLE),
)
