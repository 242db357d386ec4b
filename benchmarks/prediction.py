"""`dejamip predict` against PyEPO, and `solve --estimate` against the family's mean."""

import csv
import json
import math
import os
import subprocess
import time
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import Any

from programs import FOLDER, run, trained
from trained import WORK, Family, call, instances, train

SEED = 7000
VARIANTS = {
    "least squares": ["--loss=least-squares"],
    "SPO+": [],
    "Fenchel-Young": ["--loss=fenchel-young"],
    "SPO+, 32 hidden": ["--hidden=32"],
}
ESTIMATED = {
    "vehicle": ("72",),
    "lotsizing": ("6x10",),
    "knapsack": ("5x50",),
    "matching": ("16x35",),
    "indset": ("100", "200", "300", "400"),
}


def pyepo(problem: str, degree: int, folder: Path) -> Any:
    """Its result is kept beside the tables that it writes."""
    record = folder / "pyepo.json"
    if not record.exists():
        folder.mkdir(parents=True, exist_ok=True)
        command = [os.environ["PEER_PYTHON"], FOLDER / "pyepo_peer.py", problem, degree, SEED, folder]
        output = subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout
        record.write_text(output.splitlines()[-1])
    return json.loads(record.read_text())


def regret_of(folder: Path, optima: list[float]) -> float:
    """Of the predictor's decisions on the test rows, against PyEPO's optima."""
    model, table, decided = folder / "model.lp", folder / "test.csv", folder / "decided.csv"
    call("predict", "apply", model, table, "--predictor", folder / "predictor", "-o", decided)
    with table.open() as costs, decided.open() as decisions:
        values = [
            sum(float(cost[name]) * float(value) for name, value in decision.items())
            for cost, decision in zip(csv.DictReader(costs), csv.DictReader(decisions), strict=True)
        ]
    return abs(sum(values) - sum(optima)) / sum(optima)


def against_pyepo() -> None:
    for problem in ("path", "knapsack"):
        for degree in (4, 6):
            folder = WORK / f"pyepo-{problem}-{degree}-{SEED}"
            peer = pyepo(problem, degree, folder)
            print(f"  {problem}, degree {degree}: PyEPO {peer['regret']:.2%} in {peer['seconds']:.1f} s")
            fit = partial(call, "predict", "fit", folder / "model.lp", folder / "train.csv", "--threads=1")
            for name, options in VARIANTS.items():
                start = time.perf_counter()
                fit("-o", folder / "predictor", *options)
                seconds = time.perf_counter() - start
                print(
                    f"    {name:16} {regret_of(folder, peer['optima']):6.2%} in {seconds:.2f} s", flush=True
                )


def estimates(names: Iterable[str], budget: float) -> None:
    """The mean that it is held against is that of the test instances themselves. Times are in logarithms."""
    for name in names:
        family = Family(name, ESTIMATED[name])
        history, tests = (instances(f"{name}-estimated", family, 100, seed) for seed in (100, SEED + 10))
        policy = train(f"{name}-estimates", history, budget, "--only=settings")
        guesses, delays, truths = [], [], []
        for file in sorted(tests.iterdir()):
            start = time.perf_counter()
            guesses.append(
                json.loads(call("solve", file, "--policy", policy, "--estimate", "--json"))["estimate"]
            )
            delays.append(time.perf_counter() - start)
            solved = run(trained(policy), file, 60)
            truths.append({"objective": solved.objective or 0, "seconds": solved.seconds})
        print(f"  {name}: {1000 * median(delays):.0f} ms an estimate")
        for key, scale in (("objective", float), ("seconds", math.log)):
            pairs = [(guess[key], truth[key]) for guess, truth in zip(guesses, truths, strict=True)]
            error = mean(abs(scale(guess["value"]) - scale(truth)) for guess, truth in pairs)
            centre = mean(scale(truth) for _, truth in pairs)
            ratio = error / mean(abs(centre - scale(truth)) for _, truth in pairs)
            covered = mean(guess["low"] <= truth <= guess["high"] for guess, truth in pairs)
            print(f"    {key:10} {ratio:.2f} of the mean's error, {covered:.0%} covered", flush=True)
