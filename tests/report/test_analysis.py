"""Tables and verdicts on simulated scores, with a known effect and with none."""

import numpy as np
import pandas as pd
import pytest

from stylesteer.report.analysis import POOLED, Analysis
from stylesteer.report.cases import changes
from stylesteer.report.claims import examine, published
from stylesteer.report.comparison import cell
from stylesteer.report.targets import TARGETS
from stylesteer.report.verdicts import overall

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


def analyse(records):
    return Analysis(records, seed=0).of("accuracy", "prompt")


def verdicts(records):
    return examine(Analysis(records, seed=0)).groupby("claim")["verdict"].first().to_dict()


@pytest.mark.slow
def test_real_differences_are_marked_and_the_others_seldom_are():
    false_alarms = 0
    for seed in range(20):
        records = simulated({"sneuron": 0.65, "ape": 0.15}, seed, count=300)
        analysis = analyse(records)
        marked = analysis[analysis["p"] < 0.05].index.get_level_values("method").tolist()
        assert marked.count("ape") == marked.count("sneuron") == 3
        false_alarms += len(marked) > 6
    assert false_alarms <= 4  # Directions and pooled rows may each give one in twenty.

    analysis = analyse(simulated({"sneuron": 0.65, "ape": 0.15}))
    pooled = analysis.loc[(*POOLED, "sneuron")]
    assert pooled["difference_low"] < 25 < pooled["difference_high"]
    up, down, level = (
        cell(analysis, POOLED, each, "accuracy")[0] for each in ("sneuron", "ape", "zero-source")
    )
    assert (up.text[-1], down.text[-1], up.bold, level.bold) == ("↑", "↓", True, False)


def test_with_no_effect_few_tables_mark_anything():
    marked = [(analyse(simulated(seed=seed, count=30))["p"] < 0.05).any() for seed in range(20)]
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


def emptied(records, rows):
    return records.assign(flaw=np.where(rows, "empty", ""), hit=records["hit"] & ~rows)


def test_a_test_against_empty_outputs_counts_neither_for_a_claim_nor_against_it():
    records = simulated()
    records.loc[
        records["method"].isin(["sneuron", "sneuron-normed", "prompt-driver"]), "copied"
    ] = False
    records = emptied(records, records["method"].isin(["prompt-driver", "zero-target"]))
    tests = examine(Analysis(records, 0)).query("baseline == 'prompt-driver'")
    assert set(tests["result"]) == {"no verdict"} and tests["p"].isna().all()
    assert set(tests["why"]) == {"100% of the outputs of prompt-driver are empty"}
    found = verdicts(records)
    assert found["sNeuron-TST copies its input less often"] == "holds"
    assert found["Deactivating the target style's neurons hurts"] == "no verdict"


@pytest.mark.parametrize(
    ("empty", "expected"),
    [
        (99, ["lower", "undecided", "lower"]),
        (100, ["no verdict", "undecided", "lower"]),
        (200, ["no verdict", "undecided", "no verdict"]),
    ],
)
def test_half_of_a_sides_outputs_must_be_there_in_a_direction_or_over_all(empty, expected):
    records = simulated({"ape": 0.35})
    rows = (records["method"] == "ape") & (records["source"] == "x") & (records["id"] < empty)
    assert analyse(emptied(records, rows)).xs("ape", level="method")["verdict"].tolist() == expected


def test_a_verdict_does_not_depend_on_what_else_a_table_shows():
    records = simulated({"ape": 0.5})
    among_all = analyse(records).xs("ape", level="method")
    alone = analyse(records.query("method in ('prompt', 'ape')")).xs("ape", level="method")
    pd.testing.assert_frame_equal(alone, among_all)
    assert 0.002 < alone["p"].min() < 1


def test_a_score_is_resampled_once_for_all_its_uses(monkeypatch):
    analysis = Analysis(simulated(count=5), 0)
    first = analysis.of("accuracy", "prompt")
    monkeypatch.setattr("stylesteer.report.analysis.estimate", None)
    assert analysis.of("accuracy")["low"].equals(first["low"])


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
