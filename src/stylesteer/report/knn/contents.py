"""What the corpora and the datastores hold, and how well it is retrieved."""

import pandas as pd

from stylesteer.corpora.stored import Splits
from stylesteer.report.inputs import TableInputs
from stylesteer.report.inventory import SPLITS, credit_notes
from stylesteer.report.knn.perplexity import VARIANT
from stylesteer.report.table import Block, Cell, Table, block_of, number


def table3(inputs: TableInputs) -> Table:
    rows, splits = [], Splits(inputs.files("corpora"))
    for corpus in inputs.spec.corpora:
        parts = [splits.documents(corpus.name, split) for split in SPLITS]
        counts = [part["subsets"].explode().value_counts() for part in parts]
        for subset in corpus.subsets:
            sizes = [int(each.get(subset, 0)) for each in counts]
            percent = 100 * sum(sizes) / sum(map(len, parts))
            rows.append([corpus.name, subset, percent, sum(sizes), *sizes])
    data = pd.DataFrame(rows, columns=["corpus", "subset", "percent", "documents", *SPLITS])
    return Table([block_of(data, labels=2)], data, credit_notes(inputs.spec.corpora))


def retrieval(inputs: TableInputs) -> Table:
    scores = inputs.frame("retrieval")
    mixed = scores["corpus"].map({name: each.mixed for name, each in inputs.corpora.items()})
    columns = {"absolute_error": "style_mae", "error": "style_mbe", "precision": "precision"}
    whole = scores[scores["evaluated"] == mixed]
    sums = whole.groupby([*VARIANT, "store"])[[*columns, "tokens"]].sum()
    means = sums[list(columns)].div(sums["tokens"], axis=0).rename(columns=columns).reset_index()
    facts = pd.DataFrame(row for header in inputs.headers("retrieval") for row in header["stores"])
    data = facts.merge(means, on=[*VARIANT, "store"])
    data[["precision", "recall"]] *= 100

    names = ["Architecture", "Corpus", "Store", "Keys", "Lambda", "T", "Style MAE", "Style MBE"]
    blocks = [
        Block(backbone, [*names, "Precision", "Recall"], [*map(_row, rows.to_dict("records"))], 3)
        for backbone, rows in data.groupby("backbone", sort=False)
    ]
    precisions = [
        [*(row[key] for key in VARIANT), number(row["fp32"], 3), number(row["fp16"], 3)]
        for row in data.dropna(subset="fp32").to_dict("records")
    ]
    headings = [*map(str.title, VARIANT), "fp32", "fp16"]
    blocks.append(Block("Perplexity by the keys' precision", headings, precisions, 3))
    notes = [
        "Queries are the tokens of the mixed subset's test documents. MAE and MBE are the mean "
        "absolute and the mean signed difference between the style of the document and that of "
        "the nearest key. Precision is the percentage of neighbours that hold the true token. "
        "Recall is the percentage of the exact neighbours that the index finds, on 512 queries at "
        "most; a small store has no index.",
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
