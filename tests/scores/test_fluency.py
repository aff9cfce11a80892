import numpy as np
import pandas as pd
import pytest

from stylesteer.models.hub import fetch
from stylesteer.scores.judge import calibration
from stylesteer.scores.per_sentence.fluency import Fluency
from stylesteer.scores.score import DEFAULT_MODELS
from stylesteer.scores.scorer import Scorer

# Model-written: a sentence, and the same one broken.
PAIRS = [
    ("We could not get a table until nine.", "We could n't not get a table until the nine."),
    ("There is only one chicken dish on the menu.", "There is a only one chicken of dish on menu."),
    ("He does not care about the new rules.", "He does not gives a compelling about new rules."),
    ("The staff were friendly and the room was clean.", "The staff were and friendly room was to."),
]
ARCHAIC = [
    "Get thee hence, and trouble me no more with thy prating.",
    "Methinks the morn hath stol'n upon us unawares.",
    "Wherefore com'st thou so late, good cousin?",
    "I prithee, lend me thine ear but a little.",
    "Would that my tongue had ne'er so rashly spoke.",
    "Full many a night have I watched by yonder gate.",
]


@pytest.fixture(scope="module")
def scorer():
    """Needs the Hub once."""
    return Scorer(fetch, fluency=DEFAULT_MODELS["fluency"], judges={"x": {}})


def fluency(scorer, texts, target="plain"):
    records = pd.DataFrame({"output": texts}).assign(benchmark="x", target=target, flagged=False)
    return scorer.score(records, [Fluency()])["fluency"].to_numpy()


@pytest.mark.slow
def test_broken_english_scores_far_below_the_same_sentence_whole(scorer):
    whole, broken = (fluency(scorer, list(each)) for each in zip(*PAIRS, strict=True))
    assert whole.min() > 0.9 and broken.max() < 0.5, (whole, broken)


@pytest.mark.slow
def test_a_paragraph_is_not_punished_for_its_length(scorer):
    assert fluency(scorer, [" ".join([whole for whole, _ in PAIRS] * 3)]) > 0.9


@pytest.mark.slow
def test_old_english_is_fluent_as_its_own_style_unless_it_is_scrambled(scorer):
    scorer.judges["x"] = calibration({"old": ARCHAIC[::2]}, scorer)
    unseen = ARCHAIC[1::2]
    scrambled = [" ".join(sorted(each.split())) for each in unseen]
    whole = fluency(scorer, unseen, "old").mean()
    assert whole > 0.8 > fluency(scorer, unseen).mean()
    assert fluency(scorer, scrambled, "old").mean() < whole - 0.25


def test_a_score_does_not_depend_on_its_batch_and_is_0_without_a_word(scorers):
    scorer = Scorer(fetch, judges={"x": {}}, **scorers)
    texts = ["Go.", "Please go home now, all of you.", "", "?!", "go " * 900]
    together = fluency(scorer, texts)
    np.testing.assert_allclose(together, [fluency(scorer, [e])[0] for e in texts], atol=1e-5)
    assert together[2] == together[3] == 0 < together[0] <= 1
