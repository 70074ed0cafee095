"""Arguments that several `rules` commands take."""

from pathlib import Path
from typing import Annotated

import typer

from askance.errors import AskanceError

RuleFile = Annotated[Path, typer.Argument(metavar="RULES", help="A TOML rule file, or RuleChef's JSON.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would change, and stop.")]


def check_order(rule_file: Path, records: Path) -> None:
    """Swapped arguments would otherwise be reported as a syntax error in the records."""
    if records.suffix == ".toml" and rule_file.suffix != ".toml":
        raise AskanceError(f"The rule file comes first: give {records}, and then {rule_file}.")
