"""One example, matched once against every rule, and then scored under any order of them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from askance.rules.errors import BadExample
from askance.rules.examples import Example, comparable, item_lists, label_of
from askance.rules.matcher import NO_RULE, Hit, Matcher
from askance.rules.model import Mode, Output, RuleSet
from askance.rules.spans import Offsets, Span, paired, span_of

_USUAL_LISTS = {"ner": ("entities", "spans", "ner"), "extraction": ("spans", "entities", "items", "results")}


class Counts(NamedTuple):
    """Right predictions, all predictions, and expected answers."""

    right: int = 0
    predicted: int = 0
    expected: int = 0

    @property
    def precision(self) -> float:
        return self.right / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.right / self.expected if self.expected else 0.0

    @property
    def f1(self) -> float:
        precision, recall = self.precision, self.recall
        return 2 * precision * recall / (precision + recall) if self.right else 0.0

    @property
    def errors(self) -> int:
        """False positives and false negatives."""
        return self.predicted + self.expected - 2 * self.right


_RIGHT, _WRONG, _MISSED = Counts(1, 1, 1), Counts(0, 1, 1), Counts(0, 0, 1)
_UNCALLED_FOR, _NOTHING = Counts(0, 1, 0), Counts()


def total(weighted: Iterable[tuple[Counts, int]]) -> Counts:
    right = predicted = expected = 0
    for counts, weight in weighted:
        right += counts[0] * weight
        predicted += counts[1] * weight
        expected += counts[2] * weight
    return Counts(right, predicted, expected)


class Dispute(NamedTuple):
    """Two rules gave different labels to one example, or different types to one span."""

    winner: int
    loser: int
    winner_is_right: bool
    loser_is_right: bool


class LabelCase(NamedTuple):
    """Compared by value, so that alike examples are scored once."""

    rules: tuple[int, ...]
    """The rules that fired."""
    labels: tuple[str, ...]
    default: str
    truth: str

    def answer(self, order: tuple[int, ...]) -> str:
        return self.labels[self.rules.index(order[0])] if order else self.default

    def score(self, order: tuple[int, ...]) -> Counts:
        """The outcome when, of the rules that fired, just these run, in this order."""
        return _label_counts(self.answer(order), self.truth)

    def deciders(self, order: tuple[int, ...]) -> tuple[int, ...]:
        """The rules without which the outcome might differ."""
        return order[:1]

    def credit(self, order: tuple[int, ...]) -> list[tuple[int, bool]]:
        """For each prediction, the rule that made it and whether it is right."""
        answer = self.answer(order)
        return [(order[0] if order else NO_RULE, answer == self.truth)] if answer else []

    def rivals(self, order: tuple[int, ...]) -> list[tuple[int, int]]:
        """The pairs of rules, as they are ordered, that might mend the answer by changing places."""
        if len(order) < 2 or self.answer(order) == self.truth:
            return []
        right = {rule for rule, label in zip(self.rules, self.labels, strict=True) if label == self.truth}
        return [(order[0], rule) for rule in order if rule in right]

    def disputes(self, order: tuple[int, ...]) -> Iterator[Dispute]:
        won = self.answer(order)
        for loser in order[1:]:
            if (lost := self.answer((loser,))) != won:
                yield Dispute(order[0], loser, won == self.truth, lost == self.truth)


class SpanCase:
    """Has the verbs of `LabelCase`, and remembers its scores, which cost far more."""

    truth = ""

    def __init__(self, matcher: Matcher, hits: Sequence[Hit], expected: list[Span], mode: Mode) -> None:
        self._matcher = matcher
        self._items = dict(hits)
        self._expected = expected
        self._mode = mode
        self._credits: dict[tuple[int, ...], list[tuple[int, bool]]] = {}
        self._scores: dict[tuple[int, ...], Counts] = {}
        self.rules = tuple(self._items)
        self.score(self.rules)  # Raises now if there are too many matches.

    def score(self, order: tuple[int, ...]) -> Counts:
        if (counts := self._scores.get(order)) is None:
            items, right = self._outcome(order)
            counts = self._scores[order] = Counts(len(right), len(items), len(self._expected))
        return counts

    def deciders(self, order: tuple[int, ...]) -> tuple[int, ...]:
        return order

    def credit(self, order: tuple[int, ...]) -> list[tuple[int, bool]]:
        if order not in self._credits:
            items, right = self._outcome(order)
            places = {self._matcher.rules[place].id: place for place in order}
            self._credits = {order: [(places[item["rule_id"]], at in right) for at, item in enumerate(items)]}
        return self._credits[order]

    def rivals(self, order: tuple[int, ...]) -> list[tuple[int, int]]:
        if not self.score(order).errors:
            return []
        made = Counter(rule for rule, _ in self.credit(order))
        losers = [at for at, rule in enumerate(order) if made[rule] < self.score((rule,)).predicted]
        return [(ahead, order[at]) for at in losers for ahead in order[:at]]

    def disputes(self, order: tuple[int, ...]) -> Iterator[Dispute]:
        claims: dict[Offsets | None, tuple[int, Span]] = {}
        for rule in order:
            for span in map(span_of, self._items[rule]):
                winner, won = claims.setdefault(span.offsets, (rule, span))
                if span.offsets and won.type != span.type:
                    yield Dispute(winner, rule, self._is_right(won), self._is_right(span))

    def _is_right(self, span: Span) -> bool:
        return bool(paired([span], self._expected, self._mode))

    def _outcome(self, order: tuple[int, ...]) -> tuple[list[Output], set[int]]:
        output = self._matcher.output([(place, self._items[place]) for place in order])
        items = [item for items in output.values() for item in items]
        return items, set(paired(_spans(items, self._matcher.rules), self._expected, self._mode))


Case = LabelCase | SpanCase


def case_of(example: Example, matcher: Matcher, mode: Mode) -> Case:
    """Raises `RuleFailed`, or `BadExample` if the example is for another kind of task."""
    if not matcher.classifies:
        expected = _expected_spans(example.expected_output, matcher.rules)
        return SpanCase(matcher, matcher.hits(example.input), expected, mode)
    truth, hits = _expected_label(example.expected_output), matcher.hits(example.input)
    rules, labels = zip(*hits, strict=True) if hits else ((), ())
    return LabelCase(rules, tuple(map(comparable, labels)), comparable(matcher.task.default or ""), truth)


def score_output(output: Output, expected: Output, rules: RuleSet, mode: Mode) -> Counts:
    """Compare any function's output with the expected one."""
    if rules.task.type == "classification":
        return _label_counts(label_of(output), _expected_label(expected))
    ours = _spans([item for items in item_lists(output).values() for item in items], rules)
    theirs = _expected_spans(expected, rules)
    return Counts(len(paired(ours, theirs, mode)), len(ours), len(theirs))


def _label_counts(answer: str, truth: str) -> Counts:
    if not answer:
        return _MISSED if truth else _NOTHING
    return _RIGHT if answer == truth else _WRONG if truth else _UNCALLED_FOR


def _expected_label(output: Output) -> str:
    if output and "label" not in output:
        raise BadExample("'expected_output' has no 'label', and these rules classify")
    return label_of(output)


def _expected_spans(output: Output, rules: RuleSet) -> list[Span]:
    lists = item_lists(output)
    if output and not lists:
        raise BadExample("'expected_output' has no list of objects, and these rules extract")
    if usual := [name for name in _USUAL_LISTS.get(rules.task.type, ()) if name in lists]:
        wanted = {usual[0], *(rule.output_key for rule in rules)} if len(lists) > 1 else usual
        lists = {name: items for name, items in lists.items() if name in wanted}
    return _spans([item for items in lists.values() for item in items], rules)


def _spans(items: Iterable[Output], rules: RuleSet) -> list[Span]:
    whole = rules.task.type == "transformation"
    return [span_of(item, whole=whole) for item in items]
