"""The manual's tables of continuations follow from the committed scores."""

from runs import ROOT

from stylesteer.base.storage import read_frame
from stylesteer.report.knn.steering import ALL, measure
from stylesteer.steering.datastore.settings import ContrastSettings

SCORES, HEADER = read_frame(ROOT / "docs/results/continuations.parquet", "continuation scores")
MANUAL = (ROOT / "docs/results.md").read_text(encoding="utf-8").replace("−", "-")


def test_the_scores_are_of_the_default_settings_and_hold_no_text():
    assert ContrastSettings.model_validate(HEADER["contrast"]) == ContrastSettings()
    assert not {"input", "output"} & set(SCORES)


def test_the_manual_has_the_figures_of_the_scores():
    for _, rows in measure(SCORES, seed=0).groupby("method"):
        every, two, three = (rows.set_index("corpus").loc[e] for e in (ALL, "2 words", "3 words"))
        cells = [
            f"{every.apart:.1f} [{every.apart_low:.1f}, {every.apart_high:.1f}]",
            f"{two.apart:.1f}",
            f"{three.apart:.1f}",
            f"{every.perplexity_ratio:.2f}",
            f"{every.fluency:.1f}",
            f"{every.flawed:.1f}",
        ]
        assert f"| {' | '.join(cells)} |\n" in MANUAL


def test_the_manual_has_the_figures_of_the_trained_models():
    scores, _ = read_frame(ROOT / "docs/results/open/knn/scores.parquet", "continuation scores")
    assert not {"input", "output"} & set(scores)
    pooled = measure(scores, seed=0).set_index(["corpus", "method", "backbone"])
    with_input = (f"{rule} + style input" for rule in ("one store", "store contrast"))
    for method in ("style input", "one store", *with_input):
        cells = [
            f"{e.apart:.1f} [{e.apart_low:.1f}, {e.apart_high:.1f}] | {e.perplexity_ratio:.2f}"
            for e in (pooled.loc[ALL, method, backbone] for backbone in ("adapted", "scratch"))
        ]
        assert f"| {method.capitalize()} | {' | '.join(cells)} |\n" in MANUAL
