from pathlib import Path
from typing import Annotated

import typer

from askance.cli.options import Config
from askance.errors import AskanceError

EXIT_CODES = {"different": 1, "unjudged": 3}


def compare(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Events of finished runs; - for standard input.")
    ],
    reference: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Healthy runs to judge by, from `askance learn`.")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a report with a plot for each difference.")
    ] = None,
    config: Config = None,
) -> None:
    """Say how finished runs differ from healthy ones. Exits 0 if the same, 1 if not, 3 if it cannot tell."""
    from tempfile import TemporaryFile

    from askance.cli.comparison import as_text, write_html
    from askance.cli.overwriting import check_replaceable
    from askance.cli.printing import print_json
    from askance.cli.reading import Reading
    from askance.cli.recording import record_files
    from askance.settings import load_settings
    from askance.stages.scorer.recordings import Recordings
    from askance.stages.scorer.reference import load_reference
    from askance.stages.scorer.verdicts import compare_runs

    if html:
        check_replaceable(html, "--html", "HTML page", rb"(?i)^<!doctype html")
    settings = load_settings(config)
    if (reference := reference or settings.scoring.reference) is None:
        raise AskanceError("Give --reference, or set scoring.reference. `askance learn` makes one.")
    edition = load_reference(reference, settings)
    with TemporaryFile() as scratch, Reading(settings.events.paths()) as reading:
        recordings = Recordings(scratch)
        record_files(recordings, files, reading, settings)
        comparison = compare_runs(recordings, edition, settings)
        if html:
            write_html(comparison, html)
        if json:
            print_json(comparison)
        else:
            print(as_text(comparison))
        if comparison.verdict in EXIT_CODES:
            raise typer.Exit(EXIT_CODES[comparison.verdict])
