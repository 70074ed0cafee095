"""One agent as a Faust app: a source, a changelog table and a consumer group."""

from collections.abc import AsyncIterable

import faust
from faust import stores
from faust.transport import drivers

from askance.cluster.connection import tls_context
from askance.cluster.topics import changelog_for, group_of
from askance.runtime.owner import Owner
from askance.runtime.plan import Job
from askance.runtime.source import Batch, Source
from askance.runtime.store import ReplicaStore
from askance.runtime.transport import Transport
from askance.settings.kafka import KafkaSettings

CHECKPOINT_SECONDS = 0.05
GROUP_TIMEOUT_SECONDS = 6.0


class AgentApp(faust.App):
    """Build it in the event loop and run it with `start`. `faust worker` would serve the table to anyone."""

    def __init__(self, job: Job) -> None:
        drivers.TRANSPORTS.aliases["askance"] = f"{Transport.__module__}:{Transport.__name__}"
        stores.STORES.aliases["askance"] = f"{ReplicaStore.__module__}:{ReplicaStore.__name__}"
        kafka = job.settings.kafka
        super().__init__(
            group_of(job.settings, job.agent),
            broker=[f"askance://{server}" for server in kafka.servers],
            broker_client_id="askance",
            broker_credentials=_credentials(kafka),
            broker_commit_interval=CHECKPOINT_SECONDS,
            broker_session_timeout=GROUP_TIMEOUT_SECONDS,
            broker_heartbeat_interval=GROUP_TIMEOUT_SECONDS / 6,
            broker_max_poll_interval=1e6,  # Faust polls only while it recovers. We have our own watchdog.
            env_prefix="ASKANCE_FAUST_",  # Or a stray BROKER_URL would beat our settings.
            processing_guarantee="exactly_once",
            stream_recovery_delay=0,
            table_standby_replicas=0,
            topic_allow_declare=False,
            topic_disable_leader=True,
            web_enabled=False,
        )
        self.in_worker = True  # Without it, Faust quietly turns transactions off.
        changelog = self.topic(
            changelog_for(job.settings, job.agent).name, value_serializer="raw", acks=False
        )
        table = self.Table("state", store="askance://replicas", changelog_topic=changelog)
        source = Source(self, job)
        self.owner = Owner(job, source, table.data, self._rejoin)

        @self.agent(source, name=job.agent)
        async def agent(batches: AsyncIterable[Batch]) -> None:
            # It never yields: Faust would send that to any topic that a record's header names.
            async for batch in batches:
                await self.owner.process(batch)

    async def on_first_start(self) -> None:
        """Faust would make folders for a store on disk here."""

    async def _rejoin(self) -> None:
        await self.consumer.subscribe(self.tables.changelog_topics)


def _credentials(kafka: KafkaSettings) -> faust.SASLCredentials | faust.SSLCredentials | None:
    context = tls_context(kafka)
    if kafka.password is None:
        return context and faust.SSLCredentials(context)
    return faust.SASLCredentials(
        username=kafka.username,
        password=kafka.password.get_secret_value(),
        mechanism=kafka.sasl_mechanism,
        ssl_context=context,
    )
