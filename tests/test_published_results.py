"""The published figures follow from the committed scores, and from the committed preset."""

import re

import pandas as pd
import pytest
import yaml
from runs import LIBRARY, ROOT, preset
from snakemake.utils import update_config

from stylesteer.base.storage import read_frame
from stylesteer.pipeline.plan import Plan
from stylesteer.report.analysis import Analysis
from stylesteer.report.marks import gap
from stylesteer.scores.standard import MAIN_SCORES
from stylesteer.scores.summary import KEYS, metrics, values

RESULTS = ROOT / "docs/results"
RUNS = sorted(path.parent.relative_to(RESULTS) for path in RESULTS.rglob("config.yaml"))
MANUAL = (ROOT / "docs/results.md").read_text(encoding="utf-8").replace("−", "-")


def scores_of(run):
    found = pd.concat(read_frame(p, "scores")[0] for p in RESULTS.glob(f"{run}/scores/*/*/*"))
    assert not {"input", "output", "raw", "references"} & set(found)
    return found.query("split == 'test'").reset_index(drop=True)


@pytest.fixture(scope="module")
def scores():
    return scores_of("open")


def test_the_aggregate_figures_are_the_means_of_the_committed_scores(scores):
    found, published = (
        frame.set_index(KEYS).sort_index()[["n", *(score.name for score in MAIN_SCORES)]]
        for frame in (metrics(scores), pd.read_csv(RESULTS / "open-metrics.csv"))
    )
    pd.testing.assert_frame_equal(found, published, rtol=1e-5, check_dtype=False)


def test_the_main_table_of_the_manual_has_the_figures_of_the_committed_scores(scores):
    table = MANUAL.split("\n## Findings\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\| `(.+?)` \|.+?\| (.*)\|$", table, re.MULTILINE)
    assert len(rows) == table.count("\n| `") > 0
    analysis = Analysis(scores, seed=0)
    for method, cells in rows:
        assert cells.strip() == main_row(scores, analysis, method).strip(), method


def main_row(scores, analysis, method):
    own = scores[scores["method"] == method]
    cells = []
    for score in ("accuracy", "meaning", "fluency", "copy_rate", "tokens", "faithful"):
        mean = values(own, score).groupby(own["target"]).mean().mean()
        cells.append(f"{mean:.0f}" if score == "tokens" else f"{mean:.1f}")
    if method == "prompt":
        return " | ".join([*cells, ""])
    return " | ".join([*cells, difference(analysis, method)])


def difference(analysis, method, baseline="prompt"):
    size, bounds = gap(analysis.difference("faithful", method, baseline))
    shown = f"**{size.text.rstrip('↑↓')}**" if size.bold else size.text
    return shown + bounds.text


@pytest.mark.parametrize("size", ["135M", "360M", "1.7B", "3B"])
def test_the_table_of_model_sizes_has_the_figures_of_the_committed_scores(size):
    scores = scores_of(f"scale/{size}")
    analysis, plain = Analysis(scores, seed=0), scores.query("method == 'prompt'")
    means = values(plain, "faithful").groupby(plain["target"]).mean()
    cells = [f"{size} | {means.mean():.1f}"] + [
        difference(analysis, method)
        for method in ("zero-source", "random", "sneuron", "vector", "attribution")
    ]
    assert len(means) == 12
    assert f" {' | '.join(cells)} |\n" in MANUAL


@pytest.mark.parametrize("run", ["open", "scale/3B"])
def test_the_table_of_the_driver_has_the_gain_of_the_committed_scores(run):
    gain = difference(Analysis(scores_of(run), seed=0), "sneuron-driver", "prompt-driver")
    assert re.search(rf"`sneuron-driver` \|.* {re.escape(gain)} \|\n", MANUAL)


@pytest.mark.parametrize("folder", RUNS, ids=str)
def test_a_preset_with_the_documented_changes_is_the_one_that_was_run(folder):
    config = preset(folder.parts[0])
    if folder.name != "open":
        update_config(config, settings(f"{folder}.yaml"))
    assert_gives(config, settings(folder / "config.yaml"))


def settings(name):
    return yaml.safe_load((RESULTS / name).read_bytes())


def assert_gives(config, ran):
    now = Plan(config, LIBRARY).resolved
    for key in ("jobs", "cluster", "data_dir", "plugins", "targets"):  # which change no result
        ran.pop(key, None)
    assert restricted(now, ran) == ran


def restricted(now, then):
    """Without the keys that did not exist then."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: restricted(now[key], then[key]) for key in now if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [*map(restricted, now, then)]
    return now
