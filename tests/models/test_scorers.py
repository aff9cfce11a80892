"""The shortcuts of encoders and classifiers give what the libraries themselves give."""

import json
import sys

import numpy as np
import pytest
import tiny
import torch
import transformers
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import StaticEmbedding

from stylesteer.models.batching import in_batches
from stylesteer.models.classifier import SequenceClassifier
from stylesteer.models.encoder import Encoder, shared_encoder
from stylesteer.models.hub import fetch

TEXTS = [*tiny.sentences()[:5], "", " Spaced  OUT ", "A </s> within", "Far too long. " * 30]
SIZES = {"hidden_size": 16, "intermediate_size": 8, "num_hidden_layers": 2}
SIZES |= {"num_attention_heads": 2, "vocab_size": tiny.VOCABULARY, "initializer_range": 0.3}
DEBERTA = {"relative_attention": True, "pos_att_type": ["p2c", "c2p"]}
MEAN = {"word_embedding_dimension": 16, "pooling_mode_mean_tokens": True}


def saved(folder, kind, family, **settings):
    torch.manual_seed(0)
    network = kind.from_config(transformers.AutoConfig.for_model(family, **SIZES, **settings))
    network.save_pretrained(folder)
    tiny.tokenizer().save_pretrained(folder)
    return network.eval()


def sentence_encoder(folder, family="bert", changes=None, modules=("Pooling", "Normalize")):
    """In the layout that the encoders on the Hub have."""
    saved(folder, transformers.AutoModel, family)
    paths = {"Transformer": ""} | {name: f"{n}_{name}" for n, name in enumerate(modules, 1)}
    listed = [
        {"idx": n, "name": str(n), "path": path, "type": f"sentence_transformers.models.{name}"}
        for n, (name, path) in enumerate(paths.items())
    ]
    files = {"modules": listed, "1_Pooling/config": MEAN}
    files["sentence_bert_config"] = {"max_seq_length": 40, "do_lower_case": False}
    for path in paths.values():
        (folder / path).mkdir(exist_ok=True)
    for name, content in (files | (changes or {})).items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    return str(folder)


def reference(folder):
    return SentenceTransformer(folder, device="cpu").encode(TEXTS, normalize_embeddings=True)


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize("family", ["bert", "mpnet", "roberta", "xlm-roberta"])
def test_a_mean_of_bert_needs_no_sentence_transformers(family, listed, tmp_path, monkeypatch):
    if listed:
        sentence_encoder(tmp_path, family)
    else:
        saved(tmp_path, transformers.AutoModelForMaskedLM, family)
    snapshot, expected = fetch(str(tmp_path)), reference(str(tmp_path))
    with monkeypatch.context() as patch:
        patch.setattr("stylesteer.models.encoder._is_mean_of_bert", lambda folder: False)
        layer_means = Encoder(snapshot).layer_means(TEXTS)
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    encoder = Encoder(snapshot)
    np.testing.assert_allclose(encoder.embed(TEXTS), expected, atol=1e-5)
    np.testing.assert_allclose(encoder.layer_means(TEXTS), layer_means, atol=1e-5)


@pytest.mark.parametrize(
    "changes",
    [
        {"1_Pooling/config": MEAN | {"pooling_mode_max_tokens": True}},
        {"1_Pooling/config": {"embedding_dimension": 16, "pooling_mode": "cls"}},
        {"sentence_bert_config": {"max_seq_length": 40, "do_lower_case": True}},
        {"config_sentence_transformers": {"prompts": {"a": "Say: "}, "default_prompt_name": "a"}},
        {"config_sentence_transformers": {"truncate_dim": 8}},
    ],
    ids=str,
)
def test_an_encoders_own_settings_are_followed(changes, tmp_path):
    folder = sentence_encoder(tmp_path, changes=changes)
    np.testing.assert_allclose(Encoder(fetch(folder)).embed(TEXTS), reference(folder), atol=1e-5)


def test_an_encoders_further_layers_are_run(tmp_path):
    dense = {"2_Dense/config": {"in_features": 16, "out_features": 4}}
    folder = sentence_encoder(tmp_path, changes=dense, modules=("Pooling", "Dense"))
    weights = {"linear.weight": torch.randn(4, 16), "linear.bias": torch.randn(4)}
    torch.save(weights, tmp_path / "2_Dense/pytorch_model.bin")
    np.testing.assert_allclose(Encoder(fetch(folder)).embed(TEXTS), reference(folder), atol=1e-5)


