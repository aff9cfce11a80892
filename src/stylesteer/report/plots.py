"""The figures. matplotlib is imported only by a table that draws one."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from stylesteer.base.arrays import Floats
from stylesteer.base.storage import StrPath, replacing
from stylesteer.corpora.benchmark import Direction
from stylesteer.scores.standard import STANDARD

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#666666", "#F0E442"]
_LOOK: dict[Any, Any] = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "font.size": 9,
    "legend.frameon": False,
    "svg.hashsalt": "stylesteer",
    "text.parse_math": False,  # a model's $ is only text
}
_SLANTED = {"ha": "right", "rotation_mode": "anchor"}


def panels(
    count: int, columns: int, size: tuple[float, float], **options: Any
) -> tuple["Figure", list[Any]]:
    """A figure of `count` panels, each of `size` inches."""
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.rcsetup import cycler

    matplotlib.rcParams.update({"axes.prop_cycle": cycler(color=COLOURS), **_LOOK})
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(max(6, size[0] * columns), size[1] * rows), layout="constrained")
    axes = figure.subplots(rows, columns, squeeze=False, **options).ravel().tolist()
    for unused in axes[count:]:
        unused.remove()
    return figure, axes[:count]


def save(figure: "Figure", png: StrPath, svg: StrPath) -> None:
    with replacing(png) as temporary:
        figure.savefig(temporary, format="png", dpi=150)
    with replacing(svg) as temporary:
        figure.savefig(temporary, format="svg", metadata={"Date": None})


def bars(
    analysis: pd.DataFrame, directions: Sequence[Direction], methods: Sequence[str], title: str
) -> "Figure":
    figure, axes = panels(len(directions), 4, (2.6, 2.2), sharey=True)
    for axis, direction in zip(axes, directions, strict=True):
        rows = analysis.reindex([(*direction, method) for method in methods])
        errors = [rows["value"] - rows["low"], rows["high"] - rows["value"]]
        colours = [COLOURS[place % len(COLOURS)] for place in range(len(methods))]
        axis.bar(methods, rows["value"], yerr=np.maximum(errors, 0), color=colours, capsize=2)
        axis.set_title("{1} → {2}".format(*direction))
        axis.tick_params("x", labelrotation=45)
    axes[0].set_ylim(bottom=0)
    figure.supylabel(f"{title}, with 95% interval")
    return figure


def overlap(frame: pd.DataFrame) -> "Figure":
    figure, axes = panels(frame["selector"].nunique(), 3, (3.6, 3.2), sharey=True)
    parts = {"first_only": "first style only", "both": "both", "second_only": "second style only"}
    for axis, (ranking, rows) in zip(axes, frame.groupby("selector", sort=False), strict=True):
        shares = 100 * rows[list(parts)].div(rows[list(parts)].sum(axis=1).clip(lower=1), axis=0)
        starts, y = shares.cumsum(axis=1) - shares, range(len(rows))
        for part, colour in zip(parts, (COLOURS[0], "#CCCCCC", COLOURS[1]), strict=True):
            drawn = axis.barh(y, shares[part], left=starts[part], color=colour, label=parts[part])
            if part == "both":
                axis.bar_label(drawn, fmt="%.0f%%", label_type="center")
        axis.set_yticks(y, rows["styles"])
        axis.set(title=ranking, xlabel="% of the neurons of either style", xlim=(0, 100))
    axes[0].invert_yaxis()
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure


def layers(frame: pd.DataFrame) -> "Figure":
    figure, axes = panels(frame["benchmark"].nunique(), 3, (3.6, 2.6))
    for axis, (benchmark, rows) in zip(axes, frame.groupby("benchmark", sort=False), strict=True):
        for side, ((style, k), each) in enumerate(rows.groupby(["style", "k"], sort=False)):
            x = each["layer"] + 0.4 * side - 0.2
            axis.bar(x, each["neurons"], 0.4, label=f"{style}, k = {k}")
        axis.set(title=benchmark, xlabel="layer", ylabel="neurons")
        axis.margins(y=0.3)
        axis.legend(loc="upper left")
    return figure


def heat_maps(grids: Mapping[str, Floats], tokens: Sequence[str]) -> "Figure":
    figure, axes = panels(len(grids), 1, (max(8, 0.25 * len(tokens)), 4))
    for axis, (title, grid) in zip(axes, grids.items(), strict=True):
        figure.colorbar(axis.imshow(grid, aspect="auto", origin="lower"), label="divergence")
        axis.set_xticks(range(len(tokens)), tokens, rotation=60, **_SLANTED)
        axis.set(title=title, ylabel="layer")
    return figure


def sweep(data: pd.DataFrame, score: str, title: str) -> "Figure":
    figure, axes = panels(data["benchmark"].nunique(), 3, (3.6, 2.8), sharey=True)
    for axis, (benchmark, rows) in zip(axes, data.groupby("benchmark", sort=False), strict=True):
        for (source, target), each in rows.sort_values("k").groupby(["source", "target"]):
            [line] = axis.plot(each["k"], each[score], ".-", label=f"{source} → {target}")
            bounds = each[f"{score}_low"], each[f"{score}_high"]
            axis.fill_between(each["k"], *bounds, color=line.get_color(), alpha=0.12, linewidth=0)
            best = each[each["chosen"]]
            axis.plot(best["k"], best[score], "*", color=line.get_color(), markersize=13)
        axis.set(title=benchmark, xlabel="k")
        if score in STANDARD and STANDARD[score].scale == 100:
            axis.set(ylim=(-5, 125), yticks=range(0, 101, 25))
        axis.legend(loc="upper left", fontsize=8)
    figure.supylabel(f"{title} on validation; a star is the chosen k")
    return figure


def scaling(data: pd.DataFrame, titles: Mapping[str, str]) -> "Figure":
    figure, axes = panels(len(titles), 3, (3.6, 3.2))
    sizes = sorted(set(data["billions"]))
    for axis, (score, title) in zip(axes, titles.items(), strict=True):
        axis.axhline(0, color="#CCCCCC")
        methods = data[data["score"] == score].groupby("method", sort=False)
        for place, (method, rows) in enumerate(methods):
            effect = rows["difference"]
            errors = [effect - rows["difference_low"], rows["difference_high"] - effect]
            # A little apart, so that the intervals do not hide each other.
            x = rows["billions"] * 1.04 ** (place - (len(methods) - 1) / 2)
            axis.errorbar(x, effect, np.maximum(errors, 0), fmt="o-", ms=4, lw=1, label=method)
        axis.set(title=title, xscale="log")
        axis.set_xticks(sizes, [f"{size:.2g}" for size in sizes])
        axis.minorticks_off()
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=5)
    figure.supxlabel("Billions of parameters")
    figure.supylabel("Change from the plain model")
    return figure


def grids(
    frames: Mapping[str, pd.DataFrame], columns: int, x: str, y: str, limit: float | None = None
) -> "Figure":
    """Heat maps with their figures. Colours span ±`limit`, or else each panel's range."""
    height, width = np.max([frame.shape for frame in frames.values()], axis=0)
    figure, axes = panels(len(frames), columns, (1.6 + 0.45 * width, 1.5 + 0.3 * height))
    scale = {"cmap": "RdBu", "vmin": -limit, "vmax": limit} if limit else {"cmap": "viridis_r"}
    for axis, (title, frame) in zip(axes, frames.items(), strict=True):
        image = axis.imshow(frame, aspect="auto", **scale)
        for (j, i), value in np.ndenumerate(frame.to_numpy()):
            if np.isfinite(value):
                lightness = np.dot(image.to_rgba(value)[:3], (0.3, 0.59, 0.11))
                colour = "white" if lightness < 0.45 else "black"
                axis.text(i, j, f"{value:z.0f}", ha="center", va="center", color=colour, size=8)
        axis.set_xticks(range(frame.shape[1]), frame.columns, rotation=40, **_SLANTED)
        axis.set_yticks(range(len(frame)), frame.index)
        axis.set_title(title)
    figure.supxlabel(x)
    figure.supylabel(y)
    return figure


def message(text: str) -> "Figure":
    """In place of a figure that has no data."""
    figure, [axis] = panels(1, 1, (6, 1))
    axis.set_axis_off()
    axis.text(0.5, 0.5, text, ha="center")
    return figure
