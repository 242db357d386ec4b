"""Solves an MPS file with CP-SAT on one thread: cp_sat.py MODEL PARAMETERS, in the peers' environment."""

import json
import sys
import time

from ortools.linear_solver.python import model_builder


def main(file: str, parameters: str) -> None:
    start = time.perf_counter()  # Python's start and imports are not the solver's fault.
    model = model_builder.Model()
    if not model.import_from_mps_file(file):
        sys.exit(f"CP-SAT cannot read {file}")
    solver = model_builder.Solver("sat")
    solver.set_solver_specific_parameters(f"num_workers:1 {parameters}")
    optimal = solver.solve(model) == model_builder.SolveStatus.OPTIMAL
    status, objective = ("optimal", solver.objective_value) if optimal else ("time_limit", None)
    print(json.dumps({"status": status, "objective": objective, "own_seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    main(*sys.argv[1:])
