"""On a real model, the engine gives the tokens of the published decoders. Needs the Hub once."""

import json
from pathlib import Path

import pytest

from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Request
from stylesteer.engine.rules.contrastive_search import ContrastiveSearch
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.rules.layer_contrast import LayerContrast
from stylesteer.engine.step import Penalty
from stylesteer.models.hub import fetch
from stylesteer.models.language_model import load

pytestmark = pytest.mark.slow
ROWS = [
    json.loads(line) for line in Path(__file__).with_name("tokens.jsonl").read_text().splitlines()
]
RULES = {
    "greedy": (Greedy(), Penalty()),
    "dola_last4": (LayerContrast(layers="style"), Penalty(1.2)),
    "dola_low": (LayerContrast(layers="low"), Penalty(1.2)),
    "contrastive_search": (ContrastiveSearch(), Penalty()),
}


@pytest.fixture(scope="module")
def model():
    return load(fetch("HuggingFaceTB/SmolLM2-135M-Instruct"), "float32")


@pytest.mark.parametrize("batch_size", [1, None], ids=["alone", "together"])
@pytest.mark.parametrize("name", RULES)
def test_tokens_equal_those_of_transformers_4_55(model, name, batch_size):
    rows = ROWS[:2] if batch_size else ROWS
    requests = [Request(tuple(model.tokenizer.encode(row["prompt"])), 12) for row in rows]
    completions = Engine(model, batch_size).complete(requests, *RULES[name])
    assert [each.tokens for each in completions] == [row[name] for row in rows]
