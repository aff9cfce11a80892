import re

import pytest
import tiny
from runs import snakemake

from stylesteer.base.errors import UserError
from stylesteer.pipeline.plan import slug
from stylesteer.report.preflight import check_judge


def test_preflight_tries_every_model_judge_and_direction(copy_of_a_run, tiny_config, length_metric):
    folder = copy_of_a_run()
    scorers = tiny_config["scorers"] | {"evaluate": [length_metric]}
    snakemake(folder, tiny_config | {"scorers": scorers}, "preflight")
    report = (folder / "results/tiny/preflight.md").read_text()
    assert report.count("| sneuron |") == report.count("| prompt |") == 4 * 2
    assert "| politeness (kNN-LM) |" in report
    # A random model writes nonsense.
    assert "plain rewrites are not well-formed" in report


def test_a_sentence_that_cannot_fit_is_found(copy_of_a_run, tiny_config, model_folder):
    wordy = {"generation": {"instruction": " ".join(["{target}", *tiny.sentences()[:30]])}}
    trial = f"results/tiny/trials/{slug(model_folder)}.parquet"
    printed = snakemake(copy_of_a_run(), tiny_config | wordy, trial, check=False)
    assert re.search(r"longest informal sentence of formality: .*the 512", printed)


def test_swapped_labels_are_an_error_and_guessing_a_warning():
    def check(accuracy):
        judge = {"classifier": {"name": "maker/tones"}, "labels": {}, "held_out": 200}
        return check_judge("tone", judge | {"accuracy": accuracy})

    with pytest.raises(UserError, match=r"tone, maker/tones, is right on 8% .* swapped"):
        check(8)
    assert "little better than chance" in check(48)
    assert check(92) == ""
