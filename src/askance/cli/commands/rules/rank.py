"""`askance rules rank`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from askance.cli.commands.rules.options import RuleFile, check_order
from askance.cli.options import AsJson, Config


def rank(
    rule_file: RuleFile,
    examples: Annotated[
        Path, typer.Argument(metavar="EXAMPLES", help="Labelled examples; - for standard input.")
    ],
    mode: Annotated[
        Literal["text", "exact", "partial"] | None,
        typer.Option(help="How spans are compared. The rule file's own mode, unless given."),
    ] = None,
    as_json: AsJson = False,
    config: Config = None,
) -> None:
    """Measure each rule on labelled examples, with no broker."""
    from askance.cli.commands.rules.ranking import rank_on_file
    from askance.settings import load_settings
    from askance.stages.rulebook import read_rule_file

    check_order(rule_file, examples)
    rules = read_rule_file(load_settings(config).rules, rule_file)
    rank_on_file(rules, examples, mode or rules.task.mode, as_json)
