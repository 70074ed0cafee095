from typing import Annotated

import typer

from askance.cli.options import Config
from askance.errors import AskanceError


def tail(
    topic: Annotated[str, typer.Argument(help="scores, alerts, labels, dead-letters and so on.")],
    from_start: Annotated[bool, typer.Option("--from-start", help="Begin with the oldest record.")] = False,
    follow: Annotated[
        bool, typer.Option(help="Wait for new records, or print what is there and stop.")
    ] = True,
    config: Config = None,
) -> None:
    """Print a topic's committed records. A terminal gets a table, and a pipe JSON Lines."""
    import msgspec

    from askance.cli.printing import printer
    from askance.cli.stopping import until_stopped
    from askance.cluster import dead_letters
    from askance.cluster.reading import read_topic
    from askance.settings import load_settings
    from askance.settings.kafka import ROLES

    settings = load_settings(config)
    role = next((role for role in ROLES if topic in (role, settings.topic(role))), None)
    if role is None:
        raise AskanceError(f"There is no topic {topic}. There are: {', '.join(ROLES)}.")
    # With nothing new to wait for, starting at the end would always print nothing.
    last = 0 if follow and not from_start else None
    print_records = printer(role)
    with until_stopped():
        for batch in read_topic(settings.kafka, settings.topic(role), last=last, follow=follow):
            if role == "dead-letters":
                print_records([msgspec.json.encode(dead_letters.view(record)) for record in batch.records])
            else:
                print_records([record.value for record in batch.records if record.value])
