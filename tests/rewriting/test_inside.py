"""A pack's neurons, against the model's own weights and activations."""

import json

import numpy as np
import pytest
import torch
from cli.command import stylesteer as command

import stylesteer
from stylesteer import load_pack


@pytest.fixture(scope="module")
def pack(pack_file):
    return load_pack(pack_file)


def test_the_list_and_the_stored_masks_have_the_same_neurons(pack, pack_file, tmp_path):
    printed = command("neurons", pack_file, "--json", "--masks", tmp_path / "masks")
    listed, masks = (
        [*map(json.loads, printed.splitlines())],
        stylesteer.load_masks(tmp_path / "masks"),
    )
    np.testing.assert_equal(masks, load_pack(pack_file, "no/such/model").masks())
    for style, mask in masks.items():
        own = [[each["layer"], each["index"]] for each in listed if each["style"] == style]
        assert sorted(own) == np.argwhere(mask).tolist() != []
    assert listed == pack.neurons()
    assert command("neurons", pack_file, "--top", 1).count("Layer ") == 2


def test_a_neurons_figures_tokens_and_words_are_the_models(pack):
    neuron, model = pack.neurons()[0], pack._open_as_saved().language
    layer, index, styles = neuron["layer"], neuron["index"], pack._contents.style_model
    statistics = styles.arrays["statistics", 0]
    assert neuron["mean"]["casual"] == pytest.approx(statistics["mean"][layer, index], abs=1e-4)

    column = model.ffn_outputs[layer].weight[:, index] * np.sign(statistics["ffn"][0, layer, index])
    logits = model.head.weight @ (model.norm.weight * column)
    assert neuron["promotes"] == [
        model.tokenizer.decode([e]) for e in logits.topk(6).indices.tolist()
    ]

    peaks = []
    note = model.activations[layer].register_forward_hook(
        lambda module, inputs, output: peaks.append(output[0, 1:, index].max().item())
    )
    with note, torch.no_grad():
        for text in (texts := [text for own in styles.examples for text in own]):
            ids = model.tokenizer.encode(text, add_special_tokens=False)
            model.network(torch.tensor([[model.start_id, *ids]]))
    first = neuron["contexts"][0]
    assert first["activation"] == pytest.approx(max(peaks), abs=0.01)
    assert (first["before"] + first["word"]).lstrip("…") in texts[np.argmax(peaks)]


def test_a_styles_own_sentences_excite_its_neurons_more(pack):
    def level(texts):
        words = (word for text in texts[:20] for word in pack._inside().excitation(text))
        return np.mean([word["styles"]["casual"]["level"] for word in words])

    casual, formal = map(level, pack._contents.style_model.examples)
    assert casual == pytest.approx(1, abs=0.4) and formal == pytest.approx(0, abs=0.4)


def test_a_pack_without_examples_has_no_contexts(pack, tmp_path):
    pack.save(tmp_path / "shared.pack", examples=False)
    expected = [each | {"contexts": []} for each in pack.neurons()]
    assert load_pack(tmp_path / "shared.pack").neurons() == expected != pack.neurons()
