"""How soon good solutions come: on the public series, part by part, and on single hard instances."""

import csv
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import geometric_mean

from programs import Program, Run, dejamip, linked_peer, run, trained
from trained import train

SERIES = (
    "bnd_s1",
    "bnd_s2",
    "mat_rhs_bnd_obj_s1",
    "mat_rhs_bnd_s1",
    "obj_s1",
    "rhs_obj_s2",
    "rhs_s1",
    "rhs_s2",
)
ABLATED = ("bnd_s1", "mat_rhs_bnd_s1", "rhs_s1")
HARD = ("milo-v12-6-r1-75-1", "neos-1420790", "xmas10-2", "liu", "n3705", "ramos3")
LIMIT, ABLATION_LIMIT, HARD_LIMIT = 20, 10, 180
GOAL = ("--goal=primal", f"--time-limit={LIMIT}")
PEERS = {
    "SCIP": linked_peer("scip"),
    "SCIP heuristic": linked_peer("scip", "heuristics=aggressive", "separating=fast"),
    "HiGHS": linked_peer("highs"),
}
ABLATIONS = {
    "memory alone": "--without=diving,lns,heuristics,lazy-rows",
    "LP rounding": "--without=diving.network",
    "random LNS": "--without=lns.network",
    "everything": "--seed=0",
}


def primal_gap(objective: float | None, best: float) -> float:
    if objective is None or objective * best < 0:
        return 1
    return abs(objective - best) / max(abs(objective), abs(best), 1e-300)


def primal_integral(result: Run, best: float, limit: float) -> float:
    points = [(min(time, limit), primal_gap(value, best)) for time, value in result.trace]
    starts, gaps = zip((0.0, 1.0), *points, strict=True)
    return float(
        sum(gap * (end - start) for start, end, gap in zip(starts, (*starts[1:], limit), gaps, strict=True))
    )


def time_to_tenth(result: Run, best: float) -> float:
    """When the primal gap fell to 10%, or the limit."""
    return min([LIMIT, *(time for time, value in result.trace if primal_gap(value, best) <= 0.1)])


def best_of(runs: Iterable[Run]) -> float:
    """All these instances minimise."""
    return min((each.objective for each in runs if each.objective is not None), default=math.inf)


def race(programs: Mapping[str, Program], data: Path, series: str, limit: float) -> list[dict[str, Run]]:
    tests = sorted((data / "series" / series / "test").iterdir())[:5]
    return [{name: run(program, file, limit) for name, program in programs.items()} for file in tests]


def mean_integrals(rows: list[dict[str, Run]], limit: float) -> dict[str, float]:
    return {
        name: geometric_mean(primal_integral(row[name], best_of(row.values()), limit) for row in rows)
        for name in rows[0]
    }


def against_peers(names: Iterable[str], budget: float, data: Path) -> None:
    gains, sooner = [], []
    for series in names:
        policy = train(f"{series}-primal", data / "series" / series / "train", budget, *GOAL)
        rows = race({"dejamip": trained(policy), **PEERS}, data, series, LIMIT)
        means = mean_integrals(rows, LIMIT)
        gains.append(min(means[peer] for peer in PEERS) / means["dejamip"])
        singles = [mean_integrals([row], LIMIT) for row in rows]
        least = min(single[peer] / single["dejamip"] for single in singles for peer in PEERS)
        print(f"  {series}:", *(f"{name} {mean:.4f}" for name, mean in means.items()), sep="  ")
        print(f"  {gains[-1]:.2f}x the best peer; on the worst instance {least:.2f}x", flush=True)
        for row in rows:
            times = {name: time_to_tenth(each, best_of(row.values())) for name, each in row.items()}
            if (peer := min(times[name] for name in PEERS)) > 2:
                sooner.append(peer / times["dejamip"])
                print(f"  10% gap: {times['dejamip']:.3f} s against {peer:.2f} s")
    print(f"Primal integral: {geometric_mean(gains):.2f}x lower; the least gain is {min(gains):.2f}x")
    if sooner:
        print(f"10% gap: {geometric_mean(sooner):.1f}x sooner on {len(sooner)}; at least {min(sooner):.1f}x")


def ablation(names: Iterable[str], budget: float, data: Path) -> None:
    """One policy for each family, made to hold both networks, with parts of it left unused."""
    for series in names:
        keep = "--keep=memory,diving.network,lns.network"
        policy = train(f"{series}-whole", data / "series" / series / "train", budget, *GOAL, keep)
        programs = {name: trained(policy, option) for name, option in ABLATIONS.items()}
        means = mean_integrals(race(programs, data, series, ABLATION_LIMIT), ABLATION_LIMIT)
        print(f"  {series}:", *(f"{name} {mean:.4f}" for name, mean in means.items()), sep="  ", flush=True)


def self_training(names: Iterable[str], data: Path) -> None:
    folder = data / "miplib-hard"
    with (folder / "reference.tsv").open() as table:
        known = {row["name"]: float(row["objective"]) for row in csv.DictReader(table, delimiter="\t")}
    ours = dejamip("--threads=1", "--self-train")
    for name in names:
        programs = {"dejamip": ours, "SCIP": PEERS["SCIP"], "HiGHS": PEERS["HiGHS"]}
        print(f"  {name}: best known {known[name]:.10g}")
        for solver, program in programs.items():
            objective = run(program, folder / f"{name}.mps.gz", HARD_LIMIT).objective
            print(f"    {solver:8} {objective}  {primal_gap(objective, known[name]):.3%}", flush=True)
