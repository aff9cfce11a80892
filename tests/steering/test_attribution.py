"""Neurons picked by a gradient, and what a ranking may need and have tuned."""

import inspect
import json
import re

import numpy as np
import pandas as pd
import pytest
import tiny
import torch
from cli.command import stylesteer as command
from runs import LIBRARY, planned, snakemake

import stylesteer
from stylesteer import UserError, load_pack, plugins
from stylesteer.base.storage import read_frame, read_json, write_json
from stylesteer.models.hub import fetch
from stylesteer.models.language_model import load
from stylesteer.models.loaded import Models
from stylesteer.pipeline import params
from stylesteer.pipeline.plan import Plan, slug
from stylesteer.pipeline.resources import resources
from stylesteer.rewriting.built_in import built_in_methods
from stylesteer.rewriting.method import Method
from stylesteer.rewriting.prompt import Prompt
from stylesteer.rewriting.settings import INSTRUCTION
from stylesteer.rewriting.style_model import StyleModel
from stylesteer.scores.standard import STANDARD
from stylesteer.scores.tuning import best_k
from stylesteer.steering.components.mask import Deactivation
from stylesteer.steering.rankings import attribution
from stylesteer.steering.rankings.attribution import Effects

TEXTS = [tiny.sentences(side=side)[:3] for side in (0, 1)]
GRID = {"k": [5, 10], "scale": [0.0, 0.5]}


def learnt(model, snapshot=None, **tuned):
    models = Models({}, lambda: model, lambda: None, snapshot=snapshot)
    return StyleModel([*"ab"], [*"ab"], TEXTS, **tuned).pair(0, 1, models, seed=0)


def copying(model, texts):
    """The mean log-probability of the answers' tokens, a sentence at a time."""
    prompt, found = Prompt(model.tokenizer, INSTRUCTION, "a", "b"), []
    for text in texts:
        start = prompt.encode(text)[0]
        answer = model.tokenizer.encode(f'{text}"', add_special_tokens=False)
        logits = model.network(torch.tensor([[*start, *answer]])).logits[0, len(start) - 1 : -1]
        found += logits.log_softmax(1)[range(len(answer)), answer].tolist()
    return np.mean(found)


@pytest.mark.parametrize(("side", "texts"), [("source", TEXTS[0]), ("target", TEXTS[1])])
def test_the_gradient_is_that_of_finite_differences(side, texts):
    model = tiny.model(chat=True)
    effects = getattr(learnt(model).source.learnt(Effects), side)[1]
    assert all(each.requires_grad and each.grad is None for each in model.network.parameters())
    for layer, output in enumerate(model.ffn_outputs):
        index, ends = np.abs(effects[layer]).argmax(), []
        column = output.weight.data[:, index].clone()
        for gain in (1.02, 0.98, 1):
            output.weight.data[:, index] = gain * column
            ends.append(copying(model, texts))
        assert effects[layer, index] == pytest.approx((ends[0] - ends[1]) / 0.04, rel=0.02)


def test_a_model_in_int8_gives_the_gradient_of_its_floats(model_folder):
    snapshot = fetch(model_folder)
    first, second = (
        learnt(load(snapshot, dtype), snapshot).source.learnt(Effects).source[1].ravel()
        for dtype in ("int8", "float32")
    )
    assert np.corrcoef(first, second)[0, 1] > 0.98


def test_its_mask_makes_copies_of_the_source_less_likely_than_those_of_the_target():
    model = tiny.model(chat=True)
    gains = learnt(model).prepared(Deactivation(ranking="attribution", k=20, scale=0.9)).gains
    before = copying(model, TEXTS[1]) - copying(model, TEXTS[0])
    for output, own in zip(model.ffn_outputs, gains, strict=True):
        output.weight.data *= torch.from_numpy(own)
    assert (gains != 1).sum() == 20
    assert copying(model, TEXTS[1]) - copying(model, TEXTS[0]) > before


def test_it_imports_only_what_a_plug_in_has():
    imported = re.findall(r"from stylesteer\S* import (.*)", inspect.getsource(attribution))
    assert {*", ".join(imported).split(", ")} <= {*plugins.__all__}


def test_the_random_control_has_the_tuned_gains_on_other_neurons_of_each_layer():
    tuned = {"tuned_k": 12, "tuned_scale": 0.25}
    pair = learnt(tiny.model(), **{e: {"attribution": {"a": {"b": tuned[e]}}} for e in tuned})
    methods = [built_in_methods()[name] for name in ("attribution", "attribution-random")]
    own, drawn = (pair.prepared(each.mask).gains for each in methods)
    assert (own != drawn).any() and (np.sort(own) == np.sort(drawn)).all() and own.min() == 0.25
    assert methods[1].mask.columns(pair) == {"k": 12, "scale": 0.25, "mask_size": 12}
    assert [each.samples for each in methods] == [False, True]


