"""Trained solves against the default and tuned peers, through `dejamip train` and `dejamip bench`."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from programs import BINARY, HOME, agree, cp_sat, mean_time, run

WORK = HOME / "suite"
CP_SAT_SETTINGS = ("linearization_level:2", "", "optimize_with_core:true")


@dataclass(frozen=True)
class Family:
    generator: str
    sizes: tuple[str, ...]
    against: str = "untrained,tuned"
    all_integer: bool = True


FAMILIES = {
    "setcover": Family("setcover", ("500x1000",), "untrained,scip,highs,tuned"),
    "auctions": Family("auctions", ("100x500",), "untrained,scip,highs,tuned"),
    "indset": Family("indset", ("500",)),
    "netdesign": Family("netdesign", ("13x50x12", "16x65x12", "20x80x12"), all_integer=False),
    "knapsack-5x60": Family("knapsack", ("5x60",)),
    "knapsack-10x100": Family("knapsack", ("10x100",)),
}


def call(*arguments: object) -> str:
    return subprocess.run(
        [BINARY, *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def instances(name: str, family: Family, count: int, seed: int) -> Path:
    """A folder of at least `count` instances, in which the family's sizes take turns."""
    folder = WORK / f"{name}-{count}-{seed}"
    folder.mkdir(parents=True, exist_ok=True)
    for turn, size in enumerate(family.sizes):
        with tempfile.TemporaryDirectory(dir=WORK) as scratch:
            each = -(-count // len(family.sizes))
            call(
                "generate", family.generator, "-n", each, "--seed", seed + turn, "--size", size, "-o", scratch
            )
            for number, file in enumerate(sorted(Path(scratch).iterdir())):
                file.replace(folder / f"{name}_{number * len(family.sizes) + turn:03}.mps")
    return folder


def folders(name: str) -> tuple[Path, Path]:
    """The instances to train on, and those to test on."""
    return instances(name, FAMILIES[name], 40, 100), instances(name, FAMILIES[name], 10, 7000)


def train(name: str, history: Path, budget: float, *more: object) -> Path:
    policy = WORK / f"{name}.policy"
    WORK.mkdir(parents=True, exist_ok=True)
    print(call("train", history, *more, "-o", policy, "--budget", budget), flush=True)
    return policy


def bench(*arguments: object) -> Any:
    report = json.loads(call("bench", "--json", *arguments))
    for solver, totals in report["solvers"].items():
        solved = f"{totals['solved']}/{len(report['instances'])} solved"
        print(f"  {solver:10} {totals['seconds']:8.3f} s  {solved}  {totals['note']}")
    for baseline, gain in report["speedups"].items():
        print(
            f"  {gain['speedup']:.2f}x {baseline}; worst time ratio {gain['worst_slowdown']:.2f}", flush=True
        )
    return report


def race_cp_sat(history: Path, tests: list[Path], report: Any, limit: float) -> None:
    """Picks CP-SAT's settings on a training instance. A run is capped at twice the tuned peer's time, and
    charged only that, which favours CP-SAT."""
    pilot = min(history.iterdir())
    program = min(map(cp_sat, CP_SAT_SETTINGS), key=lambda each: run(each, pilot, 10).charged(10))
    seconds, solved = [], 0
    for file, row in zip(tests, report["instances"], strict=True):
        cap = min(limit, 2 * row["runs"]["tuned"]["seconds"])
        result = run(program, file, cap)
        if result.objective is not None and not agree(result.objective, row["runs"]["dejamip"]["objective"]):
            raise SystemExit(f"CP-SAT disagrees on the optimum of {file.name}")
        seconds.append(result.charged(cap))
        solved += result.solved_within(cap)
    ratio = mean_time(seconds) / report["solvers"]["dejamip"]["seconds"]
    print(
        f"  {program.name}: {mean_time(seconds):.3f} s, {solved} solved within their caps; {ratio:.2f}x",
        flush=True,
    )


def generated(name: str, budget: float, untrained: bool) -> None:
    history, tests = folders(name)
    policy = [] if untrained else ["--policy", train(name, history, budget)]
    report = bench(
        tests, *policy, "--against", FAMILIES[name].against, "--tune-on", history, "--budget", budget
    )
    if FAMILIES[name].all_integer:
        race_cp_sat(history, sorted(tests.iterdir()), report, report["time_limit"])


def obj_s1(data: Path, budget: float, untrained: bool) -> None:
    """The tuned peer needs minutes for each instance, so it gets the first three."""
    history, tests = data / "series" / "obj_s1" / "train", data / "series" / "obj_s1" / "test"
    policy = [] if untrained else ["--policy", train("obj_s1", history, budget)]
    if policy:
        bench(tests, *policy, "--against", "untrained")
    tuning = ["--against", "tuned", "--tune-on", history, "--budget", budget]
    first = sorted(tests.iterdir())[:3]
    race_cp_sat(history, first, bench(*first, *policy, *tuning, "--time-limit", 900), 100)


def wrong_family(budget: float) -> None:
    """Each of two policies on the other's family. `bench` fails if an optimum changes."""
    for trained_on, used_on in (("setcover", "auctions"), ("auctions", "setcover")):
        policy, tests = train(trained_on, folders(trained_on)[0], budget), folders(used_on)[1]
        print(f"The {trained_on} policy on {used_on}:")
        bench(tests, "--policy", policy, "--against", "untrained")
        result = json.loads(call("solve", min(tests.iterdir()), "--policy", policy, "--json", "--quiet"))
        print(f"  warnings: {result['warnings']}")
