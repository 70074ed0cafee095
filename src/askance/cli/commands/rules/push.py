"""`askance rules push` and `askance rules rollback`."""

from typing import Annotated

import typer

from askance.cli.commands.rules.options import DryRun, RuleFile
from askance.cli.options import Config


def push(rule_file: RuleFile, dry_run: DryRun = False, config: Config = None) -> None:
    """Check a rule file, show what it would change, and make it the running version."""
    from askance.cli.commands.rules.pushing import offer
    from askance.cluster.rule_log import prepare_push, read_book
    from askance.settings import load_settings
    from askance.stages.rulebook import read_rule_file

    settings = load_settings(config)
    rules = read_rule_file(settings.rules, rule_file)
    book = read_book(settings)
    offer(settings, book, prepare_push(book, rules, "push", rule_file.name), dry_run)


def rollback(
    version: Annotated[
        int, typer.Argument(metavar="VERSION", help="One that `askance rules history` lists.")
    ],
    dry_run: DryRun = False,
    config: Config = None,
) -> None:
    """Run an earlier version's rules, in its order, as a new version.

    The ranker undoes whatever the held-out examples still condemn, unless rules.adopt = false.
    """
    from askance.cli.commands.rules.pushing import offer
    from askance.cluster.rule_log import prepare_rollback, read_book
    from askance.settings import load_settings

    settings = load_settings(config)
    book = read_book(settings)
    offer(settings, book, prepare_rollback(book, version), dry_run)
