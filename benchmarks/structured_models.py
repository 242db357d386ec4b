"""Textbook models of structured problems as LP files: from public raw data, and from random data for
families that the default selector has not seen."""

import gzip
import math
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

Terms = Iterable[tuple[float, str]]


@dataclass
class Lp:
    """A minimisation. Columns whose names begin with x or y are binary, and the rest are not negative."""

    costs: list[tuple[float, str]] = field(default_factory=list)
    rows: list[str] = field(default_factory=list)
    binaries: dict[str, None] = field(default_factory=dict)

    def sum(self, terms: Terms) -> str:
        terms = list(terms)
        self.binaries |= {name: None for _, name in terms if name[0] in "xy"}
        return " ".join(f"{value:+} {name}" for value, name in terms)

    def add(self, terms: Terms, sense: str, side: float) -> None:
        self.rows.append(f" c{len(self.rows)}: {self.sum(terms)} {sense} {side}")

    def assign_once(self, items: int, places: int) -> None:
        for i in range(items):
            self.add(((1, f"x{i}_{k}") for k in range(places)), "=", 1)

    def fill(self, k: int, weights: Sequence[float], capacity: float) -> None:
        """Place k holds this much if it is open."""
        self.add([(-capacity, f"y{k}"), *((w, f"x{i}_{k}") for i, w in enumerate(weights))], "<=", 0)

    def text(self) -> str:
        objective = f" cost: {self.sum(self.costs)}"
        return "\n".join(["Minimize", objective, "Subject To", *self.rows, "Binary", *self.binaries, "End\n"])


def pack(weights: Sequence[Sequence[int]], bins: Sequence[tuple[int, int]]) -> Lp:
    """Items with a weight in each dimension, into bins of (cost, capacity)."""
    lp = Lp([(cost, f"y{k}") for k, (cost, _) in enumerate(bins)])
    lp.assign_once(len(weights[0]), len(bins))
    for k, (_, capacity) in enumerate(bins):
        for dimension in weights:
            lp.fill(k, dimension, capacity)
    return lp


def numbers(file: Path) -> list[int]:
    return [int(word) for word in file.read_text().split()]


