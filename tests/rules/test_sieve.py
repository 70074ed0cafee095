"""The sieves may spare work, and must never lose a match."""

import math
import sys

import pytest
import regex
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from askance.rules import Matcher, Rule, RuleError, RuleSet, Task, load_rules
from askance.rules.patterns import compile_pattern, fold
from askance.rules.sieve import Sieve
from tests.rules.support import shared_lines
from tests.support import shared

LETTERS = "abiIsSkKß İıſ\u212aσςΣéÉ\u0307ﬁf1"  # noqa: RUF001
WORDS = st.text(LETTERS, min_size=1, max_size=3)
WRAPPERS = [
    *("(?:%s)" + repeat for repeat in ["?", "*", "+", "{2}", "{0,2}", "+?", "++", "{e<=1}", "{i<=1}"]),
    *(f"({kind}%s)" for kind in ["", "?>", "?=", "?!", "?<=", "?<!", "?i:", "?-i:", "?fi:", "?x:", "?|"]),
    *["[%s]", "[^%s]", "(?(?=a)%s|b)", "(?(DEFINE)%s)", r"%s\K", "%s(*SKIP)", "(?#%s)"],
]
PATTERNS = st.builds(
    str.__add__,
    st.sampled_from(["", "(?i)", "(?i)", "(?V1i)", "(?fi)", "(?x)", "(?r)", "(?ai)"]),
    st.recursive(
        WORDS | st.sampled_from([".", r"\b", r"\w", r"\x61", r"\N{KELVIN SIGN}", "(?i)", "[[:alpha:]]"]),
        lambda inner: (
            st.builds(str.__mod__, st.sampled_from(WRAPPERS), inner)
            | st.builds(str.__add__, inner, inner)
            | st.builds("{}|{}".format, inner, inner)
        ),
        max_leaves=6,
    ),
)


def passes(pattern, text):
    return bool(Sieve([compile_pattern(pattern).clauses]).passing(text))


@settings(max_examples=400)
@given(PATTERNS, st.lists(st.text(LETTERS, max_size=6), max_size=5))
def test_the_filter_loses_no_match(pattern, texts):
    try:
        search = compile_pattern(pattern).compiled.search
    except RuleError:
        assume(False)
    spelt = "".join(letter for letter in pattern if letter in LETTERS)
    near_misses = [spelt[:cut] + spelt[cut + size :] for cut in range(len(spelt)) for size in (1, 2, 3)]
    for text in [*texts, spelt, *near_misses]:
        for cased in (text, text.upper(), text.lower(), text.casefold()):
            assert passes(pattern, cased) or not search(cased)


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("(?i)istanbul", "İSTANBUL"),
        ("(?i)İstanbul", "istanbul"),
        ("(?i)ISPARTA", "ısparta"),  # noqa: RUF001
        ("(?i)class", "claſs"),  # noqa: RUF001
        ("(?i)kelvin", "\u212aelvin"),
        ("(?V1i)strasse", "Straße"),
        ("(?fi)straße", "STRASSE"),
        ("(?fi)office", "oﬃce"),
        ("(?i)οδος", "ΟΔΟΣΑ"),
        ("(?:transfer){e<=1}", "transfar"),
        ("(?x) card \\ lost  # stolen", "card lost"),
        ("[[:digit:]]x]", "1x]"),
        ("(?V1)[[a-z]--[aeiou]]ard", "card"),
        ("card", "\ud800 card"),
    ],
)
def test_awkward_matches_get_through(pattern, text):
    assert regex.search(pattern, text)
    assert passes(pattern, text)


def test_every_character_that_regex_takes_for_an_ascii_letter_folds_to_it():
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    for letter in regex.findall("(?V1i)[A-Za-z]", everything):
        assert fold(letter).isascii()


def test_it_does_filter():
    assert not passes(r"(?i)\bcard\b.*\b(?:lost|stolen)", "My card has come")
    assert not passes("(?i)карта", "Мой счёт")


@pytest.mark.parametrize(("name", "data"), [("when2call_89", "banking77_mixed"), ("tab_7", "tab_300")])
def test_real_rules_fire_just_where_their_patterns_match(name, data):
    patterns = [rule.pattern for rule in load_rules(shared(f"rules/{name}.rules.json"))]
    matcher = Matcher(RuleSet(Rule(str(n), "x", pattern=pattern) for n, pattern in enumerate(patterns)))
    searches = [regex.compile(pattern).search for pattern in patterns]
    texts = [example["input"]["text"] for example in shared_lines(data)[:150]]
    fired = 0
    for text in [*texts, "Tools: none"]:
        expected = [place for place, search in enumerate(searches) if search(text)]
        assert [place for place, _ in matcher.hits(text)] == expected
        fired += len(expected)
    assert fired


def assert_sieves_change_no_result(conditions, values):
    rules = [Rule(str(n), "x", {"f": condition}) for n, condition in enumerate(conditions)]
    together, alone = Matcher(RuleSet(rules, Task())), [Matcher(RuleSet([rule])) for rule in rules]
    for value in values:
        expected = [place for place, matcher in enumerate(alone) if matcher.hits({"f": value})]
        assert [place for place, _ in together.hits({"f": value})] == expected


CONDITIONS = st.sampled_from(["a", "5", ["a", "b"], {"matches": "abc"}, {"matches": "5"}, {"not": "a"}, 5])
RANGES = st.one_of(
    st.dictionaries(st.sampled_from(["min", "above"]), st.integers(0, 4), min_size=1),
    st.dictionaries(st.sampled_from(["max", "below"]), st.integers(0, 4), min_size=1),
    st.sampled_from([{"min": 2, "max": 2}, {"above": 0.5, "below": 3}, {"not": {"min": 2}}, 2]),
)


@given(st.lists(CONDITIONS, min_size=8, max_size=16))
def test_sieves_on_text_fields_change_no_result(conditions):
    assert_sieves_change_no_result(conditions, ["a", "b", "abc", "5", 5, ["b", "abc"], None, ""])


@given(st.lists(RANGES, min_size=8, max_size=16))
def test_sieves_on_number_fields_change_no_result(conditions):
    odd = [math.inf, -math.inf, math.nan, 10**400, "2", [0, 4], True, None]
    assert_sieves_change_no_result(conditions, [*range(-1, 6), 0.5, 2.0, 2.5, *odd])
