import numpy as np
import pandas as pd
import pytest
import tiny
import torch
import transformers

import stylesteer
from stylesteer.base.errors import UserError
from stylesteer.base.style_names import opposite_by_name
from stylesteer.models.hub import fetch
from stylesteer.scores.per_sentence.content import content_scores
from stylesteer.scores.per_sentence.faithful import Faithful
from stylesteer.scores.per_sentence.meaning import Meaning
from stylesteer.scores.score import DEFAULT_MODELS
from stylesteer.scores.scorer import Scorer

SIMILARITY = "sentence-transformers/all-MiniLM-L6-v2"
# Model-written: a source, a right rewrite, and one each that negates, swaps roles, adds and loses.
REWRITES = [
    (
        "the bank's gonna call my landlord about the deposit",
        "The bank will call my landlord about the deposit.",
        "The bank will not call my landlord about the deposit.",
        "My landlord will call the bank about the deposit.",
        "The bank will call my landlord about the deposit, and he has already been fined twice.",
        "The bank will call.",
    ),
    (
        "priya owes marco 40 bucks for the tickets lol",
        "Priya owes Marco 40 dollars for the tickets.",
        "Priya does not owe Marco 40 dollars for the tickets.",
        "Marco owes Priya 40 dollars for the tickets.",
        "Priya owes Marco 40 dollars for the tickets, and she refuses to answer his letters.",
        "Priya owes money.",
    ),
    (
        "our dog totally chased the postman down the road",
        "Our dog chased the postman down the road.",
        "Our dog never chased the postman down the road.",
        "The postman chased our dog down the road.",
        "Our dog chased the postman down the road and bit a child on the way home.",
        "Our dog ran.",
    ),
]


def scored(scorer, pairs, score, **columns):
    records = pd.DataFrame(pairs, columns=["input", "output"])
    return scorer.score(
        records.assign(benchmark="x", target="y", **{"flagged": False} | columns), [score]
    )


@pytest.mark.slow
def test_meaning_sees_negation_roles_and_added_or_lost_facts():
    """Needs the Hub once."""
    scorer = Scorer(fetch, SIMILARITY, judges={"x": {}}, **DEFAULT_MODELS)
    pairs = [(source, output) for source, *outputs in REWRITES for output in outputs]
    found = scored(scorer, pairs, Meaning())["meaning"].to_numpy().reshape(len(REWRITES), -1)
    assert (found[:, 0] > 0.75).all() and (found[:, 1:] < found[:, :1] - 0.2).all(), found


@pytest.mark.slow
def test_between_opposite_opinions_a_contradiction_keeps_the_meaning():
    """Needs the Hub once."""
    source = "The soup was cold and the waiter was rude."
    pairs = [(source, "The soup was hot and the waiter was kind."), (source, "I love this park.")]
    (usual, _), (flipped, unrelated) = (
        scored(Scorer(fetch, SIMILARITY, judges=judges, **DEFAULT_MODELS), pairs, Meaning()).meaning
        for judges in ({"x": {}}, {"x": {"opposite": True}})
    )
    assert flipped > 0.65 and usual < 0.4 and unrelated < 0.2


@pytest.mark.parametrize("opposite", [False, True])
def test_a_copy_keeps_all_an_empty_output_nothing_and_a_flagged_row_earns_0(scorers, opposite):
    scorer = Scorer(fetch, judges={"x": {"opposite": opposite}}, **scorers)
    pairs = [("Go home.", output) for output in ("Go home.", "", "...", "Go home.", "Do go.")]
    flagged = np.arange(5) == 3
    columns = {"flagged": flagged, "hit": ~flagged, "moved": True, "flaw": ["cut", "", "", "", ""]}
    found = scored(scorer, pairs, Faithful(), **columns)
    np.testing.assert_array_equal(found["meaning"][:4], [1, 0, 0, np.nan])
    assert found["faithful"].tolist() == [0, 0, 0, 0, found["meaning"][4] * found["fluency"][4]]
    assert 0 < found["meaning"][4] < 1 and 0 < found["fluency"][4] < 1


@pytest.mark.parametrize("labels", [["ENTAILMENT", "neutral"], ["no", "maybe", "entailment"]])
def test_an_nli_model_as_a_content_score_is_read_by_its_labels_names(tmp_path, labels):
    folder = tiny.save_encoder(tmp_path, labels)
    network = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    place = [label.lower() for label in labels].index("entailment")
    with torch.no_grad():
        both = [
            network(**tiny.tokenizer()(*pair, return_tensors="pt")).logits.softmax(-1)[0, place]
            for pair in (("a cat", "some animal"), ("some animal", "a cat"))
        ]
    [found] = content_scores(fetch(folder), ["a cat"], ["some animal"])
    assert found == pytest.approx(np.mean(both), abs=1e-5)


def test_a_classifier_with_no_entailment_label_is_refused(tmp_path):
    with pytest.raises(UserError, match="LABEL_0, LABEL_1, and none of them is 'entailment'"):
        content_scores(fetch(tiny.save_encoder(tmp_path, ["LABEL_0", "LABEL_1"])), ["a"], ["b"])


@pytest.mark.parametrize(
    ("styles", "expected"),
    [
        (("Negative", "positive"), True),
        (("pro_tax", "anti_tax"), True),
        (("democratic", "republican"), True),
        (("casual", "formal"), False),
        (("for_kids", "for_experts"), False),
    ],
)
def test_names_that_are_opposite_opinions(styles, expected):
    assert opposite_by_name(styles) == expected


@pytest.mark.parametrize(("benchmark", "opposite"), [("sentiment", True), ("formality", False)])
@pytest.mark.slow
def test_a_pack_finds_out_whether_its_styles_are_opinions(
    model_folder, scorers, benchmark, opposite
):
    """Needs the Hub once. The detector itself reads only the first 40 pairs."""
    styles = {name: tiny.sentences(benchmark, side)[40:] for side, name in enumerate("ab")}
    pack = stylesteer.learn(styles, model_folder, statistics=10, **scorers)
    assert ("opposite opinions" in repr(pack)) == opposite


def test_a_pack_can_be_told_and_scores_accordingly(model_folder, pack_settings):
    styles = {"casual": tiny.sentences(side=0), "formal": tiny.sentences(side=1)}
    found = [
        stylesteer.learn(styles, model_folder, statistics=10, opposite=each, **pack_settings).score(
            ["gimme the file"], ["Please give me the file."], "formal"
        )
        for each in (False, True)
    ]
    assert found[0]["meaning"] != found[1]["meaning"] and found[0]["joint"] == found[1]["joint"]
