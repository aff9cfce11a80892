"""Each claim of Trotta et al. beside our measurement of it, with a computed verdict."""

from dataclasses import astuple
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from stylesteer.knnlm.pairs import NO_STORE
from stylesteer.report.claims import verdict
from stylesteer.report.inputs import TableInputs
from stylesteer.report.knn.continuations import differences
from stylesteer.report.table import Block, Cell, Finding, Span, Table, interval
from stylesteer.scores.significance import LEVEL, Strata, estimate_difference, holm, paired_p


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
    "points. Brackets hold 95% bootstrap intervals; p is from a paired test, Holm-corrected over a "
    "model's rows. Undecided means too little evidence, not no effect. Loops have a low "
    "perplexity, so a claim about fluency is also undecided if the side with the lower perplexity "
    "has more outputs that loop or are empty.",
]


def claims(inputs: TableInputs) -> Table:
    mixed = {name: each.mixed for name, each in inputs.corpora.items()}
    judged, losses, retrieval = map(inputs.frame, ("judged", "losses", "retrieval"))
    data = examine(judged, losses, retrieval, mixed, inputs.spec.seed)
    columns = ["Claim", "Verdict", "Published", "Ours", "p"]
    blocks = [
        Block(f"{backbone} model", columns, [*map(_row, rows.itertuples())], 4, 0)
        for backbone, rows in data.groupby("backbone", sort=False)
    ]
    findings = [*map(_finding, data[data["score"] == "style"].itertuples())]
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
    rows = []
    for backbone in judged["backbone"].unique():
        for claim in CLAIMS:
            found = of_documents if claim.score == "loss" else of_prompts
            gaps = found[backbone, claim.comparison, claim.score]
            figures = np.array(astuple(estimate_difference(gaps, seed)))
            # Loops and empty outputs have a low perplexity, and would flatter their side.
            flattered = False
            if claim.score == _FLUENCY:
                flaws = found[backbone, claim.comparison, "flawed"]
                more = estimate_difference(flaws, seed).value
                flattered = paired_p(flaws, seed) < LEVEL and more * figures[0] < 0
            shown = figures if claim.score == "style" else 100 * np.expm1(figures)
            row = [backbone, claim.text, claim.published, claim.score, *shown]
            rows.append([*row, paired_p(gaps, seed), flattered])
    names = ["backbone", "claim", "published", "score", "effect", "low", "high", "p", "flattered"]
    data = pd.DataFrame(rows, columns=names)
    data["p"] = data.groupby("backbone")["p"].transform(holm)
    hoped = np.where(data["score"] == "style", 1, -1)
    verdicts = [*map(verdict, data["effect"], data["p"], hoped)]
    data["verdict"] = np.where(data["flattered"], "undecided", verdicts)
    return data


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


def _effect(row: Any) -> str:
    return f"{row.effect:+.1f}{interval(row.low, row.high).text} {_UNITS[row.score]}"


def _finding(row: Any) -> Finding:
    claim = f"kNN-LM, {row.backbone} model: {row.claim[0].lower()}{row.claim[1:]}."
    return Finding(row.verdict.capitalize(), claim, f"{_effect(row)}.")


def _row(row: Any) -> list[Cell]:
    result = [Span(row.verdict, bold=row.verdict != "undecided")]
    return [row.claim, result, row.published, _effect(row), f"{row.p:.3f}"]
