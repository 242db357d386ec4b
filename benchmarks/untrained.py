"""Solves without a policy: public instances against the peers' own programs, start-up, and threads."""

import csv
import math
import statistics
import subprocess
import time
from pathlib import Path

from programs import BINARY, FOLDER, HIGHS, SCIP, Run, agree, dejamip, mean_time, run
from trained import Family, instances

ONE_THREAD = dejamip("--threads=1")
SOLVERS = {"dejamip": ONE_THREAD, "scip": SCIP, "highs": HIGHS}


def is_right(result: Run, reference: dict[str, str]) -> bool:
    if result.status != reference["status"]:
        return False
    return result.status != "optimal" or (
        result.objective is not None and agree(result.objective, float(reference["objective"]))
    )


def check_references(folder: Path, suffix: str, limit: float) -> dict[str, list[Run]]:
    """Runs every solver on every row of reference.tsv; reports wrong answers and what it solved in 20 s."""
    with (folder / "reference.tsv").open(newline="") as table:
        references = list(csv.DictReader(table, delimiter="\t"))
    runs = {}
    for name, program in SOLVERS.items():
        runs[name] = [run(program, folder / (row["name"] + suffix), limit) for row in references]
        answers = [
            pair for pair in zip(runs[name], references, strict=True) if pair[0].solved_within(math.inf)
        ]
        wrong = [row["name"] for result, row in answers if not is_right(result, row)]
        solved = sum(result.solved_within(20) and is_right(result, row) for result, row in answers)
        print(
            f"  {name:8} solved {solved} of {len(references)} in 20 s; wrong: {wrong or 'none'}", flush=True
        )
    return runs


def formats(data: Path) -> None:
    check_references(data / "formats", "", 20)


def miplib(data: Path) -> None:
    limit = 30
    runs = check_references(data / "miplib", ".mps.gz", limit)
    peers = zip(runs["scip"], runs["highs"], strict=True)
    easy = [index for index, pair in enumerate(peers) if any(each.solved_within(limit) for each in pair)]
    times = {name: [runs[name][index].charged(limit) for index in easy] for name in SOLVERS}
    ours = times["dejamip"]
    print(f"  On the {len(easy)} that a peer solves in {limit} s, dejamip takes {mean_time(ours):.3f} s")
    for peer in ("scip", "highs"):
        ratios = [mine / theirs for mine, theirs in zip(ours, times[peer], strict=True)]
        print(
            f"  {peer:8} {mean_time(times[peer]):.3f} s: {mean_time(times[peer]) / mean_time(ours):.2f}x; "
            f"we are slower on {sum(ratio > 1 for ratio in ratios)}, at worst by {max(ratios):.1f}x"
        )


def small_and_hard(data: Path) -> None:
    """SCIP runs to its end, and HiGHS for as long as it could still be the better peer."""
    for name in ("mas76", "pk1", "markshare_4_0"):
        file = data / "miplib" / f"{name}.mps.gz"
        scip = run(SCIP, file, 600).charged(600)
        better = min(scip, run(HIGHS, file, math.ceil(scip)).charged(math.ceil(scip)))
        ours = run(ONE_THREAD, file, 30).charged(30)
        print(f"  {name:14} {ours:.2f} s against {better:.1f} s: {better / ours:.0f}x", flush=True)


def start_up() -> None:
    tiny = FOLDER.parent / "tests" / "cases" / "mps_plain.mps"
    commands = {"dejamip solve": [BINARY, "solve", str(tiny)], "scip -c quit": ["scip", "-c", "quit"]}
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(100):
        for name, command in commands.items():
            start = time.perf_counter()
            subprocess.run(command, capture_output=True, check=True)
            seconds[name].append(time.perf_counter() - start)
    for name in commands:
        print(f"  {name:14} {1e3 * statistics.median(seconds[name]):.1f} ms (median of 100)")


def threads() -> None:
    """The native engine on the searches that one thread ends in 5 to 20 s."""
    limit = 20
    programs = [
        dejamip("--engine=native", *options)
        for options in (["--threads=1"], ["--threads=2"], ["--threads=2", "--deterministic"])
    ]
    rows = []
    for generator, size in (("knapsack", "15x100"), ("setcover", "1500x1000"), ("auctions", "220x1000")):
        for file in sorted(instances(f"{generator}-{size}", Family(generator, (size,)), 4, 7000).iterdir()):
            if 5 < run(programs[0], file, limit).charged(limit) < limit:
                rows.append([run(program, file, limit).charged(limit) for program in programs])
                print(
                    f"  {file.stem:24} " + " ".join(f"{seconds:6.2f} s" for seconds in rows[-1]), flush=True
                )
    one, two, repeatable = map(mean_time, zip(*rows, strict=True))
    print(f"  Two threads: {one / two:.2f}x one; {one / repeatable:.2f}x with --deterministic")
