"""What the commands that need no broker do to files, and say of them."""

import codecs

import orjson

from tests.support import askance

RUN = b'{"pattern": "p"}\n' * 50


def test_learn_replaces_a_reference_and_no_other_file(tmp_path):
    first, second, reference = (tmp_path / name for name in ("1.jsonl", "2.jsonl", "healthy.json"))
    first.write_bytes(RUN)
    second.write_bytes(RUN)
    done = askance("learn", "--out", first, second)
    assert (done.returncode, first.read_bytes()) == (2, RUN)
    assert "is no reference" in done.stderr

    reference.touch()
    assert askance("learn", first, "--out", reference).returncode == 0
    indented = orjson.dumps(orjson.loads(reference.read_bytes()), option=orjson.OPT_INDENT_2)
    reference.write_bytes(codecs.BOM_UTF8 + indented)
    assert askance("learn", first, second, "--out", reference).returncode == 0
    assert orjson.loads(reference.read_bytes())["runs"] == 2


def test_compare_counts_bad_lines_whatever_its_verdict(tmp_path):
    (tmp_path / "healthy.jsonl").write_bytes(RUN)
    (tmp_path / "new.jsonl").write_bytes(RUN + b"nonsense\n" * 150)
    askance("learn", "healthy.jsonl", "--out", "healthy.json", cwd=tmp_path)
    done = askance("compare", "new.jsonl", "--reference", "healthy.json", cwd=tmp_path)
    assert done.returncode == 3
    assert "skipped 150 bad records" in done.stderr
