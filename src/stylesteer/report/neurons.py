"""Where a model keeps style: the overlap of two styles' neurons, and their layers."""

import pandas as pd

from stylesteer.report import plots
from stylesteer.report.evidence import Evidence
from stylesteer.report.table import Table, block_of
from stylesteer.steering import selectors
from stylesteer.steering.settings import MaskSettings


def overlap(evidence: Evidence) -> Table:
    rows = []
    for each in evidence.spec.benchmarks:
        first, second = (evidence.statistics[each.name, style] for style in each.styles)
        sets = {"ape": (selectors.ape(first, second), selectors.ape(second, first))}
        for k in dict.fromkeys([min(evidence.spec.k), max(evidence.spec.k)]):
            sets[f"top {k}"] = selectors.most_active(first, k), selectors.most_active(second, k)
        for selector, (a, b) in sets.items():
            rows.append(
                {
                    "selector": selector,
                    "benchmark": each.name,
                    "styles": " / ".join(each.styles),
                    "first_only": int((a & ~b).sum()),
                    "both": int((a & b).sum()),
                    "second_only": int((b & ~a).sum()),
                    "overlap": 100 * float((a & b).sum() / max(1, (a | b).sum())),
                }
            )
    frame = pd.concat(each for _, each in pd.DataFrame(rows).groupby("selector", sort=False))
    note = (
        "Overlap is the share of the neurons chosen for either style that are chosen for both. The "
        "paper's figure uses ape; top k is its own selector before the overlap is removed."
    )
    return Table([block_of(frame, labels=3)], frame, [note], plots.overlap(frame))


def layers(evidence: Evidence) -> Table:
    rows = []
    for benchmark, source, target in evidence.directions:
        k = evidence.choices["sneuron", benchmark, source]
        styles = evidence.statistics[benchmark, source], evidence.statistics[benchmark, target]
        counts = MaskSettings(selector="sneuron").build(*styles, k, seed=0).neurons.sum(1)
        rows += [
            (benchmark, source, k, layer, count) for layer, count in enumerate(counts.tolist())
        ]
    frame = pd.DataFrame(rows, columns=["benchmark", "style", "k", "layer", "neurons"])
    wide = frame.pivot_table("neurons", ["benchmark", "style", "k"], "layer", "sum", sort=False)
    note = "Each style's top k less the other's, at the k chosen for rewriting from that style."
    block = block_of(wide.reset_index(), "Neurons by layer", labels=2)
    return Table([block], frame, [note], plots.layers(frame))
