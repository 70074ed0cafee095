"""Compiles a rule's `when` table into a function of a record."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any
from unicodedata import normalize

import msgspec

from askance.rules.errors import RuleError, unknown
from askance.rules.fields import as_number, as_text, getter, is_finite_number
from askance.rules.limits import MAX_NESTING, Budget
from askance.rules.patterns import Clause, Pattern, compile_pattern

Test = Callable[[Any], object]

_BOUNDS = ("min", "max", "above", "below")
_OPERATORS = ("equals", "one_of", *_BOUNDS, "matches", "present", "not")


class Condition:
    """A compiled `when`. Raises `RuleError` for one that makes no sense.

    >>> senior = Condition({"age": {"min": 65}, "not": {"job": ["Mayor", "Judge"]}}, Budget())
    >>> senior.holds({"age": 70, "job": "Baker"}), senior.holds({"age": "70", "job": "Mayor"})
    (True, False)
    """

    def __init__(self, when: object, budget: Budget) -> None:
        self._budget = budget
        self.fields: set[str] = set()
        """Every path that it reads."""
        self.patterns: list[Pattern] = []
        self.clauses: dict[str, Sequence[Clause]] = {}
        """By path, the literals without which the condition cannot hold."""
        self.choices: dict[str, Sequence[str]] = {}
        """By path, the only texts for which the condition can hold."""
        self.ranges: dict[str, tuple[float, float]] = {}
        """By path, the least and the greatest number for which the condition may hold."""
        self.holds = self._table(when, 0)

    def _table(self, when: object, depth: int) -> Test:
        if callable(when):
            return when
        _check_depth(depth)
        if not isinstance(when, Mapping) or not when:
            raise RuleError(f"a condition must be a table such as {{ age = 5 }}, not {_shown(when)}")
        return all_of([self._entry(str(key), value, depth) for key, value in when.items()])

    def _entry(self, key: str, value: object, depth: int) -> Test:
        if key == "not":
            return _negated(self._table(value, depth + 1))
        if key in ("all", "any"):
            if not isinstance(value, list | tuple) or not value:
                raise RuleError(f"'{key}' takes a list of conditions, not {_shown(value)}")
            return (all_of if key == "all" else _any_of)([self._table(part, depth + 1) for part in value])
        get, test = getter(key), self._value_test(key, value, depth)
        self.fields.add(key)
        return lambda record: test(get(record))

    def _value_test(self, path: str, wanted: object, depth: int) -> Test:
        _check_depth(depth)
        if not isinstance(wanted, Mapping):
            return self._equality(path, wanted if isinstance(wanted, list | tuple) else [wanted], depth)
        if not wanted:
            raise RuleError(f"{path!r} has no operator")
        bounds = {name: wanted[name] for name in _BOUNDS if name in wanted}
        tests = [self._operator(path, name, wanted[name], depth) for name in wanted if name not in bounds]
        return all_of([self._range(path, bounds, depth), *tests] if bounds else tests)

    def _operator(self, path: str, name: str, operand: object, depth: int) -> Test:
        match name, operand:
            case "equals", _:
                return self._equality(path, [operand], depth)
            case "one_of", list() | tuple() as values:
                return self._equality(path, values, depth)
            case "matches", str() as source:
                return self._matches(path, source, depth)
            case "present", bool():
                return lambda value: (value is not None and value != "") is operand
            case "not", _:
                return _negated(self._value_test(path, operand, depth + 1))
        if name in _OPERATORS:
            needs = {"one_of": "a list", "matches": "a pattern as text", "present": "true or false"}[name]
            raise RuleError(f"'{name}' on {path!r} takes {needs}, not {_shown(operand)}")
        hint = f'For a nested field, quote the whole path: "{path}.{name}"'
        raise RuleError(f"on {path!r}, {unknown('operator', name, _OPERATORS)} {hint}")

    def _equality(self, path: str, values: Sequence[Any], depth: int) -> Test:
        # An accented letter has two encodings, which look alike. Listing both costs nothing for each record.
        texts = [normalize(form, text) for text in values if isinstance(text, str) for form in ("NFC", "NFD")]
        if depth == 0 and all(isinstance(value, str) for value in values):
            self.choices[path] = [*values, *texts]
        return _one_of(path, [*values, *texts])

    def _matches(self, path: str, source: str, depth: int) -> Test:
        pattern, budget = compile_pattern(source), self._budget
        search = pattern.compiled.search
        self.patterns.append(pattern)
        if depth == 0:
            self.clauses[path] = pattern.clauses

        def matches(value: object) -> object:
            if (text := value if type(value) is str else as_text(value)) is not None:
                return search(text, None, None, False, False, budget.seconds) is not None
            return isinstance(value, list) and any(map(matches, value))

        return matches

    def _range(self, path: str, bounds: Mapping[str, Any], depth: int) -> Test:
        for name, bound in bounds.items():
            if not is_finite_number(bound):
                raise RuleError(f"'{name}' on {path!r} takes a number, not {_shown(bound)}")
        least, above = bounds.get("min", -math.inf), bounds.get("above", -math.inf)
        most, below = bounds.get("max", math.inf), bounds.get("below", math.inf)
        if least > most or least >= below or above >= min(most, below):
            raise RuleError(f"no number is in the range given for {path!r}")
        if depth == 0:
            self.ranges[path] = max(least, above), min(most, below)

        def within(value: Any) -> bool:
            number = value if type(value) is int or type(value) is float else as_number(value)
            if number is None:
                return isinstance(value, list) and any(map(within, value))
            return bool(least <= number <= most and above < number < below)

        return within


def _one_of(path: str, values: Sequence[object]) -> Test:
    if not values:
        raise RuleError(f"{path!r} is compared with an empty list")
    for value in values:
        if not isinstance(value, str | bool) and not is_finite_number(value):
            raise RuleError(f"{path!r} can equal text, a number, true or false, not {_shown(value)}")
    texts = {value for value in values if isinstance(value, str)}
    booleans = {as_text(value) for value in values if isinstance(value, bool)}
    numbers = {value for value in values if is_finite_number(value)}
    only_texts = not booleans and not numbers
    spelled = {_spelled(text) for text in texts}

    def equal(value: object) -> bool:
        if only_texts and type(value) is str:
            return value in texts
        if not texts and type(value) is int:
            return value in numbers
        if (text := as_text(value)) is None:
            return isinstance(value, list) and any(map(equal, value))
        if not isinstance(value, str) and (isinstance(value, bool), value) in spelled:
            return True
        return text in texts or text.lower() in booleans or (bool(numbers) and as_number(value) in numbers)

    return equal


def _spelled(text: str) -> tuple[bool, float] | None:
    """The number or boolean that a table's cell with this text becomes. The flag tells true from 1."""
    with suppress(ValueError):
        value: float = msgspec.json.decode(text.lower(), type=bool | int | float)
        return isinstance(value, bool), value
    return None


def all_of(tests: Sequence[Test]) -> Test:
    def every(value: object) -> bool:
        for test in tests:  # noqa: SIM110 - a generator would double the cost of a rule
            if not test(value):
                return False
        return True

    return tests[0] if len(tests) == 1 else every


def _any_of(tests: Sequence[Test]) -> Test:
    return _negated(all_of([_negated(test) for test in tests]))


def _negated(test: Test) -> Test:
    return lambda value: not test(value)


def _check_depth(depth: int) -> None:
    if depth > MAX_NESTING:
        raise RuleError(f"conditions nest deeper than the limit of {MAX_NESTING}")


def _shown(value: object) -> str:
    return repr(value)[:60]
