"""Masks with a scale, against models whose weights were really scaled."""

import hashlib
from dataclasses import replace

import numpy as np
import pytest
import tiny
import torch
from engine import naive

from stylesteer.engine import loop
from stylesteer.engine.batch import Batch
from stylesteer.engine.interventions import Mask
from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Request
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.rules.layer_contrast import LayerContrast, most_masked
from stylesteer.engine.rules.model_contrast import ModelContrast
from stylesteer.engine.sharing import with_shared_starts
from stylesteer.models import kernels
from stylesteer.models.families import FAMILIES
from stylesteer.models.hub import fetch
from stylesteer.models.language_model import load

NEURONS = tiny.mask(1).neurons
ANY = np.random.default_rng(0).uniform(-1, 3, NEURONS.shape)
# The same neurons in each, so that only the scale tells them apart.
MASKS = [None, *(Mask(NEURONS, scale) for scale in (0, 2.5, -1, ANY))]


def run(model, requests, rule=None):
    return naive.tokens(Engine(model, 6).complete(requests, rule or Greedy()))


def test_gains_are_the_scale_inside_the_mask_and_one_outside():
    neurons = np.array([[True, False, True]])
    assert Mask(neurons).gains.tolist() == [[0, 1, 0]]
    assert Mask(neurons, -2).gains.tolist() == [[-2, 1, -2]]
    gains = Mask(neurons, np.array([[0.5, 7, 3]])).gains
    assert (gains.tolist(), gains.dtype) == ([[0.5, 1, 3]], np.float32)


def test_masks_are_equal_when_their_gains_are():
    assert len(set(MASKS)) == len(MASKS)
    assert Mask(NEURONS, 2.5) == Mask(np.ones_like(NEURONS), np.where(NEURONS, 2.5, 1))
    assert Mask(NEURONS, 1) == Mask(np.zeros_like(NEURONS)) and not Mask(NEURONS, 1).size


@pytest.mark.parametrize("scale", [0, -0.0, np.where(NEURONS, 0, ANY)])
def test_neurons_that_are_switched_off_keep_the_digest_of_saved_completions(scale):
    places = np.flatnonzero(NEURONS).astype("<i8")
    assert Mask(NEURONS, scale).digest == hashlib.sha256(places.tobytes()).hexdigest()


@pytest.mark.parametrize(
    ("scale", "message"),
    [
        (np.nan, "finite"),
        (1e39, "finite"),
        (np.where(NEURONS, np.inf, 1), "finite"),
        (ANY[0], r"shape \(4, 48\), not \(48,\)"),
        ("2", "numbers, not '2'"),
        (None, "numbers, not None"),
        (NEURONS, "numbers, not bool"),
    ],
)
def test_bad_gains_are_refused(scale, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Mask(NEURONS, scale)


@pytest.mark.parametrize("family", FAMILIES)
def test_each_row_equals_a_model_with_its_weights_scaled(family):
    model, requests = tiny.model(family), naive.requests(10, MASKS, max_new_tokens=4)
    assert run(model, requests) == [naive.decode(model, each) for each in requests]


def test_scales_share_no_prompt_start_and_drafts_change_nothing(monkeypatch):
    model, start = tiny.model(), tuple(range(10, 50))
    requests = [
        replace(each, prompt=start + each.prompt, shared=0) for each in naive.requests(10, MASKS)
    ]
    requests = with_shared_starts(requests)
    assert all(each.shared for each in requests)
    expected = [naive.decode(model, each) for each in requests]

    def guess(row):
        return tuple(expected[row.index][len(row.tokens) : -1][:3])

    monkeypatch.setattr(loop, "drafts", lambda rows, room: [*map(guess, rows)])
    assert run(model, requests) == expected


def test_layer_contrast_takes_the_layers_whose_neurons_are_scaled():
    model, mask = tiny.model(), Mask(np.ones_like(NEURONS), np.where(NEURONS, ANY, 1))
    rule = LayerContrast(layers=tuple(sorted({*most_masked(Mask(NEURONS), tiny.LAYERS)})))
    expected = run(naive.with_columns_scaled(model, mask), naive.requests(), rule)
    assert run(model, naive.requests(masks=[mask]), LayerContrast(layers="masked")) == expected


def test_model_contrast_sets_the_scaled_model_against_the_plain_one():
    plain, requests = tiny.model(), naive.requests(8, MASKS[1:])

    def score(scaled, ids):
        p, q = (naive.greedy(each, ids).softmax(-1) for each in (scaled, plain))
        return (p / q).log().masked_fill(p < 0.1 * p.max(), -torch.inf)

    expected = [naive.decode(plain, each, score) for each in requests]
    assert run(plain, requests, ModelContrast()) == expected


@pytest.mark.parametrize("dtype", ["bfloat16", "float16", "int8", "int8 without kernels"])
def test_every_number_format_scales_each_row(tmp_path, monkeypatch, dtype):
    if dtype.endswith("kernels"):
        monkeypatch.setattr(kernels, "available", lambda: False)
    snapshot = fetch(tiny.save_model(tmp_path))
    narrow, wide = load(snapshot, dtype.split()[0]), load(snapshot, "float32")
    prompt = tuple(range(10, 22))
    requests = [Request(prompt, shared=4, mask=each) for each in MASKS]
    with torch.inference_mode():
        batch = Batch(narrow, len(MASKS), len(prompt), 4, len(MASKS))
        found = narrow.head(batch.add(requests)[:, 0]).float()
    scaled = (naive.with_columns_scaled(wide, each) for each in MASKS)
    distances = torch.cdist(found, torch.stack([naive.greedy(each, prompt) for each in scaled]))
    others = distances[~torch.eye(len(MASKS), dtype=bool)]
    assert distances.diagonal().max() < others.min() / 3
