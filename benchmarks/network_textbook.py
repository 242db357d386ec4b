"""Times Gasse's network as it is usually written in PyTorch, in the peers' environment.

network_textbook.py COLUMNS ROWS EDGES WIDTH prints seconds as JSON, as network_benchmark does. The prenorm is
left out, which favours this side.
"""

import json
import sys
import time
import timeit
from collections.abc import Callable

import torch
from torch import Tensor, nn


def embedding(features: int, width: int) -> nn.Module:
    return nn.Sequential(nn.Linear(features, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU())


def half_convolution(width: int) -> nn.ModuleDict:
    return nn.ModuleDict(
        {
            "own": nn.Linear(width, width),
            "sent": nn.Linear(width, width, bias=False),
            "edge": nn.Linear(1, width, bias=False),
            "message": nn.Sequential(nn.ReLU(), nn.Linear(width, width)),
            "merge": embedding(2 * width, width),
        }
    )


def convolve(
    layers: nn.ModuleDict, nodes: Tensor, senders: Tensor, to: Tensor, source: Tensor, values: Tensor
) -> Tensor:
    joint = layers["own"](nodes[to]) + layers["sent"](senders[source]) + layers["edge"](values)
    sums = torch.zeros_like(nodes).index_add_(0, to, layers["message"](joint))
    return layers["merge"](torch.cat([sums, nodes], 1))


def best_seconds(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=20))


def main(columns: int, rows: int, edges: int, width: int) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    column_features, row_features = torch.rand(columns, 19), torch.rand(rows, 5)
    row_of, column_of = torch.arange(edges) * rows // edges, torch.randint(columns, (edges,))
    values, targets = torch.rand(edges, 1), torch.rand(columns, 1)
    layers = nn.ModuleDict(
        {
            "columns": embedding(19, width),
            "rows": embedding(5, width),
            "to_rows": half_convolution(width),
            "to_columns": half_convolution(width),
            "head": nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1)),
        }
    )
    adam = torch.optim.Adam(layers.parameters())

    def forward() -> Tensor:
        of_columns, of_rows = layers["columns"](column_features), layers["rows"](row_features)
        of_rows = convolve(layers["to_rows"], of_rows, of_columns, row_of, column_of, values)
        return layers["head"](convolve(layers["to_columns"], of_columns, of_rows, column_of, row_of, values))

    def step() -> None:
        adam.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(forward(), targets).backward()
        adam.step()

    with torch.inference_mode():
        forward_seconds = best_seconds(forward)
    print(json.dumps({"forward": forward_seconds, "step": best_seconds(step)}))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
