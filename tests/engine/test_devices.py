"""Everything that touches a model gives the CPU's results on pretend GPUs and a pretend MPS."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pretend
import pytest
import tiny
import torch
from engine import naive

from stylesteer.engine.loop import Engine
from stylesteer.engine.rule import DECODINGS
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.step import Penalty
from stylesteer.models import classifier, encoder, language_model
from stylesteer.models.hub import fetch
from stylesteer.models.loaded import Models
from stylesteer.models.perplexity import perplexities
from stylesteer.rewriting.style_model import StyleModel
from stylesteer.rewriting.tracing import Tracer
from stylesteer.scores.score import SCORES
from stylesteer.scores.scorer import Scorer
from stylesteer.steering import lora
from stylesteer.steering.collect import collect
from stylesteer.steering.component import COMPONENTS
from stylesteer.steering.datastore.build import build
from stylesteer.steering.datastore.settings import Search

STYLES = [tiny.sentences(side=side)[:6] for side in (0, 1)]
IDENTITY = {"name": "tiny", "revision": "0"}


def ours(registry):
    """Other tests register plug-ins."""
    return [name for name, kind in registry.items() if kind.__module__.startswith("stylesteer.")]


def on_mps(model):
    assert model.network.to("mps").device.type == "mps"
    return model


LAYOUTS = {
    "head on the first GPU": lambda model: pretend.split(model, head=0),
    "head on the last GPU": lambda model: pretend.split(model, head=1),
    "mps": on_mps,
}


@pytest.fixture(params=LAYOUTS)
def both(request):
    """Runs `work(model)` on the CPU and then on the pretend devices, and gives both results."""

    def both(work):
        expected, model = work(tiny.model()), tiny.model()
        with pretend.devices():
            return expected, work(LAYOUTS[request.param](model))

    return both


def test_pretend_devices_refuse_what_real_ones_do():
    with pretend.devices():
        first, second = torch.ones(2, device="cuda:0"), torch.ones(2).to("cuda:1")
        for wrong in (
            lambda: first[:1] + second,
            lambda: torch.cat([first, torch.ones(2)]),
            lambda: first[second.long()],
            lambda: first.numpy(),
            lambda: first.to("mps").double(),
        ):
            with pytest.raises((RuntimeError, TypeError), match=r"cuda:0|MPS"):
                wrong()
        assert (first[torch.tensor([0])] * torch.tensor(2)).device == torch.device("cuda:0")
        model = pretend.split(tiny.model(), head=0)
        assert [next(each.parameters()).device.index for each in model.blocks] == [0, 0, 1, 1]


RULES = [{"name": name} for name in ours(DECODINGS)]
RULES += [{"name": "dola", "final_norm": True, "true_jsd": True}]
RULES += [{"name": "dola", "layers": "masked"}]


@pytest.mark.parametrize("settings", RULES, ids=str)
def test_every_decoding_rule(both, settings):
    rule, requests = DECODINGS.parse(settings), naive.requests(6, [None, tiny.mask(1)])
    expected, found = both(lambda model: Engine(model, 4).complete(requests, rule, Penalty(1.2)))
    assert found == expected


def test_a_plugins_rule_may_give_its_tokens_on_the_cpu(both):
    class Drawing(Greedy):
        def choose(self, step):
            return torch.tensor(step.logits().argmax(-1).tolist())

    expected, found = both(lambda model: Engine(model).complete(naive.requests(2), Drawing()))
    assert found == expected


# The settings of those that have no default for one.
COMPONENT_SETTINGS = {"mask": {"ranking": "sneuron"}, "examples": {"count": 2}}
# Each layer is its own case: at the first of a GPU, the stream is still on the GPU before.
CASES = [(name, COMPONENT_SETTINGS.get(name, {})) for name in ours(COMPONENTS)]
CASES += [("vector", {"depth": layer / tiny.LAYERS}) for layer in range(tiny.LAYERS - 1)]


@pytest.mark.parametrize(("name", "settings"), CASES, ids=str)
def test_every_component(both, name, settings, selector_folder):
    component = COMPONENTS[name].model_validate(settings)
    steps = [[lora.Example((0,), (9, 8), (50, 60))]] * 20
    adapter = lora.train(tiny.model(), steps, seed=0) if name == "adapter" else {}

    def work(model):
        models = Models(IDENTITY, lambda: model, lambda: fetch(selector_folder))
        styles = StyleModel([*"ab"], [*"ab"], STYLES)
        if name == "adapter":
            styles.arrays["adapters", 1] = adapter
        pair = styles.pair(0, 1, models, 0)
        provided = component.steer(pair, "hey there")
        if component.provides == "examples":
            return provided
        requests = [replace(each, **{component.provides: provided}) for each in naive.requests(4)]
        return Engine(model).complete(requests, Greedy())

    expected, found = both(work)
    assert found == expected


def test_statistics(both):
    expected, found = both(lambda model: collect(model, *STYLES))
    for first, second in zip(expected, found, strict=True):
        for name in first:
            np.testing.assert_allclose(first[name], second[name], rtol=1e-3, atol=1e-4)


def test_the_layer_trace(both):
    def work(model):
        tracer = Tracer()
        Engine(model).complete(naive.requests(1), tracer)
        return np.array([tracer.published, tracer.normed])

    np.testing.assert_allclose(*both(work), rtol=1e-3, atol=1e-5)


@pytest.mark.parametrize("validation", [[], STYLES[1]], ids=["inside", "held out"])
def test_building_a_datastore(both, validation, tmp_path_factory):
    def work(model):
        folder = tmp_path_factory.mktemp("store") / "store"
        store, tuned = build(model, IDENTITY, STYLES[0], validation, Search(neighbours=8), folder)
        return store.header["count"], tuned.weight, tuned.perplexity

    expected, found = both(work)
    assert found == pytest.approx(expected, rel=1e-3)


def test_perplexity(both):
    np.testing.assert_allclose(*both(lambda model: perplexities(model, STYLES[0])), rtol=1e-4)


def test_every_score(both, encoder_folder, length_metric, tmp_path, monkeypatch):
    judge = fetch(tiny.save_encoder(tmp_path / "judge", ["a", "b"]))
    regression = tiny.save_encoder(tmp_path / "regression", ["score"])
    given = {"content": {"model": regression}, "evaluate": {"metric": length_metric}}
    scores = [SCORES[name](**given.get(name, {})) for name in ours(SCORES)]
    records = pd.DataFrame({"input": STYLES[0], "output": STYLES[1]}).assign(
        benchmark="", target="b", stop="eos", flagged=False, references=[["Hello."]] * 6
    )
    records = records.assign(tokens=3, mask_size=0)
    header = {"classifier": judge.identity, "labels": {"b": "b"}, "ceilings": {"b": 100}}

    def work(model):
        monkeypatch.setattr(language_model, "load", lambda *arguments: model)
        for module in (classifier, encoder):
            monkeypatch.setattr(module, "default_device", lambda: str(model.device))
        scorer = Scorer(fetch, encoder_folder, encoder_folder, {"": header})
        return scorer.score(records, scores)

    pd.testing.assert_frame_equal(*both(work), rtol=1e-3)
