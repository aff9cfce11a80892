"""Validation scores against k, with the k that was chosen."""

from stylesteer.report import plots
from stylesteer.report.analysis import analyse, widen
from stylesteer.report.comparison import cell, title
from stylesteer.report.evidence import Evidence, label
from stylesteer.report.table import Block, Cell, Table


def sweep(evidence: Evidence) -> Table:
    records, seed = evidence.records, evidence.spec.seed
    ks = dict(sorted(zip(records["k"], records["method"], strict=True)))
    analyses = {score: analyse(records, score, None, seed) for score in evidence.target.scores}
    chosen = {each: evidence.choices["sneuron", *each[:2]] for each in evidence.directions}
    blocks = []
    for score, analysis in analyses.items():
        rows: list[list[Cell]] = [
            [label(each), str(k), *(cell(analysis, each, name, score) for name in ks.values())]
            for each, k in chosen.items()
        ]
        blocks.append(
            Block(title(score), ["Direction", "Chosen k", *(f"k = {k}" for k in ks)], rows)
        )

    data = widen(analyses).query("source != ''")
    data.insert(3, "k", data.pop("method").map({name: k for k, name in ks.items()}))
    data.insert(4, "chosen", [chosen[tuple(row[:3])] == row[3] for row in data.to_numpy()])
    note = (
        f"The source style's mask with greedy decoding, on validation. k is chosen by the "
        f"{title(evidence.spec.tuned_by).lower()}; ties go to the smaller k."
    )
    score = evidence.spec.tuned_by
    return Table(blocks, data, [note], plots.sweep(data, score, title(score)))
