"""The time to a proof on models that are solved day after day, and two ways to train for them."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from primal import GOAL, mean_integrals
from programs import mean_time, run, trained
from trained import WORK, bench, call, train


@dataclass(frozen=True)
class Daily:
    generated: bool
    against: str = "tuned"
    limit: float = 30


FAMILIES = {
    "rhs_s2": Daily(generated=False, limit=10),
    "mat_rhs_bnd_s1": Daily(generated=False),
    "rostering": Daily(generated=True),
    "commitment": Daily(generated=True, against="scip,highs,tuned"),
}
LIKE_GOALS = {"rhs_s2": (), "mat_rhs_bnd_s1": GOAL}


def folder_of(name: str, files: list[Path]) -> Path:
    folder = WORK / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for file in files:
        (folder / file.name).symlink_to(file)
    return folder


def folders(name: str, data: Path) -> tuple[Path, Path]:
    """Thirty days to train on, and the ten after them."""
    if not FAMILIES[name].generated:
        return data / "series" / name / "train", data / "series" / name / "test"
    days = WORK / f"{name}-days"
    if len(list(days.glob("*.mps"))) < 40:
        shutil.rmtree(days, ignore_errors=True)
        call("generate", name, "-n", 40, "--seed", 7000, "-o", days)
    files = sorted(days.iterdir())
    return folder_of(f"{name}-train", files[:30]), folder_of(f"{name}-test", files[30:])


def proofs(name: str, budget: float, data: Path) -> None:
    history, tests = folders(name, data)
    family = FAMILIES[name]
    peers = ["--against", family.against, "--tune-on", history, "--budget", budget]
    bench(tests, "--policy", train(name, history, budget), *peers, "--time-limit", family.limit)


def compare(policies: dict[str, Path], tests: Path) -> None:
    files = sorted(tests.iterdir())
    rows = [{label: run(trained(policy), file, 30) for label, policy in policies.items()} for file in files]
    for label, integral in mean_integrals(rows, 30).items():
        seconds = mean_time(row[label].charged(30) for row in rows)
        print(f"  {label}: {seconds:.3f} s to a proof, primal integral {integral:.4f}", flush=True)


def lookalikes(names: Iterable[str], budget: float, data: Path) -> None:
    """Eight real instances alone, and with 24 made like them, for a third of the budget each."""
    for name in names:
        history, tests = folders(name, data)
        real, made = folder_of(f"{name}-real", sorted(history.iterdir())[-8:]), WORK / f"{name}-like"
        if not made.exists():
            print(call("generate", "--like", real, "-n", 24, "-o", made), flush=True)
        goal = LIKE_GOALS.get(name, ())
        alone = train(f"{name}-real", real, budget / 3, *goal)
        more = train(f"{name}-like", real, budget / 3, made, *goal)
        compare({"8 real": alone, "8 real and 24 like them": more}, tests)


def update(name: str, budget: float, data: Path) -> None:
    """A policy of twenty days learns ten more in a quarter of the budget, against training on all thirty."""
    history, tests = folders(name, data)
    older = train(f"{name}-older", folder_of(f"{name}-first", sorted(history.iterdir())[:20]), budget)
    updated = train(f"{name}-updated", history, budget / 4, "--from", older)
    compare({"older": older, "updated": updated, "retrained": train(name, history, budget)}, tests)
