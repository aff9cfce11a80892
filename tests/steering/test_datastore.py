import os

import faiss
import numpy as np
import pytest
import tiny
import torch
from engine import naive

from stylesteer.base.errors import UserError
from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Request
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.knnlm.evaluation import document_scores, recall
from stylesteer.steering.datastore import index
from stylesteer.steering.datastore import store as stores
from stylesteer.steering.datastore.build import build, read_texts
from stylesteer.steering.datastore.interpolation import Retrieval
from stylesteer.steering.datastore.settings import ANSWER_FRAME, RetrievalSettings, Search
from stylesteer.steering.datastore.states import TokenStates, read, windows
from stylesteer.steering.datastore.store import Datastore, writing
from stylesteer.steering.datastore.unnamed import UnnamedFolder

MODEL = {"name": "tiny", "revision": "1"}
TEXTS = tiny.sentences()[:12]


def store_of(folder, keys, values, **search):
    zeros = torch.zeros(len(keys))
    with writing(folder, MODEL, Search(**search)) as writer:
        writer.add(TokenStates(keys, keys, torch.as_tensor(values), zeros, zeros, zeros.bool()))
    return Datastore(folder, MODEL)


def retrieval(store, **settings):
    return Retrieval.of(store, RetrievalSettings.model_validate(settings))


def keys_and_logits(model, ids):
    """On transformers' own forward pass."""
    seen = []
    with model.blocks[-1].mlp.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0])):
        logits = naive.forward(model, ids).logits[0]
    return seen[0][0], logits


def brute_force(keys, values, query, logits, weight, temperature, k):
    distances = ((np.asarray(keys, np.float64) - query.numpy()) ** 2).sum(1)
    retrieved = np.zeros(len(logits))
    for place in np.argsort(distances)[:k]:
        retrieved[values[place]] += np.exp((distances.min() - distances[place]) / temperature)
    return weight * retrieved / retrieved.sum() + (1 - weight) * logits.double().softmax(-1).numpy()


@pytest.mark.parametrize("family", tiny.CONFIGS)
def test_a_key_is_the_last_ffns_input_and_its_value_the_next_token(family, tmp_path):
    model = tiny.model(family)
    store, _ = build(model, MODEL, TEXTS[:1], TEXTS[1:2], Search(), tmp_path / "s")
    ids = model.tokenizer.encode(TEXTS[0])
    assert store.values.tolist() == [*ids[2:], model.tokenizer.eos_token_id]
    assert store.keys.dtype == np.float16
    keys = keys_and_logits(model, ids)[0][1:]
    if family in ("olmo2", "olmo3"):  # They have no norm of their own there.
        keys = keys / keys.square().mean(-1, keepdim=True).sqrt()
    assert np.allclose(store.keys, keys, atol=0.01)


def test_a_framed_store_starts_at_the_answer_and_ends_it_with_its_quote(tmp_path):
    model = tiny.model()
    store, tuned = build(model, MODEL, TEXTS[:1], [], Search(), tmp_path / "s", ANSWER_FRAME)
    assert model.tokenizer.decode(store.values.tolist()) == f'{TEXTS[0]}"'
    query = keys_and_logits(model, model.tokenizer.encode(ANSWER_FRAME[0]))[0][-1]
    assert np.allclose(store.keys[0], query, atol=0.01)
    # One text has nothing to be tuned on, and must not end up with lambda 0.
    assert (tuned, store.header["retrieval"]["lambda"]) == (None, 0.25)


def test_a_long_document_is_read_in_windows_that_lose_no_token():
    model, text = tiny.model(), " ".join(TEXTS)
    passes = list(read(model, windows(model, [(text, 0)], 16)))
    targets, first = (
        torch.cat([r.targets for r in passes]),
        torch.cat([r.first for r in passes]),
    )
    assert first.nonzero()[:, 0].tolist() == list(range(0, len(targets), 16))
    assert targets.tolist() == [*model.tokenizer.encode(text)[1:], model.tokenizer.eos_token_id]


@pytest.mark.parametrize(("count", "k"), [(200, 8), (5, 1024)], ids=["many keys", "fewer than k"])
def test_interpolation_equals_brute_force_with_ids_above_32767(tmp_path, count, k):
    torch.manual_seed(0)
    keys, values = torch.randn(count, 8).half(), torch.randint(69_990, 70_000, [count]).tolist()
    queries, logits = torch.randn(3, 8), torch.randn(3, 70_000)
    store = store_of(tmp_path / "s", keys, values, neighbours=k)
    mixed = retrieval(store, **{"lambda": 0.3, "T": 2}).mix(logits, queries).softmax(-1)
    for row in range(3):
        expected = brute_force(keys, values, queries[row], logits[row], 0.3, 2, k)
        assert np.allclose(mixed[row], expected, rtol=1e-3, atol=0)


