"""Whatever shares a batch, and however it is cut up, each row gets what it would get alone."""

import sys
from dataclasses import replace
from functools import cache

import pytest
import tiny
from engine import naive
from gpu import small
from hypothesis import Phase, given, seed, settings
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
    shared, number = draw(st.integers(0, len(prompt) - 1)), draw(st.integers(0, 3))
    return Request(prompt, draw(st.integers(1, 6)), shared, mask, seed=number)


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


@st.composite
def steered(draw):
    request = draw(requests())
    masks = [None, small.mask(1), small.mask(2, scale=-0.5)]
    vectors = [None, small.vector("stream"), small.vector("ffn"), small.vector("stream", 1, 1)]
    how = {"mask": draw(st.sampled_from(masks)), "vector": draw(st.sampled_from(vectors))}
    return replace(request, max_new_tokens=min(4, request.max_new_tokens), **how)


RULES = [{"name": name} for name, kind in DECODINGS.items() if "stylesteer." in kind.__module__]
RULES += [{"name": "dola", "layers": "masked", "final_norm": True, "true_jsd": True}]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Triton is for Linux alone")
@pytest.mark.parametrize("rule", RULES, ids=str)
def test_cuda_gives_the_tokens_of_torch(rule):
    """With no GPU, in Triton's interpreter. It is slow, so each rule gets a few cases."""
    llama, batches = small.llama(), st.lists(steered(), min_size=3, max_size=4)

    @seed(str(rule))
    @settings(max_examples=4, phases=[Phase.generate])  # Shrinking a failure would take minutes.
    @given(
        batches, BATCH_SIZES, st.sampled_from([1, 2]), st.sampled_from([None, small.adapter(llama)])
    )
    def check(batch, size, penalty, adapter):
        batch = [replace(each, adapter=adapter) for each in batch]
        work = batch, DECODINGS.parse(rule), Penalty(penalty, frozenset([4])), size
        assert small.complete(llama, "cuda", *work) == small.complete(llama, "torch", *work)

    check()
