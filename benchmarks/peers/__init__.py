"""Askance's own stages on other stream processors, each given its best case.

The state stays in memory, and only the stage's journal rows go to the changelog. Restoring is left out.
"""

import sys

from askance.cluster.reading import committed
from askance.cluster.topics import changelog_for, group_of
from askance.memory import collect_seldom
from askance.settings import load_settings
from askance.stages import packing
from askance.stages.agents import make_agent
from askance.stages.outbox import Outbox


class Guest:
    """The agent that the command line names, with a stage for each partition."""

    def __init__(self):
        self.settings = settings = load_settings()
        agent = make_agent(settings, sys.argv[1])
        if agent.follow_rules:
            for record in committed(settings, "rules"):
                agent.follow_rules(record)
        self.source, self.group = settings.topic(agent.source), group_of(settings, agent.name)
        self.changelog = changelog_for(settings, agent.name).name
        self.outputs = [settings.topic(output) for output in agent.outputs]
        self._outboxes = [Outbox(agent.outputs) for _ in range(settings.kafka.partitions)]
        self.stages = [agent.build(outbox, len(self._outboxes)) for outbox in self._outboxes]
        self._rows = [{} for _ in self.stages]
        collect_seldom()

    def take_outputs(self, partition):
        for output, messages in self._outboxes[partition].take().items():
            if messages:
                yield self.settings.topic(output), messages

    def take_rows(self, partition):
        changes = packing.pack(self.stages[partition].changed_rows(), self._rows[partition])
        packing.apply(changes, self._rows[partition])
        return changes
