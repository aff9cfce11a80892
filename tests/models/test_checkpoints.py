"""The forms in which a model may be given: adapters, quantised checkpoints and single files."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import peft
import pytest
import sentencepiece
import tiny
import torch
import transformers
from engine import naive

import stylesteer
from stylesteer import UserError, load_pack
from stylesteer.engine.interventions import SteeringVector
from stylesteer.engine.loop import Engine
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.models import hub, language_model
from stylesteer.models.classifier import SequenceClassifier
from stylesteer.models.language_model import LanguageModel, load
from stylesteer.models.precision import default_device
from stylesteer.models.sketch import same_weights, sketch
from stylesteer.packs.contents import Contents

STYLES = {"casual": tiny.sentences(side=0), "formal": tiny.sentences(side=1)}


def rewrite(pack, **settings):
    return pack.rewrite("gimme it", pack.styles[0], "shift", instruction="Be {target}.", **settings)


def opened(folder, dtype=torch.float32):
    return transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=dtype)


def adapted(folder, **settings):
    torch.manual_seed(0)
    settings = {"target_modules": ["q_proj", "v_proj"], "init_lora_weights": False} | settings
    return peft.get_peft_model(opened(folder), peft.LoraConfig(task_type="CAUSAL_LM", **settings))


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.fixture
def adapter(model_folder, tmp_path):
    adapted(model_folder).save_pretrained(tmp_path / "adapter")
    return tmp_path / "adapter"


@pytest.mark.parametrize(
    "settings",
    [{}, {"target_modules": "all-linear"}, {"use_dora": True, "modules_to_save": ["lm_head"]}],
    ids=str,
)
def test_an_adapter_steers_as_its_merged_model_does(model_folder, tmp_path, settings):
    network, requests = adapted(model_folder, **settings).eval(), naive.requests(6, [tiny.mask(1)])
    network.save_pretrained(tmp_path)
    given = LanguageModel(network, tiny.tokenizer(), "given"), load(hub.fetch(str(tmp_path)))
    found = [naive.tokens(Engine(each).complete(requests, Greedy())) for each in given]
    merged = LanguageModel(network.merge_and_unload(), tiny.tokenizer(), "merged")
    assert found[0] == found[1] == [naive.decode(merged, each) for each in requests]
    assert found[0] != [naive.decode(tiny.model(), each) for each in requests]


@pytest.mark.parametrize(
    ("family", "rows", "settings"),
    [
        ("llama", 402, {}),
        ("llama", 448, {}),  # padded
        ("llama", 402, {"modules_to_save": ["embed_tokens", "lm_head"]}),
        ("llama", 402, {"target_modules": ["q_proj", "embed_tokens", "lm_head"]}),
        ("llama", 402, {"trainable_token_indices": [400, 401]}),
        ("gpt2", 402, {"target_modules": ["c_attn"], "fan_in_fan_out": True}),  # with a tied head
    ],
    ids=str,
)
def test_an_adapters_tokenizer_may_have_gained_tokens(tmp_path, family, rows, settings):
    network, tokenizer = opened(tiny.save_model(tmp_path / "base", family)), tiny.tokenizer()
    tokenizer.add_tokens(["<casual>", "<house>"], special_tokens=True)
    network.resize_token_embeddings(rows, mean_resizing=False)
    settings = {"target_modules": ["q_proj"], "init_lora_weights": False} | settings
    network = peft.get_peft_model(network, peft.LoraConfig(task_type="CAUSAL_LM", **settings))
    with torch.no_grad():
        for trained in (each for each in network.parameters() if each.requires_grad):
            trained += 0.05 * torch.randn_like(trained)
    network.eval().save_pretrained(folder := str(tmp_path / "adapter"), save_embedding_layers=True)
    tokenizer.save_pretrained(folder)

    wide, narrow = (load(hub.fetch(folder), dtype) for dtype in ("float32", "int8"))
    ids = wide.tokenizer("<casual> the file <house>", return_tensors="pt").input_ids
    assert {400, 401} < set(ids[0].tolist())
    with torch.no_grad():
        expected, found, rounded = (e(ids).logits for e in (network, wide.network, narrow.network))
    torch.testing.assert_close(found, expected, atol=1e-3, rtol=1e-3)
    assert (rounded - expected).norm() < 0.25 * expected.norm()
    assert same_weights(sketch(wide), sketch(narrow))
    assert all(len([*Engine(e).complete(naive.requests(2), Greedy())]) == 2 for e in (wide, narrow))


def test_new_tokens_with_no_saved_embeddings_are_the_same_at_each_load(adapter):
    (tokenizer := tiny.tokenizer()).add_tokens(["<casual>"])
    tokenizer.save_pretrained(adapter)
    first, second = (load(hub.fetch(str(adapter))) for _ in range(2))
    assert len(first.head.weight) == 401 and same_weights(sketch(first), sketch(second))


def test_a_pack_knows_its_adapter_loaded_or_as_a_folder(model_folder, adapter, pack_settings):
    network, path = adapted(model_folder), adapter.with_name("a.pack")
    learnt = stylesteer.learn(STYLES, network, tiny.tokenizer(True), statistics=8, **pack_settings)
    learnt.save(path)
    assert rewrite(load_pack(path, adapter)) == rewrite(learnt)
    with pytest.raises(UserError, match="Give that adapter's folder"):
        rewrite(load_pack(path))
    for other in (opened(model_folder), adapted(model_folder, lora_alpha=16)):
        with pytest.raises(UserError, match=r"another model, .* with an adapter"):
            rewrite(load_pack(path, other, tiny.tokenizer(True)))

    stylesteer.learn(STYLES, adapter, statistics=8, **pack_settings).save(path)
    assert rewrite(load_pack(path)) == rewrite(learnt)


def test_an_adapters_revision_and_stamp_follow_its_base(adapter, tmp_path):
    edit(adapter / "adapter_config.json", base_model_name_or_path=str(tmp_path / "base"))
    seen = []
    for seed in (0, 1):
        tiny.save_model(tmp_path / "base", seed=seed)
        seen.append((hub.fetch(str(adapter)).revision, hub.folder_stamp(str(adapter))))
    assert all(first != second for first, second in zip(*seen, strict=True))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"base_model_name_or_path": None}, "names a whole model"),
        ({"base_model_name_or_path": "/no/such/folder"}, "names a base model.*/no/such/folder"),
        ({"r": 3}, "Could not load"),
        ({"target_modules": ["q_proj", "k_proj", "v_proj"]}, "missing adapter keys"),
        ({"target_modules": ["q_proj"]}, "unexpected adapter keys"),
        ({"peft_type": "NEW"}, "PEFT does not know"),
        ({"alora_invocation_tokens": [5]}, "unsupported kind"),
    ],
    ids=str,
)
def test_a_faulty_adapter_is_refused(adapter, changes, message):
    edit(adapter / "adapter_config.json", **changes)
    with pytest.raises(UserError, match=message):
        load(hub.fetch(str(adapter)))


def test_an_adapter_with_no_weights_is_refused(adapter):
    (adapter / "adapter_model.safetensors").unlink()
    with pytest.raises(UserError, match="lacks its weights"):
        load(hub.fetch(str(adapter)))


def test_an_adapter_that_adds_tokens_to_the_prompt_is_not_ignored(model_folder):
    config = peft.PromptTuningConfig(task_type="CAUSAL_LM", num_virtual_tokens=2)
    with pytest.raises(UserError, match=r"unsupported kind \(PROMPT_TUNING\)"):
        stylesteer.learn(
            STYLES, peft.get_peft_model(opened(model_folder), config), tiny.tokenizer()
        )


def test_a_change_to_any_one_weight_is_noticed():
    model = tiny.model("gpt2")
    before = sketch(model)
    for name, parameter in model.network.named_parameters():
        weights = parameter.data.view(-1)
        old, weights[-2] = float(weights[-2]), weights[-2] + 0.02
        assert not same_weights(before, sketch(model)), name
        weights[-2] = old
    assert same_weights(before, sketch(model))


@pytest.mark.parametrize("stored", [torch.float32, torch.bfloat16, torch.float16], ids=str)
def test_the_same_weights_pass_in_every_precision(stored):
    sketches = []
    for dtype in (torch.float32, torch.bfloat16, torch.float16):
        model, other = tiny.model(), tiny.model()
        for each in (model, other):
            each.network.to(stored).to(dtype)
        other.blocks[1].self_attn.q_proj.weight.data *= 1.05
        sketches.append(sketch(model))
        assert all(same_weights(a, b) for a in sketches for b in sketches)
        assert not any(same_weights(each, sketch(other)) for each in sketches)
    assert same_weights(sketches[0], sketch(tiny.model()))


def test_a_pack_refuses_other_attention_weights_unless_it_is_too_old(pack_file, model_folder):
    assert rewrite(load_pack(pack_file), dtype="bfloat16")
    given = adapted(model_folder).merge_and_unload(), tiny.tokenizer(True)
    with pytest.raises(UserError, match="learnt with another model"):
        rewrite(load_pack(pack_file, *given))
    assert rewrite(stylesteer.StylePack(replace(Contents.read(pack_file), sketch=None), *given))


class Integers(torch.nn.Module):
    """A linear layer that keeps its weights as quantising libraries do."""

    def __init__(self, linear, name):
        super().__init__()
        self.name, self.in_features = name, linear.in_features
        whole = (linear.weight.data * 64).round().to(torch.int8)
        self.register_buffer(name, whole)
        linear.weight.data = whole / 64

    def forward(self, inputs):
        return inputs @ (getattr(self, self.name) / 64).T


@pytest.mark.parametrize("name", ["weight", "qweight"])
def test_integer_weights_are_steered_as_the_numbers_they_stand_for(name, pack_settings):
    plain, network = tiny.model(), tiny.model().network
    network.lm_head = Integers(plain.head, "weight")
    for block, output in zip(network.model.layers, plain.ffn_outputs, strict=True):
        block.mlp.down_proj = Integers(output, name)
    vector = SteeringVector("ffn", np.full((tiny.LAYERS, tiny.FFN_WIDTH), 0.4, np.float32))
    requests = [replace(each, vector=vector) for each in naive.requests(6, [tiny.mask(1)])]
    engine = Engine(LanguageModel(network, plain.tokenizer, "quantised"))
    assert engine.complete(requests, Greedy()) == Engine(plain).complete(requests, Greedy())
    pack = stylesteer.learn(STYLES, network, plain.tokenizer, statistics=8, **pack_settings)
    assert rewrite(stylesteer.StylePack(pack._contents, network, plain.tokenizer)) == rewrite(pack)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"quant_method": "bitsandbytes", "load_in_4bit": True}, "quantised with bitsandbytes"),
        ({"quant_method": "gptq", "bits": 4}, "quantised with gptq"),
        ({"quant_method": "awq", "bits": 4}, "quantised with awq"),
        ({"quant_method": "exl2"}, r"cannot read \(exl2\)"),
        ({"bits": 4, "group_size": 64}, r"cannot read \(unnamed\)"),
    ],
    ids=str,
)
def test_a_quantised_checkpoint_that_cannot_load_gets_one_line(tmp_path, settings, message):
    edit(Path(tiny.save_model(tmp_path), "config.json"), quantization_config=settings)
    with pytest.raises(UserError, match=message) as error:
        load(hub.fetch(str(tmp_path)))
    assert "\n" not in str(error.value) and "damaged" not in str(error.value)


@pytest.mark.parametrize("find", [hub.fetch, hub.read_config])
def test_a_file_given_as_a_model_is_called_what_it_is(find, model_folder, tmp_path):
    (tmp_path / "small.gguf").write_bytes(b"GGUF")
    for path in (tmp_path / "small.gguf", tmp_path):
        with pytest.raises(UserError, match="is in GGUF"):
            find(str(path))
    with pytest.raises(UserError, match=f"single file.*its folder, {model_folder}"):
        find(f"{model_folder}/model.safetensors")
    with pytest.raises(UserError, match=r"single file.*Give a Hub id"):
        find(shutil.copy(f"{model_folder}/model.safetensors", tmp_path))


def test_a_classifier_whose_tokenizer_is_only_a_sentencepiece_model(tmp_path):
    """As some XLM-RoBERTa checkpoints are."""
    prefix = str(tmp_path / "sentencepiece.bpe")
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(tiny.sentences()), model_prefix=prefix, vocab_size=100, minloglevel=2
    )
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "vocab_size": 110}
    config = transformers.XLMRobertaConfig(**sizes, initializer_range=0.5)
    transformers.XLMRobertaForSequenceClassification(config).save_pretrained(tmp_path)
    classifier = SequenceClassifier(hub.fetch(str(tmp_path)))
    assert len(set(classifier.scores(["the", "you"], lambda logits: logits[:, 0]))) == 2


def test_mps_is_used_where_it_is_there_unless_it_is_declined(model_folder, monkeypatch):
    asked, real = [], language_model.load_pretrained

    def load_pretrained(kind, snapshot, device_map, **options):
        asked.append(device_map)
        return real(kind, snapshot, **options)

    monkeypatch.setattr(language_model, "load_pretrained", load_pretrained)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    for declined in "01":
        monkeypatch.setenv("STYLESTEER_NO_MPS", declined)
        load(hub.fetch(model_folder))
        asked.append(default_device())
    assert asked == ["mps", "mps", None, "cpu"]
