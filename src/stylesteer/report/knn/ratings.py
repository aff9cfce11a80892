"""The survey's size, and what its raters preferred."""

import math
from dataclasses import astuple, replace
from pathlib import Path

import pandas as pd

from stylesteer.base.storage import read_frame
from stylesteer.knnlm.pairs import QUESTIONS
from stylesteer.knnlm.survey import agreement, read_answers
from stylesteer.report import plots
from stylesteer.report.inputs import TableInputs
from stylesteer.report.table import Block, Table, block_of, bounded, notice, number
from stylesteer.scores.score import PERCENT
from stylesteer.scores.significance import estimate

_FEWEST_PROMPTS = 5
_BLANK = "The returned files have no answer to this yet."


def survey(inputs: TableInputs) -> Table:
    groups = inputs.frame("key").groupby(["question", "corpus"])["raters"]
    counts = groups.agg(pairs="size", fewest_raters="min", most_raters="max")
    data = counts.astype(int).reset_index()
    settings = inputs.knn
    note = (
        f"The folder survey/ has a page for each of {settings.survey.raters} raters, with "
        f"continuations by the backbone {settings.backbones[0].name}. Put the returned files in "
        f"a folder of this run's name under {settings.survey.answers}/."
    )
    return Table([block_of(data, labels=2)], data, [note, _ties(inputs)])


def _ratings(inputs: TableInputs) -> pd.DataFrame:
    """`earlier` marks those of continuations that the run has since replaced."""
    archive = Path(inputs.files("key")[0]).with_name("survey_keys").glob("*.parquet")
    keys = [inputs.frame("key").assign(earlier=False)]
    keys += [read_frame(path, "survey key")[0].assign(earlier=True) for path in archive]
    return read_answers(inputs.files("answers"), pd.concat(keys).drop_duplicates("item"))


def _ties(inputs: TableInputs) -> str:
    return f"{inputs.headers('key')[0]['ties']} pairs of equal texts were shown to nobody."


def table2(inputs: TableInputs) -> Table:
    ratings, figures, cells = _ratings(inputs), [], []
    if ratings.empty:
        return notice(_BLANK)
    for (question, aspect), rows in ratings.groupby(["question", "aspect"]):
        shares = 100 * rows.groupby(["input", "item"])["won"].mean()
        # Pairs of one prompt share their texts, so they are not independent.
        by_prompt = shares.groupby("input").mean().to_numpy()
        won = estimate({question: by_prompt}, inputs.spec.seed, limits=PERCENT)
        if len(by_prompt) < _FEWEST_PROMPTS:
            won = replace(won, low=math.nan, high=math.nan)
        agreed, alpha = agreement(rows)
        counts = [len(shares), len(rows), rows["rater"].nunique()]
        figures.append([question, aspect, *counts, *astuple(won), 100 * agreed, alpha])
        labels = ["{} over {}".format(*QUESTIONS[question]), aspect, *map(str, counts[:2])]
        cells.append([*labels, bounded(*astuple(won)), number(100 * agreed), number(alpha, 2)])
    names = ["question", "aspect", "pairs", "ratings", "raters", "preferred", "low", "high"]
    data = pd.DataFrame(figures, columns=[*names, "agreement", "alpha"])
    columns = ["Comparison", "For", "Pairs", "Ratings", "Preferred, %", "Agreement, %", "Alpha"]
    note = (
        f"From {ratings['rater'].nunique()} raters. Each prompt counts equally, and brackets hold "
        "95% bootstrap intervals over prompts; 50 is no preference. Agreement and Krippendorff's "
        "alpha are over the pairs that were rated twice or more."
    )
    notes = [note, _ties(inputs)]
    if earlier := int(ratings["earlier"].sum()):
        notes.append(f"{earlier} ratings are of continuations that this run has since replaced.")
    return Table([Block("", columns, cells, 2)], data, notes)


def tendencies(question: str, inputs: TableInputs) -> Table:
    ratings = _ratings(inputs).query("question == @question")
    keys = ["aspect", "corpus", "source", "target"]
    if ratings.empty:
        return replace(notice(_BLANK), figure=plots.message(_BLANK))
    by_item = 200 * ratings.groupby([*keys, "item"])["won"].mean() - 100
    data = by_item.groupby(keys).agg(pairs="size", tendency="mean").reset_index()
    grids = {
        f"{corpus}: {aspect}": rows.pivot_table("tendency", "source", "target")
        for (aspect, corpus), rows in data.groupby(keys[:2])
    }
    figure = plots.grids(grids, data["corpus"].nunique(), "target style", "prompt style", limit=100)
    note = "At 100 every rater preferred {}, and at -100 {}.".format(*QUESTIONS[question])
    return Table([block_of(data, labels=4)], data, [note], figure)
