"""`askance compare`, by way of the functions behind it, so that each run is read only once."""

import random
import tomllib
from collections import defaultdict

import msgspec
import orjson

from askance.events.decoder import make_decoder
from askance.scoring.comparison.spread import Spread
from askance.scoring.tuning import Tuning
from askance.settings import Settings
from askance.stages.outbox import Outbox
from askance.stages.scorer.learning import survey
from askance.stages.scorer.reference import NO_REFERENCE
from askance.stages.scorer.setup import Setup
from askance.stages.scorer.verdicts import compare_watches
from benchmarks.quality.rig import print_table, read_lines, stream
from benchmarks.quality.simulations import (
    CHESS_BUGS,
    CHESS_CONFIG,
    FACTORY_BUGS,
    FACTORY_CONFIG,
    chess_games,
    factory_run,
    names_a_real_change,
)
from benchmarks.quality.sources.incidents import FILES
from tests.support import ROOT

DRAWS = 60


def report(_folder):
    factory = surveyed(FACTORY_CONFIG, map(factory_run, [*range(1, 31), *range(101, 131)]))
    heading = ["bug", "20 healthy runs", "5 healthy runs", "first line"]
    print_table("Factory: seeds in which one run differs, rightly named", heading, factory_rows(factory))
    chess = surveyed(CHESS_CONFIG, [game for seed in range(1, 14) for game in chess_games(seed)])
    print_table("Chess: 100 games against 1,000", ["bug", "first line"], chess_rows(spread_of(chess[:1000])))
    healthy = {"factory": (factory, 1), "chess, one game": (chess, 1), "chess, 100 games": (chess, 100)}
    for name, file in FILES.items():
        if path := stream(file):
            healthy[name] = (surveyed((ROOT / "config" / f"{name}.toml").read_text(), [read_lines(path)]), 1)
    rows = ([name, *(false_alarms(*each, n) for n in (5, 10, 50))] for name, each in healthy.items())
    title = "Healthy comparisons that differ, and that could not be judged"
    print_table(title, ["runs", "5 healthy runs", "10", "50"], rows)


def surveyed(config, files):
    settings = Settings.model_validate(tomllib.loads(config))
    decode, setup, watches = make_decoder(settings.events), Setup(settings.scoring, Outbox(()), True), []
    for rows in files:
        runs = defaultdict(list)
        for row in rows:
            event = decode(None, orjson.dumps(row))
            runs[event.sim].append(event)
        watches += [survey(events, NO_REFERENCE, setup) for events in runs.values()]
    return watches


def spread_of(watches):
    spread = Spread()
    for watch in watches:
        spread.add(watch)
    return spread


def compared(healthy, watches):
    return compare_watches((("", watch) for watch in watches), len(watches), healthy, Tuning())


def causes(healthy, watches):
    """Those that the command lists first."""
    differing = compared(healthy, watches).differing()
    return differing[0].differences if differing else []


def factory_rows(healthy):
    for bug in FACTORY_BUGS:
        runs, row, line = (
            surveyed(FACTORY_CONFIG, (factory_run(seed, bug) for seed in range(201, 206))),
            [bug],
            "",
        )
        for spread in (spread_of(healthy[:20]), spread_of(healthy[:5])):
            firsts = [found[0] for run in runs if (found := causes(spread, [run]))]
            row.append(f"{sum(names_a_real_change(bug, msgspec.to_builtins(each)) for each in firsts)} of 5")
            line = line or (firsts[0].reason if firsts else "")
        yield [*row, line]


def chess_rows(healthy):
    for bug in CHESS_BUGS:
        found = causes(healthy, surveyed(CHESS_CONFIG, chess_games(201, bug)))
        yield [bug, found[0].reason if found else "missed"]


def false_alarms(runs, batch, healthy_runs):
    """Draws healthy runs at random, and holds up to ten other runs, or one batch, against them."""
    rng, verdicts = random.Random(101), []
    used = min(healthy_runs, len(runs) - 1)
    for _ in range(DRAWS):
        drawn = rng.sample(runs, min(len(runs), used + max(10, batch)))
        spread = spread_of(drawn[:used])
        verdicts += [
            compared(spread, drawn[at : at + batch]).verdict for at in range(used, len(drawn), batch)
        ]
    different, unjudged = (verdicts.count(each) / len(verdicts) for each in ("different", "unjudged"))
    return f"{different:.1%}, {unjudged:.1%}" + ("" if used == healthy_runs else f" (with {used})")
