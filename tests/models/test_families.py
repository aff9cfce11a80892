"""What the engine's tests of tokens cannot see: a family's probabilities, keys and prompt."""

import pytest
import tiny
import torch
from engine import naive

from stylesteer.base.errors import UserError
from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Request
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.models.families import FAMILIES, family_of
from stylesteer.models.perplexity import perplexities
from stylesteer.rewriting.prompt import Prompt
from stylesteer.rewriting.tracing import Tracer
from stylesteer.steering.datastore.build import read_texts
from stylesteer.steering.datastore.states import target_log_probabilities

TEXT = "Could you send me the file?"


class Spy:
    """A datastore that notes what it is asked, and changes nothing."""

    def mix(self, logits, keys, texts):
        self.logits, self.keys = logits[0].clone(), keys[0].clone()
        return logits


@pytest.mark.parametrize("family", FAMILIES)
def test_probabilities_are_transformers_own_and_a_query_is_its_stored_key(family):
    model, spy = tiny.model(family), Spy()
    ids = model.tokenizer.encode(TEXT)
    logits = naive.forward(model, ids).logits[0]
    expected = logits.log_softmax(-1)[range(len(ids) - 1), ids[1:]]
    [states] = read_texts(model, [TEXT])
    Engine(model).complete([Request(tuple(ids), 1, retrieval=spy)], Greedy())

    close = {"rtol": 1e-3, "atol": 1e-3}
    torch.testing.assert_close(spy.logits, logits[-1], **close)
    torch.testing.assert_close(target_log_probabilities(model, states)[:-1], expected, **close)
    assert perplexities(model, [TEXT])[0] == pytest.approx(float((-expected.mean()).exp()), 1e-3)
    torch.testing.assert_close(spy.keys, states.keys[-1], **close)
    # A random model's norms have no scale of their own.
    assert states.keys.square().mean(1).tolist() == pytest.approx([1] * len(ids), abs=0.01)


def test_granites_divisor_counts_at_every_layer_of_a_trace():
    granite, folded = tiny.model("granite"), tiny.model("granite")
    folded.head.weight.data /= folded.config.logits_scaling
    folded.config.logits_scaling = 1
    traces = Tracer(), Tracer()
    for model, tracer in zip((granite, folded), traces, strict=True):
        Engine(model).complete(naive.requests(1), tracer)
    torch.testing.assert_close(*([each.published, each.normed] for each in traces))


def test_experts_inside_a_supported_wrapper_are_refused():
    inner = {"model_type": "mistral4", "n_routed_experts": 8}
    with pytest.raises(UserError, match=r"mixture-of-experts model \(mistral4\)"):
        family_of({"model_type": "mistral3", "text_config": inner}, "big")


def test_a_prompt_has_neither_todays_date_nor_a_call_to_think():
    tokenizer = tiny.tokenizer(chat=True)
    tokenizer.chat_template = (
        "{{ strftime_now('%d %B %Y') }}{{ ' think' if enable_thinking is not false }}"
        + tiny.CHAT_TEMPLATE
    )
    ids, _ = Prompt(tokenizer, "Be {target}.", "a", "b").encode(TEXT)
    assert tokenizer.decode(ids).startswith("26 July 2025<s>")
