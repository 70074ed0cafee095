"""A record as it arrives, from a topic or from a file."""

from collections.abc import Sequence

import msgspec

from askance.errors import BadRecord

MAX_RECORD_BYTES = 500_000
"""The largest input. Outputs repeat their input, and must fit in Kafka's 1 MB."""


def too_large(size: int | None = None) -> BadRecord:
    """A file's reader gives no size, since it keeps only the start of a very long line."""
    if size is None:
        return BadRecord(f"too large: the limit is {MAX_RECORD_BYTES:,} bytes")
    return BadRecord(f"too large: {size:,} bytes, and the limit is {MAX_RECORD_BYTES:,}")


class Record(msgspec.Struct, gc=False):
    """Undecoded input. The runtime passes aiokafka's own records, which have the same attributes."""

    key: bytes | None
    value: bytes | None
    timestamp: int = 0
    """Epoch milliseconds."""
    offset: int = 0
    """The offset in the partition, or the line in the file."""
    headers: Sequence[tuple[str, bytes | None]] = ()
