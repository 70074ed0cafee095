"""Decides whether restored state may be used. Each refusal names the way out."""

from collections.abc import Mapping

from askance.cluster import changelog
from askance.cluster.changelog import Checkpoint
from askance.errors import AskanceError
from askance.settings.changes import describe_changes
from askance.stages.agents import Agent
from askance.stages.packing import check_format
from askance.stages.runner import Runner
from askance.stages.stage import Rows


class Damaged(AskanceError):
    def __init__(self, agent: str, partition: int, how: str) -> None:
        super().__init__(
            f"The {agent}'s state for partition {partition} {how}. `askance reset {agent} --keep-state` goes "
            f"on with the other partitions' state; `askance reset {agent}` builds it all again."
        )


def verified(stored: Rows, agent: str, partition: int) -> tuple[Checkpoint | None, Rows]:
    """The checkpoint and the stage's rows, if they are what was saved. No checkpoint means no rows."""
    checkpoint, rows = changelog.split(stored)
    if checkpoint:
        check_format(checkpoint.format)
    if changelog.checksum(rows) != (checkpoint.checksum if checkpoint else 0):
        raise Damaged(
            agent, partition, "is not what was saved: rows are missing from its changelog, or changed"
        )
    return checkpoint, rows


def restored(agent: Agent, partitions: int, rows: Rows) -> Runner:
    """A runner that goes on from these rows. Rows that cannot be read would fail at every restart."""
    try:
        return Runner(lambda outbox: agent.build(outbox, partitions), agent.outputs, rows)
    except (AskanceError, MemoryError):
        raise
    except Exception as error:
        raise AskanceError(
            f"The {agent.name}'s state cannot be read ({type(error).__name__}: {error}). "
            f"`askance reset {agent.name}` builds it again."
        ) from None


def check_source(checkpoint: Checkpoint, source_id: str, topic: str, agent: str) -> None:
    if checkpoint.source_id != source_id:
        raise AskanceError(
            f"{topic} has been deleted and made anew since the {agent} last read it. "
            f"`askance reset {agent}` reads the new one afresh; with `--keep-state`, its runs go on."
        )


def check_identity(saved: Mapping[str, object], current: Mapping[str, object], agent: str) -> None:
    if changes := describe_changes(saved, current):
        raise AskanceError(
            f"The {agent}'s state was saved under other settings: {changes}. Change that back to "
            f"keep the state, or run `askance reset {agent}` or choose another app_id to start afresh."
        )
