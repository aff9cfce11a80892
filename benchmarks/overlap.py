"""How many of the neurons that `attribution` scaled in a run are among the paper's."""

import argparse
from pathlib import Path

import numpy as np
from finished import plan_of, style_models

from stylesteer.steering.components.mask import Deactivation


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="such as results/open")
    run = parser.parse_args().run
    plan = plan_of(run)
    benchmarks = style_models(run, plan, plan.config.generation.dtype)

    def neurons(**settings: object) -> np.ndarray:
        """[directions, layers, FFN width]"""
        found = []
        for name, *styles in plan.directions:
            model = benchmarks[name]
            pair = model.pair(*map(model.place, styles), benchmarks.models, plan.config.seed)
            found.append(Deactivation.model_validate(settings).prepare(pair).gains != 1)
        return np.stack(found)

    ours = neurons(ranking="attribution")
    print(f"{ours.sum()} neurons in {len(ours)} directions; by layer: {ours.sum((0, 2)).tolist()}")
    print("| The paper's k | Its neurons | Shared | Shared by chance |\n|---:|---:|---:|---:|")
    for k in (100, *plan.config.tuning.k):
        theirs = neurons(ranking="sneuron", k=k)
        chance = ours.sum((1, 2)) @ theirs.mean((1, 2))
        print(f"| {k} | {theirs.sum()} | {(ours & theirs).sum()} | {chance:.1f} |")


if __name__ == "__main__":
    main()
