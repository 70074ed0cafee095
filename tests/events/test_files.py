import gzip
import json

import orjson
import pytest

from askance.errors import AskanceError
from askance.events import files
from askance.events.record import MAX_RECORD_BYTES

EVENTS = [
    {"step": 1, "event": "eat, slowly", "who": {"age": 2.5}, "wild": True},
    {"step": 2, "event": "Malmö", "wild": False},
]
FIELDS = ["step", "event", "who.age"]
LINES = "".join(json.dumps(event, ensure_ascii=False) + "\n" for event in EVENTS)
CSV = 'step,event,who.age,wild\n1,"eat, slowly",2.5,True\n2,Malmö,,FALSE\n'
SEMICOLONS = "step;event;who.age;wild\n1;eat, slowly;2,5;true\n2;Malmö;;false\n"

FORMS = {
    "lines": LINES,
    "lines, blank ones too": "\n" + LINES.replace("\n", "\n  \n"),
    "lines, without the last end": LINES.strip(),
    "lines of two joined files": LINES.replace("\n{", "\n\ufeff{"),
    "array": json.dumps(EVENTS),
    "array, indented": json.dumps(EVENTS, indent=2, ensure_ascii=False),
    "objects, indented": "\n".join(json.dumps(event, indent=2) for event in EVENTS),
    "csv": CSV,
    "tsv": SEMICOLONS.replace(";", "\t").replace("2,5", "2.5"),
    "semicolons": SEMICOLONS,
    "csv under a title": "Wolves, run 3\nSaved today,,,\n\n" + CSV,
    "csv under Excel's hint": "sep=;\n" + SEMICOLONS,
    "csv in another case": CSV.replace("step,event,who.age", "STEP, Event ,Who.Age"),
    "csv with empty rows": CSV.replace("\n", "\n,,,\n\n"),
    "csv of two joined files": CSV.replace("\n2", "\nstep,event,who.age,wild\n2"),
    "csv with pandas' index": "," + CSV.replace("\n1", "\n0,1").replace("\n2", "\n1,2"),
}
SAVINGS = {
    "plain": str.encode,
    "Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="events", fields=FIELDS):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        rejected = {}
        batches = files.read_batches(tmp_path / name, rejected.__setitem__, fields)
        return [
            (record.offset, orjson.loads(record.value)) for batch in batches for record in batch
        ], rejected

    return read


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_records(form, read):
    for save in SAVINGS.values():
        records, rejected = read(save(FORMS[form]))
        assert ([event for _, event in records], rejected) == (EVENTS, {})


@pytest.mark.parametrize("form", ["lines", "array, indented", "objects, indented", "csv"])
def test_where_reads_end_changes_nothing(form, read, monkeypatch):
    content = SAVINGS["Windows"](FORMS[form])
    whole = read(content)
    for size in range(12, 40):
        monkeypatch.setattr(files, "CHUNK_BYTES", size)
        assert read(content) == whole


def test_a_title_is_told_from_the_header_without_knowing_any_field(read):
    assert [event for _, event in read("Wolves, run 3\n\n" + CSV, fields=())[0]] == EVENTS


def test_unnamed_and_clashing_columns(read):
    records, _ = read('a,a.b,"""c""",c.d,e,,\nv,w,x,y,z,note,note\n', fields=())
    assert records == [(2, {"a": "v", "a.b": "w", "c": "x", "c.d": "y", "e": "z"})]


def test_records_know_their_lines(read):
    assert [line for line, _ in read(FORMS["array, indented"])[0]] == [2, 10]
    assert [line for line, _ in read('Title\nstep,event\n1,"two\nlines"\n\n2,b\n')[0]] == [3, 6]


def test_pythons_nan_is_a_missing_number(read):
    event = {"a": float("nan"), "b": "NaN"}
    assert read(json.dumps(event))[0] == read(json.dumps([event]))[0] == [(1, {"a": None, "b": "NaN"})]


@pytest.mark.parametrize(
    ("cell", "value"),
    [("007", "007"), ("-1.50", -1.5), ("1,234", "1,234"), ("0,125", 0.125), ('["a"]', ["a"])],
)
def test_cells(cell, value, read):
    assert read(f"event\tv\ne\t{cell}\n")[0] == [(2, {"event": "e", "v": value})]


@pytest.mark.parametrize(
    ("example", "cell", "value"),
    [
        ("2,5", "1.200", 1200),
        ("2,5", "1.200,5", 1200.5),
        ("2,5", "1,200", 1.2),
        ("2.5", "1.200", 1.2),
        ("2.5", "1,200", "1,200"),
    ],
)
def test_between_semicolons_the_first_lines_say_what_a_point_is(example, cell, value, read):
    assert read(f"event;v\ne;{example}\ne;{cell}\n")[0][1] == (3, {"event": "e", "v": value})


def test_a_point_that_could_be_either_is_refused(read):
    assert read("event;v\ne;25\ne;1.200\n")[1][3].startswith("1.200 could be 1200 or a decimal")


def test_a_broken_row_costs_only_itself(read):
    records, rejected = read(b'step,event\n1,a,b\n2,Malm\xf6\n3,"a"b\n4\n5,fine\n6,"open\n7,lost\n')
    assert records == [(6, {"step": 5, "event": "fine"})]
    assert [f"{line} {cause[:12]}" for line, cause in rejected.items()] == [
        "2 the row has ",
        "3 not UTF-8. S",
        "4 not CSV: ','",
        "5 the row has ",
        "7 not CSV: une",
    ]
    assert rejected[7].endswith("in lines 7 to 8")


def test_a_huge_line_costs_only_itself(read):
    records, rejected = read('{"a":"' + "x" * 6 * MAX_RECORD_BYTES + '"}\n{"a":1}\n')
    assert (records, rejected) == ([(2, {"a": 1})], {1: "too large: the limit is 500,000 bytes"})


@pytest.mark.parametrize("form", ['[\n{"a":"%s","b":"%s"},\n{"a":1}]', "a,b\n%s,%s\n1,\n"])
def test_the_size_limit_holds_in_every_form(form, read):
    half = "x" * (MAX_RECORD_BYTES // 2)
    assert read(form % (half, half)) == ([(3, {"a": 1})], {2: "too large: the limit is 500,000 bytes"})


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (LINES.encode("utf-16"), "it is UTF-16"),
        (b"PK\x03\x04", "a spreadsheet"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not text"),
        (gzip.compress(LINES.encode())[:-12], "ended before"),
        ('[{"a":1},\n{"a":oops},\n{"a":3}]', "line 2: not JSON"),
        ('[{"a":1},\n{"a":2}', "not closed"),
        ('// saved today\n[\n {"a":1}\n]', "line 1: not JSON"),
        ('[{"a":' + "[" * 100_000, "nested too deeply"),
        ("1,2\n3,4\n", "a header should name the columns"),
        ("Step,event,STEP,x\n1,a,2,3\n", "names two columns 'step'"),
    ],
    ids=lambda given: given if isinstance(given, str) and len(given) < 40 else "",
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(content, expected, read):
    with pytest.raises(AskanceError, match=f"Cannot read .*events: .*{expected}"):
        read(content)


def test_an_empty_file_has_no_records(read):
    assert read("") == read("\n\n", "events.csv") == read("[]") == ([], {})
