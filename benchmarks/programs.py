"""Times solver programs as a user would run them, and caches each run per machine and version."""

import gzip
import hashlib
import json
import os
import platform
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

GAP = 1e-4
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "dejamip" / "programs"


@dataclass(frozen=True)
class Run:
    """One process from start to exit. `status` uses the words of `dejamip solve --json`."""

    status: str
    objective: float | None
    seconds: float

    def solved_within(self, limit: float) -> bool:
        return self.status in ("optimal", "infeasible", "unbounded") and self.seconds <= limit

    def charged(self, limit: float) -> float:
        """The time that counts: a run that did not finish is charged the limit."""
        return self.seconds if self.solved_within(limit) else limit


@dataclass(frozen=True)
class Program:
    """How to start a solver on (model, seconds), and read (status, objective) from its output."""

    name: str
    command: Callable[[Path, float], Sequence[str]]
    parse: Callable[[str], tuple[str, float | None]]
    executable: str


@cache
def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def run(program: Program, model: Path, limit: float) -> Run:
    """Solves `model`, or recalls the run. It is unpacked first, since HiGHS cannot read gzip."""
    executable = Path(shutil.which(program.executable) or program.executable)
    key = [platform.node(), program.name, digest(executable), digest(model), float(limit), GAP]
    record = CACHE / f"{hashlib.sha256(json.dumps(key).encode()).hexdigest()[:32]}.json"
    if record.exists():
        return Run(**json.loads(record.read_text()))
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder) / model.name.removesuffix(".gz")
        content = model.read_bytes()
        plain.write_bytes(gzip.decompress(content) if model.suffix == ".gz" else content)
        command = program.command(plain, limit)
        start = time.perf_counter()
        output = subprocess.run(command, capture_output=True, text=True, cwd=folder, check=False)
        seconds = time.perf_counter() - start
    result = Run(*program.parse(output.stdout), seconds)
    CACHE.mkdir(parents=True, exist_ok=True)
    draft = record.with_suffix(f".{os.getpid()}")
    draft.write_text(json.dumps(asdict(result)))
    draft.replace(record)
    return result


def _log_parser(status: str, objective: str) -> Callable[[str], tuple[str, float | None]]:
    """Reads a peer's closing report through two patterns of one group each."""
    words = {
        "infeasible or unbounded": "undecided",
        "optimal": "optimal",
        "gap limit": "optimal",
        "infeasible": "infeasible",
        "unbounded": "unbounded",
        "time limit": "time_limit",
    }

    def parse(log: str) -> tuple[str, float | None]:
        said = "".join(re.findall(status, log)[-1:]).lower()
        values = [float(value) for value in re.findall(objective, log)[-1:]]
        verdict = next((ours for theirs, ours in words.items() if theirs in said), "error")
        return verdict, next((value for value in values if abs(value) < 1e20), None)

    return parse


def _scip_command(model: Path, limit: float) -> list[str]:
    script = f"set limits time {limit} set limits gap {GAP} read {model} optimize quit"
    return ["scip", "-c", script]


def _highs_command(model: Path, limit: float) -> list[str]:
    options = model.with_name("highs.options")
    options.write_text(f"threads = 1\nmip_rel_gap = {GAP}\ntime_limit = {limit}\n")
    return ["highs", "--options_file", str(options), str(model)]


SCIP = Program("scip", _scip_command, _log_parser(r"SCIP Status +: (.*)", r"Primal Bound +: (\S+)"), "scip")
HIGHS = Program(
    "highs",
    _highs_command,
    _log_parser(r"(?:  Status|Model status +:) +(.*)", r"(?:Primal bound|Objective value +:) +(\S+)"),
    "highs",
)
