"""Times solver programs as a user would run them, and caches each run per machine and version."""

import gzip
import hashlib
import json
import math
import os
import platform
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from pathlib import Path

GAP = 1e-4
HOME = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "dejamip"
CACHE = HOME / "programs"
FOLDER = Path(__file__).resolve().parent
BINARY = os.environ.get("DEJAMIP_BINARY", str(FOLDER.parent / "build" / "bin" / "dejamip"))


@dataclass(frozen=True)
class Run:
    """One process from start to exit. `status` uses the words of `dejamip solve --json`."""

    status: str
    objective: float | None
    seconds: float
    trace: Sequence[Sequence[float]] = ()  # The time and the objective of each incumbent.
    nodes: int = 0
    part_seconds: Mapping[str, float] = field(default_factory=dict)
    log: str = ""  # What it wrote to standard error.

    def solved_within(self, limit: float) -> bool:
        return self.status in ("optimal", "infeasible", "unbounded") and self.seconds <= limit

    def charged(self, limit: float) -> float:
        """The time that counts: a run that did not finish is charged the limit."""
        return self.seconds if self.solved_within(limit) else limit


@dataclass(frozen=True)
class Program:
    """How to start a solver on (model, seconds), and read the run from its output and wall time."""

    name: str
    command: Callable[[Path, float], Sequence[str]]
    parse: Callable[[str, float], Run]
    executable: str


def mean_time(seconds: Iterable[float]) -> float:
    """The geometric mean, shifted by 0.1 s."""
    logs = [math.log(value + 0.1) for value in seconds]
    return math.exp(sum(logs) / len(logs)) - 0.1


def agree(first: float, second: float) -> bool:
    """Whether two optima are the same, given the gap and the rounding of published values."""
    return abs(first - second) <= 1.1 * GAP * max(abs(first), abs(second)) + 1e-5


def require_same_optimum(model: Path, runs: Iterable[Run]) -> None:
    optima = [each.objective for each in runs if each.status == "optimal" and each.objective is not None]
    if optima and not agree(min(optima), max(optima)):
        raise SystemExit(f"the runs disagree on the optimum of {model.name}")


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
    result = replace(program.parse(output.stdout, seconds), log=output.stderr)
    CACHE.mkdir(parents=True, exist_ok=True)
    draft = record.with_suffix(f".{os.getpid()}")
    draft.write_text(json.dumps(asdict(result)))
    draft.replace(record)
    return result


def run_benchmark(target: str, *arguments: Path) -> None:
    """Runs a C++ benchmark that lies beside the binary, and builds it first if that is the usual one."""
    if "DEJAMIP_BINARY" not in os.environ:
        subprocess.run([FOLDER.parent / "dev", "build", target], check=True)
    subprocess.run([Path(BINARY).with_name(target), *arguments], check=True)


def _log_parser(status: str, objective: str) -> Callable[[str, float], Run]:
    """Reads a peer's closing report through two patterns of one group each."""
    words = {
        "infeasible or unbounded": "undecided",
        "optimal": "optimal",
        "gap limit": "optimal",
        "infeasible": "infeasible",
        "unbounded": "unbounded",
        "time limit": "time_limit",
    }

    def parse(log: str, seconds: float) -> Run:
        said = "".join(re.findall(status, log)[-1:]).lower()
        values = [float(value) for value in re.findall(objective, log)[-1:]]
        verdict = next((ours for theirs, ours in words.items() if theirs in said), "error")
        return Run(verdict, next((value for value in values if abs(value) < 1e20), None), seconds)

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


def _parse_json(output: str, seconds: float) -> Run:
    if not output:
        return Run("error", None, seconds)
    result = json.loads(output)
    trace = [point[:2] for point in result.get("trace", ())]
    parts = {part["name"]: part["seconds"] for part in result.get("parts", ())}
    seconds = result.get("own_seconds", seconds)
    return Run(result["status"], result["objective"], seconds, trace, result.get("nodes", 0), parts)


def dejamip(*options: str) -> Program:
    """`dejamip solve` with these options."""

    def command(model: Path, limit: float) -> list[str]:
        return [BINARY, "solve", str(model), "--json", f"--time-limit={limit}", *options]

    return Program(" ".join(["dejamip", *options]), command, _parse_json, BINARY)


def trained(policy: Path, *options: str) -> Program:
    """`dejamip solve` on one thread with a policy, whose contents name its runs."""
    program = dejamip("--threads=1", f"--policy={policy}", *options)
    return replace(program, name=" ".join(["dejamip", digest(policy), *options]))


def linked_peer(engine: str, *settings: str) -> Program:
    """SCIP or HiGHS alone, as `dejamip solve` links them, which tells when each incumbent was found."""
    options = ["--threads=1", f"--engine={engine}", *(f"--set={setting}" for setting in settings)]
    return replace(dejamip(*options), name=" ".join([engine, "linked", *settings]), executable=engine)


def cp_sat(parameters: str) -> Program:
    """CP-SAT from the environment whose Python PEER_PYTHON names."""
    python = os.environ["PEER_PYTHON"]

    def command(model: Path, limit: float) -> list[str]:
        limits = f"max_time_in_seconds:{limit} relative_gap_limit:{GAP}"
        return [python, str(FOLDER / "cp_sat.py"), str(model), f"{limits} {parameters}"]

    return Program(f"CP-SAT {parameters}".strip(), command, _parse_json, python)


def gcg() -> Program:
    """GCG from the same environment. It prints some lines that cannot be switched off."""
    python = os.environ["PEER_PYTHON"]

    def command(model: Path, limit: float) -> list[str]:
        watchdog = ["timeout", "--signal=KILL", str(limit + 2)]  # Its detection overlooks the limit.
        return [*watchdog, python, str(FOLDER / "gcg.py"), str(model), str(limit), str(GAP)]

    def parse(output: str, seconds: float) -> Run:
        return _parse_json("".join(line for line in output.splitlines() if line.startswith("{")), seconds)

    return Program("GCG", command, parse, python)
