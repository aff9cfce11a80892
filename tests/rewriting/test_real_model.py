"""The default method on a real model and encoder. Needs the Hub once."""

import json

import pytest
import tiny
from cli.command import stylesteer as command

import stylesteer

CASUAL = [
    "hey, the printer's busted again lol",
    "gonna be late, sry",
    "dunno, ask the boss i guess",
]
FORMAL = ["I regret that I am unable to attend.", "We would be grateful for your prompt reply."]


@pytest.fixture(scope="module")
def pack(encoder_folder, model_folder):
    styles = {"informal": tiny.sentences(side=0), "formal": tiny.sentences(side=1)}
    scorers = {"similarity": encoder_folder, "perplexity": model_folder}
    return stylesteer.learn(styles, "HuggingFaceTB/SmolLM2-135M-Instruct", statistics=30, **scorers)


def check(pack, sources, results, to):
    """By the pack's judge, which has no say in the choice."""
    scored = pack._score_rows(sources, results, to)
    moved = scored["moved"] & ~scored["flagged"] & ~scored["copied"]
    assert moved.mean() > 0.5 and (moved & scored["hit"]).any(), scored["output"]


def test_adaptive_rewrites_toward_the_target_in_python(pack):
    check(pack, CASUAL, pack.rewrite(CASUAL, "formal"), "formal")


def test_adaptive_rewrites_the_other_way_through_the_command(pack, tmp_path):
    pack.save(path := tmp_path / "office.pack")
    printed = command("rewrite", path, "--to", "informal", "--json", stdin="\n".join(FORMAL))
    results = [stylesteer.Result(**json.loads(line)) for line in printed.splitlines()]
    check(pack, FORMAL, results, "informal")
