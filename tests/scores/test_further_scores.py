import numpy as np
import pytest
import tiny
import torch
import transformers

from stylesteer.base.errors import UserError
from stylesteer.models.hub import fetch
from stylesteer.scores.per_sentence.content import content_scores
from stylesteer.scores.per_sentence.external import EvaluateMetric, evaluate_scores
from stylesteer.scores.per_sentence.overlap import overlap


@pytest.mark.parametrize("metric", ["bleu", "chrf"])
def test_overlap_takes_the_best_reference_and_needs_one(metric):
    references = [["zzz", "The cat sat down."], ["zzz"], []]
    np.testing.assert_allclose(
        overlap(metric, ["the cat sat down."] * 3, references), [1, 0, np.nan]
    )


def test_a_regression_model_reads_the_source_and_then_the_output(tmp_path):
    folder = tiny.save_encoder(tmp_path, ["score"])
    network = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    with torch.no_grad():
        expected = network(**tiny.tokenizer()("a source", "its output", return_tensors="pt")).logits
    scores = content_scores(
        fetch(folder), ["a source", "x"], ["its output", "much longer text here"]
    )
    assert scores[0] == pytest.approx(expected.item(), abs=1e-6)


def test_an_evaluate_metric_scores_each_sentence(length_metric):
    settings = EvaluateMetric(**length_metric, arguments={"scale": 10})
    scores = evaluate_scores(settings, ["abcd", "a", "a"], [["ab"], ["ab"], []])
    np.testing.assert_allclose(scores, [20, 5, np.nan])
    with pytest.raises(UserError, match=r"unknown key 'rate'.*ratio"):
        evaluate_scores(settings.model_copy(update={"key": "rate"}), ["a"], [["a"]])
