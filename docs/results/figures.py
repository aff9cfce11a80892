"""Draw the figures of results.md from rebuilt tables: `make results`."""

import re
import sys
from pathlib import Path

import pandas as pd

from stylesteer.report import plots

HERE = Path(__file__).parent
KINDS = {
    "plain prompt": ["prompt"],
    "neurons switched off": ["ape", "avf", "pnma", "zero-source", "sneuron"],
    "beyond the papers": [
        "few-shot",
        "attribution",
        "shift",
        "vector",
        "best-of-n",
        "adaptive",
        "checked",
        "adapter",
        "adapter+vector",
        "adapter+checked",
    ],
    "controls": ["random", "copy", "unrelated"],
}
COLOURS = dict(zip(KINDS, ("black", *plots.COLOURS[:2], "#888888"), strict=True))
SCORES = {"accuracy": "Style accuracy", "meaning": "Meaning kept", "faithful": "Faithful score"}

BILLIONS = {"135M": 0.135, "360M": 0.36, "1.7B": 1.7, "3B": 3}


def overview(pooled: pd.DataFrame) -> None:
    figure, axes = plots.panels(len(SCORES), 3, (3, 4.8), sharey=True)
    for axis, (score, title) in zip(axes, SCORES.items(), strict=True):
        axis.axvline(pooled.loc["prompt", score], color="#CCCCCC")
        for kind, methods in KINDS.items():
            rows = pooled.reindex(methods).dropna(subset=score)
            errors = [rows[score] - rows[f"{score}_low"], rows[f"{score}_high"] - rows[score]]
            axis.errorbar(
                rows[score], rows.index, xerr=errors, fmt="o", c=COLOURS[kind], label=kind
            )
        axis.set_title(title)
    axes[0].invert_yaxis()
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    figure.supxlabel("Mean of 12 directions, with 95% interval")
    figure.savefig(HERE / "overview.png", dpi=110)


def directions(rows: pd.DataFrame) -> None:
    rows = rows.assign(direction=rows["source"] + " → " + rows["target"])
    grid = rows.pivot_table("faithful", "direction", "method", sort=False)
    shown = [method for methods in KINDS.values() for method in methods if method in grid]
    figure = plots.grids({"Faithful score": grid[shown]}, 1, "method", "")
    figure.savefig(HERE / "directions.png", dpi=110)


def sizes(rebuilt: Path) -> None:
    rows = []
    for model, billions in BILLIONS.items():
        table = pd.read_csv(rebuilt / f"scale/{model}/tables/effects.csv")
        pooled = table.query("benchmark == 'pooled' and method != 'prompt'").set_index("method")
        for score in SCORES:
            effects = pooled.filter(regex=f"^{score}_difference")
            effects.columns = effects.columns.str.removeprefix(f"{score}_")
            rows.append(effects.assign(score=score, billions=billions))
    plots.scaling(pd.concat(rows).reset_index(), SCORES).savefig(HERE / "sizes.png", dpi=110)


def doses() -> None:
    means = pd.read_csv(HERE / "attribution/doses.csv", index_col="method")
    curves = {"vector, at its strengths": means.filter(like="vector", axis=0)}
    for scale in ("0.75", "0.5", "0.0"):
        curves[f"attribution, k neurons × {scale}"] = means.filter(regex=f"x{scale}$", axis=0)
    figure, [axis] = plots.panels(1, 1, (6.5, 4.2))
    for label, rows in curves.items():
        rows = pd.concat([means.loc[["prompt"]], rows])
        [line] = axis.plot(rows["meaning"], rows["accuracy"], "o-", ms=4, label=label)
        for name, row in rows[1:].iterrows():
            dose, place = re.split("[@x]", name)[1], (row["meaning"], row["accuracy"])
            aside = (-16, -9) if label.endswith("0.0") else (3, 4)
            axis.annotate(dose, place, aside, textcoords="offset points", c=line.get_color())
    axis.annotate("prompt", means.loc["prompt", ["meaning", "accuracy"]], ha="center", va="top")
    axis.set(xlabel=SCORES["meaning"], ylabel=SCORES["accuracy"])
    axis.legend()
    figure.savefig(HERE / "doses.png", dpi=110)


def main(rebuilt: Path) -> None:
    tables = ("controls", "beyond", "attribution", "adapter")
    rows = pd.concat(pd.read_csv(rebuilt / f"tables/{name}.csv") for name in tables)
    rows = rows.drop_duplicates(["benchmark", "source", "method"])
    overview(rows.query("benchmark == 'pooled'").set_index("method"))
    directions(rows.query("benchmark != 'pooled'"))
    sizes(rebuilt)
    doses()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
