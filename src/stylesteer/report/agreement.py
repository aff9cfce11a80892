"""How well each score agrees with people's ratings."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from stylesteer.base.arrays import Floats
from stylesteer.base.storage import Header, seed_for
from stylesteer.report.inputs import TableInputs
from stylesteer.report.table import Block, Table, bounded
from stylesteer.scores import correlation

_MEAN, _COSINE, _GAIN = "mean", "similarity", "meaning less similarity"
_ASPECTS = {"meaning": "Meaning", "style": "Style", "fluency": "Fluency", "overall": "All three"}
_LEVELS = {"sentence": "of sentences (Spearman)", "system": "of systems (Pearson)"}
_NOTES = [
    "Each figure is a correlation with people's ratings: 1 is full agreement and 0 is none. A "
    "system's figure is its mean over the sentences, and it takes three systems to have one.",
    "Brackets hold 95% bootstrap intervals over the source sentences. They do not cover the choice "
    "of systems, so with few systems even a narrow interval says little.",
    "Similarity is the cosine of sentence embeddings, as in the joint score. BLEU and chrF compare "
    "the output with its source. Perplexity is negated, so that higher is better in every row.",
    "Where people rated how much the style changed, the style probability is the judge's gain over "
    "the source. The rating of all three is the product of the three, each scaled from 0 to 1.",
]


def agreement(inputs: TableInputs) -> Table:
    records, sets = inputs.frame("rated"), inputs.headers("rated")
    # Each set's rows lack the columns of the others.
    parts = {name: rows.dropna(axis=1, how="all") for name, rows in records.groupby("benchmark")}
    data = correlations({each["name"]: parts[each["name"]] for each in sets}, inputs.spec.seed)
    blocks = []
    for level, measure in _LEVELS.items():
        for aspect, title in _ASPECTS.items():
            if len(rows := data[(data["level"] == level) & (data["aspect"] == aspect)]):
                blocks.append(_block(f"{title}, {measure}", rows))
    notes = [*_NOTES, *(_describe(each, parts[each["name"]]) for each in sets)]
    return Table(blocks, data, notes)


def correlations(sets: Mapping[str, pd.DataFrame], seed: int) -> pd.DataFrame:
    """A row for each level, aspect, score and set; and for the mean of the sets, if all have it."""
    found: dict[tuple[str, str, str], dict[str, Floats]] = {}
    for name, rows in sets.items():
        weights, systems = correlation.resample(rows["id"], seed_for(seed, name)), rows["system"]
        for aspect, score, rated, scored in _pairs(rows):
            pair = rated.to_numpy(float), scored.to_numpy(float), weights
            levels = {"sentence": correlation.by_sentence(*pair)}
            levels["system"] = correlation.by_system(*pair, systems.to_numpy(str))
            for level, resampled in levels.items():
                if np.isfinite(resampled[0]):
                    found.setdefault((level, aspect, score), {})[name] = resampled
    ours, cosine = (found.get(("sentence", "meaning", each), {}) for each in ("meaning", _COSINE))
    found["sentence", "meaning", _GAIN] = {e: ours[e] - cosine[e] for e in ours if e in cosine}
    table: list[list[Any]] = []
    for key, by_set in found.items():
        if len(by_set) == len(sets) > 1:
            by_set[_MEAN] = np.mean([*by_set.values()], 0)
        for name, resampled in by_set.items():
            table.append([*key, name, *vars(correlation.summarise(resampled)).values()])
    columns = ["level", "aspect", "score", "set", "correlation", "low", "high"]
    return pd.DataFrame(table, columns=columns)


def _pairs(rows: pd.DataFrame) -> Iterator[tuple[str, str, pd.Series, pd.Series]]:
    """An aspect, the name of a score, people's ratings of the one and the values of the other."""
    if "rated_meaning" not in rows:
        return
    content = [name for name in rows if name.startswith("content:")]
    for name in filter(rows.__contains__, ["meaning", _COSINE, *content, "bleu", "chrf"]):
        yield "meaning", name.removeprefix("content:"), rows["rated_meaning"], rows[name]
    if "hit" not in rows:  # The run has no judge for this set.
        return
    style, probability = rows.get("rated_style"), rows["style_probability"]
    if style is None:
        style, probability = rows.get("rated_change"), probability - rows["source_probability"]
    if style is not None:
        yield "style", "accuracy", style, rows["hit"]
        yield "style", "style probability", style, probability
    if (fluency := rows.get("rated_fluency")) is not None:
        if "fluency" in rows:
            yield "fluency", "fluency", fluency, rows["fluency"]
        yield "fluency", "well_formed", fluency, rows["flaw"] == ""
        yield "fluency", "perplexity", fluency, -rows["perplexity"]
    if style is not None and fluency is not None:
        overall = _scaled(style) * _scaled(rows["rated_meaning"]) * _scaled(fluency)
        for name, column in {"faithful": "faithful", "joint": "joint", "accuracy": "hit"}.items():
            if column in rows:
                yield "overall", name, overall, rows[column]


def _scaled(ratings: pd.Series) -> pd.Series:
    return (ratings - ratings.min()) / (ratings.max() - ratings.min())


def _block(title: str, rows: pd.DataFrame) -> Block:
    names = sorted(rows["set"].unique(), key=lambda name: name == _MEAN)
    cells = {(e.score, e.set): bounded(e.correlation, e.low, e.high, 2) for e in rows.itertuples()}
    lines = [
        [score.replace(" less ", " minus "), *(cells.get((score, name), "n/a") for name in names)]
        for score in rows["score"].unique()
    ]
    return Block(title, ["Score", *names], lines)


def _describe(header: Header, rows: pd.DataFrame) -> str:
    half = "both halves" if header["half"] == "both" else f"the {header['half']} half"
    size = f"{len(rows)} rewrites of {rows['id'].nunique()} sentences"
    credit = f" ({header['credit']})" if header["credit"] else ""
    note = f"{header['name']}: {size}, from {half} of {header['corpus']}{credit}."
    if header["benchmark"] and "hit" not in rows:
        note += f" Its style and fluency need the benchmark {header['benchmark']} in the run, "
        note += "with the set's target among its styles."
    return note
