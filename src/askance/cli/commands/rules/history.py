"""`askance rules history`."""

from askance.cli.options import AsJson, Config

SHOWN_CHANGES = 3


def history(as_json: AsJson = False, config: Config = None) -> None:
    """List every version of the rules: who made it, and what it changed."""
    from datetime import datetime

    from askance.cli.printing import print_json
    from askance.cli.terminal import print_table
    from askance.cluster.rule_log import read_book
    from askance.settings import load_settings
    from askance.stages.rulebook.history import history_of

    versions = history_of(read_book(load_settings(config)))
    if as_json:
        print_json(versions)
    elif not versions:
        print("No rules have been pushed.")
    else:
        print_table(
            ["version", "when", "by", "changes"],
            (
                [
                    f"{row.version}{' (running)' * row.running}",
                    datetime.fromtimestamp(row.ts / 1000).strftime("%Y-%m-%d %H:%M:%S"),
                    f"{row.origin} {row.note}",
                    f"refused: {row.refusal}" if row.refusal else _brief([c.reason for c in row.changes]),
                ]
                for row in versions
            ),
        )


def _brief(reasons: list[str]) -> str:
    return "; ".join(reasons[:SHOWN_CHANGES]) + "; more with --json" * (len(reasons) > SHOWN_CHANGES)
