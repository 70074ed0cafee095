"""Each agent's throughput on Kafka, exactly once, beside other stream processors running the same stage."""

from statistics import median

from benchmarks import workloads
from benchmarks.rig import local_kafka, table, time_agent

ROUNDS = 3
SIZE = 300_000
FAUST_SIZE = 30_000
"""Stock Faust gets only the start of the input, or it would take most of the time."""


def scorer():
    race(workloads.envelope(SIZE), ["Askance", "Quix Streams", "stock Faust"])


def labeller():
    if workload := workloads.banking(SIZE):
        race(workload, ["Askance", "Quix Streams"])
    else:
        print("Skipped: needs the Banking77 data and rules.")


def race(workload, contenders):
    """The contenders take turns, and must all write the same records."""
    short = workload._replace(messages=workload.messages[:FAUST_SIZE])
    timings = {name: [] for name in contenders}
    with local_kafka() as address:
        digest_of_short = time_agent(address, "Askance", short).digest  # This warms the broker up, too.
        for _ in range(ROUNDS):
            for name in contenders:
                timings[name].append(time_agent(address, name, short if name == "stock Faust" else workload))
    for name, runs in timings.items():
        expected = digest_of_short if name == "stock Faust" else timings["Askance"][0].digest
        assert {run.digest for run in runs} == {expected}, f"{name} wrote other records"
    ours = median(run.rate for run in timings["Askance"])
    table(
        ["", "records/s", "range", "CPU µs a record", "Askance is"],
        (
            [name, *figures(runs), f"{ours / median(run.rate for run in runs):.2f}x"]
            for name, runs in timings.items()
        ),
    )


def others():
    """The two agents that have no peer."""
    rekeying = workloads.envelope(SIZE, "events.repartition = true")._replace(agent="rekeyer")
    cases = {"rekeyer": (rekeying,)} | {
        f"ranker, {size:,} examples": (workloads.banking(size, "ranker"),) for size in (10_000, 100_000)
    }
    timings = take_turns(cases)
    table(
        ["", "records/s", "range", "CPU µs a record"], ([name, *figures(timings[name])] for name in timings)
    )


def shapes():
    """Inputs and settings that strain the scorer, against the usual ones."""
    usual = workloads.envelope(SIZE)
    timings = take_turns(
        {
            "usual": (usual,),
            "wyscout, through its field mapping": (workloads.wyscout(SIZE),),
            "5 events a window": (usual._replace(config="scoring.window_events = 5"),),
            "10,000 runs, of 30 events each": (workloads.envelope(SIZE, runs=10_000),),
            "400 patterns": (workloads.envelope(SIZE, patterns=400),),
            "PMI on": (usual._replace(config="scoring.pmi_correction = true"),),
            "two processes": (usual, "--processes", "2"),
        }
    )
    base = median(run.rate for run in timings["usual"])
    table(
        ["", "events/s", "range", "CPU µs an event", "of the usual rate"],
        (
            [name, *figures(runs), f"{median(run.rate for run in runs) / base:.2f}"]
            for name, runs in timings.items()
        ),
    )


def take_turns(cases):
    """Askance's timings for each name's workload and options."""
    timings = {name: [] for name, (workload, *_) in cases.items() if workload}
    for name in cases.keys() - timings.keys():
        print(f"Skipped for want of its data: {name}.")
    with local_kafka() as address:
        for _ in range(ROUNDS):
            for name, runs in timings.items():
                runs.append(time_agent(address, "Askance", *cases[name]))
    return timings


def figures(runs):
    rates = [run.rate for run in runs]
    return (
        f"{median(rates):,.0f}",
        f"{min(rates):,.0f} to {max(rates):,.0f}",
        f"{median(run.cpu_us for run in runs):.1f}",
    )
