"""An event as the scorer sees it, whatever shape it came in."""

from enum import IntEnum

import msgspec

from askance.scoring.categories import Property


class Kind(IntEnum):
    MATCH = 0
    """A completed match, which is scored."""
    LAST_MATCH = 1
    """A match that is scored and then ends its run."""
    CLOCK = 2
    """Only moves the clock."""
    END = 3
    """Ends the run."""


class Event(msgspec.Struct, array_like=True, gc=False):
    sim: str
    kind: Kind = Kind.MATCH
    pattern: str = ""
    tick: int | float | None = None
    case: str | None = None
    id: str | None = None
    properties: dict[str, Property] = {}
