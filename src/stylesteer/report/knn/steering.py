"""How far each way of steering moves a continuation's style, and what that costs in perplexity."""

from dataclasses import astuple
from typing import Any

import numpy as np
import pandas as pd

from stylesteer.base.arrays import Floats
from stylesteer.knnlm.pairs import NO_STORE
from stylesteer.knnlm.settings import PAPERS_WEIGHT
from stylesteer.report import plots
from stylesteer.report.inputs import TableInputs
from stylesteer.report.table import Block, Cell, Table, bounded, number
from stylesteer.scores.significance import estimate

PLAIN, PAPER, CONTRAST, STYLE_INPUT = "plain model", "one store", "store contrast", "style input"
CUTOFF = "plain model + cutoff"
ALL = "all corpora"
_WITH_STORES = [f"{e}{more}" for e in (PAPER, CONTRAST) for more in ("", f" + {STYLE_INPUT}")]
_ORDER = [PLAIN, CUTOFF, STYLE_INPUT, *_WITH_STORES]
_DIGITS = {"style": 1, "apart": 1, "perplexity_ratio": 2, "fluency": 1}
_COLUMNS = ["Method", "Lambda", "Prompts", "In the target style, %", "Points apart"]
_COLUMNS += ["Perplexity, times plain", "Fluency", "Loops or empty, %"]
_NOTES = [
    "Each prompt is continued once toward each of the two styles. A judge reads the continuation "
    "without the prompt, and one that loops or is empty counts as a miss. Points apart is the sum "
    "of the two success rates minus 100: it is 100 if steering always works. If steering does "
    "nothing, it is 0 minus the percentage that loop or are empty. Perplexity, as a geometric "
    "mean, and fluency, from 0 to 100, are of the prompt with its continuation.",
    f"'{PAPER}' is the paper's rule, which mixes in the target style's datastore. '{CONTRAST}' "
    "steers by the difference between the two styles' datastores, and a part of that does not "
    "depend on lambda. It also rules out improbable tokens and favours likely ones, which lowers "
    "perplexity by itself: the row with the cutoff shows by how much. Brackets hold 95% bootstrap "
    "intervals over prompts.",
]


def methods(inputs: TableInputs) -> Table:
    data = measure(inputs.frame("judged"), inputs.spec.seed)
    return Table(_blocks(data), data, _NOTES)


def curve(inputs: TableInputs) -> Table:
    data = measure(inputs.frame("curves"), inputs.spec.seed)
    note = (
        "The models take no style input here, so all steering comes from the datastores. Labels "
        f"are the store's weight, lambda. The star is the paper's rule at lambda = {PAPERS_WEIGHT}."
    )
    return Table(_blocks(data), data, [note, *_NOTES], _draw(data))


def measure(records: pd.DataFrame, seed: int) -> pd.DataFrame:
    """A row for each backbone, corpus, method and weight."""
    prompt = ["backbone", "corpus", "id"]
    records = records.assign(method=[*map(_method, records.itertuples())])
    plain = records[records["method"] == PLAIN].set_index(prompt)["perplexity"]
    records = records[records["method"] != ""].join(plain.rename("plain"), on=prompt)
    aim = records["target"].where(records["target"] != "", records["store"])
    unsteered, sound = records["method"].isin([PLAIN, CUTOFF]), records["flaw"].fillna("") == ""
    records = records.assign(
        # The plain model's one continuation serves both styles, and is right for one.
        style=sound * np.where(unsteered, 50.0, 100.0 * (records["judged"] == aim)),
        ratio=np.log(records["perplexity"] / records["plain"]),
        fluency=100.0 * records.get("fluency", np.nan),
        flawed=100.0 * ~sound,
        rank=records["method"].map(_ORDER.index),
    )
    keys = ["backbone", "rank", "method", "weight", "corpus", "id"]
    scores = ["style", "ratio", "fluency", "flawed"]
    by_prompt = records.groupby(keys, as_index=False)[scores].mean()
    return pd.DataFrame(
        {"backbone": backbone, "corpus": corpus, "method": method, "lambda": weight}
        | _figures(rows, seed)
        for backbone, every in by_prompt.groupby("backbone", sort=False)
        for corpus, part in [(ALL, every), *every.groupby("corpus")]
        for (method, weight), rows in part.groupby(["method", "weight"], sort=False)
    )


def _method(record: Any) -> str:
    """Empty for the mixed store, which steers nowhere."""
    if record.store == "mixed":
        return ""
    if record.against == NO_STORE:
        return CUTOFF
    rule = CONTRAST if record.against else PAPER * (record.store != NO_STORE)
    return " + ".join(filter(None, [rule, STYLE_INPUT * bool(record.target)])) or PLAIN


def _figures(prompts: pd.DataFrame, seed: int) -> dict[str, float]:
    def of(column: str) -> Floats:
        strata = {corpus: rows[column].to_numpy() for corpus, rows in prompts.groupby("corpus")}
        return np.array(astuple(estimate(strata, seed)))

    style, row = of("style"), dict[str, float](n=len(prompts))
    figures = {"style": style, "apart": 2 * style - 100, "perplexity_ratio": np.exp(of("ratio"))}
    for name, values in (figures | {"fluency": of("fluency")}).items():
        row |= {name + end: e for end, e in zip(("", "_low", "_high"), values, strict=True)}
    return row | {"flawed": of("flawed")[0]}


def _blocks(data: pd.DataFrame) -> list[Block]:
    return [
        Block(f"{backbone} model, {corpus}", _COLUMNS, [*map(_row, rows.to_dict("records"))])
        for (backbone, corpus), rows in data.groupby(["backbone", "corpus"], sort=False)
    ]


def _row(row: dict[str, Any]) -> list[Cell]:
    cells = [bounded(row[e], row[f"{e}_low"], row[f"{e}_high"], n) for e, n in _DIGITS.items()]
    return [row["method"], f"{row['lambda']:g}", str(row["n"]), *cells, number(row["flawed"])]


def _draw(data: pd.DataFrame) -> Any:
    groups = data.groupby(["backbone", "corpus"], sort=False)
    figure, axes = plots.panels(len(groups), 3, (3.4, 2.7), sharey=True)
    for axis, ((backbone, corpus), rows) in zip(axes, groups, strict=True):
        for method in (PAPER, CONTRAST):
            line = rows[rows["method"].isin([method, PLAIN * (method == PAPER)])]
            x, y = line["perplexity_ratio"], line["apart"]
            errors = np.nan_to_num([y - line["apart_low"], line["apart_high"] - y]).clip(0)
            axis.errorbar(x, y, errors, fmt="o-", ms=4, lw=1.2, elinewidth=0.5, label=method)
            for *point, weight in zip(x, y, line["lambda"], strict=True):
                axis.annotate(f"{weight:g}", point, (4, -8), textcoords="offset points", size=7)
        theirs = rows[(rows["method"] == PAPER) & (rows["lambda"] == PAPERS_WEIGHT)]
        star = theirs["perplexity_ratio"], theirs["apart"]
        axis.plot(*star, "k*", ms=11, zorder=3, label=f"the paper's setting, λ = {PAPERS_WEIGHT}")
        axis.axvline(1, color="#CCCCCC", zorder=0)
        axis.set_title(f"{backbone} model, {corpus}")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    figure.supxlabel("Perplexity, as a multiple of the plain model's")
    figure.supylabel("Points between the two styles, with 95% interval")
    return figure
