"""Which agents there are, and what each one reads, runs and writes."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from askance.events.record import Record
from askance.settings import Settings
from askance.settings.kafka import Role
from askance.stages.names import AgentName
from askance.stages.outbox import Outbox
from askance.stages.stage import Stage


class Agent(NamedTuple):
    name: AgentName
    source: Role
    outputs: tuple[Role, ...]
    build: Callable[[Outbox, int], Stage]
    """Makes the stage for one partition, given how many the source has."""
    follow_rules: Callable[[Record], None] | None = None
    """Takes every record of the `rules` topic, if the stage needs them."""
    identity: Mapping[str, object] = {}
    """The settings, by name and as JSON values, that must not change under saved state."""


def source_of(settings: Settings, name: AgentName) -> Role:
    sources: dict[AgentName, Role] = {
        "scorer": "events-by-sim" if settings.events.repartition else "events",
        "labeller": "records",
        "ranker": "heldout",
        "rekeyer": "events",
    }
    return sources[name]


def make_agent(settings: Settings, name: AgentName) -> Agent:
    """Loads only the code that this agent runs."""
    source = source_of(settings, name)
    if name == "scorer":
        from askance.stages import scorer

        return Agent(
            name,
            source,
            tuple(scorer.OUTPUTS),
            lambda out, count: scorer.Scorer(settings, out, count),
            identity=settings.events.identity() | settings.scoring.identity(),
        )
    if name == "rekeyer":
        from askance.stages.rekeyer import Rekeyer

        return Agent(name, source, ("events-by-sim",), lambda out, _: Rekeyer(settings, out))

    from askance.stages import labeller, ranker, rulebook

    book = rulebook.RuleBook(settings)
    stage, outputs = (
        (labeller.Labeller, labeller.OUTPUTS) if name == "labeller" else (ranker.Ranker, ranker.OUTPUTS)
    )
    return Agent(name, source, tuple(outputs), lambda out, _: stage(settings, book, out), book.follow)
