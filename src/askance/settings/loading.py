"""Reads the config file and the environment into `Settings`."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from askance.errors import AskanceError
from askance.settings.mistakes import explain, suggestion
from askance.settings.model import Settings
from askance.settings.section import Section

DEFAULT_FILE = Path("askance.toml")
PREFIX = "ASKANCE_"
_SET_BY_KUBERNETES = re.compile(r"(?<!_)_(PORT|SERVICE)(_|$)")


def load_settings(path: Path | str | None = None, environ: Mapping[str, str] = os.environ) -> Settings:
    """Settings from a file (askance.toml, if there is one), overridden by `ASKANCE_…` variables.

    Raises `AskanceError` with one line for each mistake.
    """
    file = Path(path) if path else DEFAULT_FILE
    values = _read(file) if path or file.exists() else {}
    _anchor_paths(values, file.parent)
    origins: dict[tuple[str, ...], str] = {}
    for variable, keys in _variables(environ):
        _assign(values, keys, environ[variable])
        origins[keys] = variable
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise AskanceError(explain(error, str(file) if file.exists() else "settings", origins)) from None


def _read(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text("utf-8-sig"))
    except OSError as error:
        raise AskanceError(f"{file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise AskanceError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise AskanceError(f"{file} is not valid TOML: {error}") from None


def _anchor_paths(values: dict[str, Any], folder: Path) -> None:
    """A path in the file is relative to the file, wherever the command runs."""
    for name, section in Settings.model_fields.items():
        if isinstance(section.default, Section) and isinstance(table := values.get(name), dict):
            for key, field in type(section.default).model_fields.items():
                if field.annotation == Path | None and isinstance(table.get(key), str):
                    table[key] = folder / os.path.expanduser(table[key])  # noqa: PTH111 - Path's raises


def _variables(environ: Mapping[str, str]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Our variables, each with the keys that it names. A pattern's name in mixed case stays so."""
    for variable in sorted(environ):
        if not variable.startswith(PREFIX) or _SET_BY_KUBERNETES.search(variable):
            continue
        parts = variable.removeprefix(PREFIX).split("__")
        keys = tuple(part.lower() if part.isupper() else part for part in parts)
        if len(keys) > 1 or suggestion(keys):  # ASKANCE_VERSION, say, is somebody else's, and no mistake.
            yield variable, (keys[0], keys[-1].replace("_", "-")) if keys[0] == "topics" else keys


def _assign(values: dict[str, Any], keys: tuple[str, ...], text: str) -> None:
    for key in keys[:-1]:
        if not isinstance(values.get(key), dict):
            values[key] = {}
        values = values[key]
    values[keys[-1]] = text
    if text.startswith(("[", "{")) and keys[0] != "kafka":  # A password may start so too.
        with suppress(tomllib.TOMLDecodeError):
            values[keys[-1]] = tomllib.loads(f"value = {text}")["value"]
