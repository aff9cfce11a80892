"""Each kernel against torch, at sizes that span several blocks and fill none."""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from gpu import small
from interpreter import DEVICE

from stylesteer.engine.backends.cuda import kernels
from stylesteer.engine.backends.cuda.kernels import choice, stream
from stylesteer.engine.backends.cuda.kernels.attention import Attention
from stylesteer.engine.backends.cuda.kernels.choice import Scores
from stylesteer.engine.backends.cuda.kernels.product import Product
from stylesteer.engine.backends.cuda.kernels.table import ENTRY
from stylesteer.engine.rules.layer_contrast import contrast, divergence
from stylesteer.engine.rules.nucleus import uniform

VOCABULARY = 300


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    monkeypatch.setattr(choice, "_BLOCK", 128)
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def normal(*shape, dtype=torch.float32):
    return torch.randn(shape).to(DEVICE, dtype)


def table_of(count, **columns):
    entries = np.zeros(count, ENTRY)
    for name, values in columns.items():
        entries[name] = values
    return torch.from_numpy(entries.view(np.int64).reshape(count, -1)).to(DEVICE)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16], ids=str)
@pytest.mark.parametrize("adapted", [False, True])
def test_a_product_is_right_and_each_row_is_the_same_in_any_batch(dtype, adapted, even_dot):
    layers = [torch.nn.Linear(70, n, bias=n != 5).to(DEVICE, dtype) for n in (70, 5, 33)]
    shapes = {layers[0]: 3, layers[2]: 17} if adapted else {}
    factors = {e: (normal(70, n) / 9, normal(n, e.out_features) / 3) for e, n in shapes.items()}
    inputs, product = normal(530, 70, dtype=dtype), Product(layers, factors)
    expected = [
        e(inputs).float() + (inputs.float() @ factors[e][0] @ factors[e][1] if e in factors else 0)
        for e in layers
    ]
    whole = product(inputs)
    torch.testing.assert_close(whole.float(), torch.cat(expected, 1), rtol=0, atol=0.02)
    for rows in (slice(529, 530), slice(3, 40), slice(100, 170)):
        assert torch.equal(product(inputs[rows].clone()), whole[rows])


def test_the_norm_and_the_gate_steer_each_token_by_its_own_line():
    count, width = 5, 2100
    lines = {
        "gains": [2, 0, 1, 1, 0],
        "stream_vector": [0, 1, 2, 0, 1],
        "ffn_vector": [1] * 4 + [2],
    }
    table, gains, vectors = table_of(count, **lines), normal(3, width), normal(3, width + 16)
    norm = SimpleNamespace(weight=normal(width), variance_epsilon=0.1)
    first, second = normal(count, width), normal(count, width)
    total, normed = stream.add_norm(norm, first, second, 0.5, table, vectors)
    torch.testing.assert_close(total, first + second / 2 + vectors[lines["stream_vector"], :width])
    torch.testing.assert_close(normed, torch.rms_norm(total, [width], norm.weight, 0.1))
    gated = torch.nn.functional.silu(first) * second + vectors[lines["ffn_vector"], :width]
    found = stream.gate(torch.cat([first, second], 1), table, gains, vectors)
    torch.testing.assert_close(found, gated * gains[lines["gains"]])


def test_in_16_bits_the_norm_rounds_as_the_models_own():
    norm, hidden = small.llama(torch.float16).norm, normal(9, small.WIDTH, dtype=torch.float16)
    assert (stream.add_norm(norm, hidden)[1] == norm(hidden)).float().mean() > 0.98


@pytest.mark.parametrize("window", [None, 35])
def test_attention_reaches_places_beyond_32_bits(window):
    """The cache's pages are never touched, but for the few that are used."""
    count, size, far = 70, 24, 2**31 // 24 + 5
    cache = torch.empty(far + 2 * count, 1, size, dtype=torch.float16, device=DEVICE)
    keys, values, at = cache[:-count], cache[count:], np.arange(count)
    qkv = normal(count, 5, size, dtype=torch.float16)
    keys[far:, 0], values[far:, 0] = qkv[:, 3], qkv[:, 4]
    keys[-1] = values[-1] = torch.nan  # The kernel must store the last token's.
    table = table_of(1, position=count - 1, place=far + count - 1, output=far)
    attend = Attention(keys, values, torch.full([count], 0.3, device=DEVICE), None, None, window)
    seen = qkv[at[-(window or count) :]].float()
    expected = (qkv[-1, :3].float() @ seen[:, 3].T * 0.3).softmax(-1) @ seen[:, 4]
    found = attend(qkv[-1:].flatten(1).clone(), table).float().view(3, size)
    torch.testing.assert_close(found, expected, rtol=0, atol=5e-3)


