"""Perplexity before and after fine-tuning, and with each datastore on each subset."""

import numpy as np
import pandas as pd

from stylesteer.report import plots
from stylesteer.report.inputs import TableInputs
from stylesteer.report.table import Block, Cell, Table, block_of, bounded, number

VARIANT = ["backbone", "architecture", "corpus"]
_NOTE = (
    "Perplexity is over all tokens of the test documents, with a 95% delta-method interval over "
    "documents. Backbones have different tokens, so their figures cannot be compared."
)


def perplexities(losses: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    rows = []
    for key, documents in losses.groupby(keys, sort=False):
        loss, tokens = documents["loss"], documents["tokens"]
        mean = loss.sum() / tokens.sum()
        margin = 1.96 * (loss - mean * tokens).sem() / tokens.mean()
        rows.append([*key, len(documents), *np.exp([mean, mean - margin, mean + margin])])
    return pd.DataFrame(rows, columns=[*keys, "n", "perplexity", "low", "high"])


def table1(inputs: TableInputs) -> Table:
    # Where each variant has a job of its own, all of them score the pretrained model.
    losses = inputs.frame("losses").drop_duplicates([*VARIANT, "evaluated", "document"])
    data = perplexities(losses, [*VARIANT, "evaluated"])
    data.insert(2, "stage", np.where(data["corpus"] == "", "PT", "FT"))
    columns = [(kind, stage) for kind in ("baseline", "style") for stage in ("PT", "FT")]
    blocks = []
    for backbone, figures in data.groupby("backbone", sort=False):
        cells = dict(list(figures.groupby(["evaluated", "architecture", "stage"])))
        rows = [
            [name, *(_cell(cells[name, *column]) for column in columns)]
            for name in [*inputs.corpora, inputs.spec.corpora[0].name]
        ]
        blocks.append(Block(backbone, ["Corpus", *map(" ".join, columns)], rows))
    note = (
        "PT is before fine-tuning and FT after it; neither has a datastore. The last row is the "
        "pretraining corpus, where FT is the range over the fine-tuned models. The style "
        "architecture is told each document's true style."
    )
    return Table(blocks, data.rename(columns={"corpus": "finetuned_on"}), [note, _NOTE])


def figure3(inputs: TableInputs) -> Table:
    data = perplexities(inputs.frame("retrieval"), [*VARIANT, "evaluated", "store"])
    grids = {
        ", ".join(variant): rows.pivot_table("perplexity", "evaluated", "store", sort=False)
        for variant, rows in data.groupby(VARIANT, sort=False)
    }
    blocks = [block_of(grid.reset_index(), title) for title, grid in grids.items()]
    figure = plots.grids(grids, len(inputs.corpora), "datastore", "evaluated on")
    note = "Each store has its own lambda and T, chosen on its subset's validation documents."
    return Table(blocks, data, [note, f"{_NOTE} The intervals are in the CSV."], figure)


def _cell(rows: pd.DataFrame) -> Cell:
    if len(rows) > 1:
        return f"{number(rows['perplexity'].min())} to {number(rows['perplexity'].max())}"
    return bounded(*rows.iloc[0][["perplexity", "low", "high"]])
