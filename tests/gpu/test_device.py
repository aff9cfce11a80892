"""What only a real GPU can show. `make test-gpu` runs these, and the rest of this folder on it."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from gpu import small
from interpreter import DEVICE

from stylesteer.engine import loop
from stylesteer.engine.interventions import Mask
from stylesteer.engine.request import Request
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.rules.layer_contrast import LayerContrast
from stylesteer.engine.rules.nucleus import Nucleus
from stylesteer.engine.step import Penalty

pytestmark = pytest.mark.skipif(DEVICE != "cuda", reason="needs a GPU: make test-gpu")
SIZES = {"hidden_size": 1024, "intermediate_size": 3584, "num_attention_heads": 8}
SIZES |= {"vocab_size": 32000, "initializer_range": 0.03}
RULES = pytest.mark.parametrize("rule", [Greedy(), Nucleus(), LayerContrast()], ids=str)


def requests(model, count):
    random = np.random.default_rng(0)
    masks = [None, Mask(random.random((model.shape.layers, model.shape.ffn_width)) < 0.1)]
    prompts = (random.integers(4, 32000, random.integers(1, 40)).tolist() for _ in range(count))
    return [
        Request((*range(4, 44), *own), 2 + n % 19, 40, masks[n % 2], seed=n)
        for n, own in enumerate(prompts)
    ]


@RULES
@pytest.mark.parametrize("adapted", [False, True])
def test_bfloat16_gives_the_same_tokens_at_batch_sizes_1_37_and_1000(rule, adapted):
    model = small.model(dtype=torch.bfloat16, **SIZES)
    adapter = replace(small.adapter(model), strength=0.05) if adapted else None
    wanted = [replace(each, adapter=adapter) for each in requests(model, 1000)]
    one, *more = (
        small.complete(model, "cuda", wanted, rule, Penalty(1.2), n) for n in (1, 37, 1000)
    )
    assert more == [one, one]


@RULES
def test_float32_gives_the_tokens_of_torch_but_for_near_ties(rule):
    model = small.model(**SIZES)
    wanted = requests(model, 400)
    ours, theirs = (small.complete(model, e, wanted, rule, Penalty(1.2)) for e in ("cuda", "torch"))
    assert sum(a == b for a, b in zip(ours, theirs, strict=True)) >= 392


@RULES
def test_a_step_waits_for_the_device_once(rule, monkeypatch):
    model, step, waits = small.model(dtype=torch.bfloat16, **SIZES), loop._Run._step, []
    model.stop_ids = frozenset()

    def counted(run):
        torch.cuda.set_sync_debug_mode("warn")
        try:
            with pytest.warns(UserWarning, match="synchroniz") as caught:
                done = step(run)
        finally:
            torch.cuda.set_sync_debug_mode("default")
        waits.append(sum("called a synchronizing" in str(each.message) for each in caught))
        return done

    monkeypatch.setattr(loop._Run, "_step", counted)
    wanted = [replace(each, max_new_tokens=8) for each in requests(model, 3)]
    small.complete(model, "cuda", wanted, rule, Penalty(1.2))
    del waits[2]  # Capturing a graph waits too.
    assert waits == [1] * 7
