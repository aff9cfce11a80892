import pytest
import tiny
from runs import LIBRARY, snakemake

from stylesteer.base.errors import UserError
from stylesteer.pipeline import params
from stylesteer.pipeline.call import bound
from stylesteer.pipeline.jobs.preflight.scorers import check_judge
from stylesteer.pipeline.plan import Plan, slug


def test_preflight_tries_every_model_judge_and_direction(copy_of_a_run, tiny_config, length_metric):
    folder = copy_of_a_run()
    scorers = tiny_config["scorers"] | {"evaluate": [length_metric]}
    snakemake(folder, tiny_config | {"scorers": scorers}, "preflight")
    report = (folder / "results/tiny/preflight.md").read_text()
    assert report.count("| sneuron |") == report.count("| prompt |") == 4 * 2
    assert "| politeness (kNN-LM) |" in report
    # A random model writes nonsense.
    assert "plain rewrites are not well-formed" in report


def test_a_sentence_that_cannot_fit_is_found(copy_of_a_run, tiny_config, model_folder, tmp_path):
    run = copy_of_a_run() / "results/tiny"
    inputs = {"splits": [*run.glob("data/*/splits.parquet")]}
    inputs["model"] = [run / f"models/{slug(model_folder)}.json"]
    wordy = {"generation": {"instruction": " ".join(["{target}", *tiny.sentences()[:30]])}}
    spec = params.try_model(Plan(tiny_config | wordy, LIBRARY), slug(model_folder))
    with pytest.raises(UserError, match=r"longest informal sentence of formality: .*the 512"):
        bound(spec, {"inputs": inputs, "out": str(tmp_path)})()


def test_swapped_labels_are_an_error_and_guessing_a_warning():
    def check(accuracy):
        judge = {"classifier": {"name": "maker/tones"}, "labels": {}, "held_out": 200}
        return check_judge("tone", judge | {"accuracy": accuracy})

    with pytest.raises(UserError, match=r"tone, maker/tones, is right on 8% .* swapped"):
        check(8)
    assert "little better than chance" in check(48)
    assert check(92) == ""
