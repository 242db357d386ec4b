"""Optimised cuts against classical Gomory rounds, and what the learned cut parts add to a policy."""

import json
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from statistics import mean

from branching import compare
from gasse import generated
from programs import BINARY
from trained import call, train

BOUNDED = {"setcover": "500x1000", "auctions": "100x500", "indset": "300", "facility": "20x10"}
SMALL = ("p0033", "p0201", "p0282", "lseu", "mod008", "gt2", "egout", "bell5", "vpm2", "stein27")
OTHER_PARTS, CUT_PARTS = "settings,memory", "cuts,cut-layers"
# For each family: its size, if it is generated, and the parts that one of two policies does without.
FAMILIES = {
    "vehicle": ("72", CUT_PARTS),
    "obj_s1": ("", CUT_PARTS),
    "rhs_s2": ("", CUT_PARTS),
    "lotsizing": ("8x14", "cut-selection"),
    "netdesign": ("20x80x12", "cut-selection"),
}


def closed_shares(file: Path, optimum: float, layers: int, seconds: float) -> tuple[float, float]:
    """By Gomory's rounds and by optimised cuts. The certificate of the latter must pass the check."""
    with tempfile.NamedTemporaryFile() as proof:
        options = ("--layers", layers, "--time-limit", seconds, "--certificate", proof.name, "--json")
        result = json.loads(call("bound", file, *options))
        subprocess.run([BINARY, "check", file, "--certificate", proof.name], check=True, capture_output=True)
    gap = optimum - result["lp_bound"]
    classical, optimised = ((result[key] - result["lp_bound"]) / gap for key in ("gomory_bound", "bound"))
    if optimised > 1 + 1e-6:
        raise SystemExit(f"the bound on {file.name} passes its optimum")
    return classical, optimised


def bounds(seconds: float, data: Path) -> None:
    """Of each generated family, the first instance whose LP is not whole."""
    groups = [sorted(generated(name, size, 5, 7000).iterdir()) for name, size in BOUNDED.items()]
    groups += [[data / "miplib" / f"{name}.mps.gz"] for name in SMALL]
    rows = []
    for files in groups:
        for file in files:
            optimum, relaxed = (
                json.loads(call("solve", file, "--json", "--quiet", option))["objective"]
                for option in ("--gap=0", "--continuous")
            )
            if abs(optimum - relaxed) > 1e-5 * abs(optimum):
                rows.append(
                    [share for layers in (1, 2) for share in closed_shares(file, optimum, layers, seconds)]
                )
                print(f"  {file.name:28}", *(f"{share:7.1%}" for share in rows[-1]), flush=True)
                break
    means = [mean(column) for column in zip(*rows, strict=True)]
    print(f"  {'mean':28}", *(f"{share:7.1%}" for share in means))
    print(f"  Over classical: {means[1] / means[0]:.2f}x at one layer, {means[3] / means[2]:.2f}x at two")


def against_a_policy_without(names: Iterable[str], budget: float, data: Path) -> None:
    for name in names:
        size, parts = FAMILIES[name]
        series = data / "series" / name
        history = generated(name, size, 40, 100) if size else series / "train"
        tests = generated(name, size, 20, 7000) if size else series / "test"
        without = train(f"{name}-without-{parts}", history, budget, f"--only={OTHER_PARTS}")
        # A series' solves are too long for a race of minutes to reach the cuts.
        insisted = [] if size else ["--keep=cuts"]
        whole = train(f"{name}-with-cuts", history, budget, f"--only={OTHER_PARTS},{parts}", *insisted)
        compare(name, without, whole, tests, parts.split(","))
