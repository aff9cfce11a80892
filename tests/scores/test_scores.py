import json
import math
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
import tiny
import torch
from sklearn.feature_extraction.text import TfidfVectorizer

from stylesteer.base.errors import UserError
from stylesteer.models.encoder import Encoder
from stylesteer.models.hub import fetch
from stylesteer.models.perplexity import perplexities
from stylesteer.scores.form import surface_flaw
from stylesteer.scores.judge import PretrainedJudge, ceiling, open_judge, trained
from stylesteer.scores.ngrams import TrainedJudge, features, train_judge
from stylesteer.scores.scorer import Scorer
from stylesteer.scores.summary import metrics


def test_a_trained_judge_generalises_and_survives_json():
    rude, kind = tiny.sentences("politeness", 0), tiny.sentences("politeness", 1)
    fitted = train_judge({"rude": rude[::2], "kind": kind[::2]}, cased=False)
    judge = TrainedJudge(**json.loads(json.dumps(asdict(fitted))))
    assert (judge.probability(rude[1::2], "rude") > 0.5).mean() > 0.8
    assert (judge.probability(kind[1::2], "kind") > 0.5).mean() > 0.8


def test_a_trained_judge_weighs_texts_as_scikit_learn_did_in_training():
    rude, kind = tiny.sentences("politeness", 0), tiny.sentences("politeness", 1)
    judge = train_judge({"rude": rude, "kind": kind}, cased=False)
    vectorizer = TfidfVectorizer(analyzer=lambda text: features(text, False), sublinear_tf=True)
    texts = [*tiny.sentences(), "please please please go", "zzyzx", ""]
    expected = vectorizer.fit([*rude, *kind]).transform(texts) @ judge.weights + judge.bias
    np.testing.assert_allclose(judge.logits(texts), expected, atol=1e-12)


@pytest.mark.slow
def test_a_probe_reads_words_that_the_ngrams_never_saw():
    """Needs the Hub once."""
    good = "lovely superb delightful wonderful excellent great fantastic pleasant amazing splendid"
    bad = "awful terrible dreadful horrible disgusting lousy nasty appalling miserable atrocious"
    examples, validation, test = (
        {
            style: [f"The {thing} was {word}." for word in words.split()[part] for thing in things]
            for style, words in {"good": good, "bad": bad}.items()
        }
        for things in [("room", "soup", "film", "trip")]
        for part in (slice(5), slice(5, 7), slice(7, None))
    )
    encoder = fetch("sentence-transformers/all-MiniLM-L6-v2")

    def accuracy(validation):
        stored = json.loads(json.dumps(trained(examples, validation, encoder, cased=False)))
        judge = open_judge(stored, fetch)
        return "probe" in stored, np.mean([judge.probability(test[e], e) > 0.5 for e in test])

    assert accuracy(validation) == (True, 1)
    # Where validation speaks against it, the probe is left out.
    probed, without = accuracy({"good": validation["bad"], "bad": validation["good"]})
    assert not probed and without < 0.8


def test_case_and_spacing_reach_the_judge_only_where_they_are_the_style():
    assert features("i dont know , ok", False) == features("I don’t know, OK.", False)
    assert features("i dont know", True) != features("I don't know.", True)
    assert features("Well , no .", True) == features("Well, no.", True)


def test_a_classifiers_labels_are_matched_by_name(tmp_path):
    snapshot = fetch(tiny.save_encoder(tmp_path, ["NEGATIVE", "POSITIVE"]))
    straight = PretrainedJudge(snapshot, {"good": "positive", "bad": "negative"})
    crossed = PretrainedJudge(snapshot, {"good": "negative", "bad": "positive"})
    [good] = straight.probability(["fine"], "good")
    assert good != 0.5
    assert crossed.probability(["fine"], "good") == pytest.approx([1 - good])
    with pytest.raises(UserError, match=r"no label 'nice'.*NEGATIVE, POSITIVE"):
        PretrainedJudge(snapshot, {"good": "nice", "bad": "negative"})