def bin_packing(file: Path) -> Lp:
    count, capacity, *weights = numbers(file)
    return pack([weights], [(1, capacity)] * (count // 2))


def assignment(file: Path) -> Lp:
    agents, jobs, *data = numbers(file)
    lp = Lp([(data[k * jobs + i], f"x{i}_{k}") for k in range(agents) for i in range(jobs)])
    lp.assign_once(jobs, agents)
    for k in range(agents):
        lp.add(((data[(agents + k) * jobs + i], f"x{i}_{k}") for i in range(jobs)), "<=", data[k - agents])
    return lp


def p_median(file: Path) -> Lp:
    _, _, count, medians, capacity, *data = numbers(file)
    points = list(zip(data[1::4], data[2::4], strict=True))
    lp = Lp([(int(math.dist(a, b)), f"x{i}_{k}") for i, a in enumerate(points) for k, b in enumerate(points)])
    lp.assign_once(count, count)
    for k in range(count):
        lp.fill(k, data[3::4], capacity)
    lp.add(((1, f"y{k}") for k in range(count)), "=", medians)
    return lp


def colouring(file: Path) -> Lp:
    """With as many colours as a greedy colouring by degree uses."""
    lines = [line.split() for line in gzip.decompress(file.read_bytes()).decode("latin-1").splitlines()]
    near: list[set[int]] = [set() for words in lines if words[:1] == ["p"] for _ in range(int(words[2]))]
    for u, v in ((int(words[1]) - 1, int(words[2]) - 1) for words in lines if words[:1] == ["e"]):
        near[u].add(v)
        near[v].add(u)
    greedy: dict[int, int] = {}
    for v in sorted(range(len(near)), key=lambda v: -len(near[v])):
        greedy[v] = min(set(range(len(near))) - {greedy.get(u) for u in near[v]})
    colours = 1 + max(greedy.values())
    cliques = [[u, v] for u in range(len(near)) for v in sorted(near[u]) if u < v]
    cliques += [[v] for v in range(len(near)) if not near[v]]
    lp = Lp([(1, f"y{k}") for k in range(colours)])
    lp.assign_once(len(near), colours)
    for k in range(colours):
        for clique in cliques:
            lp.add([(-1, f"y{k}"), *((1, f"x{v}_{k}") for v in clique)], "<=", 0)
    return lp


def lot_sizing(file: Path) -> Lp:
    """Demands come in tables of up to 15 items."""
    words = [word for word in file.read_text().split() if word[0].isdigit()]
    items, periods, _, capacity, *data = (int(float(word)) for word in words)
    lp = Lp()
    loads: list[list[tuple[float, str]]] = [[] for _ in range(periods)]
    for i in range(items):
        unit_time, holding, setup_time, setup_cost = data[4 * i : 4 * i + 4]
        first = i - i % 15
        width = min(15, items - first)
        demands = data[4 * items + first * periods + i % 15 :: width][:periods]
        for t, demand in enumerate(demands):
            setup, make, stock = f"y{i}_{t}", f"make{i}_{t}", f"stock{i}_{t}"
            lp.costs += [(setup_cost, setup), (holding, stock)]
            lp.add([(1, make), (-1, stock), *([(1, f"stock{i}_{t - 1}")] if t else [])], "=", demand)
            lp.add([(1, make), (-min(sum(demands[t:]), (capacity - setup_time) / unit_time), setup)], "<=", 0)
            loads[t] += [(unit_time, make), (setup_time, setup)]
    for load in loads:
        lp.add(load, "<=", capacity)
    return lp


FROM_DATA: dict[str, Callable[[Path], Lp]] = {
    "binpacking": bin_packing,
    "gap": assignment,
    "cpmp": p_median,
    "coloring": colouring,
    "lotsizing": lot_sizing,
}


def draws(source: random.Random, count: int, low: int, high: int) -> list[int]:
    return [source.randint(low, high) for _ in range(count)]


def packing_with_conflicts(source: random.Random) -> Lp:
    lp = pack([draws(source, 50, 20, 100)], [(1, 150)] * 28)
    for i, j in [(a, b) for b in range(50) for a in range(b) if source.random() < 0.2]:
        for k in range(28):
            lp.add([(1, f"x{i}_{k}"), (1, f"x{j}_{k}")], "<=", 1)
    return lp


def bins_of_several_sizes(source: random.Random) -> Lp:
    return pack([draws(source, 40, 20, 100)], [(10, 100), (12, 125), (14, 150)] * 14)


def vector_packing(source: random.Random) -> Lp:
    return pack([draws(source, 50, 15, 65), draws(source, 50, 15, 65)], [(1, 100)] * 32)


def single_sourcing(source: random.Random) -> Lp:
    """Facility location in which one facility serves all of a customer's demand."""
    sites = [(cost, 3 * cost // 10) for cost in draws(source, 25, 200, 500)]
    lp = pack([draws(source, 60, 5, 35)], sites)
    points = [(source.random(), source.random()) for _ in range(85)]
    for i, home in enumerate(points[25:]):
        lp.costs += [(round(100 * math.dist(home, points[k])), f"x{i}_{k}") for k in range(25)]
    return lp


def makespan(source: random.Random) -> Lp:
    """Jobs on unrelated machines."""
    lp = Lp([(1, "finish")])
    lp.assign_once(40, 6)
    for k in range(6):
        times = draws(source, 40, 10, 100)
        lp.add([(-1, "finish"), *((time, f"x{i}_{k}") for i, time in enumerate(times))], "<=", 0)
    return lp


UNSEEN: dict[str, Callable[[random.Random], Lp]] = {
    "conflicts": packing_with_conflicts,
    "sized-bins": bins_of_several_sizes,
    "vectors": vector_packing,
    "single-source": single_sourcing,
    "makespan": makespan,
}
