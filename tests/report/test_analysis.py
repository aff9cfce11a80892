"""Tables and verdicts on simulated scores, with a known effect and with none."""

import numpy as np
import pandas as pd
import pytest

from stylesteer.report.analysis import POOLED, analyse
from stylesteer.report.cases import changes
from stylesteer.report.claims import examine, overall, published
from stylesteer.report.comparison import cell
from stylesteer.report.targets import TARGETS

METHODS = TARGETS["claims"].methods


def simulated(accuracy=None, seed=0, count=200):
    """Every method hits 40% of the time, but for those in `accuracy`."""
    random = np.random.default_rng(seed)
    return pd.concat(
        pd.DataFrame(
            {
                "benchmark": "b",
                "source": source,
                "target": target,
                "method": method,
                "id": range(count),
                "seed": 0,
                "meaning": np.nan,
                "faithful": np.nan,
                "hit": (hits := random.random(count) < (accuracy or {}).get(method, 0.4)),
                "joint": hits * 0.8,
                "copied": random.random(count) < 0.2,
                "perplexity": random.lognormal(4, 0.5, count),
                "flaw": "",
            }
        )
        for source, target in ("xy", "yx")
        for method in METHODS
    ).reset_index(drop=True)


def verdicts(records):
    return examine(records, seed=0).groupby("claim")["verdict"].first().to_dict()


def test_real_differences_are_marked_and_the_others_seldom_are():
    false_alarms = 0
    for seed in range(20):
        records = simulated({"sneuron": 0.65, "ape": 0.15}, seed, count=300)
        analysis = analyse(records, "accuracy", "prompt", seed=0)
        marked = analysis[analysis["p"] < 0.05].index.get_level_values("method").tolist()
        assert marked.count("ape") == marked.count("sneuron") == 3
        false_alarms += len(marked) > 6
    assert false_alarms <= 4  # Directions and pooled rows may each give one in twenty.

    analysis = analyse(simulated({"sneuron": 0.65, "ape": 0.15}), "accuracy", "prompt", seed=0)
    pooled = analysis.loc[(*POOLED, "sneuron")]
    assert pooled["difference_low"] < 25 < pooled["difference_high"]
    up, down, level = (
        cell(analysis, POOLED, each, "accuracy")[0] for each in ("sneuron", "ape", "zero-source")
    )
    assert (up.text[-1], down.text[-1], up.bold, level.bold) == ("↑", "↓", True, False)


def test_with_no_effect_few_tables_mark_anything():
    marked = [
        (analyse(simulated(seed=seed, count=30), "accuracy", "prompt", 0)["p"] < 0.05).any()
        for seed in range(20)
    ]
    assert sum(marked) <= 3  # uncorrected, about half of them would


def test_with_no_effect_every_claim_is_undecided():
    assert set(verdicts(simulated()).values()) == {"undecided"}


def test_verdicts_follow_known_effects():
    found = verdicts(simulated({"zero-source": 0.6, "zero-target": 0.6, "sneuron": 0.7}))
    assert found["Deactivating the source style's neurons helps"] == "holds"
    assert found["Deactivating the target style's neurons hurts"] == "contradicted"
    assert found["Removing the overlap helps"] == "holds"
    assert found["Late layers beat early ones"] == "undecided"  # true of one form only


def test_the_driver_is_one_more_form_with_a_baseline_of_its_own():
    claim = "sNeuron-TST reaches the target style more often than the plain model"
    better = dict.fromkeys(["sneuron", "sneuron-normed", "sneuron-driver"], 0.7)
    assert verdicts(simulated(better))[claim] == "holds"
    records = simulated(better | {"prompt-driver": 0.7})
    assert verdicts(records)[claim] == "undecided"
    assert verdicts(records[~records["method"].str.endswith("driver")])[claim] == "holds"


def test_loops_with_a_low_perplexity_do_not_prove_fluency():
    records = simulated()
    contrast = records["method"].isin(["sneuron", "sneuron-normed"])
    records.loc[contrast, "perplexity"] /= 3
    assert verdicts(records)["Layer contrast restores fluency"] == "holds"
    records.loc[contrast & (records["id"] % 2 == 0), "flaw"] = "loop"
    assert verdicts(records)["Layer contrast restores fluency"] == "undecided"
    assert overall(["holds", "contradicted"], []) == "undecided"


def test_the_published_effects():
    effects = [claim.effect for claim in published()]
    assert effects[2] == pytest.approx((-3.75 - 2.69 - 14.0 - 5.53) / 4)
    assert all(claim.effect * claim.tests[0].expect > 0 for claim in published() if claim.method)


def test_changed_words_are_marked_but_case_and_punctuation_are_not():
    spans = changes("gimme the book now", "Please give me the Book, now.")
    assert [(span.text, span.bold) for span in spans] == [
        ("Please give me", True),
        (" ", False),
        ("the Book, now.", False),
    ]
