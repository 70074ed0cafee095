"""Applies a list of rules to records."""

from collections.abc import Sequence
from typing import Any, get_args

from askance.rules.compiled import CompiledRule
from askance.rules.errors import RuleError, RuleFailed, unknown
from askance.rules.fields import Getter, as_text, getter, longest_text
from askance.rules.limits import MAX_ITEMS
from askance.rules.model import Output, RuleSet, TaskType, running_order
from askance.rules.patterns import check_steps
from askance.rules.sieve import field_rulers, field_sieves, text_sieve
from askance.rules.spans import thin

Hit = tuple[int, Any]
"""A rule's place in a matcher, and the label or the list of items that it gave."""

NO_RULE = -1
"""The place of the default."""


class Matcher:
    """Compiled rules, tried in the order given. Raises `RuleError`, naming the rule, for a bad one.

    A record without the task's `text_field` has empty text, or with `strict` raises `RuleFailed`.
    """

    def __init__(self, rules: RuleSet, *, strict: bool = False) -> None:
        self.rules = rules
        self.task = task = rules.task
        self.classifies = task.type == "classification"
        self.compiled = _compile_all(rules)
        self._strict = strict
        self._fires = [compiled.fire for compiled in self.compiled]
        self._everyone = (1 << len(rules)) - 1
        self._get_text: Getter | None = None
        if any(compiled.pattern for compiled in self.compiled):
            self._get_text = getter(task.text_field) if task.text_field else longest_text
        self._text_sieve = text_sieve(self.compiled)
        self._field_sieves = field_sieves(self.compiled)
        self._field_rulers = field_rulers(self.compiled)

    @classmethod
    def in_running_order(cls, rules: RuleSet, *, strict: bool = False) -> "Matcher":
        return cls(rules.with_rules(rules[index] for index in running_order(rules)), strict=strict)

    @property
    def fields(self) -> list[str]:
        """The paths that the rules are known to read."""
        paths = {path for rule in self.compiled if rule.condition for path in rule.condition.fields}
        return sorted({*paths, self.task.text_field} if self.task.text_field and self._get_text else paths)

    def apply(self, record: Any) -> Output:
        """`{label, rule_id, rule_name}`, or lists of items; `{}` if nothing fired and there is no default."""
        return self.output(self.hits(record, self.classifies))

    def hits(self, record: Any, first_only: bool = False) -> list[Hit]:
        """The rules that fire, in order. Raises `RuleFailed` if one that was tried timed out or raised."""
        text, waiting = "", self._everyone
        if self._get_text is not None:
            if type(text := self._get_text(record)) is not str:
                text = self._spelled(text)
            if self._text_sieve is not None:
                waiting = self._text_sieve.passing(text)
        for get, sieve in self._field_sieves:
            if type(value := get(record)) is str:
                waiting &= sieve.passing(value)
        for get, ruler in self._field_rulers:
            if type(value := get(record)) is int or type(value) is float:
                waiting &= ruler.passing(value)
        hits, fires, place = [], self._fires, NO_RULE
        try:
            while waiting:
                skipped = (waiting & -waiting).bit_length()
                place += skipped
                waiting >>= skipped
                if result := fires[place](record, text):
                    hits.append((place, result))
                    if first_only:
                        break
        except (Exception, SystemExit) as error:
            raise self._failure(place, error) from error
        return hits

    def output(self, hits: Sequence[Hit]) -> Output:
        """What these hits, taken in the order given, add up to."""
        if not self.classifies:
            return self._lists(hits)
        if hits:
            place, label = hits[0]
            return {"label": label, "rule_id": self.rules[place].id, "rule_name": self.rules[place].name}
        default = self.task.default
        return {} if default is None else {"label": default, "rule_id": None, "rule_name": None}

    def relent(self) -> None:
        """Give back some of the time that rules lost by timing out."""
        for compiled in self.compiled:
            compiled.budget.grow()

    def _lists(self, hits: Sequence[Hit]) -> Output:
        lists: dict[str, list[Output]] = {}
        for place, items in hits:
            joined = lists.setdefault(self.compiled[place].list_name, [])
            joined += items
            if len(joined) > MAX_ITEMS:
                raise RuleFailed(f"{self.rules[place].title} brings the matches to over {MAX_ITEMS:,}")
        return {name: thin(items) for name, items in lists.items()}

    def _spelled(self, value: object) -> str:
        text = as_text(value)
        if text is None and self._strict:
            raise RuleFailed(f"the record has no text in {self.task.text_field!r}, the rules' text_field")
        return text or ""

    def _failure(self, place: int, error: BaseException) -> RuleFailed:
        if isinstance(error, TimeoutError | MemoryError):
            self.compiled[place].budget.shrink()
            return RuleFailed(f"{self.rules[place].title} timed out")
        return RuleFailed(f"{self.rules[place].title} raised {type(error).__name__}: {error}"[:500])


def _compile_all(rules: RuleSet) -> list[CompiledRule]:
    if rules.task.type not in get_args(TaskType):
        raise RuleError(unknown("task", rules.task.type, get_args(TaskType)))
    by_id: dict[str, CompiledRule] = {}
    steps = 0
    for rule in rules:
        try:
            if rule.id in by_id:
                raise RuleError("another rule has the same id")
            by_id[rule.id] = CompiledRule(rule, rules.task.type, rules.predicates)
            check_steps(steps := steps + by_id[rule.id].steps)
        except RuleError as error:
            raise RuleError(f"{rule.title}: {error}") from None
    return list(by_id.values())
