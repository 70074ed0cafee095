"""Turns one rule into a function of a record."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from askance.rules.conditions import Condition, all_of
from askance.rules.errors import RuleError, unknown
from askance.rules.limits import MAX_ITEMS, Budget
from askance.rules.model import Output, Predicates, Rule, TaskType
from askance.rules.patterns import Pattern, compile_pattern
from askance.rules.templates import SPAN, Filler, compile_template, text_group

Fire = Callable[[Any, str], Any]
"""From a record and its text to a label or a list of items. Anything false means that it did not fire."""

_LIST_NAMES = {"ner": "entities", "extraction": "spans"}


class CompiledRule:
    """Raises `RuleError` for a rule that makes no sense."""

    def __init__(self, rule: Rule, task_type: TaskType, predicates: Predicates) -> None:
        self.rule = rule
        self.budget = Budget()
        self.condition = None if rule.when is None else Condition(rule.when, self.budget)
        self.pattern = None if rule.pattern is None else compile_pattern(rule.pattern)
        self.list_name = rule.output_key or _LIST_NAMES.get(task_type, "")
        self.label = constant_label(rule) if task_type == "classification" else None
        """The label that it always gives, unless that depends on the match."""
        if rule.label is not None and not rule.label.strip():
            raise RuleError("its label is blank")
        if rule.label is not None and rule.output is not None:
            raise RuleError("it has both a label and an output")
        action = self._labelling() if task_type == "classification" else self._extracting()
        self.fire = self._guarded(action, predicates)

    @property
    def steps(self) -> int:
        patterns = [self.pattern, *(self.condition.patterns if self.condition else ())]
        return sum(pattern.steps for pattern in patterns if pattern)

    def _guarded(self, action: Fire, predicates: Predicates) -> Fire:
        tests = [self.condition.holds] if self.condition else []
        if (name := self.rule.predicate) is not None:
            if name not in predicates:
                raise RuleError(f"{unknown('predicate', name, predicates)} List it under [rules.predicates].")
            tests.append(lambda record: self.budget.call(predicates[name], record))
        if not tests:
            return action
        holds = all_of(tests)
        return lambda record, text: action(record, text) if holds(record) else None

    def _labelling(self) -> Fire:
        label, budget = self.label, self.budget
        if self.pattern is None:
            if label is None:
                raise RuleError("it has no label")
            return lambda _record, _text: label
        search, fill = self.pattern.compiled.search, self._filler(self.pattern)

        def first_label(_record: object, text: str) -> str | None:
            # By position, since `regex` takes longer to read keywords than to match a short text.
            match = search(text, None, None, False, False, budget.seconds)
            return None if match is None else label or _label_in(fill(match))

        return first_label

    def _extracting(self) -> Fire:
        if self.pattern is None:
            raise RuleError("it has no pattern, which a rule needs to extract anything")
        find, fill, budget = self.pattern.compiled.finditer, self._filler(self.pattern), self.budget
        added = {"type": self.rule.label} if self.rule.label else {}
        added |= {"rule_id": self.rule.id, "rule_name": self.rule.name}
        from_group = bool(text_group(self.rule.output or {}))

        def items(_record: object, text: str) -> list[Output]:
            # All are found first, since the pattern's time runs on through whatever is done between two.
            matches = list(islice(find(text, None, None, False, False, False, budget.seconds), MAX_ITEMS + 1))
            if len(matches) > MAX_ITEMS:
                raise ValueError(f"it matches more than {MAX_ITEMS:,} times")
            found = [fill(match) | added for match in matches]
            return [item for item in found if item["text"]] if from_group else found

        return items if self.list_name else lambda _record, _text: None

    def _filler(self, pattern: Pattern) -> Filler:
        template = self.rule.output or (SPAN if self.rule.label else SPAN | {"score": self.rule.confidence})
        return compile_template(template, pattern.compiled.groups)


def constant_label(rule: Rule) -> str | None:
    if rule.label is not None:
        return rule.label.strip()
    template = rule.output or {}
    return None if any("$" in str(value) for value in template.values()) else _label_in(template)


def _label_in(item: Output) -> str | None:
    for key in ("label", "type", "text"):
        if isinstance(value := item.get(key), str) and (label := value.strip()):
            return label
    return None
