"""Checks that every include under src/, include/ and cli/ respects the layering of the modules."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')
SOLVER_HEADER = re.compile(
    r"(scip|objscip|lpi|soplex|papilo|highs|lp_data|mip|presolve|simplex|interfaces)/|Highs|HConfig|soplex\.h"
)
TORCH_HEADER = re.compile(r"(torch|ATen|c10|caffe2)/")


def direct_uses(source: Path) -> dict[str, set[str]]:
    """The modules that each module's CMakeLists.txt names after USES."""
    uses = {}
    for lists in source.glob("*/CMakeLists.txt"):
        named = re.search(r"\bUSES\b(.*?)(?:\bLIBRARIES\b|\))", lists.read_text(), re.DOTALL)
        uses[lists.parent.name] = set(named[1].split()) if named else set()
    return uses


def reachable(module: str, uses: dict[str, set[str]]) -> set[str]:
    found: set[str] = set()
    waiting = {module}
    while waiting:
        found |= waiting
        waiting = {used for user in waiting for used in uses.get(user, ())} - found
    return found


def folders_under(source: Path, file: Path) -> tuple[str, ...]:
    """The module of a file and its subfolders; nothing for a file outside src/."""
    return file.parent.relative_to(source).parts if file.is_relative_to(source) else ()


def fault(root: Path, file: Path, header: str, uses: dict[str, set[str]]) -> str | None:
    """Why `file` may not include `header`, if it may not."""
    source = root / "src"
    home = folders_under(source, file)
    candidates = (file.parent / header, source / header, root / "include" / header)
    target = next((path.resolve() for path in candidates if path.is_file()), None)
    if target is None:
        if TORCH_HEADER.match(header) and home[:1] != ("fit",):
            return "only src/fit may include libtorch's headers"
        outside_engines = SOLVER_HEADER.match(header) and home[:1] != ("engines",)
        return "only src/engines may include SCIP's and HiGHS's headers" if outside_engines else None
    away = folders_under(source, target)
    if away[:1] == ("fit",) != home[:1]:
        return "src/fit links libtorch, which belongs in dejamip-fit alone"
    if away[:1] == ("engines",) != home[:1] and away[1:]:
        return "an engine's own headers are private"
    if target.is_relative_to(root / "include") or file.is_relative_to(root / "cli"):
        return None
    if not home or not away:
        return "modules include nothing outside src/" if home else "the public headers stand alone"
    if away[0] not in reachable(home[0], uses):
        return f"{home[0]} does not use {away[0]}, directly or through another module"
    if home[0] == away[0] == "techniques" and home[1:] and away[1:] and home[1] != away[1]:
        return "a technique may not include a sibling"
    return None


def faults(root: Path) -> Iterator[str]:
    uses = direct_uses(root / "src")
    for folder in ("src", "include", "cli"):
        for file in sorted([*(root / folder).rglob("*.[ch]pp"), *(root / folder).rglob("*.cu")]):
            for number, line in enumerate(file.read_text().splitlines(), 1):
                include = INCLUDE.match(line)
                if include and (reason := fault(root, file, include[1], uses)):
                    yield f"{file.relative_to(root)}:{number}: {include[1]}: {reason}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]).resolve() if sys.argv[1:] else ROOT)) or None)
