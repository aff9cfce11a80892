"""From a target's evidence to its finished table."""

from collections.abc import Callable
from dataclasses import replace

from stylesteer.report import cases, claims, comparison, divergence, inventory, neurons, sweep
from stylesteer.report.evidence import Evidence
from stylesteer.report.signature import signature
from stylesteer.report.table import Table, notice

LAYOUTS: dict[str, Callable[[Evidence], Table]] = {
    "bars": comparison.bars,
    "cases": cases.cases,
    "claims": claims.claims,
    "comparison": comparison.comparison,
    "corpora": inventory.corpora,
    "divergence": divergence.divergence,
    "judges": inventory.judges,
    "layers": neurons.layers,
    "overlap": neurons.overlap,
    "sweep": sweep.sweep,
}


def build(evidence: Evidence) -> Table:
    target = evidence.target
    if target.unavailable:
        return replace(notice(target.unavailable), title=target.title)
    table = LAYOUTS[target.layout](evidence)
    return replace(table, title=target.title, notes=[*table.notes, *signature(evidence)])
