from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from askance.cli.options import Config
from askance.errors import AskanceError

if TYPE_CHECKING:
    from askance.cli.reading import Reading
    from askance.dashboard import Board
    from askance.settings import Settings


def dashboard(
    host: Annotated[
        str, typer.Option(help="Where to listen. Any address but loopback needs ASKANCE_DASHBOARD__TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="The port; 8642, or any free one if that is taken.")
    ] = None,
    replay: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Score this file of events and show it, with no broker."),
    ] = None,
    reference: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With --replay: healthy runs to judge by.")
    ] = None,
    config: Config = None,
) -> None:
    """Serve a live page of runs, alerts, rules and health."""
    import logging
    import threading

    from askance.cli.reading import Reading
    from askance.cli.stopping import until_stopped
    from askance.dashboard import serve
    from askance.dashboard.hosting import check_exposure
    from askance.settings import load_settings

    if reference and not replay:
        raise AskanceError("--reference needs --replay. For live runs, set scoring.reference for the worker.")
    settings = load_settings(config)
    check_exposure(settings, host)
    logging.getLogger("askance").addHandler(logging.StreamHandler())
    with Reading(settings.events.paths()) as reading, until_stopped():
        recording = _recorded(replay, reference, settings, reading) if replay else None
        with serve(settings, host, port, recording=recording) as address:
            print(f"The dashboard is at {address} (Ctrl-C stops it).", flush=True)
            threading.Event().wait()


def _recorded(file: Path, reference: Path | None, settings: "Settings", reading: "Reading") -> "Board":
    from askance.cli.replaying import replay_file
    from askance.cli.terminal import complain
    from askance.dashboard import Board
    from askance.events.record import Record
    from askance.stages.replay import Replay, with_reference

    board, scorer = Board(), Replay(with_reference(settings, reference), ("windows", "alerts", "highlights"))
    for cut in replay_file(scorer, file, reading):
        for output, messages in cut.outputs.items():
            board.take(output, (Record(*message) for message in messages))
    for finding in scorer.unseen.findings():
        complain(finding)
    return board
