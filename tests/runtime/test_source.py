import asyncio
from types import SimpleNamespace

import faust
import pytest
from aiokafka import TopicPartition

from askance.runtime.plan import prepare
from askance.runtime.source import Source


@pytest.mark.fault
def test_partitions_may_be_taken_away_as_soon_as_they_are_given(app):
    [job] = prepare(app.settings, ["scorer"])
    app.send("events", [b"one"], key=lambda _: None)
    topic = app.settings.topic("events")
    tasks = [SimpleNamespace(source=TopicPartition(topic, n), next_offset=0) for n in range(job.partitions)]

    async def read():
        source = Source(faust.App("unused"), job)
        await source.connect()
        for turns in (10, 0, 1, 2, 3):
            source.read_for(tasks)
            for _ in range(turns):
                await asyncio.sleep(0)
            source.read_for([])
            await asyncio.sleep(0.1)
        source.read_for(tasks)
        try:
            return await source.consumer.getone()
        finally:
            await source.consumer.stop()

    assert asyncio.run(read()).value == b"one"
