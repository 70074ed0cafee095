from pathlib import Path
from typing import Annotated

import typer

from askance.cli.options import Config
from askance.errors import AskanceError


def learn(
    out: Annotated[Path, typer.Option(metavar="REFERENCE", help="The file to write.")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE...", help="Events of healthy runs; - for standard input."),
    ] = None,
    topic: Annotated[
        bool, typer.Option("--topic", help="Read the events topic, up to its present end.")
    ] = False,
    sim: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Learn only from this run. May be repeated.")
    ] = None,
    config: Config = None,
) -> None:
    """Build a reference from healthy runs, to judge later runs by."""
    from tempfile import TemporaryFile

    from askance.cli.overwriting import check_replaceable
    from askance.cli.reading import Reading
    from askance.cli.recording import record_files, record_topic
    from askance.settings import load_settings
    from askance.stages.scorer.learning import describe, learn_reference, write_reference
    from askance.stages.scorer.recordings import Recordings

    if bool(files) == topic:
        raise AskanceError("Give either the files of healthy runs, or --topic.")
    if any(file.resolve() == out.resolve() for file in files or ()):
        raise AskanceError(f"{out} is one of the files to learn from. Give --out another name.")
    check_replaceable(out, "--out", "reference", rb'"askance_reference"')
    settings = load_settings(config)
    with TemporaryFile() as scratch, Reading(settings.events.paths()) as reading:
        recordings = Recordings(scratch)
        if files:
            record_files(recordings, files, reading, settings)
        else:
            record_topic(recordings, settings)
        if sim:
            recordings.keep_only(sim)
        reference = learn_reference(recordings, settings)
        write_reference(reference, out.resolve() if out.is_symlink() else out)
        print(describe(reference))
