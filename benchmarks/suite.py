"""The benchmark suite. Every run is cached, so it resumes after an interruption and times each peer once."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import branching
import daily
import decomposition
import gasse
import network
import prediction
import primal
import quadratic
import trained
import untrained
from programs import run_benchmark

import cutting


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help="which to run; see --list (default: all)"
    )
    parser.add_argument("--list", action="store_true", help="name the sections")
    parser.add_argument("--data", type=Path, help="the folder that holds the public instances")
    parser.add_argument("--budget", type=float, default=600, help="seconds to train, and to tune the peers")
    parser.add_argument(
        "--untrained", action="store_true", help="skip our training; the peers are still tuned"
    )
    parser.add_argument(
        "--only", action="append", metavar="NAME", help="a family or instance in place of a section's own"
    )
    options = parser.parse_args()

    sections: dict[str, Callable[[], None]] = {
        **{
            name: partial(trained.generated, name, options.budget, options.untrained)
            for name in trained.FAMILIES
        },
        "wrong-family": partial(trained.wrong_family, options.budget),
        "start-up": untrained.start_up,
        "threads": untrained.threads,
        "kernels": partial(run_benchmark, "kernel_benchmark"),
        "network": network.against_pytorch,
        "gasse": partial(gasse.table, options.only or gasse.SIZES, options.budget, options.untrained),
        "gaps": partial(
            branching.gaps_on_hard_instances,
            options.only or branching.HARD_SIZES,
            options.budget,
            options.untrained,
        ),
        "experts": partial(run_benchmark, "expert_benchmark"),
        "cut-layers": partial(run_benchmark, "layers_benchmark"),
        "detection": decomposition.detection_time,
        "regret": prediction.against_pyepo,
        "estimates": partial(prediction.estimates, options.only or prediction.ESTIMATED, options.budget),
    }
    with_data: dict[str, Callable[[Path], None]] = {
        "obj_s1": lambda data: trained.obj_s1(data, options.budget, options.untrained),
        "formats": untrained.formats,
        "miplib": untrained.miplib,
        "small-and-hard": untrained.small_and_hard,
        "primal": partial(primal.against_peers, options.only or primal.SERIES, options.budget),
        "ablation": partial(primal.ablation, options.only or primal.ABLATED, options.budget),
        "self-train": partial(primal.self_training, options.only or primal.HARD),
        **{name: partial(daily.proofs, name, options.budget) for name in daily.FAMILIES},
        "branching": partial(
            branching.against_a_policy_without, options.only or branching.FAMILIES, options.budget
        ),
        "gcg": lambda data: decomposition.against_gcg(data, options.untrained),
        "optima": decomposition.published_optima,
        "selector": decomposition.selector_table,
        "bounds": partial(cutting.bounds, min(30, options.budget)),
        "cuts": partial(cutting.against_a_policy_without, options.only or cutting.FAMILIES, options.budget),
        "formulations": partial(quadratic.formulation_table, options.only or quadratic.SETS, options.budget),
        "quadratic-optima": quadratic.published_optima,
        "like": partial(daily.lookalikes, options.only or daily.LIKE_GOALS, options.budget),
        "from": partial(daily.update, (options.only or ["rhs_s2"])[0], options.budget),
    }
    if options.list:
        print(*sections, *(f"{name} (needs --data)" for name in with_data), sep="\n")
        return
    if options.data:
        sections |= {name: partial(section, options.data.resolve()) for name, section in with_data.items()}
    for name in options.sections:
        if name not in sections:
            parser.error(f"{name} needs --data" if name in with_data else f"no section is called {name}")
    for name in options.sections or sections:
        print(f"\n== {name}", flush=True)
        sections[name]()


if __name__ == "__main__":
    main()
