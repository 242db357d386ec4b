"""The formulations of a quadratic objective against each other, against the selector and against SCIP."""

import csv
import json
import random
from collections.abc import Callable, Iterable
from pathlib import Path

from decomposition import report_optima
from gasse import generated
from programs import SCIP, dejamip, mean_time, require_same_optimum, run, trained
from trained import WORK, call, train

LIMIT = 10
FIXED = ("mccormick", "compact", "convex")
LEARNED = dejamip("--threads=1")
# None of these is among the sizes that the default selector was fitted on.
UNSEEN_SIZES = {
    "qknapsack": ("45x60", "90x20"),
    "maxcut": ("28x70", "70x8"),
    "portfolio": ("60x25x100", "22x7x60"),
    "qap": ("8x40", "9x25"),
}


def of_set_d(data: Path) -> list[Path]:
    """Four of each size."""
    folder = data / "families" / "miqp-setD"
    return [
        file
        for size in (25, 50, 75)
        for file in random.Random(0).sample(sorted(folder.glob(f"*_{size}_*")), 4)
    ]


def policy_for_set_d(budget: float, data: Path) -> Path:
    """From a hundred other instances in random order, since training favours the last ones."""
    others = sorted(set((data / "families" / "miqp-setD").glob("*.gz")) - set(of_set_d(data)))
    history = WORK / "setD-history"
    history.mkdir(parents=True, exist_ok=True)
    for number, file in enumerate(random.Random(0).sample(others, 100)):
        (history / f"{number}.lp.gz").write_bytes(file.read_bytes())
    options = ("--only=linearization", "--keep=linearization.selector", "--time-limit=1.5")
    return train("setD", history, budget, *options)


def neos_shapes(data: Path) -> list[Path]:
    """The first model of each shape."""
    first: dict[tuple[int, int], Path] = {}
    for file in sorted((data / "families" / "miqp-neos").glob("*.gz")):
        facts = json.loads(call("inspect", file, "--json"))
        first.setdefault((facts["rows"], facts["columns"]), file)
    return list(first.values())


def of_neos(data: Path) -> list[Path]:
    return sorted(random.Random(0).sample(neos_shapes(data), 10))


def of_harder_neos(data: Path) -> list[Path]:
    """Five of the shapes that take SCIP over half a second."""
    harder = [file for file in neos_shapes(data) if run(SCIP, file, 0.5).status == "time_limit"]
    return sorted(random.Random(0).sample(harder, 5))


def of_generators(_: Path) -> list[Path]:
    return [
        min(generated(name, size, 1, 7000).iterdir()) for name, each in UNSEEN_SIZES.items() for size in each
    ]


SETS: dict[str, Callable[[Path], list[Path]]] = {
    "generated": of_generators,
    "setD": of_set_d,
    "neos": of_neos,
    "harder-neos": of_harder_neos,
}


def formulation_table(names: Iterable[str], budget: float, data: Path) -> None:
    """The oracle takes the quickest fixed formulation on each instance. Only setD is trained on."""
    fixed = [dejamip("--threads=1", f"--formulation={name}") for name in FIXED]
    print(
        f"  {'':34}",
        *(f"{way:>13}" for way in (*FIXED, "default", "trained", "SCIP", "oracle")),
        " (unsolved)",
    )
    for name in names:
        table = []
        own = trained(policy_for_set_d(budget, data)) if name == "setD" else LEARNED
        for file in SETS[name](data):
            runs = [run(program, file, LIMIT) for program in (*fixed, LEARNED, own, SCIP)]
            require_same_optimum(file, runs)
            times = [each.charged(LIMIT) for each in runs]
            table.append([*times, min(times[: len(FIXED)])])
            print(f"    {file.name:32}", *(f"{seconds:13.3f}" for seconds in table[-1]), flush=True)
        columns = zip(*table, strict=True)
        print(f"  {name:34}", *(f"{mean_time(times):8.3f} ({times.count(LIMIT):2})" for times in columns))


def published_optima(data: Path, limit: float = 1.5) -> None:
    with (data / "miqp" / "reference.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for name in FIXED:
        program = dejamip("--threads=1", f"--formulation={name}")
        runs = [run(program, data / "miqp" / f"{row['name']}.lp.gz", limit) for row in rows]
        report_optima(name, [(row["name"], each, row) for row, each in zip(rows, runs, strict=True)])
