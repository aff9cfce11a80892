"""Other people's outputs and ratings, through the real workflow."""

import numpy as np
import pandas as pd
import pytest
import tiny
import yaml
from runs import LIBRARY, snakemake
from scipy import stats

from stylesteer.base.errors import UserError
from stylesteer.base.storage import read_frame
from stylesteer.corpora.ratings import RatedSet, read_rated
from stylesteer.pipeline.plan import Plan

CASUAL, FORMAL = (tiny.sentences(side=side) for side in (0, 1))
COLUMNS = {"input": "before", "output": "after", "system": "by", "meaning": "kept"}
RATED = {"name": "memos", "table": "rated.csv", "columns": COLUMNS | {"style": "s", "fluency": "f"}}
RATED |= {"benchmark": "formality", "target": "formal"}
PUBLISHED = {
    "name": "published",
    "inputs": {"formal": "casual.txt", "informal": "formal.txt"},
    "references": [["formal.txt", "casual.txt"]],
    "systems": {
        "Oracle": {"outputs": ["formal.txt", "casual.txt"], "bleu": 99.9},
        "Lazy": {"outputs": ["casual.txt", "formal.txt"]},
    },
}


def write_data(folder):
    folder.mkdir()
    for name, lines in {"casual": CASUAL, "formal": FORMAL}.items():
        (folder / f"{name}.txt").write_text("\n".join(lines), "utf-8")
    outputs = {"copy": (CASUAL, 3, 0), "human": (FORMAL, 2, 1), "chatter": (FORMAL[::-1], 1, 1)}
    rows = [
        (CASUAL[n], texts[n], system, kept, style, n % 3)
        for system, (texts, kept, style) in outputs.items()
        for n in range(24)
    ]
    pd.DataFrame(rows, columns=[*RATED["columns"].values()]).to_csv(folder / "rated.csv")


@pytest.fixture(scope="module")
def run(tmp_path_factory, tiny_config):
    write_data((folder := tmp_path_factory.mktemp("others")) / "data")
    benchmark = yaml.safe_load((LIBRARY / "sample/formality.yaml").read_text())
    config = tiny_config | {
        "benchmarks": [benchmark | {"systems": PUBLISHED}],
        "agreement": {"sets": [RATED]},
        "methods": {"theirs": {"outputs": "theirs.xlsx"}},
        "tables": {"mine": ["reference", "theirs"], "leaderboard": ["copy"]},
    }
    refused = snakemake(folder, config, "mine", check=False)
    snakemake(folder, config, "inputs")
    asked = pd.read_csv(folder / "results/tiny/inputs.csv")
    rewrites = dict(zip(CASUAL + FORMAL, FORMAL + CASUAL, strict=True))
    answers = asked[["input"]].assign(output=asked["input"].map(rewrites))
    answers.iloc[:0:-1].to_excel(folder / "theirs.xlsx", index=False)
    printed = snakemake(folder, config, "mine", "leaderboard", "agreement", "report")
    return {"results": folder / "results/tiny", "asked": asked, "printed": printed, "no": refused}


@pytest.mark.slow
def test_before_the_table_exists_the_error_says_what_to_do(run):
    assert "there is no file" in run["no"] and "`inputs`" in run["no"]
    assert "Traceback" not in run["no"]


@pytest.mark.slow
def test_outputs_are_matched_by_input_and_a_missing_one_is_a_named_miss(run):
    paths = run["results"].glob("scores/*/*/*.parquet")
    scores = pd.concat(read_frame(path, "scores")[0] for path in paths).set_index("input")
    theirs, human = (scores[scores["method"] == name] for name in ("theirs", "reference"))
    missing, *answered = run["asked"]["input"]
    assert len(answered) == 5 and missing in run["printed"]
    assert theirs.loc[missing, ["hit", "faithful", "meaning"]].tolist() == [False, 0, 0]
    for column in ("output", "hit", "meaning", "faithful"):
        assert theirs.loc[answered, column].tolist() == pytest.approx(
            human.loc[answered, column].tolist()
        )
    assert "theirs has no output for 1 of 6" in (run["results"] / "tables/mine.md").read_text()
    table = pd.read_csv(run["results"] / "tables/mine.csv").query("method == 'theirs'")
    assert table[["faithful_low", "faithful_difference_high", "faithful_p"]].notna().all(axis=None)


@pytest.mark.slow
def test_the_leaderboard_scores_everyone_alike(run):
    table = pd.read_csv(run["results"] / "tables/leaderboard.csv").query("source != source")
    table = table.set_index("method")
    assert table["n"].to_dict() == dict.fromkeys(
        ["copy", "reference", "theirs", "Oracle", "Lazy"], 6
    )
    same = ["faithful", "joint", "accuracy", "meaning", "median_perplexity"]
    for published, ours in {"Oracle": "reference", "Lazy": "copy"}.items():
        assert table.loc[published, same].tolist() == pytest.approx(table.loc[ours, same].tolist())
    assert table.loc["Oracle", ["corpus_bleu", "reported_bleu"]].tolist() == [100, 99.9]


@pytest.mark.slow
def test_agreement_is_the_correlation_of_the_stored_scores(run):
    rows = read_frame(run["results"] / "rated/memos.parquet", "rated scores")[0]
    table = pd.read_csv(run["results"] / "tables/agreement.csv")
    table = table.set_index(["level", "aspect", "score"])
    found = table.loc["sentence", "meaning", "meaning"]
    expected = stats.spearmanr(rows["rated_meaning"], rows["meaning"])[0]
    assert found["low"] < found["correlation"] == pytest.approx(expected, abs=1e-4)
    assert table.loc[("sentence", "style", "style probability"), "correlation"] > 0.5
    assert table.loc[("system", "meaning", "chrf"), "correlation"] > 0.8
    assert {("sentence", "fluency", e) for e in ("fluency", "perplexity")} <= {*table.index}


def test_the_halves_share_no_source_sentence(tmp_path):
    write_data(tmp_path / "data")
    design, report, both = (
        read_rated(RatedSet(**RATED), lambda file: tmp_path / "data" / file.path, half, "all")
        for half in ("design", "report", "both")
    )
    assert set(design["input"]).isdisjoint(report["input"])
    assert len(design) + len(report) == len(both) == 72


def test_a_rated_table_with_no_rows_is_refused(tmp_path):
    (tmp_path / "rated.csv").write_text(",".join(RATED["columns"].values()))
    with pytest.raises(UserError, match="memos has no row"):
        read_rated(RatedSet(**RATED), lambda file: tmp_path / file.path, "report", "all")


def test_ratings_may_be_arrays_beside_line_files(tmp_path):
    write_data(data := tmp_path / "data")
    np.savez(data / "kept.npz", absolute=np.arange(len(CASUAL)))
    system = {"outputs": "formal.txt", "ratings": {"meaning": "kept.npz"}}
    entry = RatedSet(name="a", inputs={"formal": "casual.txt"}, systems={"human": system})
    rows = read_rated(entry, lambda file: data / file.path, "both", "all")
    assert rows["rated_meaning"].tolist() == [FORMAL.index(each) for each in rows["output"]]


def test_rated_sets_are_downloaded_only_for_agreement(tiny_config):
    plan = Plan(tiny_config, LIBRARY)
    assert not plan.downloads_of(plan.default_targets)
    files = plan.downloads_of(["agreement"]).values()
    assert len(files) > 4 and all(each.sha256 and each.url for each in files)