def test_any_mask_takes_a_scale():
    pair = learnt(tiny.model())
    off, half = (pair.prepared(Deactivation(ranking="sneuron", k=20, scale=e)) for e in (0, 0.5))
    assert off == pair.prepared(Deactivation(ranking="sneuron", k=20)) and off.size
    np.testing.assert_array_equal(half.gains, np.where(off.neurons, 0.5, 1))


def test_what_a_sweep_tries(tiny_config):
    masks = {"half": {"scale": 0.5}, "off": {"scale": 0}, "own": {"grid": "mine"}}
    methods = {name: {"mask": {"ranking": "sneuron", **each}} for name, each in masks.items()}
    tuning = {"k": [20], "grids": {"attribution": GRID, "mine": {"k": [7], "scale": [2]}}}
    plan = Plan(tiny_config | {"methods": methods, "tuning": tuning}, LIBRARY)

    def tried(name):
        [sweep] = plan.methods[name].sweeps
        found = plan.sweeps[f"sweep.{sweep.key}"].values()
        return [(each.mask.ranking.name, each.mask.k, each.mask.scale) for each in found]

    doses = [(5, 0), (5, 0.5), (10, 0), (10, 0.5)]
    assert tried("attribution") == [("attribution", *each) for each in doses]
    assert tried("attribution-random") == tried("attribution")
    assert tried("sneuron-scaled") == [("sneuron", *each) for each in doses]
    assert tried("off") == tried("sneuron") == [("sneuron", 20, None)]
    assert (tried("half"), tried("own")) == ([("sneuron", 20, 0.5)], [("sneuron", 7, 2)])


@pytest.mark.parametrize(
    ("mask", "grids", "message"),
    [
        ({"grid": "atribution"}, {}, "methods.m: unknown grid 'atribution'. Did you mean"),
        ({"grid": "attribution", "k": 5}, {}, "nothing is tuned; remove grid"),
        ({"scale": float("nan")}, {}, "scale: .*finite"),
        ({}, {"sneuron": GRID}, "tuning.grids.sneuron: nothing is tuned on it"),
        ({}, {"attribution": {"k": [193]}}, "tuning.grids.attribution, with .*: k = 193"),
    ],
)
def test_bad_settings_are_refused(tiny_config, mask, grids, message):
    own = {"methods": {"m": {"mask": {"ranking": "sneuron", **mask}}}}
    own["tuning"] = {"k": [20], "grids": grids}
    with pytest.raises(UserError, match=message):
        Plan(tiny_config | own, LIBRARY).check_models()


def test_settings_that_are_not_used_reach_no_job(tiny_config):
    assert [*Plan(tiny_config, LIBRARY).resolved["tuning"]] == ["k", "by"]
    dumped = Method(mask={"ranking": "sneuron"}).model_dump()["mask"]
    assert [*dumped] == ["ranking", "side", "remove_overlap", "k"]
    assert params.plain(Method(mask={"ranking": "attribution", "scale": 0}))["mask"]["scale"] == 0


def test_gradients_are_taken_in_the_runs_own_prompt(tiny_config):
    spec = params.fitting(Plan(tiny_config, LIBRARY), "all", Effects)
    assert spec["instruction"] == "Be {target}." and all(spec["styles"]["formality"].values())


def test_a_ranking_may_need_several_artefacts_and_give_any_gains():
    class Own(plugins.Ranking):
        name = "own"
        needs = (plugins.Statistics, Effects)

        def select(self, style, other, k):
            return plugins.top(style[0].mean * style[1].source[1], k)

        def scales(self, style, other, scale):
            return scale * other[0].mean

    pair, mask = learnt(tiny.model()), Deactivation(ranking=Own(), k=5, scale=2)
    found = pair.prepared(mask)
    expected = 2 * pair.target.learnt(plugins.Statistics).mean[found.neurons]
    assert found.size == 5 and (found.gains[found.neurons] == expected).all()
    assert Effects in mask.artefacts


def test_gains_that_are_not_finite_are_refused(monkeypatch):
    monkeypatch.setattr(attribution.Attribution, "scales", lambda *_: np.nan)
    with pytest.raises(UserError, match="cannot scale by nan"):
        learnt(tiny.model()).prepared(Deactivation(ranking="attribution", k=5))


