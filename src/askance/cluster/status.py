"""One look at a running app: its members, its lag and its latest dead letters."""

import asyncio
import time
from contextlib import aclosing

import msgspec
from kafka import KafkaAdminClient
from kafka.admin import OffsetSpec

from askance.cluster import dead_letters, lag
from askance.cluster.connection import admin_client
from askance.cluster.dead_letters import DeadLetterView
from askance.cluster.deployment import configured_agents
from askance.cluster.reading import committed, read_batches
from askance.cluster.rule_log import read_book
from askance.settings import Settings
from askance.stages.agents import source_of
from askance.stages.names import AgentName

DEAD_LETTER_DEPTH = 200
"""How many offsets back each partition of dead letters is read."""


class AgentStatus(msgspec.Struct):
    agent: AgentName
    members: list[str]
    """The host of each process."""
    lag: int
    lag_by_partition: list[int]
    lag_seconds: float
    """The age of the oldest record that waits."""


class Status(msgspec.Struct):
    agents: list[AgentStatus]
    rule_version: int | None
    dead_letters_last_hour: int
    """Exact unless there are very many. Then it counts offsets, and so their transactions' markers too."""
    dead_letters: list[DeadLetterView]
    """The latest, newest first."""


def look(settings: Settings) -> Status:
    """Blocks: keep it off an event loop."""
    hour_ago_ms = int(time.time() - 3600) * 1000
    names, letters = configured_agents(settings), _latest_dead_letters(settings)
    with admin_client(settings.kafka) as admin:
        agents = [_agent_status(admin, settings, name) for name in names]
        topic = settings.topic("dead-letters")
        ends = lag.offsets(admin, topic, OffsetSpec.LATEST)
        starts = lag.offsets(admin, topic, hour_ago_ms)
    unread = sum(max(0, ends[n] - DEAD_LETTER_DEPTH - start) for n, start in starts.items() if start >= 0)
    last_hour = unread + sum(letter.ts >= hour_ago_ms for letter in letters)
    return Status(agents, read_book(settings).version or None, last_hour, letters[:50])


def _agent_status(admin: KafkaAdminClient, settings: Settings, agent: AgentName) -> AgentStatus:
    positions = lag.positions(admin, settings, agent)
    lags = [position.lag for position in positions]
    waited = asyncio.run(_longest_wait(settings, agent, positions)) if any(lags) else 0
    return AgentStatus(agent, lag.members(admin, settings, agent), sum(lags), lags, waited)


def _latest_dead_letters(settings: Settings) -> list[DeadLetterView]:
    letters = map(dead_letters.view, committed(settings, "dead-letters", last=DEAD_LETTER_DEPTH))
    return sorted(letters, key=lambda letter: (letter.ts, letter.offset), reverse=True)


async def _longest_wait(settings: Settings, agent: AgentName, positions: list[lag.Position]) -> float:
    topic, now_ms = settings.topic(source_of(settings, agent)), time.time() * 1000

    async def waiting_since(position: lag.Position) -> float:
        only_this_partition = {position.partition: position.committed}
        async with aclosing(
            read_batches(settings.kafka, topic, last=0, offsets=only_this_partition)
        ) as batches:
            async for batch in batches:
                return batch.records[0].timestamp
        return now_ms

    oldest_ms = min([await waiting_since(position) for position in positions if position.lag])
    return round(max(0, now_ms - oldest_ms) / 1000, 1)
