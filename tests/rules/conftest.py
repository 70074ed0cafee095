import pytest

from askance.rules import limits


@pytest.fixture
def ample_time(monkeypatch):
    """A rule's time is the whole process's, and one garbage collection in pytest's can use it up."""
    monkeypatch.setattr(limits, "LONGEST_SECONDS", 60)
