from pathlib import Path
from typing import Annotated, Literal

import typer

from askance.cli.options import Config


def send(
    file: Annotated[Path, typer.Argument(help="JSON Lines, JSON or CSV; - for standard input.")],
    to: Annotated[Literal["events", "records", "heldout"], typer.Option(help="The topic.")] = "events",
    keep_open: Annotated[bool, typer.Option("--keep-open", help="Do not end the file's runs.")] = False,
    config: Config = None,
) -> None:
    """Send a file to a topic, keyed rightly. The topic is created if it is missing."""
    import sys

    from askance.cli.reading import Reading
    from askance.cluster.keying import keying_for
    from askance.cluster.sender import Sender
    from askance.settings import load_settings

    settings = load_settings(config)
    keying = keying_for(settings, to)
    with Reading(keying.fields) as reading:
        with Sender(settings, to) as sender:
            sendings = reading.each(file, lambda record: keying.send(sender, None, record.value or b""))
            sent = sum(1 for _ in sendings)
            if not keep_open:
                keying.end_open_runs(sender)
        print(f"Sent {sent:,} to {settings.topic(to)}.", file=sys.stderr)
