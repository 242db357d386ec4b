"""The table of Gasse et al. 2019: branching rules in SCIP, with no cuts below the root and no restarts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from programs import Program, Run, linked_peer, require_same_optimum, run, run_benchmark, trained
from trained import Family, instances, train

PROTOCOL = ("tree_cuts=off", "restarts=off")
OWN_RULES = {"full strong": "strong", "reliability": "reliability", "pseudocost": "pscost"}
MODELS = ("gcnn", "hybrid", "scorer")
SIZES = {
    "setcover": ("500x1000", "1000x1000"),
    "auctions": ("100x500", "200x1000"),
    "facility": ("100x100", "200x100"),
    "indset": ("500", "1000"),
}


@dataclass(frozen=True)
class Level:
    name: str
    count: int
    limit: float


LEVELS = (Level("easy", 5, 60), Level("medium", 2, 90))


def generated(name: str, size: str, count: int, seed: int) -> Path:
    return instances(f"{name}-{size}", Family(name, (size,)), count, seed)


def shifted_mean(values: Iterable[float]) -> float:
    """The geometric mean, shifted by 1 as in the paper."""
    return geometric_mean(value + 1 for value in values) - 1


def share_of_parts(runs: list[Run], parts: Sequence[str] = ("branching",)) -> float:
    """The time of features and inference, over that of the whole processes."""
    spent = sum(each.part_seconds.get(part, 0) for each in runs for part in parts)
    return spent / sum(each.seconds for each in runs)


def compare(programs: Mapping[str, Program], files: list[Path], limit: float) -> dict[str, float]:
    """Prints and returns each rule's mean time. Nodes count where every rule but full strong finished."""
    rows = [{rule: run(program, file, limit) for rule, program in programs.items()} for file in files]
    finished: list[dict[str, Run]] = []
    for file, row in zip(files, rows, strict=True):
        require_same_optimum(file, row.values())
        if all(each.solved_within(limit) for rule, each in row.items() if rule != "full strong"):
            finished.append(row)
    means = {rule: shifted_mean(row[rule].charged(limit) for row in rows) for rule in programs}
    for rule, mean in means.items():
        solved = sum(row[rule].solved_within(limit) for row in rows)
        counted = finished and all(row[rule].solved_within(limit) for row in finished)
        nodes = f"{shifted_mean(row[rule].nodes for row in finished):7.0f}" if counted else "      -"
        share = share_of_parts([row[rule] for row in rows])
        print(
            f"    {rule:12} {mean:6.2f} s  {solved} solved {nodes} nodes  {share:5.1%} in the part",
            flush=True,
        )
    return means


def table(names: Iterable[str], budget: float, untrained: bool) -> None:
    gains: dict[tuple[str, str], list[float]] = {}
    for name in names:
        programs = {
            rule: linked_peer("scip", *PROTOCOL, f"branching={knob}") for rule, knob in OWN_RULES.items()
        }
        history = generated(name, SIZES[name][0], 40, 100)
        fixed = ["--engine=scip", *(f"--set={setting}" for setting in PROTOCOL), "--only=branching"]
        policies = {
            model: train(f"{name}-{model}", history, budget, *fixed, f"--keep=branching.{model}")
            for model in (() if untrained else MODELS)
        }
        programs |= {model: trained(policy) for model, policy in policies.items()}
        for level, size in zip(LEVELS, SIZES[name], strict=True):
            files = sorted(generated(name, size, level.count, 7000).iterdir())
            print(f"  {name}, {level.name}:")
            means = compare(programs, files, level.limit)
            for model in policies:
                gains.setdefault((model, level.name), []).append(means["reliability"] / means[model])
        if policies:
            tests = generated(name, SIZES[name][0], LEVELS[0].count, 7000)
            run_benchmark("accuracy_benchmark", tests, *policies.values())
    for (model, level_name), each in gains.items():
        print(f"{model}, {level_name}: {geometric_mean(each):.2f}x reliability branching")
