"""Times `askance.rules` beside RuleChef, in CPU seconds, and checks that both give the same answers.

    python -m benchmarks.rules

The rule sets and examples are not ours to ship. They are looked for in ../shared/data/rules.
"""

import json
import statistics
import time

import msgspec
from rulechef import core, ranking
from rulechef.executor import RuleExecutor

from askance.cluster.rule_log import prepare_push
from askance.events.record import Record
from askance.rules import Dataset, apply_rules, load_rules, parse_rules, rank_rules
from askance.settings import Settings
from askance.stages import labeller, ranker
from askance.stages.outbox import Outbox
from askance.stages.rulebook import RuleBook
from tests.support import SHARED_DATA

DATA = SHARED_DATA / "rules"
RUNS = 3


class RuleChef:
    """The `rulechef` package on the content of one of its own files."""

    def __init__(self, content):
        self.rules = [core.Rule.from_dict(rule) for rule in content["rules"]]
        task = content["task"]
        self.task = core.Task("", "", {}, {}, core.TaskType(task["type"]), text_field=task["text_field"])
        self._apply = RuleExecutor().apply_rules

    def apply(self, given):
        return self._apply(self.rules, given, self.task.type, self.task.text_field)

    def rank(self, examples, mode="text"):
        held_out = [core.Example("", e["input"], e["expected_output"], "test") for e in examples]
        dataset = core.Dataset("", self.task, examples=held_out)
        return ranking.rank_rules(self.rules, dataset, self._apply, mode, stamp_validated_stats=False)


def without_empty_entities(output):
    """RuleChef gives an entity with no text for a group that is unset."""
    if "entities" not in output:
        return output
    return {"entities": kept} if (kept := [item for item in output["entities"] if item["text"]]) else {}


def examples_of(name):
    return [json.loads(line) for line in (DATA / f"{name}.jsonl").read_bytes().splitlines()]


def both(name):
    path = DATA / f"{name}.rules.json"
    return load_rules(path), RuleChef(json.loads(path.read_bytes()))


def timed(work, runs=RUNS):
    """The median time and the result."""
    times = []
    for _ in range(runs):
        started = time.process_time()
        result = work()
        times.append(time.process_time() - started)
    return statistics.median(times), result


def compare(what, ours, theirs):
    print(f"{what:52} {ours * 1000:9.1f} ms {theirs * 1000:10.0f} ms {theirs / ours:8.1f} times", flush=True)


def time_applying(rules_name, data):
    (rules, peer), inputs = both(rules_name), [example["input"] for example in examples_of(data)]
    apply_rules(rules, inputs[0]), peer.apply(inputs[0])  # Both compile their patterns once.
    ours, our_outputs = timed(lambda: [apply_rules(rules, given) for given in inputs])
    theirs, their_outputs = timed(lambda: [peer.apply(given) for given in inputs])
    assert our_outputs == [without_empty_entities(output) for output in their_outputs]
    compare(f"apply {rules_name} to {data}", ours, theirs)


def time_ranking(rules_name, data):
    (rules, peer), examples = both(rules_name), examples_of(data)
    ours, report = timed(
        lambda: rank_rules(rules, Dataset(examples), apply_rules, stamp_validated_stats=False)
    )
    theirs, their_report = timed(lambda: peer.rank(examples), runs=1)
    assert report.to_dict() == their_report.to_dict()
    compare(f"rank {rules_name} on {data}", ours, theirs)


def book_of(rules):
    book = RuleBook(Settings())
    push(book, rules)
    return book


def push(book, rules):
    book.follow(Record(None, msgspec.json.encode(prepare_push(book, rules, "push", ""))))


def records_of(values):
    return [Record(None, msgspec.json.encode(value), 1, offset) for offset, value in enumerate(values)]


def time_reranking(rules_name, data):
    """The slowest kind of re-rank: after a push, when every example is matched anew."""
    rules, settings = both(rules_name)[0], Settings(rules={"adopt": False})
    book, outbox = book_of(rules), Outbox(ranker.OUTPUTS)
    stage = ranker.Ranker(settings, book, outbox)
    for record in records_of(examples_of(data)):
        stage.process(record)
    seconds, _ = timed(lambda: (push(book, rules), stage.on_idle(0)))
    last = json.loads(outbox.messages["rankings"][-1][1])
    assert last["version"] == RUNS + 1
    what = f"re-rank {rules_name} on {last['examples']:,} examples"
    print(f"{what:52} {seconds * 1000:9.1f} ms")


def time_labelling(what, rules, inputs):
    """From bytes to bytes, with no broker."""
    outbox, records = Outbox(labeller.OUTPUTS), records_of(inputs)
    stage = labeller.Labeller(Settings(), book_of(rules), outbox)
    seconds, _ = timed(lambda: [stage.process(record) for record in records])
    print(f"{f'label {what}':52} {seconds / len(records) * 1e6:9.1f} µs a record")


def numbered_rules(count):
    lines = (
        f'{{ id = "r{n}", label = "{n}", when = {{ "a.kind" = "k{n}", age = {{ min = 9 }} }} }},'
        for n in range(count)
    )
    return parse_rules(f"rule = [{' '.join(lines)}]")


def main():
    if not DATA.exists():
        print(f"Skipped: the rule sets are not in {DATA}.")
        return
    print(f"{'':52} {'Askance':>12} {'RuleChef':>13}")
    time_applying("banking77_126", "banking77_test5b")
    time_applying("banking77_108", "banking77_test")
    time_applying("tab_22", "tab_300")
    time_applying("tab_7", "tab_300")
    time_ranking("banking77_126", "banking77_test5b")
    time_reranking("banking77_126", "banking77_train")
    for data in ("banking77_train", "banking77_train5b"):
        time_labelling(data, both("banking77_126")[0], [example["input"] for example in examples_of(data)])
    for count in (10, 100, 1000):
        inputs = [{"a": {"kind": f"k{n % count}"}, "age": n % 90} for n in range(5000)]
        time_labelling(f"by {count} rules on fields", numbered_rules(count), inputs)


if __name__ == "__main__":
    main()
