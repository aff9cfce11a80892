"""Validation scores against k, with the k that was chosen."""

from stylesteer.report import plots
from stylesteer.report.analysis import widen
from stylesteer.report.comparison import cell
from stylesteer.report.inputs import TableInputs, label
from stylesteer.report.table import Block, Table


def sweep(inputs: TableInputs) -> Table:
    records, tuned_by = inputs.records, inputs.spec.tuned_by
    ks = dict(sorted(zip(records["k"], records["method"], strict=True)))
    analyses = {score: inputs.analyse(score) for score in (*inputs.scores, tuned_by)}
    chosen = {each: inputs.choices["sneuron", *each[:2]] for each in inputs.directions}
    blocks, columns = [], ["Direction", "Chosen k", *(f"k = {k}" for k in ks)]
    for score, analysis in analyses.items():
        rows = [
            [label(each), str(k), *(cell(analysis, each, name, score) for name in ks.values())]
            for each, k in chosen.items()
        ]
        blocks.append(Block(inputs.title(score), columns, rows))

    data = widen(analyses).query("source != ''")
    data.insert(3, "k", data.pop("method").map({name: k for k, name in ks.items()}))
    data.insert(4, "chosen", [chosen[tuple(row[:3])] == row[3] for row in data.to_numpy()])
    note = (
        f"The source style's mask with greedy decoding, on validation. k is chosen by the "
        f"{inputs.title(tuned_by).lower()}; ties go to the smaller k."
    )
    return Table(blocks, data, [note], plots.sweep(data, tuned_by, inputs.title(tuned_by)))
