"""The continuations themselves, and the paper's three questions put to automatic scores."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from stylesteer.base.arrays import Floats
from stylesteer.knnlm.pairs import NO_STORE, QUESTIONS, pairs
from stylesteer.report.inputs import TableInputs
from stylesteer.report.knn.sides import empty_sides
from stylesteer.report.marks import gap, no_verdict_notes
from stylesteer.report.table import Block, Cell, Table, number
from stylesteer.report.verdicts import TEST_NOTE, Difference, decide, decide_each
from stylesteer.scores.score import PERCENT
from stylesteer.scores.significance import Strata

_SCORES = {"style": "Target style, %", "log_perplexity": "Log perplexity"}


def generations(inputs: TableInputs) -> Table:
    records = inputs.frame("continuations")
    blocks, columns = [], ["Architecture", "Target", "Store", "Text"]
    prompts = records.groupby(["backbone", "corpus", "source"], sort=False)
    for (backbone, corpus, source), rows in prompts:
        shown = rows[rows["id"] == rows["id"].iloc[0]]
        cells = [["prompt", "", "", shown["input"].iloc[0]], *map(_generation, shown.itertuples())]
        title = f"{backbone}, {corpus}: {source} prompt"
        blocks.append(Block(title, columns, cells, 4, 3, bool(inputs.corpora[corpus].offensive)))
    settings = inputs.knn.continuations
    note = (
        f"The first prompt of each style, in the seeded order; the CSV has all. Nucleus sampling "
        f"with p = {settings.p:g} and lambda = {settings.weight:g}, for {settings.new_tokens} "
        "tokens at most. The continuations of one prompt share their random numbers, and a "
        "model's stores all use the T of its mixed one. Where one store is set against the other, "
        f"lambda = {settings.contrast.weight:g}."
    )
    return Table(blocks, records, [note])


def control(inputs: TableInputs) -> Table:
    records = inputs.frame("judged")
    data = compare(records, inputs.spec.seed)
    loops = "loops or " * bool(records["flaw"].notna().any())
    names = ["Question", "Corpus", "Prompts", "First", "Second", "Difference"]
    blocks = [
        Block(f"{backbone}: {_SCORES[score]}", names, [*map(_row, rows.itertuples())], 2)
        for (backbone, score), rows in data.groupby(["backbone", "score"], sort=False)
    ]
    notes = [
        "These scores are automatic: no person rated anything. The judge sees the continuation "
        f"alone, and one that {loops}is empty is a miss. Perplexity is of the prompt with "
        "its continuation; lower is more fluent, but repetition is low too.",
        "A prompt's pairs are averaged first. Pooled is the mean of the corpora, and a single "
        "corpus's p is also corrected for their number.",
        TEST_NOTE,
        *no_verdict_notes(
            (f"{e.backbone}, {e.question}, {e.corpus}", e.why) for e in data.itertuples()
        ),
    ]
    return Table(blocks, data, notes)


def differences(records: pd.DataFrame) -> dict[tuple[str, str, str], Strata]:
    """By backbone, question and score: each prompt's mean difference between the two sides."""
    return {
        key: {corpus: each[:, 0] - each[:, 1] for corpus, each in sides.items()}
        for key, sides in _sides(records, [*_SCORES, "flawed"])
    }


def _sides(
    records: pd.DataFrame, scores: list[str]
) -> Iterator[tuple[tuple[str, str, str], dict[str, Floats]]]:
    """For each corpus, [prompts, 2]."""
    frame = pairs(records)
    for side in ("", "_other"):
        flawed = frame[f"flaw{side}"].fillna("") != ""
        frame[f"style{side}"] = 100.0 * (frame[f"judged{side}"] == frame["target"]) * (1 - flawed)
        frame[f"log_perplexity{side}"] = np.log(frame[f"perplexity{side}"])
        frame[f"flawed{side}"] = 100.0 * flawed
    for (backbone, question), asked in frame.groupby(["backbone", "question"], sort=False):
        for score in scores:
            sides = {
                corpus: each.groupby("id")[[score, f"{score}_other"]].mean().to_numpy()
                for corpus, each in asked.groupby("corpus", sort=False)
            }
            yield (backbone, question, score), sides


def compare(records: pd.DataFrame, seed: int) -> pd.DataFrame:
    rows, empty = [], empty_sides(records)
    for (backbone, question, score), sides in _sides(records, [*_SCORES]):
        gaps = {name: each[:, 0] - each[:, 1] for name, each in sides.items()}
        contest = gaps, empty[backbone, question], seed, PERCENT if score == "style" else None
        for corpus, found in [*decide_each(*contest).items(), ("pooled", decide(*contest))]:
            part = [*sides.values()] if corpus == "pooled" else [sides[corpus]]
            means = np.mean([each.mean(0) for each in part], 0)
            rows.append([backbone, score, question, corpus, sum(map(len, part)), *means, *found])
    keys = ["backbone", "score", "question", "corpus", "n", "first", "second"]
    return pd.DataFrame(rows, columns=[*keys, "difference", "low", "high", "p", "verdict", "why"])


def _generation(record: Any) -> list[Cell]:
    store = f"{record.store} against {record.against}" if record.against else record.store
    if record.against == NO_STORE:
        store = "none, with the cutoff"
    return [record.architecture, record.target or "n/a", store, record.output]


def _row(row: Any) -> list[Cell]:
    question = "{} against {} {}".format(*QUESTIONS[row.question], row.question)
    digits = 1 if row.score == "style" else 2
    sides = number(row.first, digits), number(row.second, digits)
    found = gap(Difference(row.difference, row.low, row.high, row.p, row.verdict, row.why), digits)
    return [question.removesuffix(" retrieval"), row.corpus, str(row.n), *sides, found]
