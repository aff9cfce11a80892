import numpy as np
import pytest
import tiny
import torch
from engine import naive

from stylesteer.engine.interventions import Lora
from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Request
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.steering import lora
from stylesteer.steering.components.adapter import AdapterWeights

EXAMPLES = [lora.Example((0, 9, 8), (20 + n,) * (1 + n), (50 + n, 60, 70 + n)) for n in range(4)]


@pytest.mark.parametrize("family", tiny.CONFIGS)
def test_a_packed_batch_has_the_loss_of_its_examples_alone(family):
    model, losses = tiny.model(family), []
    for each in EXAMPLES:
        logits = model.network(torch.tensor([each.start + each.rest + each.answer])).logits[0]
        losses += [torch.nn.functional.cross_entropy(logits[-4:-1], torch.tensor(each.answer))]
    assert lora.answer_loss(model, EXAMPLES).item() == pytest.approx(sum(losses).item() / 4, 1e-4)


@pytest.mark.parametrize("family", ["llama", "gpt2"])
def test_the_engine_gives_the_trained_answers_to_those_rows_that_ask(family, monkeypatch):
    monkeypatch.setattr(lora, "_LEARNING_RATE", 0.02)
    model = tiny.model(family)
    plain = [Request(each.start + each.rest, 3) for each in EXAMPLES]
    before = naive.tokens(Engine(model).complete(plain, Greedy()))
    adapter = Lora(AdapterWeights(**lora.train(model, [EXAMPLES] * 120, seed=0)).matrices)
    adapted = [Request(each.prompt, 3, adapter=adapter) for each in plain]
    found = naive.tokens(Engine(model).complete([*adapted, *plain], Greedy()))
    assert found == [[*each.answer] for each in EXAMPLES] + before
    assert found[:4] != before and all(each.requires_grad for each in model.network.parameters())


def test_interrupted_training_goes_on_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(lora, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
    model, steps, counts = tiny.model(), lora.batches(EXAMPLES * 4, 4, seed=0), []

    def interrupt(count):
        counts.append(count)
        if sum(counts) == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lora.train(model, steps, 0, tmp_path / "checkpoint", interrupt)
    counts.clear()
    resumed = lora.train(model, steps, 0, tmp_path / "checkpoint", counts.append)
    assert counts == [5, 1, 1, 1]
    np.testing.assert_equal(resumed, lora.train(model, steps, 0))
