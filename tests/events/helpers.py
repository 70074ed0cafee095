"""What the tests of events share."""

import orjson
import pytest
from typer.testing import CliRunner

from askance.cli import build_app
from askance.errors import BadRecord
from askance.events.decoder import make_decoder
from askance.settings.events import EventSettings


def decode(event, mapping=None, key=None):
    value = event if event is None or isinstance(event, bytes) else orjson.dumps(event)
    return make_decoder(EventSettings.model_validate(mapping or {}))(key, value)


def cause(event, mapping=None, key=None):
    with pytest.raises(BadRecord) as refusal:
        decode(event, mapping, key)
    return str(refusal.value)


def invoke(*args):
    """Run a command in this process, which is quicker. An `AskanceError` is raised, not printed."""
    return CliRunner().invoke(build_app(), list(map(str, args)), catch_exceptions=False)
