"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

from askance.stages.names import AgentName

Config = Annotated[
    Path | None,
    typer.Option("--config", "-c", metavar="FILE", help="The config file; askance.toml if there is one."),
]
Agents = Annotated[list[AgentName] | None, typer.Argument(help="If none is named, all that are configured.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]
