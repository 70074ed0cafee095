"""The packed table of triples scores as one plain context for each two patterns does."""

from collections import Counter, defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from askance.scoring.context import MAX_TOTAL, Context, key_of
from askance.scoring.triples import MAX_CELLS, Triples

PATTERN = st.sampled_from("abcd")


def learned(triples, window, caps=None):
    for triple in window:
        triples.meet(*triple)
    triples.learn(Counter() if caps is None else caps)
    return triples


@given(st.lists(st.lists(st.tuples(PATTERN, PATTERN, PATTERN), max_size=40), max_size=6))
def test_it_scores_as_plain_contexts_do(windows):
    triples, plain = Triples(), defaultdict(Context)
    for window in windows:
        for first, second, third in window:
            context = plain[first, second]
            count = context.count(key_of(third))
            assert triples.meet(first, second, third) == pytest.approx(context.excess_bits(count))
            assert triples.seen(first, second, third) == (count, context.total)
        triples.learn(Counter())
        for first, second, third in window:
            plain[first, second].add(key_of(third))


def test_a_full_context_is_halved_and_no_other():
    triples = learned(Triples(), ["abc", "abd", "abe", "abe", "aac", "bac"])
    for _ in range(2):
        learned(triples, ["abc"] * (MAX_TOTAL // 2))
    assert [triples.seen(*triple)[0] for triple in ("abc", "abd", "abe")] == [MAX_TOTAL // 2, 0, 1]
    assert triples.seen(*"aac") == triples.seen(*"bac") == (1, 1)


@pytest.mark.parametrize("patterns", [200, 10**6])
def test_a_flood_of_new_triples_leaves_the_common_ones(patterns):
    triples, caps = Triples(), Counter()
    for start in range(0, 40_000, 5_000):
        flood = [(f"{n % patterns}", f"{n // patterns}", "x") for n in range(start, start + 5_000)]
        learned(triples, [*flood, *["abc"] * 100], caps)
        assert len(triples.cells) <= MAX_CELLS
    assert caps["triples"]
    assert len(triples.numbers) <= 2_048
    count, total = learned(triples, ["abc"] * 100).seen(*"abc")
    assert 100 <= count == total
