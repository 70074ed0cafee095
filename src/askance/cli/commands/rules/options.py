"""Arguments that several `rules` commands take."""

from pathlib import Path
from typing import Annotated

import typer

RuleFile = Annotated[Path, typer.Argument(metavar="RULES", help="A TOML rule file, or RuleChef's JSON.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would change, and stop.")]
