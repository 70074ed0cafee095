from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from askance.cli.options import Agents, Config, Yes

if TYPE_CHECKING:
    from askance.runtime.reset_plan import Move, Start


def reset(
    agents: Agents = None,
    start: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="WHERE",
            help="beginning, end, here, or a time such as 2027-01-31T09:00. "
            "Without it, the beginning; or here, if the state is kept.",
        ),
    ] = None,
    keep_state: Annotated[bool, typer.Option("--keep-state", help="Keep all state that is sound.")] = False,
    yes: Yes = False,
    config: Config = None,
) -> None:
    """Delete this app's state, and choose where to start again."""
    from askance.cli.terminal import confirm
    from askance.cluster.deployment import configured_agents
    from askance.runtime.reset import carry_out
    from askance.runtime.reset_plan import plan_reset
    from askance.settings import load_settings

    where, settings = _parse(start or ("here" if keep_state else "beginning")), load_settings(config)
    names = list(dict.fromkeys(agents or configured_agents(settings)))
    moves = plan_reset(settings, names, where, keep_state)
    if not moves:
        print(f"{settings.app_id} has nothing to reset.")
        return
    print(f"Reset {settings.app_id} on {settings.kafka.bootstrap_servers}:")
    for move in moves:
        print(f"  {_preview(move)}")
    print("Inputs, outputs, rules and held-out examples all stay.")
    confirm(yes)
    carry_out(settings, moves)
    print("Done.")


def _parse(start: str) -> "Start":
    match start:
        case "beginning" | "end" | "here":
            return start
    try:
        return datetime.fromisoformat(start)
    except ValueError:
        raise typer.BadParameter("give beginning, end, here or an ISO time", param_hint="--from") from None


def _preview(move: "Move") -> str:
    again = sum(max(0, step.was_at - step.goes_to) for step in move.steps)
    skipped = sum(max(0, step.goes_to - step.was_at) for step in move.steps)
    lost = [str(partition) for partition, step in enumerate(move.steps) if not step.keeps_state]
    if len(lost) == len(move.steps):
        effects, harm = ["loses its state"], "repeats their outputs"
    else:
        effects = [f"keeps its state{' but for partition ' + ', '.join(lost) if lost else ''}"]
        harm = "counts them twice"
    if again:
        effects.append(f"reads {again:,} offsets of {move.source} again, and {harm}")
    if move.is_refilled:
        effects.append(f"gets those events from the rekeyer again, and {harm}")
    elif skipped:
        effects.append(f"skips {skipped:,} offsets of {move.source}")
    return f"the {move.agent} {'; '.join(effects)}"