def test_decoding_equals_brute_force_with_masks_and_is_plain_at_lambda_0(tmp_path):
    model = tiny.model()
    store, _ = build(model, MODEL, TEXTS, [], Search(neighbours=16), tmp_path / "s")
    plain = naive.requests(masks=(None, tiny.mask(1)))

    def ours(weight):
        mixing = retrieval(store, **{"lambda": weight, "T": 5})
        requests = [Request(**vars(each) | {"retrieval": mixing}) for each in plain]
        return naive.tokens(Engine(model).complete(requests, Greedy()))

    def score(masked, ids):
        keys, logits = keys_and_logits(masked, ids)
        return torch.tensor(brute_force(store.keys, store.values, keys[-1], logits[-1], 0.6, 5, 16))

    assert ours(0) == [naive.decode(model, each) for each in plain] != ours(0.6)
    assert ours(0.6) == [naive.decode(model, each, score) for each in plain]


def test_a_documents_loss_equals_brute_force(tmp_path):
    model = tiny.model()
    store, tuned = build(model, MODEL, TEXTS[1:], TEXTS[:1], Search(neighbours=16), tmp_path / "s")
    ids = model.tokenizer.encode(TEXTS[0])
    steps = zip(*keys_and_logits(model, ids), [*ids[1:], model.tokenizer.eos_token_id], strict=True)
    settings = (tuned.weight, tuned.temperature, 16)
    _, logits, token = next(steps)  # which the model predicts alone
    loss = -float(logits.log_softmax(-1)[token])
    loss -= sum(np.log(brute_force(store.keys, store.values, *s, *settings)[t]) for *s, t in steps)
    scores = document_scores(model, read_texts(model, TEXTS[:1]), {"s": store}).set_index("store")
    assert scores.loc["s", "loss"] == pytest.approx(loss, rel=1e-4)
    assert np.exp(loss / len(ids)) == pytest.approx(tuned.perplexity, rel=1e-3)
    assert tuned.perplexity < tuned.plain_perplexity


def test_in_tuning_a_text_does_not_find_itself(tmp_path):
    _, apart = build(tiny.model(), MODEL, TEXTS * 2, [], Search(), tmp_path / "a")
    _, leaked = build(tiny.model(), MODEL, TEXTS, TEXTS, Search(), tmp_path / "b")
    assert leaked.perplexity < 2 < 20 < apart.perplexity


def test_an_index_finds_the_neighbours_and_masks_those_that_it_lacks(tmp_path):
    torch.manual_seed(0)
    keys = torch.randn(4000, 16).half()
    store = store_of(tmp_path / "s", keys, range(4000), exact_below=1000, neighbours=8)
    queries = keys[:20].float() + 0.01
    assert isinstance(faiss.read_index(str(tmp_path / "s/index.faiss")), faiss.IndexIVFPQ)
    assert recall(store, queries) > 0.8
    found = store.search(queries, 2048)
    assert found.ids[:, 0].tolist() == list(range(20))
    assert found.distances[:, 0].tolist() == pytest.approx([16e-4] * 20, rel=1e-3)
    assert (found.ids < 0).any()
    assert found.distances[found.ids < 0].isinf().all()


def test_the_papers_width_gets_quantizers_that_a_gpu_allows():
    assert [index.quantizers(width) for width in (1120, 1024, 768)] == [56, 64, 64]


def test_a_store_refuses_another_model_and_damage(tmp_path):
    store_of(tmp_path / "s", torch.randn(9, 4), range(9))
    with pytest.raises(UserError, match=r"built with tiny \(1\), not with other"):
        Datastore(tmp_path / "s", {"name": "other", "revision": "2"})
    for damaged in (bytes(36), bytes(5)):
        (tmp_path / "s/values.bin").write_bytes(damaged)
        with pytest.raises(UserError, match=r"values\.bin is missing or damaged"):
            Datastore(tmp_path / "s", MODEL)


@pytest.mark.parametrize("name", ["keys.bin", "values.bin", "index.faiss"])
def test_a_large_store_is_read_through_only_after_it_has_changed(tmp_path, monkeypatch, name):
    monkeypatch.setattr(stores, "_CHECKED_BYTES", 0)
    store_of(tmp_path / "s", torch.randn(1000, 4), range(1000), exact_below=1000)
    read, crc32 = [], stores.crc32
    monkeypatch.setattr(stores, "crc32", lambda file: read.append(file) or crc32(file))
    Datastore(tmp_path / "s", MODEL)
    assert not read

    whole, before = (path := tmp_path / "s" / name).read_bytes(), path.stat()
    path.write_bytes(whole[:200] + bytes(200) + whole[400:])
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(UserError, match=f"{name} is missing or damaged"):
        Datastore(tmp_path / "s", MODEL)
    path.write_bytes(whole)
    assert Datastore(tmp_path / "s", MODEL).values.tolist() == [*range(1000)]


@pytest.mark.parametrize("exact_below", [1000, 1001])
def test_a_store_with_no_name_equals_one_in_a_folder(tmp_path, exact_below):
    keys = torch.randn(1000, 4)
    named, unnamed = (
        store_of(folder, keys, range(1000), exact_below=exact_below)
        for folder in (tmp_path / "s", UnnamedFolder("s"))
    )
    assert (named.digest, named.indexed) == (unnamed.digest, exact_below == 1000)
    assert named.search(keys[:5], 3).ids.tolist() == unnamed.search(keys[:5], 3).ids.tolist()
