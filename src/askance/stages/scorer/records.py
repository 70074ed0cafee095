"""The scorer's output records. Each is keyed by its sim, and `None` means "not enough data yet"."""

from typing import Annotated, Literal

from msgspec import Meta, Raw, Struct

from askance.scoring.categories import Property
from askance.scoring.change.subject import Aspect
from askance.settings.scoring import AlertKind

Timestamp = Annotated[int, Meta(description="Epoch milliseconds, from the input record.")]
Sim = Annotated[str, Meta(description="The run.")]
Seq = Annotated[int, Meta(description="The event's place in its run, from 0.")]
Id = Annotated[str | None, Meta(description="The event's own id.")]
Tick = Annotated[int | float | None, Meta(description="Simulation time, as the event gave it.")]
WindowNumber = Annotated[int, Meta(description="The window's place in its run, from 0.")]
PatternBits = Annotated[
    float | None,
    Meta(description="-log2(observed / baseline): positive if the pattern has lately been scarce."),
]

Status = Literal["learning", "healthy", "alerting", "ended"]


class Score(Struct, gc=False):
    """One event, scored against its run as it stood when the last window closed."""

    ts: Timestamp
    sim: Sim
    seq: Seq
    id: Id
    tick: Tick
    window: WindowNumber
    pattern: str
    case: str | None
    properties: dict[str, Property]
    late: Annotated[bool, Meta(description="Its tick lay outside the open window, where it was counted.")]
    pattern_bits: PatternBits
    stu_score: Annotated[
        float, Meta(description="How common its properties are. Lower is rarer, except under tf_idf.")
    ]
    transition_bits: Annotated[
        float, Meta(description="-log2 P(pattern | the case's previous pattern), or 0 with nothing to go by.")
    ]
    rarity_bits: Annotated[
        float, Meta(description="How much more surprising than usual it is. Sort by this.")
    ]
    one_in: Annotated[float | None, Meta(description="One recent event in this many was at least as rare.")]
    reason: Annotated[str, Meta(description="Its rarest part: in a few words, or a sentence in a highlight.")]


class Highlight(Score):
    """An event rarer than `scoring.highlight_one_in`. Healthy runs have them too."""

    property_frequencies: Annotated[
        list[tuple[str, float]], Meta(description='Each "name=value" with its frequency, rarest first.')
    ]
    event: Annotated[Raw, Meta(description="The input record's own JSON.")]


class Window(Struct, gc=False):
    """One pattern in one closed window. The last four fields describe the whole run."""

    ts: Timestamp
    sim: Sim
    window: WindowNumber
    span: Annotated[
        int, Meta(description="Windows covered: this and any empty ones after it. 0 only marks a run's end.")
    ]
    pattern: str
    count: int
    expected: Annotated[float | None, Meta(description="The count that the baseline predicted.")]
    pattern_bits: PatternBits
    events: Annotated[int, Meta(description="Events of all patterns in the window.")]
    seq: Annotated[int, Meta(description="Events in the run so far.")]
    tick: Tick
    status: Status


class Alert(Struct, gc=False):
    """The start or the end of a change that needs a person."""

    ts: Timestamp
    sim: Sim
    episode: Annotated[str, Meta(description="Joins an open record to its closed one. Unique in a run.")]
    state: Literal["open", "closed"]
    kind: AlertKind
    aspect: Annotated[Aspect, Meta(description="What was measured.")]
    pattern: str | None
    property: str | None
    value: str | None
    previous: Annotated[str | None, Meta(description="For a transition, the pattern that came before.")]
    observed: Annotated[
        float | None,
        Meta(description="A count, a typical value of a number, a share in `differs`, or a stall's seconds."),
    ]
    expected: Annotated[float | None, Meta(description="What was usual, in the same unit.")]
    reason: Annotated[str, Meta(description="The whole story in a sentence.")]
    seq: Annotated[int, Meta(description="The run's latest event when this was raised.")]
    id: Id
    tick: Tick
