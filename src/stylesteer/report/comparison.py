"""Methods side by side on every direction: Table 2, and any table that config defines."""

from stylesteer.report.evidence import Evidence
from stylesteer.report.table import Block, Cell, Table, number

_TITLES = {
    "accuracy": "Style accuracy",
    "similarity": "Content similarity",
    "perplexity": "Perplexity, mean",
    "median_perplexity": "Perplexity, median",
    "copy_rate": "Copy rate",
    "joint": "Joint score",
}


def comparison(evidence: Evidence) -> Table:
    methods = evidence.spec.methods
    figures = evidence.metrics.set_index(["benchmark", "source", "target", "method"])
    blocks = []
    for score, title in _TITLES.items():
        rows: list[list[Cell]] = [
            [
                f"{benchmark}: {source} → {target}",
                *(
                    number(figures.loc[(benchmark, source, target, each), score])
                    for each in methods
                ),
            ]
            for benchmark, source, target in evidence.directions
        ]
        means = figures[score].groupby("method").mean()
        rows.append(["mean", *(number(means[method]) for method in methods)])
        blocks.append(Block(title, ["Direction", *methods], rows))
    return Table(evidence.spec.name, blocks, evidence.metrics, evidence.notes())
