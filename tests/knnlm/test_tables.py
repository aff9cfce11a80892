"""The kNN-LM's tables, on made-up scores with planted effects."""

import numpy as np
import pandas as pd
import pytest

from stylesteer.knnlm.continuations import combinations
from stylesteer.knnlm.pairs import pairs
from stylesteer.knnlm.settings import ARCHITECTURES
from stylesteer.report.knn.claims import examine
from stylesteer.report.knn.continuations import compare
from stylesteer.report.knn.steering import measure
from stylesteer.scores.form import continuation_flaw

STYLES = ("rude", "kind")


def judged():
    """A store of one style always steers, and triples perplexity. Nothing else steers."""
    rows = []
    for kind in ARCHITECTURES:
        ways = [(*each, "") for each in combinations(kind, STYLES)]
        ways += [(a * (kind == "style"), a, b) for a, b in (STYLES, STYLES[::-1])]
        ways += [("", "none", "none")] * (kind == "baseline")
        rows += [
            {"backbone": "b", "corpus": "c", "source": "rude", "id": str(n), "architecture": kind}
            | {"target": target, "store": store, "against": against, "weight": 0.5, "flaw": ""}
            | {"judged": store if store in STYLES else "rude"}
            | {"perplexity": (10 + n) * (3 if store in STYLES and not against else 1)}
            for n in range(40)
            for target, store, against in ways
        ]
    return pd.DataFrame(rows)


def documents(losses):
    return pd.DataFrame(
        {"backbone": "b", "document": n, "id": str(n), "tokens": 5, "loss": 5 * (loss + n)} | keys
        for keys, loss in losses
        for n in range(30)
    )


def verdicts(records):
    losses = documents(
        ({"architecture": kind, "corpus": corpus, "evaluated": "c"}, 1 if corpus else 2)
        for kind in ARCHITECTURES
        for corpus in ("", "c")
    )
    retrieval = documents(
        ({"corpus": "c", "evaluated": "all", "store": store}, loss)
        for store, loss in [("none", 1), ("all", 1.5), ("rude", 0)]
    )
    return examine(records, losses, retrieval, {"c": "all"}, 0).set_index("claim")


def test_each_method_gets_its_own_continuations():
    found = measure(judged(), 0).query("corpus == 'c'").set_index("method")
    assert found["apart"].to_dict() == {
        "plain model": 0,
        "plain model + cutoff": 0,
        "style input": 0,
        "one store": 100,
        "one store + style input": 100,
        "store contrast": 100,
        "store contrast + style input": 100,
    }
    assert found["perplexity_ratio"].tolist() == pytest.approx([1, 1, 1, 3, 3, 1, 1])


def test_fluency_is_shown_where_it_was_scored():
    records = judged()
    assert measure(records, 0)["fluency"].isna().all()
    records["fluency"] = (records["against"] == "kind") * 0.5
    found = measure(records, 0).query("corpus == 'c'").set_index("method")["fluency"]
    assert (found["store contrast"], found["one store"]) == (25, 0)


def test_a_loop_is_a_miss():
    records = judged()
    looping = (records["against"] == "kind") & (records["id"].astype(int) < 10)
    records.loc[looping, "flaw"] = "loop"
    row = measure(records, 0).query("corpus == 'c' and method == 'store contrast'").iloc[0]
    assert (row["apart"], row["flawed"]) == (75, 12.5)


@pytest.mark.parametrize(
    ("prompt", "output", "flaw"),
    [
        ("We will", " definitely definitely definitely return", "loop"),
        ("The soup was so good", " and the soup was so good", "loop"),
        ("The soup", "!\n\n", "empty"),
        (
            "It",
            " was a long and rambling evening that nobody there enjoyed very much at all and",
            "",
        ),
    ],
)
def test_the_flaws_of_a_continuation(prompt, output, flaw):
    assert continuation_flaw(prompt, output) == flaw


def test_contrasted_stores_stay_out_of_the_papers_pairs():
    records = judged()
    assert len(pairs(records)) == len(pairs(records.query("against == ''")))


def test_the_verdicts_follow_the_planted_effects():
    found = verdicts(judged())
    assert found["verdict"].to_dict() == {
        "Fine-tuning lowers perplexity": "holds",
        "A style input lowers perplexity": "undecided",
        "A datastore lowers perplexity": "contradicted",
        "A style input steers": "undecided",
        "A style's store steers better than a mixed one": "holds",
        "A style's store steers better than none": "holds",
        "A style input is more fluent": "undecided",
        "A style's store is more fluent than a mixed one": "contradicted",
        "A style's store is more fluent than none": "contradicted",
    }
    assert found["effect"].iloc[[0, 5, 8]].tolist() == pytest.approx([100 * np.expm1(-1), 50, 200])


@pytest.mark.parametrize(("flaw", "verdict"), [("loop", "undecided"), ("empty", "no verdict")])
def test_fluency_that_comes_from_flaws_decides_nothing(flaw, verdict):
    records, claim = judged(), "A style's store is more fluent than none"
    stored = records["store"].isin(STYLES)
    fluent = records.assign(perplexity=1000 / records["perplexity"])
    assert verdicts(fluent).loc[claim, "verdict"] == "holds"
    for frame, flawed in [(fluent, stored), (records, ~stored)]:
        found = verdicts(frame.assign(flaw=np.where(flawed, flaw, "")))
        assert found.loc[claim, "verdict"] == verdict
    assert not verdicts(records.assign(flaw=flaw)).query("score == 'style'")["effect"].any()


def test_steering_better_than_a_side_that_wrote_nothing_gets_no_verdict():
    records = judged()
    found = verdicts(records.assign(flaw=np.where(records["store"] == "mixed", "empty", "")))
    row = found.loc["A style's store steers better than a mixed one"]
    assert row["verdict"] == "no verdict" and "of the mixed side are empty" in row["why"]
    assert found.loc["A style's store steers better than none", "verdict"] == "holds"


def test_the_claims_and_the_three_questions_give_a_figure_the_same_verdict():
    records = judged()
    records["flaw"] = np.where(records["store"] == "mixed", "empty", "")
    pooled = compare(records, 0).query("corpus == 'pooled'")
    claims = verdicts(records).query("score != 'loss'")
    np.testing.assert_array_equal(np.sort(pooled["p"]), np.sort(claims["p"]))
    assert sorted(pooled["verdict"]) == sorted(claims["found"])
    assert "no verdict" in set(pooled["verdict"])
