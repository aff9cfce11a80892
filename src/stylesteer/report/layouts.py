"""From a target's inputs to its finished table."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from stylesteer.report.agreement import agreement
from stylesteer.report.cases import cases
from stylesteer.report.claims import claims
from stylesteer.report.comparison import bars, comparison
from stylesteer.report.divergence import divergence
from stylesteer.report.inputs import TableInputs
from stylesteer.report.inventory import corpora, judges
from stylesteer.report.knn import claims as knn_claims
from stylesteer.report.knn import contents, continuations, perplexity, ratings, steering
from stylesteer.report.leaderboard import leaderboard
from stylesteer.report.neuron_list import neuron_list
from stylesteer.report.neurons import layers, overlap
from stylesteer.report.scaling import scaling
from stylesteer.report.signature import signature
from stylesteer.report.sweep import sweep
from stylesteer.report.table import Table, notice

LAYOUTS: dict[str, Callable[[TableInputs], Table]] = {
    "agreement": agreement,
    "bars": bars,
    "cases": cases,
    "claims": claims,
    "comparison": comparison,
    "corpora": corpora,
    "divergence": divergence,
    "judges": judges,
    "layers": layers,
    "leaderboard": leaderboard,
    "neurons": neuron_list,
    "overlap": overlap,
    "scaling": scaling,
    "sweep": sweep,
    # Each table of the kNN-LM has its own, under its name.
    "knn_claims": knn_claims.claims,
    "knn_methods": steering.methods,
    "knn_curve": steering.curve,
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


def build(inputs: TableInputs) -> Table:
    target = inputs.target
    if target.unavailable:
        return replace(notice(target.unavailable), title=target.title)
    table = LAYOUTS[inputs.spec.name if target.layout == "knn" else target.layout](inputs)
    return replace(table, title=target.title, notes=[*table.notes, *signature(inputs)])
