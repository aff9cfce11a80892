"""Our outputs and the published ones of a benchmark, all cleaned in the same way."""

from collections.abc import Iterator, Mapping

import pandas as pd

from stylesteer.base.storage import Header
from stylesteer.corpora.benchmark import Cleaning
from stylesteer.corpora.normalize import normalized
from stylesteer.corpora.outputs import matching_rows
from stylesteer.corpora.stored import Splits
from stylesteer.corpora.systems import Systems
from stylesteer.report.imported import imported_records
from stylesteer.rewriting.records import COLUMNS, RecordsSpec
from stylesteer.scores.per_sentence.overlap import corpus_bleu


def leaderboard_records(
    spec: RecordsSpec,
    ours: pd.DataFrame,
    tables: Mapping[str, pd.DataFrame],
    has_references: bool,
    cleaning: Cleaning,
    splits: Splits,
) -> pd.DataFrame:
    """`spec` and `tables` are of the published systems."""
    theirs = pd.DataFrame(imported_records(spec, splits, tables), columns=COLUMNS)
    records = pd.concat([ours, theirs], ignore_index=True)
    if has_references:
        records["references"] = _references(records, next(iter(tables.values())), splits)

    texts = [*records["output"], *(text for each in records["references"] for text in each)]
    normal = normalized(texts, cleaning, corpus=splits.every_text(spec.directions[0][0]))
    # A flagged output stays its source.
    records["output"] = records["output"].map(normal).mask(records["flagged"], records["input"])
    records["references"] = [[normal[text] for text in each] for each in records["references"]]
    return records


def _references(records: pd.DataFrame, table: pd.DataFrame, splits: Splits) -> pd.Series:
    """The published set has more of them than the corpus. The first is the corpus's own."""
    found: dict[int, list[str]] = {}
    for direction, rows in records.groupby(["benchmark", "source", "target"]):
        matches = matching_rows(table, rows["input"].tolist(), direction, splits.test_sentences())
        for row, each in zip(rows.itertuples(), matches, strict=True):
            others = each[0].references[row.method == "reference" :] if each else row.references
            found[row.Index] = list(others)
    return pd.Series(found)


def bleu_checks(entry: Systems, tables: Mapping[str, pd.DataFrame]) -> Iterator[Header]:
    for name, rows in tables.items():
        if (reported := entry.systems[name].bleu) is not None and entry.references:
            found = corpus_bleu(rows["output"], rows["references"])
            yield {"method": name, "corpus_bleu": found, "reported_bleu": reported}
