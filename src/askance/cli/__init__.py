"""The `askance` command. Each module of `commands` imports its heavy parts only when it runs."""

import logging
import sys
from collections.abc import Callable

import typer

from askance.cli.commands.broker import broker
from askance.cli.commands.compare import compare
from askance.cli.commands.dashboard import dashboard
from askance.cli.commands.demo import demo
from askance.cli.commands.init import init
from askance.cli.commands.learn import learn
from askance.cli.commands.replay import replay
from askance.cli.commands.resend import resend
from askance.cli.commands.reset import reset
from askance.cli.commands.rules import rules
from askance.cli.commands.send import send
from askance.cli.commands.status import status
from askance.cli.commands.tail import tail
from askance.cli.commands.topics import topics
from askance.cli.commands.worker import worker
from askance.cli.streams import guard_streams
from askance.errors import AskanceError
from askance.memory import collect_seldom

FAILED = 2
"""The exit code when a command could not do its job. 1 means that it did, and found something."""

_COMMANDS: list[Callable[..., None]] = [
    *(demo, init, replay, learn, compare),
    *(broker, worker, dashboard, send, tail),
    *(status, topics, reset, resend),
]
"""In the order that --help lists them: with no cluster, with one, and for its operator."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Watch running simulations through Kafka, and hear what is unusual and why.",
        no_args_is_help=True,
        context_settings={"max_content_width": 120},
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,  # Loading rich would double the time that --help takes.
    )
    for command in _COMMANDS:
        app.command()(command)
    app.add_typer(rules, name="rules")
    return app


def main() -> None:
    logging.getLogger().addHandler(logging.NullHandler())  # The Kafka clients' retries are not news.
    collect_seldom()
    guard_streams()
    try:
        build_app()(prog_name="askance")
    except AskanceError as error:
        from askance.cli.terminal import complain

        complain(str(error))
        sys.exit(FAILED)