def test_ties_go_to_the_smaller_k_and_then_the_gentler_scale():
    rows = [(5, 0.0, 0), (10, 0.0, 1), (10, 0.5, 1), (10, 2.0, 1), (10, 0.9, 0), (20, 0.9, 1)]
    sweep = pd.DataFrame(rows, columns=["k", "scale", "joint"]).assign(benchmark="x", source="a")
    assert best_k(sweep, STANDARD["joint"])[["k", "scale"]].to_numpy().tolist() == [[10, 0.5]]


def test_a_k_that_was_chosen_alone_has_the_scale_0(tmp_path):
    write_json(tmp_path / "k.json", "chosen k", {"directions": [{"k": 5}]})
    assert read_json(tmp_path / "k.json", "chosen k")["directions"] == [{"k": 5, "scale": 0}]


def test_a_job_with_gradients_asks_for_more_memory(tiny_config, monkeypatch):
    monkeypatch.setattr("stylesteer.pipeline.costs.rules.billions", lambda name: 8)
    named = {"model": slug(tiny_config["models"][0]), "shard": "all", "artefact": "attribution"}
    plan = Plan(tiny_config, LIBRARY)
    plain, more = (resources(plan, e, named, 1) for e in ("collect_statistics", "fit_artefact"))
    assert more["mem_mb"] > plain["mem_mb"] and more["vram_mb"] > plain["vram_mb"]


def test_a_pack_has_it_only_when_asked(pack_file, model_folder, pack_settings, tmp_path):
    with pytest.raises(UserError, match="Learn it with --fit attribution"):
        load_pack(pack_file).rewrite("Hello.", "casual", "attribution")
    with pytest.raises(UserError, match="Learn it with --fit attribution"):
        load_pack(pack_file).neurons("attribution")
    with pytest.raises(UserError, match="Did you mean 'attribution'"):
        stylesteer.learn({"a": tiny.sentences(), "b": tiny.sentences(side=1)}, fit=["atribution"])

    path, options = tmp_path / "own.pack", ["--set", "statistics=8"]
    for side, name in enumerate("ab"):
        (tmp_path / f"{name}.txt").write_text("\n".join(tiny.sentences(side=side)))
        options += ["--style", f"{name}={tmp_path / name}.txt"]
    options += [e for key, value in pack_settings.items() for e in ("--set", f"{key}={value}")]
    command("learn", "--out", path, "--model", model_folder, "--fit", "attribution", *options)

    def output(method, **settings):
        return pack.rewrite("Good day.", "a", method, instruction="Be {target}.", **settings)

    pack = load_pack(path)
    assert output("attribution", scale=1) == output("prompt") != output("attribution", scale=-3)
    printed = command("neurons", path, "--ranking", "attribution", "--json").splitlines()
    listed = [[e["layer"], e["index"]] for e in map(json.loads, printed) if e["style"] == "a"]
    assert sorted(listed) == np.argwhere(pack.masks("attribution")["a"]).tolist() != []
    assert (pack.masks("attribution")["a"] != pack.masks()["a"]).any()


@pytest.mark.slow
def test_the_target_is_built_on_request_with_the_doses_that_were_chosen(tiny_config, tmp_path):
    config = tiny_config | {"benchmarks": ["sample/formality"]}
    config["tuning"] = config["tuning"] | {"grids": {"attribution": GRID}}
    pack = "results/tiny/packs/formality.pack"
    assert "fit_artefact" not in planned(tmp_path, config, "all", pack)
    snakemake(tmp_path, config, "attribution", pack)
    run = tmp_path / "results/tiny"
    records = pd.concat(read_frame(path, "scores")[0] for path in run.glob("scores/*/*/*.parquet"))
    stored = load_pack(tmp_path / pack)._contents.style_model
    sweeps = dict.fromkeys(("attribution", "attribution-random"), "attribution")
    for method, sweep in (sweeps | {"sneuron-scaled": "sneuron.on-attribution"}).items():
        [path] = run.glob(f"tuning/*/{sweep}/all.json")
        for row in read_json(path, "chosen k")["directions"]:
            own = records[(records["method"] == method) & (records["source"] == row["source"])]
            assert {*zip(own["k"], own["scale"], strict=True)} == {(row["k"], row["scale"])}
            assert [*stored.tuned_scale[sweep][row["source"]].values()] == [row["scale"]]
    assert "attribution-random" in (run / "tables/attribution.md").read_text()
