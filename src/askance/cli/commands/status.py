from askance.cli.options import AsJson, Config

SHOWN_CAUSES = 5


def status(as_json: AsJson = False, config: Config = None) -> None:
    """Show members, lag, the rule version and recent dead letters."""
    import time

    from askance.cli.printing import print_json
    from askance.cli.terminal import print_table
    from askance.cluster.status import look
    from askance.settings import load_settings

    found = look(load_settings(config))
    if as_json:
        print_json(found)
        return
    print_table(
        ["agent", "members", "lag", "behind by", "lag by partition"],
        (
            [
                agent.agent,
                len(agent.members) or "none: not running",
                f"{agent.lag:,}",
                f"{agent.lag_seconds:,.1f} s",
                " ".join(map(str, agent.lag_by_partition)),
            ]
            for agent in found.agents
        ),
    )
    print(f"\nRules: {f'version {found.rule_version}' if found.rule_version else 'none'}")
    print(f"Dead letters: about {found.dead_letters_last_hour:,} in the last hour")
    if letters := found.dead_letters[:SHOWN_CAUSES]:
        print_table(
            ["when", "from", "cause"],
            (
                [
                    time.strftime("%F %T", time.localtime(letter.ts / 1000)),
                    f"{letter.topic} {letter.partition}@{letter.offset}",
                    letter.cause,
                ]
                for letter in letters
            ),
        )
