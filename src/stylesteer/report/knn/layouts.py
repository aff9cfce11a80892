"""From the evidence of a kNN-LM target to its finished table."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from stylesteer.report.knn import contents, continuations, perplexity, ratings
from stylesteer.report.knn.evidence import KnnEvidence
from stylesteer.report.table import Table

LAYOUTS: dict[str, Callable[[KnnEvidence], Table]] = {
    "knn_control": continuations.control,
    "knn_generations": continuations.generations,
    "knn_retrieval": contents.retrieval,
    "knn_table1": perplexity.table1,
    "knn_table2": ratings.table2,
    "knn_table3": contents.table3,
    "knn_figure3": perplexity.figure3,
    "knn_figure4": partial(ratings.tendencies, "datastore"),
    "knn_figure5": partial(ratings.tendencies, "retrieval"),
    "knn_figure6": partial(ratings.tendencies, "architecture"),
    "survey": ratings.survey,
}


def build(evidence: KnnEvidence) -> Table:
    table = LAYOUTS[evidence.spec.name](evidence)
    return replace(
        table, title=evidence.spec.target.title, notes=[*table.notes, *evidence.signature()]
    )
