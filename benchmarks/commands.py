"""Each command as a whole process, start-up included, on a small input and on ones ten times larger."""

import os
import subprocess
import sys
import time
from statistics import median

import orjson

from benchmarks import workloads
from benchmarks.rig import deployment, local_kafka, table
from tests.support import ASKANCE

ROUNDS = 3
SIZES = [100, 20_000, 200_000]


def main():
    with local_kafka() as address, deployment(address) as app:
        for size in SIZES:
            lines = [value for _, value in workloads.envelope(size, runs=min(20, size // 100)).messages]
            write(app.folder / f"events-{size}", lines)
            events = list(map(orjson.loads, lines))
            write(app.folder / f"examples-{size}", [orjson.dumps(example_from(event)) for event in events])
        write(
            app.folder / "events-1000-runs", [v for _, v in workloads.envelope(SIZES[-1], runs=1000).messages]
        )
        (app.folder / "rules.toml").write_text(made_up_rules(50))
        (app.folder / "more-rules.toml").write_text(made_up_rules(500))
        seconds(app, "learn", f"events-{SIZES[1]}", "--out", "healthy.json")

        print(f"askance --help: {median(seconds(app, '--help')[0] for _ in range(9)):.2f} s\n")
        headings = [f"{size:,} records" for size in SIZES]
        table(["", *headings, "records/s", "ten times the input", "peak MB"], rows(app))
        largest = f"events-{SIZES[-1]}"
        table(
            ["", "seconds"],
            (
                [name, f"{median(seconds(app, *command)[0] for _ in range(ROUNDS)):.2f}"]
                for name, command in {
                    f"replay, {SIZES[-1]:,} events in 1,000 runs, not 20": ["replay", "events-1000-runs"],
                    "rules apply, 500 rules, not 50": ["rules", "apply", "more-rules.toml", largest],
                }.items()
            ),
        )


def rows(app):
    commands = {
        "replay": lambda n: ["replay", f"events-{n}"],
        "River's HalfSpaceTrees": lambda n: [
            sys.executable,
            "-m",
            "benchmarks.peers.half_space_trees",
            f"events-{n}",
        ],
        "replay --show scores": lambda n: ["replay", f"events-{n}", "--show", "scores"],
        "learn": lambda n: ["learn", f"events-{n}", "--out", f"reference-{time.time_ns()}.json"],
        "compare": lambda n: ["compare", f"events-{n}", "--reference", "healthy.json"],
        "init": lambda n: ["init", f"events-{n}", "--out", "-"],
        "rules apply": lambda n: ["rules", "apply", "rules.toml", f"events-{n}"],
        "rules rank": lambda n: ["rules", "rank", "rules.toml", f"examples-{n}", "--json"],
    }
    for name, command in commands.items():
        yield row(name, [[seconds(app, *command(size)) for _ in range(ROUNDS)] for size in SIZES])

    def send_and_tail(size):
        app.env["ASKANCE_TOPICS__EVENTS"] = f"{app.settings.app_id}.{time.time_ns()}"
        return seconds(app, "send", f"events-{size}"), seconds(app, "tail", "events", "--no-follow")

    both = [[send_and_tail(size) for _ in range(ROUNDS)] for size in SIZES]
    for index, name in enumerate(["send", "tail"]):
        yield row(name, [[pair[index] for pair in runs] for runs in both])


def row(name, runs_by_size):
    times = [median(took for took, _ in runs) for runs in runs_by_size]
    peaks = [f"{max(peak for _, peak in runs):.0f}" for runs in runs_by_size[1:]]
    return [
        name,
        *(f"{took:.2f} s" for took in times),
        f"{SIZES[-1] / times[-1]:,.0f}",
        f"{times[-1] / times[-2]:.1f}x",
        " to ".join(peaks),
    ]


def seconds(app, *command):
    """The time that it takes, and its peak memory. A fresh parent keeps our own memory out of that."""
    command = command if command[0] == sys.executable else [*ASKANCE, *command]
    done = subprocess.run(
        [sys.executable, "-S", "-c", STOPWATCH, *command],
        cwd=app.folder,
        env=os.environ | app.env,
        capture_output=True,
        text=True,
        check=True,
    )
    code, took, kilobytes = map(float, done.stdout.split())
    allowed = (0, 1, 3) if "compare" in command else (0,)  # It gives its verdict as its exit code.
    assert code in allowed and "Traceback" not in done.stderr, done.stderr
    return took, kilobytes / 1000


STOPWATCH = """
import resource, subprocess, sys, time
started = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(code, time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def write(file, lines):
    file.write_bytes(b"\n".join(lines) + b"\n")


def example_from(event):
    return {"input": event, "expected_output": {"label": event["properties"]["place"]}}


def made_up_rules(count):
    rule = """
        [[rule]]
        id = "r{}"
        label = "place-{}"
        when = {{ pattern = "pattern-{}", "properties.gold" = {{ min = {} }} }}
    """
    return "".join(rule.format(n, n % 8, n % 20, 200 - n * 190 // count) for n in range(count))
