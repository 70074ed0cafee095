"""Puts a mistake in the settings into plain words. No value is ever repeated: it may be a secret."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from askance.settings.kafka import ROLES
from askance.settings.model import Settings


def explain(error: ValidationError, file: str, variables: Mapping[tuple[str, ...], str]) -> str:
    """One line for each mistake, naming the file or the variable that it is in."""
    lines = []
    for mistake in error.errors():
        keys = tuple(str(key) for key in mistake["loc"] if key != "[key]")
        setters = (name for named, name in variables.items() if keys and named[: len(keys)] == keys)
        origin = next(setters, file)
        if mistake["type"] == "extra_forbidden" or ("[key]" in mistake["loc"][-1:] and keys[0] == "topics"):
            problem = "no such setting" + suggestion(keys)
        else:
            problem = mistake["msg"].removeprefix("Value error, ")
        lines.append(": ".join(filter(None, [origin, ".".join(keys), problem])))
    return "\n".join(lines)


def suggestion(keys: tuple[str, ...]) -> str:
    """The setting that was probably meant: a near spelling, or the same name in another table."""
    known = [*_names(Settings), *(("topics", role) for role in ROLES)]
    neighbours = [name for name in known if name[:-1] == keys[:-1]]
    if longer := [name for name in neighbours if name[-1].startswith(f"{keys[-1]}_")]:
        return f"; did you mean {' or '.join(map('.'.join, longer))}?"
    for names in neighbours, known:
        spelled = {spelling: name for name in names for spelling in (name[-1], "_".join(name))}
        if close := get_close_matches(keys[-1].lower(), spelled, 1, 0.7):
            return f"; did you mean {'.'.join(spelled[close[0]])}?"
    return ""


def _names(annotation: Any, prefix: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            yield (key := (*prefix, field.alias or name))
            yield from _names(field.annotation, key)
    else:
        for inner in get_args(annotation):
            yield from _names(inner, prefix)
