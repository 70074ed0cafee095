"""Notices a field that the rules read and no record has, which is most likely misspelt."""

from typing import Any

from askance.cli.terminal import complain, plain
from askance.rules import Matcher
from askance.rules.fields import getter


class MissingFields:
    def __init__(self, matcher: Matcher) -> None:
        self._getters = {path: getter(path) for path in matcher.fields}
        self._has_looked = False

    def look(self, record: dict[str, Any]) -> None:
        if self._getters:
            self._getters = {path: get for path, get in self._getters.items() if get(record) is None}
            self._has_looked = True

    def report(self) -> None:
        if self._has_looked and self._getters:
            complain(plain(f"the rules read {', '.join(map(repr, self._getters))}, which no record has"))
