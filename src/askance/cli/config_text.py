"""Writes a proposal as a config file, with the reason for each line beside it."""

import json
import re
from collections.abc import Sequence

from askance.cli.terminal import plain
from askance.events.proposal import Choice, Proposal

WIDEST_SETTING = 48
"""Comments line up after settings of at most this width."""


def config_text(proposal: Proposal, origin: str, tables: dict[str, list[Choice]]) -> str:
    """`tables` are further ones to put first, by name."""
    parts = [f'# Proposed by `askance init` from {plain(origin)}.\n# Check the lines that say "GUESS".']
    for name, choices in (tables | {"events": proposal.events}).items():
        parts.append(_table(f"[{name}]", choices))
    if proposal.properties or proposal.left_out:
        parts.append(_table("[events.properties]", proposal.properties))
    if proposal.left_out:
        parts.append(_table("# Left out. Remove the first # of a line to score it:", proposal.left_out, "# "))
    parts.append(_table("[scoring]", proposal.scoring))
    return "\n\n".join(parts) + "\n"


def _table(heading: str, choices: Sequence[Choice], prefix: str = "") -> str:
    settings = [_setting(choice, prefix) for choice in choices]
    width = max((len(setting) for setting in settings if len(setting) <= WIDEST_SETTING), default=0)
    lines = [
        f"{setting:{width}}  # {'GUESS: ' * choice.is_guess}{plain(choice.reason)}"
        for setting, choice in zip(settings, choices, strict=True)
    ]
    return "\n".join([heading, *lines])


def _setting(choice: Choice, prefix: str) -> str:
    if choice.value is None:
        return f"# no {choice.name}"
    return f"{prefix}{_key(choice.name)} = {_value(choice.value)}"


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_value(inner)}" for key, inner in value.items()) + " }"
    # JSON's scalars and arrays are TOML's too. What a terminal would not show as text is escaped.
    text = json.dumps(value, ensure_ascii=False)
    return "".join(char if char.isprintable() else f"\\U{ord(char):08x}" for char in text)
