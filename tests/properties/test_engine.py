"""Whatever shares a batch, and however it is cut up, each row gets what it would get alone."""

from dataclasses import replace
from functools import cache

import tiny
from engine import naive
from hypothesis import given, settings
from hypothesis import strategies as st

from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Request
from stylesteer.engine.rule import DECODINGS
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.step import Penalty

model = cache(tiny.model)
FAMILIES = st.sampled_from(["llama", "gemma2", "gpt2"])
BATCH_SIZES = st.none() | st.integers(1, 5)


@st.composite
def requests(draw):
    # Few tokens, so that prompts often start alike or are equal.
    prompt = tuple(draw(st.lists(st.integers(4, 6), min_size=1, max_size=9)))
    mask = draw(st.sampled_from([None, tiny.mask(1), tiny.mask(2)]))
    shared, seed = draw(st.integers(0, len(prompt) - 1)), draw(st.integers(0, 3))
    return Request(prompt, draw(st.integers(1, 6)), shared, mask, seed=seed)


@settings(max_examples=25)
@given(FAMILIES, st.lists(requests(), min_size=1, max_size=7), BATCH_SIZES, st.sampled_from([1, 2]))
def test_greedy_equals_transformers(family, batch, size, penalty):
    found = Engine(model(family), size).complete(batch, Greedy(), Penalty(penalty))
    assert naive.tokens(found) == [naive.decode(model(family), e, penalty=penalty) for e in batch]


@given(FAMILIES, st.lists(requests(), max_size=7), BATCH_SIZES, st.sampled_from(sorted(DECODINGS)))
def test_no_rule_depends_on_the_batch(family, batch, size, decoding):
    engine, rule = Engine(model(family), size), DECODINGS[decoding]()
    alone = [engine.complete([replace(each, shared=0)], rule)[0] for each in batch]
    assert engine.complete(batch, rule) == alone
