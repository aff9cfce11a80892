"""The published figures follow from the committed scores, and from the committed preset."""

import pandas as pd
import pytest
import yaml
from runs import LIBRARY, ROOT, preset
from snakemake.utils import update_config

from stylesteer.base.storage import read_frame
from stylesteer.pipeline.plan import Plan
from stylesteer.scores.standard import MAIN_SCORES
from stylesteer.scores.summary import KEYS, metrics

RESULTS = ROOT / "docs/results"


def test_the_aggregate_figures_are_the_means_of_the_committed_scores():
    scores = pd.concat(read_frame(p, "scores")[0] for p in RESULTS.glob("open/scores/*/*/*"))
    assert not {"input", "output", "raw", "references"} & set(scores)
    found, published = (
        frame.set_index(KEYS).sort_index()[["n", *(score.name for score in MAIN_SCORES)]]
        for frame in (
            metrics(scores.query("split == 'test'")),
            pd.read_csv(RESULTS / "open-metrics.csv"),
        )
    )
    pd.testing.assert_frame_equal(found, published, rtol=1e-5, check_dtype=False)


@pytest.mark.parametrize(
    "folder", ["open", "claims", "knn", "leaderboard", "attribution/360M", "attribution/1.7B"]
)
def test_the_open_preset_with_the_documented_changes_is_the_one_that_was_run(folder):
    ran, config = settings(f"{folder}/config.yaml"), preset("open")
    if folder == "claims":
        update_config(config, settings("claims/as-run.yaml"))
        del ran["knn"]  # which that table does not use
    if folder in ("open", "leaderboard"):
        del ran["knn"]["continuations"]  # They hold none, and the defaults have changed since.
    if folder.endswith("1.7B"):
        update_config(config, settings("attribution/1.7B.yaml"))
    assert_gives(config, ran)


@pytest.mark.parametrize("folder", sorted(path.name for path in RESULTS.glob("scale/*/")))
def test_the_scale_preset_with_the_documented_changes_is_the_one_that_was_run(folder):
    size, _, dtype = folder.partition("-")
    config = preset("scale")
    update_config(config, settings("scale/as-run.yaml"))
    config["models"] = [name for name in config["models"] if f"-{size}" in name]
    if dtype:
        update_config(config, {"run": dtype, "generation": {"dtype": dtype}})
    assert_gives(config, settings(f"scale/{folder}/config.yaml"))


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
