"""PyEPO on its own benchmarks: pyepo_peer.py PROBLEM DEGREE SEED FOLDER, in the peers' environment.

Writes the model and the tables to FOLDER, trains with SPO+, and prints the seconds and the regret.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pyepo
import torch

ROWS, FEATURES, NOISE, EPOCHS = 1000, 5, 0.5, 20


def shortest_path(degree: int, seed: int) -> tuple[Any, Any, Any, str]:
    x, c = pyepo.data.shortestpath.genData(2 * ROWS, FEATURES, (5, 5), degree, NOISE, seed)
    model = pyepo.model.ort.shortestPathModel((5, 5), solver="glop")
    rows = [
        " ".join(f"{'+' if arc[0] == node else '-'} x{k}" for k, arc in enumerate(model.arcs) if node in arc)
        + f" = {(node == 0) - (node == 24)}"
        for node in range(25)
    ]
    return model, x, c, "\n".join(["Minimize", "0 x0", "Subject To", *rows])


def knapsack(degree: int, seed: int) -> tuple[Any, Any, Any, str]:
    weights, x, c = pyepo.data.knapsack.genData(2 * ROWS, FEATURES, 32, 2, degree, NOISE, seed)
    rows = [" ".join(f"+ {weight:.2f} x{k}" for k, weight in enumerate(row)) + " <= 20" for row in weights]
    text = "\n".join(["Maximize", "0 x0", "Subject To", *rows])
    return pyepo.model.ort.knapsackModel(weights, [20, 20]), x, c, text


def main(problem: str, degree: str, seed: str, folder: str) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    model, x, c, text = {"path": shortest_path, "knapsack": knapsack}[problem](int(degree), int(seed))
    names = [f"x{k}" for k in range(c.shape[1])]
    Path(folder, "model.lp").write_text(f"{text}\nBinary\n{' '.join(names)}\nEnd\n")
    header = ",".join([*(f"f{k}" for k in range(FEATURES)), *names])
    for name, rows in zip(("train", "test"), np.split(np.hstack([x, c]), 2), strict=True):
        np.savetxt(Path(folder, f"{name}.csv"), rows, delimiter=",", header=header, comments="")

    start = time.perf_counter()
    taught = pyepo.data.dataset.optDataset(model, x[:ROWS], c[:ROWS])
    linear = torch.nn.Linear(FEATURES, len(names))
    optimiser, loss = torch.optim.Adam(linear.parameters(), lr=1e-2), pyepo.func.SPOPlus(model, processes=1)
    for _ in range(EPOCHS):
        for features, *truth in torch.utils.data.DataLoader(taught, batch_size=32, shuffle=True):
            optimiser.zero_grad()
            loss(linear(features), *truth).backward()
            optimiser.step()
    seconds = time.perf_counter() - start

    unseen = pyepo.data.dataset.optDataset(model, x[ROWS:], c[ROWS:])
    regret = pyepo.metric.regret(linear, model, torch.utils.data.DataLoader(unseen, batch_size=32))
    optima = [float(value) for value in unseen.objs.flatten()]
    print("\n" + json.dumps({"seconds": seconds, "regret": float(regret), "optima": optima}))


if __name__ == "__main__":
    main(*sys.argv[1:])
