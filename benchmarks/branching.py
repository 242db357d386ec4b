"""What the `branching` part adds to a policy: the time to a proof, and the gap on hard instances."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean

from gasse import generated, share_of_parts
from programs import GAP, Program, Run, mean_time, require_same_optimum, run, trained
from trained import WORK, train

# The size to train on, and twice that.
SIZES = {
    "setcover": ("700x1000", "1400x1000"),
    "auctions": ("120x600", "240x1200"),
}
FAMILIES = (*SIZES, "rhs_s2", "obj_s1")
# Its solves vary so much that a race of a few minutes cannot tell the candidates apart.
INSISTED = {"obj_s1": ("--keep=branching",)}
# The size to train on, and the paper's hard one.
HARD_SIZES = {
    "setcover": ("1000x1000", "2000x1000"),
    "auctions": ("170x850", "300x1500"),
    "indset": ("750", "1500"),
}
LIMIT, HARD_LIMIT = 40, 30
# Two ways to train. Going to the best bound first needs LNS for the solutions that plunging would have found.
PARTS = "diving,branching,lns"
RECIPES = {
    "plunging": ["--keep=diving,branching"],
    "best-bound": [
        "--set=nodes=best-bound",
        "--set=plunge=0.1",
        "--set=heuristics=few",
        f"--only={PARTS}",
        f"--keep={PARTS}",
    ],
}
MOMENTS = (3, 10, 20, HARD_LIMIT)
LOG_LINE = re.compile(r"^[ *] *([\d.]+)s +\d+ +(\S+) +(\S+) +\S+$", re.MULTILINE)


def compare(
    label: str, without: Path, whole: Path, tests: Path, parts: Sequence[str] = ("branching",)
) -> None:
    files = sorted(tests.iterdir())
    before, after = ([run(trained(policy), file, LIMIT) for file in files] for policy in (without, whole))
    for file, *pair in zip(files, before, after, strict=True):
        require_same_optimum(file, pair)
    old, new = (mean_time(each.charged(LIMIT) for each in runs) for runs in (before, after))
    solved = [sum(each.solved_within(LIMIT) for each in runs) for runs in (before, after)]
    worst = max(b.charged(LIMIT) / a.charged(LIMIT) for a, b in zip(before, after, strict=True))
    print(
        f"  {label}: {old:.3f} s without, {new:.3f} s with, {old / new:.2f}x;"
        f" {solved} of {len(files)} solved; worst time ratio {worst:.2f};"
        f" {share_of_parts(after, parts):.1%} in the part",
        flush=True,
    )


def against_a_policy_without(names: Iterable[str], budget: float, data: Path) -> None:
    for name in names:
        if name in SIZES:
            size, double = SIZES[name]
            history = generated(name, size, 40, 100)
            tests = {size: generated(name, size, 20, 7000), double: generated(name, double, 5, 7000)}
        else:
            history, tests = data / "series" / name / "train", {"test": data / "series" / name / "test"}
        without = train(f"{name}-without-branching", history, budget, "--without=branching")
        whole = train(f"{name}-with-branching", history, budget, *INSISTED.get(name, ()))
        for label, folder in tests.items():
            compare(f"{name}, {label}", without, whole, folder)


def gap_at(result: Run, moment: float) -> float:
    """The primal-dual gap in the last line of the log by then, between the gap limit and 1."""
    gap = 1.0
    for time, objective, bound in LOG_LINE.findall(result.log):
        if "-" not in (objective, bound) and (float(time) <= moment or moment == HARD_LIMIT):
            gap = abs(float(objective) - float(bound)) / max(abs(float(objective)), abs(float(bound)))
    return min(1.0, max(GAP, gap))


def tuned_scip(name: str, history: Path, budget: float) -> list[Program]:
    """With two seeds, and with the best bound first. Like the other peers, it is tuned and timed once."""
    policy = WORK / f"{name}-scip-{budget:g}.policy"
    if not policy.exists():
        train(policy.stem, history, budget, "--engine=scip", "--only=settings")
    ways = (["--seed=0"], ["--seed=1"], ["--engine=scip", "--set=nodes=best_bound"])
    return [replace(trained(policy, *options), executable="scip") for options in ways]


def policy_for_the_gap(name: str, history: Path, budget: float) -> Path:
    """That of the recipe with the smaller gap on one hard instance, which is not among those tested."""
    pilot = min(generated(name, HARD_SIZES[name][1], 1, 100).iterdir())
    policies = [
        train(f"{name}-{recipe}", history, budget, "--engine=native", *options)
        for recipe, options in RECIPES.items()
    ]
    best = min(policies, key=lambda policy: gap_at(run(trained(policy), pilot, HARD_LIMIT), HARD_LIMIT))
    print(f"  chosen: {best.stem}")
    return best


def gaps_on_hard_instances(names: Iterable[str], budget: float, untrained: bool) -> None:
    """SCIP is tuned on the same instances for as long. At each moment the best of its runs counts."""
    ratios = []
    for name in names:
        size, hard = HARD_SIZES[name]
        history, files = generated(name, size, 30, 100), sorted(generated(name, hard, 3, 7000).iterdir())
        seeds = [
            [run(program, file, HARD_LIMIT) for program in tuned_scip(name, history, budget)]
            for file in files
        ]
        peer = [[min(gap_at(each, moment) for each in runs) for runs in seeds] for moment in MOMENTS]
        print(f"  {name}, SCIP:", *(f"{sum(gaps) / len(gaps):.2%}" for gaps in peer), flush=True)
        if untrained:
            continue
        policy = policy_for_the_gap(name, history, budget)
        runs = [run(trained(policy), file, HARD_LIMIT) for file in files]
        ours = [[gap_at(each, moment) for each in runs] for moment in MOMENTS]
        ratios.append(sum(peer[-1]) / sum(ours[-1]))
        print(f"  {name}, dejamip:", *(f"{sum(gaps) / len(gaps):.2%}" for gaps in ours), f"at {MOMENTS} s")
        print(
            f"  {ratios[-1]:.2f}x smaller at the limit; {share_of_parts(runs):.1%} in the part",
            flush=True,
        )
    if ratios:
        print(f"The mean gap is {geometric_mean(ratios):.2f}x smaller at the limit")
