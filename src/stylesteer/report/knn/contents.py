"""What the corpora and the datastores hold, and how well it is retrieved."""

import pandas as pd

from stylesteer.report.knn.evidence import KnnEvidence
from stylesteer.report.knn.perplexity import UNIT
from stylesteer.report.table import Block, Cell, Table, block_of, number

_SPLITS = ("train", "validation", "test", "judge")


def table3(evidence: KnnEvidence) -> Table:
    rows = []
    for corpus in evidence.spec.corpora:
        parts = [evidence.splits.documents(corpus.name, split) for split in _SPLITS]
        counts = [part["subsets"].explode().value_counts() for part in parts]
        for subset in corpus.subsets:
            sizes = [int(each.get(subset, 0)) for each in counts]
            rows.append(
                [corpus.name, subset, 100 * sum(sizes) / sum(map(len, parts)), sum(sizes), *sizes]
            )
    data = pd.DataFrame(rows, columns=["corpus", "subset", "percent", "documents", *_SPLITS])
    credits = "; ".join(
        f"{each.name}: {each.credit}" for each in evidence.spec.corpora if each.credit
    )
    return Table([block_of(data, labels=2)], data, [f"Credit. {credits}."] if credits else [])


def retrieval(evidence: KnnEvidence) -> Table:
    scores = evidence.frame("retrieval")
    mixed = scores["corpus"].map({name: each.mixed for name, each in evidence.corpora.items()})
    columns = {"absolute_error": "style_mae", "error": "style_mbe", "precision": "precision"}
    sums = (
        scores[scores["evaluated"] == mixed].groupby([*UNIT, "store"])[[*columns, "tokens"]].sum()
    )
    means = sums[list(columns)].div(sums["tokens"], axis=0).rename(columns=columns).reset_index()
    facts = pd.DataFrame(
        row for header in evidence.headers("retrieval") for row in header["stores"]
    )
    data = facts.merge(means, on=[*UNIT, "store"])
    data[["precision", "recall"]] *= 100

    names = ["Architecture", "Corpus", "Store", "Keys", "Lambda", "T", "Style MAE", "Style MBE"]
    blocks = [
        Block(backbone, [*names, "Precision", "Recall"], [*map(_row, rows.to_dict("records"))], 3)
        for backbone, rows in data.groupby("backbone", sort=False)
    ]
    precisions: list[list[Cell]] = [
        [*(row[key] for key in UNIT), number(row["fp32"], 3), number(row["fp16"], 3)]
        for row in data.dropna(subset="fp32").to_dict("records")
    ]
    blocks.append(
        Block(
            "Perplexity by the keys' precision",
            [*map(str.title, UNIT), "fp32", "fp16"],
            precisions,
            3,
        )
    )
    notes = [
        "Queries are the tokens of the mixed subset's test documents. MAE and MBE are of the "
        "document's style less the nearest key's. Precision is the percentage of neighbours that "
        "hold the true token. Recall is the percentage of the exact neighbours that the index "
        "finds, on 512 queries at most; a small store has no index.",
        "fp32 and fp16 are compared on a store of 100 documents, searched exactly by 20 others.",
    ]
    return Table(blocks, data, notes)


def _row(row: dict[str, float]) -> list[Cell]:
    return [
        *(str(row[key]) for key in ("architecture", "corpus", "store", "keys")),
        *(f"{row[key]:g}" for key in ("lambda", "T")),
        *(number(row[key], 2) for key in ("style_mae", "style_mbe")),
        number(row["precision"]),
        "exact" if pd.isna(row["recall"]) else number(row["recall"]),
    ]
