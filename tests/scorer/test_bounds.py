"""State levels off, however much of a stream is new."""

import pytest

from tests.scorer.driver import Task, plain, small_journal, village

STREAMS = {
    "patterns": lambda n: plain(f"p{n}"),
    "values": lambda n: plain(properties={"ticket": f"t{n}"}),
    "properties": lambda n: plain(properties={f"name {n}": "x", f"number {n}": n}),
    "cases": lambda n: plain(f"p{n}", case=f"c{n}", properties={"ticket": f"t{n}", f"name {n}": "x"}),
}


def weights(stream, steps, size, **scoring):
    task, found = Task(["scores"], **scoring), []
    with small_journal(0):
        for step in range(steps):
            task.feed(map(STREAMS[stream], range(10**6 + step * size, 10**6 + (step + 1) * size)))
            found.append(sum(map(len, task.stored().values())))
    return task, found


@pytest.mark.parametrize(
    ("stream", "size"),
    [
        ("patterns", 500),
        ("values", 500),
        pytest.param("properties", 2_500, marks=pytest.mark.slow),
        pytest.param("cases", 7_000, marks=[pytest.mark.slow, pytest.mark.timeout(900)]),
    ],
)
def test_state_levels_off_and_scoring_goes_on(stream, size):
    task, found = weights(stream, 20, size, pmi_correction=True)
    assert max(found[10:]) < 1.25 * max(found[:10])
    assert task.caps[stream]
    assert not task.dead_letters
    task.feed(village(3000)).feed([plain("comet")])
    assert task["scores"][-1]["one_in"] > 100
