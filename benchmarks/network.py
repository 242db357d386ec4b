"""Times the graph network against the textbook PyTorch version, on one thread."""

import json
import os
import subprocess
from pathlib import Path

from programs import FOLDER

OURS = FOLDER.parent / "build" / "bin" / "network_benchmark"


def timings(*command: str | Path | int) -> dict[str, float]:
    seconds: dict[str, float] = json.loads(subprocess.check_output([str(word) for word in command]))
    return seconds


def against_pytorch() -> None:
    subprocess.run([FOLDER.parent / "dev", "build", OURS.name], check=True)
    sizes = (1000, 500, 45_000, 64)
    ours = timings(OURS, *sizes)
    theirs = timings(os.environ["PEER_PYTHON"], FOLDER / "network_textbook.py", *sizes)
    print("  1,000 columns, 500 rows, 45,000 edges, width 64")
    for name, seconds in theirs.items():
        print(
            f"    {name}: {1e3 * ours[name]:.2f} ms, PyTorch {1e3 * seconds:.1f} ms,"
            f" {seconds / ours[name]:.1f}x"
        )
    for width in (16, 32):
        print(f"  25,000 columns, 20,000 rows, 57,000 edges, width {width}")
        for name, seconds in timings(OURS, 25_000, 20_000, 57_000, width).items():
            print(f"    {name}: {1e3 * seconds:.2f} ms")
