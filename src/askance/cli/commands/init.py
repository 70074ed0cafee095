from pathlib import Path
from typing import Annotated

import typer

from askance.cli.options import Config
from askance.errors import AskanceError


def init(
    sample: Annotated[
        Path | None, typer.Argument(help="Your events as JSON Lines, JSON or CSV; - for standard input.")
    ] = None,
    topic: Annotated[
        str | None, typer.Option(metavar="NAME", help="Sample this Kafka topic instead of a file.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="FILE", help="The file to create (askance.toml); - only prints."),
    ] = None,
    config: Config = None,
) -> None:
    """Propose a commented config from a sample of your own events. Overwrites nothing."""
    import shlex

    from askance.cli.config_text import config_text
    from askance.cli.reading import Reading
    from askance.cli.sampling import check_sample, sample_file, sample_topic
    from askance.cli.terminal import plain
    from askance.events.files import display_name
    from askance.events.proposal import Choice, propose
    from askance.settings.loading import DEFAULT_FILE, load_settings

    if (sample is None) == (topic is None):
        raise AskanceError("Give either a file of your events or --topic NAME.")
    out = out or config or DEFAULT_FILE
    if str(out) != "-" and out.exists():
        raise AskanceError(f"{out} exists already. Name a new file with --out, or only print with --out -.")
    with Reading() as reading:
        tables, partitions = {}, 1
        if sample:
            origin, events = display_name(sample), sample_file(sample, reading)
        elif topic:
            settings = load_settings(None if config == out else config)
            origin, servers = f"the topic {topic}", settings.kafka.bootstrap_servers
            events, partitions = sample_topic(settings, topic, reading)
            tables = {
                "kafka": [Choice("bootstrap_servers", servers, "where the sample is from")],
                "topics": [Choice("events", topic, "read as it is")],
            }
        check_sample(events, origin)
        text = config_text(propose(events, partitions), f"{len(events):,} events of {origin}", tables)
        if str(out) == "-":
            print(text, end="")
            return
        _create(out, text)
        next_step = ["askance", *(["replay", str(sample)] if sample else ["worker"])]
        next_step += [] if out == DEFAULT_FILE else ["--config", str(out)]
        print(text, plain(f"Wrote this to {out}. Next: {shlex.join(next_step)}"), sep="\n")


def _create(path: Path, text: str) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise AskanceError(f"Cannot write {path}: {error.strerror}") from None
