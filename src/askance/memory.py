"""Tunes the garbage collector, in the processes that Askance starts. A library call leaves it alone."""

import gc


def collect_seldom() -> None:
    """State is millions of long-lived objects without cycles, which the collector would walk too often."""
    gc.freeze()
    gc.set_threshold(100_000, 50, 100)
