"""The default method on a real model and encoder. Needs the Hub once."""

import json
import re
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import tiny
from cli.command import stylesteer as command

import stylesteer
from stylesteer.packs.scoring import score_results
from stylesteer.rewriting.checks.reasons import LEAST_ENTAILMENT, Candidate, verdicts

pytestmark = pytest.mark.slow
CASUAL = [
    "hey, the printer's busted again lol",
    "gonna be late, sry",
    "dunno, ask the boss i guess",
]
FORMAL = ["I regret that I am unable to attend.", "We would be grateful for your prompt reply."]
SUBJECT = "printer|late|boss|attend|reply"


@pytest.fixture(scope="module")
def pack(encoder_folder, model_folder):
    styles = {"informal": tiny.sentences(side=0), "formal": tiny.sentences(side=1)}
    scorers = {"similarity": encoder_folder, "perplexity": model_folder}
    return stylesteer.learn(styles, "HuggingFaceTB/SmolLM2-135M-Instruct", statistics=30, **scorers)


@pytest.fixture(scope="module")
def opinions(encoder_folder, model_folder):
    things = ["soup", "staff", "room", "coffee", "service", "bread", "view", "music"]
    words = {"positive": ("great", "lovely", "superb"), "negative": ("awful", "bad", "terrible")}
    styles = {
        style: [f"The {thing} was {word}." for thing in things for word in own]
        for style, own in words.items()
    }
    scorers = {"similarity": encoder_folder, "perplexity": model_folder}
    return stylesteer.learn(styles, "HuggingFaceTB/SmolLM2-135M-Instruct", **scorers)


def works(pack, sources, results, to):
    """Most keep their subject and gain style, by the judge, which has no say in the choice."""
    scored = pack._score_rows(sources, results, to)
    kept = [re.search(SUBJECT, each.input)[0] in each.output for each in results]
    moved = scored["moved"] & ~scored["flagged"] & ~scored["copied"] & np.array(kept)
    return moved.mean() > 0.5 and (moved & scored["hit"]).any()


def test_the_default_rewrites_toward_the_target_in_python(pack):
    results = pack.rewrite(CASUAL, "formal")
    assert works(pack, CASUAL, results, "formal"), results


@pytest.mark.parametrize("method", ["copy", "unrelated"])
def test_a_broken_method_fails_that_bound_even_with_no_flag(pack, method):
    results = [replace(each, flag="") for each in pack.rewrite(CASUAL, "formal", method)]
    assert not works(pack, CASUAL, results, "formal")


def test_adaptive_rewrites_the_other_way_through_the_command(pack, tmp_path):
    pack.save(path := tmp_path / "office.pack", examples=True)
    options = "--to", "informal", "--method", "adaptive", "--json"
    printed = command("rewrite", path, *options, stdin="\n".join(FORMAL))
    results = [stylesteer.Result(**json.loads(line)) for line in printed.splitlines()]
    assert works(pack, FORMAL, results, "informal"), results


def test_a_text_in_the_target_style_comes_back_as_it_is(pack):
    assert pack.rewrite(FORMAL, "formal") == [stylesteer.Result(text, text) for text in FORMAL]


def test_a_crude_sentence_is_not_taken_for_formal(pack):
    crude = ["The server crapped out during the migration.", "The quarterly budget is screwed."]
    assert all(each.flag or each.output != each.input for each in pack.rewrite(crude, "formal"))


def test_shorthand_does_not_make_a_rewrite_off_topic(pack):
    judges = {"formal": pack._judges["formal"] | {"ceilings": {"formal": float("inf")}}}
    encoder = "sentence-transformers/all-MiniLM-L6-v2"
    scorer = replace(pack._scorer, similarity=encoder, judges=judges, nli="", sts="")
    source = "thx for the heads up"
    results = [stylesteer.Result(source, e) for e in ("Thank you for the notice.", "It rains.")]
    assert score_results(scorer, results, "formal")["flaw"].tolist() == ["", "off-topic"]


def test_a_request_in_the_same_words_keeps_its_meaning(pack):
    pair = SimpleNamespace(opposite=False, courtesies=(), models=pack._open_as_saved())
    texts = "pls send me the slides b4 friday", "Please send me the slides before Friday."
    [verdict] = verdicts([Candidate(*texts, False, pair)], lambda word: False, LEAST_ENTAILMENT)
    assert verdict.reasons == ()


def test_the_checker_flags_a_rewrite_that_says_something_else(pack):
    flags = [each.flag for each in pack.rewrite(CASUAL, "formal", "unrelated")]
    assert all("meaning may have changed" in flag for flag in flags), flags


def test_an_opinion_is_turned_round_with_no_flag(opinions):
    texts = ["The pizza was awful.", "The waiter was terrible.", "The tea was bad."]
    results = opinions.rewrite(texts, "positive")
    praise = "great|lovely|superb|good|fantastic|excellent|not "
    turned = [each for each in results if re.search(praise, each.output)]
    assert len(turned) >= 2 and not any(each.flag for each in turned), results
