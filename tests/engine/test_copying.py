import pytest

from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Request
from stylesteer.engine.rules.copying import Copying
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.models.hub import fetch
from stylesteer.models.language_model import load

SOURCE = "the train to the station"


@pytest.fixture(scope="module")
def written():
    model = load(fetch("HuggingFaceTB/SmolLM2-135M-Instruct"), "float32")
    request = Request(tuple(model.tokenizer.encode("Yesterday I took")), 5, source=SOURCE)
    return lambda rule: model.decode(Engine(model).complete([request], rule)[0].tokens).strip()


def test_with_no_bonus_it_is_greedy(written):
    assert written(Copying(bonus=0)) == written(Greedy()) != SOURCE


def test_a_large_bonus_writes_the_source_in_its_order(written):
    assert written(Copying(bonus=100)) == SOURCE
