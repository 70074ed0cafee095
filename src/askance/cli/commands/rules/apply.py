"""`askance rules apply`."""

from pathlib import Path
from typing import Annotated

import typer

from askance.cli.commands.rules.options import RuleFile, check_order
from askance.cli.options import Config


def apply(
    rule_file: RuleFile,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Records or examples; - for standard input.")],
    explain: Annotated[
        bool, typer.Option("--explain", help="List every rule that fired, and why one won.")
    ] = False,
    config: Config = None,
) -> None:
    """Label the records of a file, with no broker."""
    from askance.cli.commands.rules.applying import apply_to_file
    from askance.settings import load_settings
    from askance.stages.rulebook import read_rule_file

    check_order(rule_file, file)
    apply_to_file(read_rule_file(load_settings(config).rules, rule_file), file, explain)