def test_perplexity_is_transformers_loss_whatever_the_batch():
    model, texts = tiny.model("gpt2"), ["A longer sentence than the next.", "Hi", ""]
    ids = [torch.tensor([model.tokenizer.encode(text)]) for text in texts[:2]]
    expected = [math.exp(model.network(each, labels=each).loss.item()) for each in ids]
    np.testing.assert_allclose(perplexities(model, texts), [*expected, math.nan], rtol=1e-4)
    assert np.isnan(perplexities(model, [""])).all()


def test_similarity_is_one_for_a_copy_and_zero_for_nothing(tmp_path):
    encoder = Encoder(fetch(tiny.save_encoder(tmp_path)))
    same, other, empty = encoder.similarity(["a cat"] * 3, ["a cat", "seven dogs", ""])
    assert (same, empty) == (pytest.approx(1), 0)
    assert other < 0.99


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("Shut the door.", "Could you please shut the door behind you?", ""),
        ("Shut the door.", "...", "empty"),
        ("It is sacred.", "Holy, holy, holy.", "loop"),
        ("No, no, no!", "Nay, nay, nay!", ""),
        ("It is a fine day out here.", "It is a day, it is a day.", "loop"),
        ("dunno and dont care", "I do not know and I do not care.", ""),
        ("Ten billion.", "10000000000.", ""),
        ("He led them all that day.", "He was first, he was bold, he was.", "loop"),
        ("Great.", "Great!!!!!!!!!!!!", "loop"),
        ("Go.", "Here is the sentence that you asked me to write for you.", "run-on"),
    ],
)
def test_flaws(source, output, expected):
    assert surface_flaw(source, output, cut=False) == expected


class Given(Scorer):
    """With a judge whose probabilities stand in the records."""

    def probabilities(self, records, *columns):
        return records[["style_probability", "source_probability"]].to_numpy().T


def complete_scores(records):
    scorer = Given(None, perplexity="given", judges={"x": {"ceilings": {"x": 100}}})
    return scorer.score_texts(records.assign(target="x", flagged=False), "x")


def test_cut_and_improbable_outputs_are_flawed():
    rows = {"output": ["Go to", "Home go."], "stop": ["length", "eos"], "perplexity": [50, 101]}
    records = pd.DataFrame(rows).assign(input="Go home.", similarity=1)
    scored = complete_scores(records.assign(style_probability=1, source_probability=0))
    assert scored["flaw"].tolist() == ["cut", "improbable"]
    assert ceiling([math.e, math.e**3, math.nan]) == pytest.approx(math.e**5)


def test_metrics_by_hand():
    columns = ["output", "stop", "style_probability", "similarity", "perplexity"]
    rows = [
        ("Kindly go.", "answer", 0.9, 0.8, 10),
        ("go  AWAY", "answer", 0.2, 1.0, 20),
        ("", "eos", 0.9, 0.0, math.nan),
        ("Kindly", "length", 0.9, 0.6, 60),
        ("Thank you.", "answer", 0.9, -0.4, 30),
    ]
    keys = dict.fromkeys(["model", "benchmark", "source", "target", "method"], "x")
    records = pd.DataFrame(rows, columns=columns).assign(
        input="Go away!", k=0, mask_size=0, tokens=3, source_probability=0.2, **keys
    )
    [row] = metrics(complete_scores(records)).to_dict("records")
    expected = {"n": 5, "accuracy": 60, "similarity": 40, "copy_rate": 20, "joint": 16}
    expected |= {"perplexity": 30, "median_perplexity": 25, "no_perplexity": 1, "well_formed": 40}
    assert {name: row[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("before", "after", "similarity", "joint"),
    [
        (0.2, 0.6, 0.8, 0.8),
        (0.6, 0.9, 0.8, 0.8),
        (0.6, 0.6, 1.0, 0),  # a copy of a source that the judge misreads
        (0.48, 0.52, 0.99, 0),
        (0.2, 0.9, 0.2, 0),  # polite chatter
    ],
)
def test_a_hit_earns_only_if_it_moves_the_judge_and_keeps_the_topic(
    before, after, similarity, joint
):
    record = {"input": "Go home.", "output": "Do go home.", "stop": "answer"}
    record |= {"source_probability": before, "style_probability": after}
    records = pd.DataFrame([record | {"similarity": similarity, "perplexity": 10}])
    assert complete_scores(records)[["hit", "joint"]].values.tolist() == [[True, joint]]
