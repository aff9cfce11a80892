"""Where a model keeps style: the overlap of two styles' neurons, and their layers."""

import pandas as pd

from stylesteer.report import plots
from stylesteer.report.inputs import TableInputs
from stylesteer.report.table import Table, block_of
from stylesteer.steering.components.mask import Deactivation
from stylesteer.steering.rankings.ape import Ape
from stylesteer.steering.rankings.sneuron import MostActive


def overlap(inputs: TableInputs) -> Table:
    rows, ks = [], (min(inputs.spec.k), max(inputs.spec.k))
    rankings = {"ape": (Ape(), 0), **{f"top {k}": (MostActive(), k) for k in ks}}
    for each in inputs.spec.benchmarks:
        first, second = (inputs.statistics[each.name, style] for style in each.styles)
        for name, (ranking, k) in rankings.items():
            a, b = ranking.select(first, second, k), ranking.select(second, first, k)
            counts = [int(part.sum()) for part in (a & ~b, a & b, b & ~a)]
            share = 100 * float((a & b).sum() / max(1, (a | b).sum()))
            rows.append([name, each.name, " / ".join(each.styles), *counts, share])
    # Published tables call the ranking a selector.
    columns = ["selector", "benchmark", "styles", "first_only", "both", "second_only", "overlap"]
    by_ranking = pd.DataFrame(rows, columns=columns).groupby("selector", sort=False)
    frame = pd.concat(each for _, each in by_ranking)
    note = (
        "Overlap is the share of the neurons chosen for either style that are chosen for both. The "
        "paper's figure uses ape; top k is the paper's own ranking, before the overlap is removed."
    )
    return Table([block_of(frame, labels=3)], frame, [note], plots.overlap(frame))


def layers(inputs: TableInputs) -> Table:
    rows = []
    for benchmark, source, target in inputs.directions:
        k = inputs.choices["sneuron", benchmark, source]
        styles = inputs.statistics[benchmark, source], inputs.statistics[benchmark, target]
        counts = Deactivation(ranking=MostActive()).build(*styles, k, seed=0).neurons.sum(1)
        rows += [(benchmark, source, k, layer, n) for layer, n in enumerate(counts.tolist())]
    frame = pd.DataFrame(rows, columns=["benchmark", "style", "k", "layer", "neurons"])
    wide = frame.pivot_table("neurons", ["benchmark", "style", "k"], "layer", "sum", sort=False)
    note = (
        "A style's neurons are its k most active ones, without those that are also among the other "
        "style's k most active. k is the one that was chosen for rewriting from that style."
    )
    block = block_of(wide.reset_index(), "Neurons by layer", labels=2)
    return Table([block], frame, [note], plots.layers(frame))