def logits_and_marks(rows, depth):
    """Halves, so that many tie, as they do in 16 bits."""
    logits, marked = (normal(rows, depth, VOCABULARY) * 4).round() / 2, normal(rows, VOCABULARY) > 0

    def penalised(scores):
        return scores.where(~marked, torch.where(scores < 0, scores * 2, scores / 2))

    return logits, marked.to(torch.int8), penalised


def test_greedy_takes_the_first_of_the_best():
    logits, marks, penalised = logits_and_marks(8, 1)
    logits[:4] -= 20  # The last block's padding must not win.
    assert torch.equal(Scores(logits, 2.0, marks, 2.0).best(), penalised(logits[:, 0]).argmax(-1))


@pytest.mark.parametrize("true_jsd", [False, True])
def test_layer_contrast_follows_the_rule(true_jsd):
    (_, marks, penalised), logits = logits_and_marks(6, 4), normal(6, 4, VOCABULARY) * 6
    final, early = (logits / 2).log_softmax(-1).split([1, 3], 1)
    chosen = early[range(6), divergence(final, early, true_jsd).argmax(-1)]
    expected = penalised(contrast(final[:, 0], chosen, 0.01)).argmax(-1)
    assert torch.equal(Scores(logits, 2.0, marks, 2.0).best(0.01, true_jsd), expected)


@pytest.mark.parametrize("share", [0.01, 0.5, 1])
def test_a_draw_is_the_winner_of_the_race_within_the_nucleus(share):
    logits, marks, penalised = logits_and_marks(6, 1)
    keys = torch.tensor([[seed, 3] for seed in (0, 1, 2, 3, 2**40, 2**63 - 1)])
    top, tokens = (penalised(logits[:, 0]) / 0.7).softmax(-1).sort(descending=True, stable=True)
    speeds = top / -uniform(keys.to(DEVICE), tokens).log()
    winners = speeds.masked_fill(top.cumsum(-1) - top >= share, -1).argmax(-1)
    table = table_of(6, seed=keys[:, 0], position=10, body_end=7)
    found = Scores(logits, 1.0, marks, 2.0).drawn(table, 0.7, share)
    assert torch.equal(found, tokens[range(6), winners])


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("flaw", [torch.nan, torch.inf, -torch.inf])
def test_a_row_with_a_flaw_gets_no_token(flaw):
    logits = normal(3, 2, VOCABULARY)
    logits[0, 0, 200] = logits[1, 1, 200] = flaw
    final = Scores(logits[:, :1].contiguous(), 1.0, None, 1.0)
    for tokens in (final.best(), final.drawn(table_of(3), 1, 0.9)):
        assert (tokens == -1).tolist() == [True, False, False]
    assert (Scores(logits, 1.0, None, 1.0).best(0.1) == -1).tolist() == [True, True, False]


@pytest.mark.slow
def test_every_kernel_compiles_for_ampere_and_hopper(tmp_path):
    command = [sys.executable, Path(__file__).with_name("compile_kernels.py"), "80", "90"]
    variables = os.environ | {"TRITON_INTERPRET": "0", "TRITON_CACHE_DIR": str(tmp_path)}
    compiled = json.loads(subprocess.check_output(command, env=variables))
    sources = "".join(each.read_text() for each in Path(kernels.__file__).parent.glob("*.py"))
    launched = {line.split("[")[0].strip() for line in sources.splitlines() if "[" in line}
    launched = {name for name in launched if f"def {name}(" in sources}
    assert len(launched) == 10
    # Consumer cards run the code of sm_80, and have less shared memory than an A100.
    for capability, instruction, room in [("80", "mma", 99 << 10), ("90", "wgmma", 227 << 10)]:
        assert {each["name"] for each in compiled[capability]} == launched
        for each in compiled[capability]:
            assert each["shared"] <= room and each["spilled"] <= 64, each
            if each["name"] == "_product" and not each["float32"]:
                assert each["products"] == [instruction] and each["prefetches"], each
