"""Labelled examples, against which rules are measured."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple
from unicodedata import normalize

from askance.rules.errors import BadExample
from askance.rules.fields import as_text
from askance.rules.model import Output, TaskType

_SHAPE = 'an example is {"input": {…}, "expected_output": {…}}, or a flat record with a "label"'


class Example(NamedTuple):
    input: Any
    expected_output: Output


class Dataset:
    """Examples, as `(input, label)` pairs or as `parse_example` takes them.

    The task type and the text field are those of the rules, unless they are given here.
    """

    def __init__(
        self,
        examples: Iterable[Mapping[str, Any] | tuple[Any, Any]] = (),
        task_type: TaskType | None = None,
        text_field: str | None = None,
    ) -> None:
        self.examples = [
            Example(each[0], _expected(each[1])) if isinstance(each, tuple) else parse_example(each)
            for each in examples
        ]
        self.task_type = task_type
        self.text_field = text_field

    def __len__(self) -> int:
        return len(self.examples)


def parse_example(value: object) -> Example:
    """Read an example in its nested form, or flat, as a row of a CSV file is. Raises `BadExample`.

    >>> nested = {"input": {"name": "Ada"}, "expected_output": {"label": "female"}}
    >>> parse_example(nested) == parse_example({"name": "Ada", "label": "female"})
    True
    """
    if not isinstance(value, dict | Mapping):
        raise BadExample(f"not an object: {_SHAPE}")
    if "expected_output" in value:
        if not isinstance(value.get("input"), dict | Mapping):
            raise BadExample(f"'input' is {'not an object' if 'input' in value else 'missing'}: {_SHAPE}")
        return Example(value["input"], _expected(value["expected_output"]))
    if "label" not in value or len(value) < 2:
        raise BadExample(f"'expected_output' is missing: {_SHAPE}")
    fields = {key: cell for key, cell in value.items() if key != "label"}
    nested = fields.get("input")
    return Example(nested if isinstance(nested, Mapping) else fields, _expected({"label": value["label"]}))


def example_fields(input_fields: Iterable[str]) -> list[str]:
    """The columns that a table of examples may have, given the paths that rules read."""
    return [
        "label",
        "expected_output.label",
        *(f"{at}{path}" for path in input_fields for at in ("", "input.")),
    ]


def _expected(output: object) -> Output:
    if isinstance(output, str):
        return {"label": output}
    if not isinstance(output, dict):
        raise BadExample(f"'expected_output' is not an object: {_SHAPE}")
    if isinstance(output.get("label"), dict | list):
        raise BadExample("'expected_output.label' is not text")
    if output and "label" not in output and not item_lists(output):
        raise BadExample("'expected_output' has neither a 'label' nor a list of objects")
    return output


def item_lists(output: Output) -> dict[str, list[Output]]:
    return {
        name: items
        for name, items in output.items()
        if isinstance(items, list) and all(isinstance(item, dict) for item in items)
    }


def label_of(output: Output) -> str:
    """The label as labels are compared. Empty if there is none."""
    return comparable(as_text(output.get("label")) or "")


def comparable(label: str) -> str:
    return normalize("NFC", label.strip().lower())