def test_a_static_embedding_in_float16_computes_in_float32(tmp_path):
    weights = torch.randn(tiny.VOCABULARY, 8).half()
    static = StaticEmbedding(tiny.tokenizer(), embedding_weights=weights)
    model = SentenceTransformer(modules=[static], device="cpu")
    model.save(str(tmp_path), create_model_card=False)
    expected = model.float().encode(TEXTS, normalize_embeddings=True)
    np.testing.assert_allclose(Encoder(fetch(str(tmp_path))).embed(TEXTS), expected, atol=1e-6)


def test_an_encoder_in_use_is_not_loaded_again(encoder_folder, selector_folder):
    encoder = shared_encoder(fetch(encoder_folder))
    assert shared_encoder(fetch(encoder_folder)) is encoder
    assert shared_encoder(fetch(selector_folder)) is not encoder


@pytest.mark.parametrize(
    ("family", "settings"),
    [
        ("bert", {}),
        ("roberta", {}),
        ("xlm-roberta", {}),
        ("deberta-v2", {}),
        ("deberta-v2", DEBERTA | {"max_relative_positions": 64, "conv_kernel_size": 3}),
        ("deberta-v2", DEBERTA | {"position_buckets": 64, "share_att_key": True}),
    ],
    ids=str,
)
def test_a_classifier_gives_the_logits_of_transformers(family, settings, tmp_path):
    settings = settings | ({"pooler_hidden_size": 16} if family == "deberta-v2" else {})
    network = saved(tmp_path, transformers.AutoModelForSequenceClassification, family, **settings)
    inputs = (tiny.tokenizer()(e, split_special_tokens=True, return_tensors="pt") for e in TEXTS)
    expected = [network(**each).logits[0, 0].item() for each in inputs]
    found = SequenceClassifier(fetch(str(tmp_path))).scores(TEXTS, lambda logits: logits[:, 0])
    np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("stored", [torch.float16, torch.bfloat16], ids=str)
@pytest.mark.parametrize("pooling", ["mean_tokens", "cls_token", None])
def test_float32_is_float32_however_a_scorer_is_stored(pooling, stored, tmp_path):
    kind = transformers.AutoModel if pooling else transformers.AutoModelForSequenceClassification
    settings = {"word_embedding_dimension": 16, f"pooling_mode_{pooling}": True}
    folder = sentence_encoder(tmp_path, changes={"1_Pooling/config": settings})
    network, found = saved(tmp_path, kind, "bert"), []
    for dtype in (stored, torch.float32):
        network.to(dtype).save_pretrained(folder)
        if pooling:
            found.append(Encoder(fetch(folder)).embed(TEXTS))
        else:
            found.append(SequenceClassifier(fetch(folder)).scores(TEXTS, lambda e: e[:, 0]))
    np.testing.assert_allclose(*found, atol=1e-6)


@pytest.mark.parametrize(
    ("family", "room"),
    [("bert", 20), ("electra", 20), ("roberta", 18), ("xlm-roberta", 18), ("mpnet", 18)],
)
def test_a_text_is_cut_to_the_positions_that_a_scorer_has(family, room, tmp_path):
    def cut(network):
        options = {"truncation": True, "max_length": room, "return_tensors": "pt"}
        return network(**tiny.tokenizer()(TEXTS[-1:], **options))[0][0].detach()

    kind, few = transformers.AutoModelForSequenceClassification, {"max_position_embeddings": 20}
    expected = cut(saved(tmp_path, kind, family, **few))
    found = SequenceClassifier(fetch(str(tmp_path))).scores(TEXTS[-1:], lambda logits: logits)
    np.testing.assert_allclose(found[0], expected, atol=1e-5)

    for pooling in ("mean_tokens", "cls_token"):
        settings = {"word_embedding_dimension": 16, f"pooling_mode_{pooling}": True}
        folder = sentence_encoder(tmp_path, family, {"1_Pooling/config": settings})
        states = cut(saved(tmp_path, transformers.AutoModel, family, **few))
        expected = states[0] if pooling == "cls_token" else states.mean(0)
        [found] = Encoder(fetch(folder)).embed(TEXTS[-1:])
        np.testing.assert_allclose(found, expected / expected.norm(), atol=1e-5)


def test_on_a_cpu_short_texts_are_not_padded_to_a_long_one(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    texts, batches = ["long " * 50, "bb", "a", "bb"], []

    def score(batch):
        batches.append(batch)
        return torch.tensor([len(text) for text in batch])

    assert in_batches(score, texts).tolist() == [250, 2, 1, 2]
    assert batches == [["a", "bb"], texts[:1]]
