"""The continuations themselves, and the paper's three questions put to automatic scores."""

from typing import Any

import numpy as np
import pandas as pd

from stylesteer.knnlm.pairs import QUESTIONS, pairs
from stylesteer.report.claims import verdict
from stylesteer.report.inputs import TableInputs
from stylesteer.report.table import Block, Cell, Finding, Span, Table, interval, number
from stylesteer.scores.score import PERCENT
from stylesteer.scores.significance import LEVEL, estimate_difference, holm, paired_p

_CLAIMS = {
    "datastore": "a datastore of the target style steers better than a mixed one",
    "retrieval": "a datastore of the target style steers better than none",
    "architecture": "a style input steers better than none",
}
_SCORES = {"style": "Target style, %", "log_perplexity": "Log perplexity"}


def generations(inputs: TableInputs) -> Table:
    records = inputs.frame("continuations")
    blocks = []
    for (backbone, corpus, source), rows in records.groupby(
        ["backbone", "corpus", "source"], sort=False
    ):
        shown = rows[rows["id"] == rows["id"].iloc[0]]
        cells: list[list[Cell]] = [["prompt", "", "", shown["input"].iloc[0]]]
        cells += [
            [r.architecture, r.target or "n/a", r.store, r.output] for r in shown.itertuples()
        ]
        columns = ["Architecture", "Target", "Store", "Text"]
        offensive = bool(inputs.corpora[corpus].offensive)
        blocks.append(
            Block(f"{backbone}, {corpus}: {source} prompt", columns, cells, 4, 3, offensive)
        )
    settings = inputs.knn.continuations
    note = (
        f"The first prompt of each style, in the seeded order; the CSV has all. Nucleus sampling "
        f"with p = {settings.p:g} and lambda = {settings.weight:g}, for {settings.new_tokens} "
        "tokens at most. The continuations of one prompt share their random numbers, and a "
        "model's stores all use the T of its mixed one."
    )
    return Table(blocks, records, [note])


def control(inputs: TableInputs) -> Table:
    data = compare(inputs.frame("judged"), inputs.spec.seed)
    names = ["Question", "Corpus", "Prompts", "First", "Second", "First less second"]
    blocks = [
        Block(f"{backbone}: {_SCORES[score]}", names, [*map(_row, rows.itertuples())], 2)
        for (backbone, score), rows in data.groupby(["backbone", "score"], sort=False)
    ]
    findings = [
        Finding(
            verdict(row.difference, row.p, 1).capitalize(),
            f"kNN-LM, {row.backbone} model: {_CLAIMS[row.question]}.",
            f"{row.difference:+.1f} points{interval(row.low, row.high).text} in the share of "
            "continuations that an automatic judge puts in the target style.",
        )
        for row in data.query("corpus == 'pooled' and score == 'style'").itertuples()
    ]
    notes = [
        "These scores are automatic: no person rated anything. The judge sees the continuation "
        "alone, and an empty one is a miss. Perplexity is of the prompt with its continuation; "
        "lower is more fluent, but repetition is low too.",
        "A prompt's pairs are averaged first. Brackets hold 95% bootstrap intervals over prompts, "
        "and bold passes a paired test, Holm-corrected over the pooled rows and over the others.",
    ]
    return Table(blocks, data, notes, findings=findings)


def compare(records: pd.DataFrame, seed: int) -> pd.DataFrame:
    frame = pairs(records)
    for side in ("", "_other"):
        frame[f"style{side}"] = 100.0 * (frame[f"judged{side}"] == frame["target"])
        frame[f"log_perplexity{side}"] = np.log(frame[f"perplexity{side}"])
    rows = []
    for (backbone, question), asked in frame.groupby(["backbone", "question"], sort=False):
        for score in _SCORES:
            sides = {
                corpus: each.groupby("id")[[score, f"{score}_other"]].mean().to_numpy()
                for corpus, each in asked.groupby("corpus", sort=False)
            }
            for corpus, part in [
                *((name, {name: sides[name]}) for name in sides),
                ("pooled", sides),
            ]:
                gaps = {name: each[:, 0] - each[:, 1] for name, each in part.items()}
                gap, means = (
                    estimate_difference(gaps, seed, PERCENT if score == "style" else None),
                    np.mean([each.mean(0) for each in part.values()], 0),
                )
                figures = [*means, gap.value, gap.low, gap.high, paired_p(gaps, seed)]
                rows.append(
                    [backbone, score, question, corpus, sum(map(len, gaps.values())), *figures]
                )
    keys = ["backbone", "score", "question", "corpus", "n"]
    data = pd.DataFrame(rows, columns=[*keys, "first", "second", "difference", "low", "high", "p"])
    data["p"] = data.groupby(data["corpus"] == "pooled")["p"].transform(holm)
    return data


def _question(name: str) -> str:
    return "{} against {} {}".format(*QUESTIONS[name], name).removesuffix(" retrieval")


def _row(row: Any) -> list[Cell]:
    digits = 1 if row.score == "style" else 2
    gap = [
        Span(f"{row.difference:+.{digits}f}", bold=bool(row.p < LEVEL)),
        interval(row.low, row.high, digits),
    ]
    return [
        _question(row.question),
        row.corpus,
        str(row.n),
        number(row.first, digits),
        number(row.second, digits),
        gap,
    ]
