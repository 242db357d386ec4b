"""Branch-and-price against GCG, on published optima, and under its selector; and the time of detection."""

import csv
import json
import math
import random
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from programs import HIGHS, SCIP, Run, agree, dejamip, digest, gcg, mean_time, require_same_optimum, run
from structured_models import FROM_DATA, UNSEEN, Lp
from trained import WORK, Family, call, instances

LEARNED = dejamip("--threads=1")
NEVER = dejamip("--threads=1", "--without=decomposition")
ALWAYS = dejamip("--threads=1", "--engine=decomposition")
GENERATED = {"binpacking": "120", "assignment": "10x40"}


def written(name: str, lp: Lp) -> Path:
    file = WORK / "structured" / f"{name}.lp"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(lp.text())
    return file


def ready_models(data: Path) -> list[Path]:
    return sorted(
        file for name in ("gcg", "with-blocks") for file in (data / "structured" / name).glob("*.gz")
    )


def references(folder: Path) -> dict[str, dict[str, str]]:
    with (folder / "reference.tsv").open(newline="") as table:
        return {row["name"]: row for row in csv.DictReader(table, delimiter="\t")}


def against_gcg(data: Path, peers_only: bool) -> None:
    """No policy and no options on either side, so each makes its own detection."""
    limit = 30
    sets = {
        name: sorted(instances(name, Family(name, (size,)), 10, 7000).iterdir())
        for name, size in GENERATED.items()
    }
    sets["gcg"] = [file for file in ready_models(data) if file.parent.name == "gcg"]
    for name, files in sets.items():
        theirs = [run(gcg(), file, limit) for file in files]
        plain = [
            [run(peer, file, limit) for peer in (SCIP, HIGHS)] for file in files[:3] if name in GENERATED
        ]
        if peers_only:
            continue
        ours = [run(LEARNED, file, limit) for file in files]
        for file, mine, other in zip(files, ours, theirs, strict=True):
            require_same_optimum(file, [mine, other])
            print(f"    {file.name:28} {mine.charged(limit):7.3f} s, GCG {other.charged(limit):7.3f} s")
        mine_time, gcg_time = (geometric(each.charged(limit) for each in runs) for runs in (ours, theirs))
        print(
            f"  {name}: {mine_time:.3f} s against GCG's {gcg_time:.2f} s: {gcg_time / mine_time:.1f}x",
            flush=True,
        )
        if plain:
            better = geometric(min(each.charged(limit) for each in pair) for pair in plain)
            ratio = better / geometric(each.charged(limit) for each in ours[:3])
            print(f"    The better of SCIP and HiGHS on the first three: {better:.1f} s, {ratio:.0f}x")


def geometric(seconds: Iterable[float]) -> float:
    logs = [math.log(value) for value in seconds]
    return math.exp(sum(logs) / len(logs))


def report_optima(name: str, results: Sequence[tuple[str, Run, dict[str, str]]]) -> None:
    done = [(each, result, row) for each, result, row in results if result.status != "time_limit"]
    wrong = [
        f"{each} ({result.status} {result.objective}, published {row['objective']} as {row['status']})"
        for each, result, row in done
        if result.status != "optimal" or not agree(result.objective or 0, float(row["objective"]))
    ]
    print(f"  {name:11} finished {len(done)} of {len(results)}; different: {wrong or 'none'}", flush=True)


def published_optima(data: Path, limit: float = 5) -> None:
    """Branch-and-price alone, on every model that has a published value."""
    results = []
    for file in ready_models(data):
        if row := references(file.parent).get(Path(file.stem).stem):
            results.append((file.name, run(ALWAYS, file, 10), row))
    report_optima("ready", results)
    for name, build in FROM_DATA.items():
        folder = data / "structured" / name
        results = []
        for instance, row in references(folder).items():
            raw = next(
                file for ending in (".txt", ".col.gz") if (file := folder / (instance + ending)).exists()
            )
            results.append((instance, run(ALWAYS, written(instance, build(raw)), limit), row))
        report_optima(name, results)
        left = [(each, row) for each, result, row in results if result.status == "time_limit"]
        if name == "lotsizing":
            report_optima(
                "  by auto",
                [(each, run(LEARNED, WORK / "structured" / f"{each}.lp", limit), row) for each, row in left],
            )


def every_candidate(file: Path, limit: float) -> list[Run]:
    """Branch-and-price on each decomposition that is detected."""
    runs = []
    for rank in range(1, len(json.loads(call("decompose", file, "--json"))["candidates"]) + 1):
        blocks = WORK / "structured" / f"{digest(file)[:16]}.{rank}.dec"
        call("decompose", file, "--candidate", rank, "-o", blocks)
        runs.append(run(dejamip("--threads=1", f"--dec={blocks}"), file, limit))
        limit = min(limit, math.ceil(runs[-1].charged(limit)))
    return runs


def selector_table(data: Path) -> None:
    """Kruber's table. The oracle takes the quickest of never and of every candidate."""
    limit = 10
    easy = [
        file
        for file in sorted((data / "miplib").glob("*.mps.gz"))
        if run(SCIP, file, 30).solved_within(limit)
    ]
    sets = {
        "ready": ready_models(data),
        "unseen": [
            written(f"{name}_{seed}", draw(random.Random(7000 + seed)))
            for name, draw in UNSEEN.items()
            for seed in range(4)
        ],
        "MIPLIB": sorted(random.Random(0).sample(easy, 30)),
    }
    rows: dict[str, list[list[float]]] = {name: [] for name in sets}
    for name, files in sets.items():
        for file in files:
            runs = [run(program, file, limit) for program in (NEVER, ALWAYS, LEARNED)]
            never, always, learned = (each.charged(limit) for each in runs)
            best = min(never, always)
            others = every_candidate(file, math.ceil(10 * best) / 10)
            require_same_optimum(file, runs + others)
            oracle = min([best, *(each.seconds for each in others if each.solved_within(best))])
            rows[name].append([never, always, learned, oracle])
            print(f"    {file.name:28}", *(f"{seconds:7.3f}" for seconds in rows[name][-1]), flush=True)
    rows["structured"] = rows["ready"] + rows["unseen"]
    print(f"  {'':11}", *(f"{way:>14}" for way in ("never", "always", "learned", "oracle")), " (unsolved)")
    for name, table in rows.items():
        columns = list(zip(*table, strict=True))
        print(f"  {name:11}", *(f"{mean_time(times):7.3f} s ({times.count(limit):2})" for times in columns))


def detection_time() -> None:
    """`decompose` from start to exit, less `inspect`, which reads the same file."""
    sizes = {
        "binpacking": ("320", "1000", "3160"),
        "lotsizing": ("120x120", "380x380", "1200x1200"),
        "setcover": ("1000x2000", "3160x6320", "10000x20000"),
    }
    for name, each in sizes.items():
        for size in each:
            (file,) = instances(f"{name}-{size}", Family(name, (size,)), 1, 7000).iterdir()
            start = time.perf_counter()
            nonzeros = json.loads(call("inspect", file, "--json"))["nonzeros"]
            middle = time.perf_counter()
            call("decompose", file)
            seconds = time.perf_counter() - middle - (middle - start)
            print(
                f"  {name:11} {nonzeros:10} nonzeros {seconds:7.2f} s {1e9 * seconds / nonzeros:5.0f} ns",
                flush=True,
            )
            file.unlink()
