"""Solves a model with GCG and its own detection: gcg.py MODEL SECONDS GAP, in the peers' environment."""

import json
import sys
import time

from pygcgopt import Model


def main(file: str, seconds: str, gap: str) -> None:
    start = time.perf_counter()  # Python's start and imports are not the solver's fault.
    model = Model()
    model.hideOutput()
    model.readProblem(file)
    model.setParam("limits/time", float(seconds))
    model.setParam("limits/gap", float(gap))
    model.optimize()
    optimal = model.getStatus() in ("optimal", "gaplimit")
    status, objective = ("optimal", model.getObjVal()) if optimal else ("time_limit", None)
    result = {"status": status, "objective": objective, "own_seconds": time.perf_counter() - start}
    print("\n" + json.dumps(result), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
