"""Each claim of Trotta et al. beside our measurement of it, with a computed verdict."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from stylesteer.knnlm.pairs import NO_STORE
from stylesteer.report.inputs import TableInputs
from stylesteer.report.knn.continuations import differences
from stylesteer.report.knn.sides import empty_sides
from stylesteer.report.marks import gap, p_cell, verdict_cell
from stylesteer.report.table import Block, Cell, Finding, Span, Table, spans
from stylesteer.report.verdicts import (
    NO_VERDICT,
    TEST_NOTE,
    UNDECIDED,
    Difference,
    against,
    decide,
)
from stylesteer.scores.score import PERCENT
from stylesteer.scores.significance import LEVEL, Strata, estimate_difference, paired_p


class Claim(NamedTuple):
    text: str
    published: str
    comparison: str  # a question of `knnlm.pairs`, or a key of `_of_documents`
    score: str  # style, log_perplexity of continuations, or loss on test documents


_raters = "preferred by {}% of raters (Table 2)".format
_FLUENCY = "log_perplexity"
CLAIMS = [
    Claim("Fine-tuning lowers perplexity", "by 41 to 52% (Table 1)", "fine-tuning", "loss"),
    Claim("A style input lowers perplexity", "by 22 to 38% (Table 1)", "style input", "loss"),
    Claim("A datastore lowers perplexity", "taken from Khandelwal et al. 2020", "store", "loss"),
    Claim("A style input steers", _raters(52.7), "architecture", "style"),
    Claim("A style's store steers better than a mixed one", _raters(51.8), "datastore", "style"),
    Claim("A style's store steers better than none", _raters(49.3), "retrieval", "style"),
    Claim("A style input is more fluent", _raters(51.2), "architecture", _FLUENCY),
    Claim("A style's store is more fluent than a mixed one", _raters(54.2), "datastore", _FLUENCY),
    Claim("A style's store is more fluent than none", _raters(52.3), "retrieval", _FLUENCY),
]
_UNITS = {
    "style": "points in the share of continuations in the target style",
    _FLUENCY: "% in the perplexity of continuations",
    "loss": "% in the perplexity of test documents",
}
_NOTES = [
    "The paper asked people which of two continuations they preferred. Here a judge stands in for "
    "them on style, and perplexity on fluency. Its raters did not prefer a style's store to none "
    "for style, so that row tests the method's aim rather than a finding of the paper.",
    "An effect is the mean over the corpora, and each prompt or document counts once. Perplexity "
    "in the paper and in knn_table1 gives long documents more weight, so it can differ by some "
    "points. Loops have a low perplexity, so a claim about fluency is undecided if the side with "
    "the lower perplexity has more outputs that loop or are empty.",
    TEST_NOTE,
]
_FLATTERED = "the side with the lower perplexity has more outputs that loop or are empty"


def claims(inputs: TableInputs) -> Table:
    mixed = {name: each.mixed for name, each in inputs.corpora.items()}
    judged, losses, retrieval = map(inputs.frame, ("judged", "losses", "retrieval"))
    data = examine(judged, losses, retrieval, mixed, inputs.spec.seed)
    columns = ["Claim", "Verdict", "Published", "Ours", "p"]
    blocks, findings = [], []
    for block, (backbone, frame) in enumerate(data.groupby("backbone", sort=False)):
        rows = [*frame.itertuples()]
        blocks.append(Block(f"{backbone} model", columns, [*map(_row, rows)], 4, 0))
        findings += [_finding(row, block, place) for place, row in enumerate(rows)]
    return Table(blocks, data, _NOTES, findings=findings)


def examine(
    judged: pd.DataFrame,
    losses: pd.DataFrame,
    retrieval: pd.DataFrame,
    mixed: dict[str, str],
    seed: int,
) -> pd.DataFrame:
    """`mixed` names each corpus's mixed store."""
    of_prompts, of_documents = differences(judged), _of_documents(losses, retrieval, mixed)
    empty, rows = empty_sides(judged), []
    for backbone in judged["backbone"].unique():
        for claim in CLAIMS:
            found = of_documents if claim.score == "loss" else of_prompts
            asked, style = (backbone, claim.comparison), claim.score == "style"
            limits = PERCENT if style else None
            ours = decide(found[*asked, claim.score], empty.get(asked, {}), seed, limits)
            # Loops and empty outputs have a low perplexity, and would flatter their side.
            flattered = False
            if claim.score == _FLUENCY and ours.verdict != NO_VERDICT:
                flaws = found[*asked, "flawed"]
                more = estimate_difference(flaws, seed).value
                flattered = paired_p(flaws, seed) < LEVEL and more * ours.difference < 0
            verdict = UNDECIDED if flattered else against(ours.verdict, 1 if style else -1)
            shown = ours[:3] if style else 100 * np.expm1(ours[:3])
            row = [backbone, claim.text, claim.published, claim.score, *shown, *ours[3:]]
            rows.append([*row, flattered, verdict])
    names = [
        "backbone",
        "claim",
        "published",
        "score",
        "effect",
        "low",
        "high",
        "p",
        "found",
        "why",
    ]
    return pd.DataFrame(rows, columns=[*names, "flattered", "verdict"])


def _of_documents(
    losses: pd.DataFrame, retrieval: pd.DataFrame, mixed: dict[str, str]
) -> dict[tuple[str, str, str], Strata]:
    """Differences in each test document's loss a token."""

    def loss(rows: pd.DataFrame, *keys: str) -> pd.Series:
        sums = rows.groupby(["backbone", *keys])[["loss", "tokens"]].mean()
        return sums["loss"] / sums["tokens"]

    own, keys = losses[losses["corpus"] == losses["evaluated"]], ("evaluated", "document")
    before = losses[(losses["corpus"] == "") & losses["evaluated"].isin(mixed)]
    plain, styled = (loss(own[own["architecture"] == e], *keys) for e in ("baseline", "style"))
    whole = retrieval[retrieval["evaluated"] == retrieval["corpus"].map(mixed)]
    with_store = loss(whole[whole["store"] == whole["evaluated"]], "corpus", "id")
    gaps = {
        "fine-tuning": plain - loss(before[before["architecture"] == "baseline"], *keys),
        "style input": styled - plain,
        "store": with_store - loss(whole[whole["store"] == NO_STORE], "corpus", "id"),
    }
    return {
        (backbone, name, "loss"): {corpus: e.to_numpy() for corpus, e in rows.groupby(level=1)}
        for name, values in gaps.items()
        for backbone, rows in values.groupby(level=0)
    }


def _effect(row: Any) -> list[Span]:
    if row.found == NO_VERDICT:
        return [Span(f"{NO_VERDICT}, as {row.why}")]
    figure = spans(gap(Difference(row.effect, row.low, row.high, row.p, row.found, row.why)))
    return [*figure, Span(f" {_UNITS[row.score]}" + f", but {_FLATTERED}" * bool(row.flattered))]


def _finding(row: Any, block: int, place: int) -> Finding:
    claim = f"kNN-LM, {row.backbone} model: {row.claim[0].lower()}{row.claim[1:]}."
    return Finding(row.verdict, claim, "".join(e.text for e in _effect(row)) + ".", block, place)


def _row(row: Any) -> list[Cell]:
    return [row.claim, verdict_cell(row.verdict), row.published, _effect(row), p_cell(row.p)]
