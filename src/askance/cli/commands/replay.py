from pathlib import Path
from typing import Annotated, Literal

import typer

from askance.cli.options import Config


def replay(
    file: Annotated[Path, typer.Argument(help="Events as JSON Lines, JSON or CSV; - for standard input.")],
    show: Annotated[
        Literal["alerts", "highlights", "scores", "windows"], typer.Option(help="The output to print.")
    ] = "alerts",
    reference: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Healthy runs to judge by, from `askance learn`.")
    ] = None,
    config: Config = None,
) -> None:
    """Score the events in a file, with no broker."""
    from askance.cli.printing import printer
    from askance.cli.reading import Reading
    from askance.cli.replaying import replay_file
    from askance.cli.summary import Summary
    from askance.cli.terminal import complain
    from askance.settings import load_settings
    from askance.stages.replay import Replay, with_reference

    settings = with_reference(load_settings(config), reference)
    scorer, summary = Replay(settings, {show, *Summary.OUTPUTS}), Summary()
    print_records = printer(show)
    with Reading(settings.events.paths()) as reading:
        for cut in replay_file(scorer, file, reading):
            print_records([value for _, value in cut.outputs[show] if value])
            summary.add(cut)
        summary.print(scorer.records, has_reference=settings.scoring.reference is not None)
        for finding in scorer.unseen.findings():
            complain(finding)
