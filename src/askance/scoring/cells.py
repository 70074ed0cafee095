"""Count tables as sorted vectors, which take a fraction of a dict's memory.

A cell is one integer: a key, which is a multiple of `COUNTS`, plus a count.
"""

from typing import Final

from librt.vecs import append, extend, vec
from mypy_extensions import i64

COUNTS: Final = 1 << 15


def place(cells: vec[i64], key: i64) -> int:
    """Where a key's cell is, or would go. As `bisect_left`, which does not take a vector."""
    low: i64 = 0
    high: i64 = len(cells)
    while low < high:
        middle = (low + high) >> 1
        if cells[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low


def count_at(cells: vec[i64], at: int, key: int) -> int:
    """A key's count, given its `place`."""
    return cells[at] - key if at < len(cells) and cells[at] < key + COUNTS else 0


def with_new(cells: vec[i64], keys: list[int]) -> vec[i64]:
    """Count keys that have no cell yet. They are sorted, and may repeat."""
    merged = vec[i64](capacity=len(cells) + len(keys))
    done, last = 0, -1
    for key in keys:
        if key == last:
            merged[-1] += 1
        else:
            at = place(cells, key)
            merged, done, last = append(extend(merged, cells[done:at]), key + 1), at, key
    return extend(merged, cells[done:])


def with_halved(cells: vec[i64], start: int, end: int) -> vec[i64]:
    """Halve the counts in a stretch, which drops the cells that were counted once."""
    kept = [cell - (cell % COUNTS + 1) // 2 for cell in cells[start:end] if cell % COUNTS > 1]
    return extend(extend(cells[:start], kept), cells[end:])
