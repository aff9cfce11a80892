"""Score our outputs and the published ones of a benchmark, all cleaned in the same way."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

import pandas as pd

from stylesteer.base.storage import Header, Inputs, read_frame
from stylesteer.corpora.benchmark import Cleaning
from stylesteer.corpora.files import locate
from stylesteer.corpora.normalize import normalized
from stylesteer.corpora.outputs import matching_rows
from stylesteer.corpora.stored import Splits
from stylesteer.corpora.systems import Systems, read_systems
from stylesteer.pipeline.jobs.imports import imported_records
from stylesteer.pipeline.jobs.records import COLUMNS, RecordsSpec
from stylesteer.pipeline.jobs.score import open_scorer, score_records, write_scored
from stylesteer.scores.per_sentence.overlap import corpus_bleu
from stylesteer.scores.score import NamedScore


def write_leaderboard(
    spec: RecordsSpec,
    methods: list[str],
    entry: Systems,
    cleaning: Cleaning,
    further: list[NamedScore],
    scorers: dict[str, str],
    data_dir: Path,
    download_dir: Path,
    inputs: Inputs,
    out: str,
) -> None:
    """`spec` is of the published systems, and `methods` are ours."""
    benchmark, splits = spec.directions[0][0], Splits(inputs["splits"])
    tables = read_systems(entry, partial(locate, data_dir=data_dir, download_dir=download_dir))
    theirs = pd.DataFrame(imported_records(spec, splits, tables), columns=COLUMNS)
    ours = pd.concat(read_frame(path, "outputs")[0] for path in inputs["outputs"])
    ours = ours[(ours["benchmark"] == benchmark) & ours["method"].isin(methods)]
    records = pd.concat([ours, theirs], ignore_index=True)
    if entry.references:
        records["references"] = _references(records, next(iter(tables.values())), splits)

    texts = [*records["output"], *(text for each in records["references"] for text in each)]
    normal = normalized(texts, cleaning, corpus=splits.every_text(benchmark))
    # A flagged output stays its source.
    records["output"] = records["output"].map(normal).mask(records["flagged"], records["input"])
    records["references"] = [[normal[text] for text in each] for each in records["references"]]

    scorer = open_scorer(scorers, inputs)
    published = {"credit": entry.credit, "bleu": [*_bleu_checks(entry, tables)]}
    header = {"benchmark": benchmark, "published": published}
    judges = {benchmark: scorer.judges[benchmark]}
    write_scored(out, "scores", score_records(scorer, records, further), header, scorer, judges)


def _references(records: pd.DataFrame, table: pd.DataFrame, splits: Splits) -> pd.Series:
    """The published set has more of them than the corpus. The first is the corpus's own."""
    found: dict[int, list[str]] = {}
    for direction, rows in records.groupby(["benchmark", "source", "target"]):
        matches = matching_rows(table, rows["input"].tolist(), direction, splits.test_sentences())
        for row, each in zip(rows.itertuples(), matches, strict=True):
            others = each[0].references[row.method == "reference" :] if each else row.references
            found[row.Index] = list(others)
    return pd.Series(found)


def _bleu_checks(entry: Systems, tables: Mapping[str, pd.DataFrame]) -> Iterator[Header]:
    for name, rows in tables.items():
        if (reported := entry.systems[name].bleu) is not None and entry.references:
            found = corpus_bleu(rows["output"], rows["references"])
            yield {"method": name, "corpus_bleu": found, "reported_bleu": reported}
