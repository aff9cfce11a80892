"""What is asked of the Hub, with a whole copy of a model in the cache and with part of one."""

import json
import shutil
from pathlib import Path

import huggingface_hub
import pytest
import tiny
import transformers
from cli.command import stylesteer
from faults.mock_hub import serving
from huggingface_hub import constants

from stylesteer.base import retrying
from stylesteer.base.errors import UserError
from stylesteer.models.classifier import SequenceClassifier
from stylesteer.models.encoder import Encoder
from stylesteer.models.hub import fetch, read_config
from stylesteer.packs.models import find_checker
from stylesteer.rewriting.checks.reasons import DEFAULT_CHECKER

MODEL = "maker/model"


@pytest.fixture
def hub(tmp_path, monkeypatch, model_folder):
    with serving() as hub:
        hub.models[MODEL] = shutil.copytree(model_folder, tmp_path / "served")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        template = hub.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", hub.url)
        monkeypatch.setattr(huggingface_hub.hf_api.api, "endpoint", hub.url)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
        monkeypatch.setattr(retrying, "PAUSES", (0, 0, 0))
        monkeypatch.setattr("time.sleep", lambda seconds: None)  # the client's own pauses
        yield hub


def forget_listings():
    """As if an earlier release or another program had filled the cache."""
    shutil.rmtree(constants.HF_ASSETS_CACHE)


def names(folder):
    return {str(e.relative_to(folder)) for e in Path(folder).rglob("*") if e.is_file()}


def add_pooling(folder):
    kinds = {"": "Transformer", "1_Pooling": "Pooling", "2_Normalize": "Normalize"}
    modules = [
        {"idx": n, "name": str(n), "path": path, "type": f"sentence_transformers.models.{kind}"}
        for n, (path, kind) in enumerate(kinds.items())
    ]
    (folder / "modules.json").write_text(json.dumps(modules))
    (folder / "1_Pooling").mkdir()
    pooling = {"word_embedding_dimension": 32, "pooling_mode_cls_token": True}
    (folder / "1_Pooling/config.json").write_text(json.dumps(pooling))


@pytest.mark.parametrize("listed", [True, False])
def test_with_every_model_cached_no_command_asks_the_hub(hub, pack_settings, tmp_path, listed):
    for role, folder in pack_settings.items():
        hub.models[f"maker/{role}"] = shutil.copytree(folder, tmp_path / role)
    add_pooling(hub.models["maker/selector"])
    snapshots = [fetch(name) for name in hub.models]
    if not listed:
        forget_listings()
    hub.requests.clear()

    pack, files = tmp_path / "a.pack", [tmp_path / "a.txt", tmp_path / "b.txt"]
    for side, file in enumerate(files):
        file.write_text("\n".join(tiny.sentences(side=side)[:24]), "utf-8")
    options = [f"--style={file.stem}={file}" for file in files]
    options += [f"--set={role}=maker/{role}" for role in pack_settings]
    stylesteer("learn", *options, "--model", MODEL, "--out", pack)
    stylesteer("rewrite", pack, "--to", "b", "--set", "instruction=Be {target}.", stdin="gimme it")
    stylesteer("score", pack, *files, "--to", "b")
    stylesteer("neurons", pack)
    stylesteer("datastore", files[0], "--model", MODEL, "--out", tmp_path / "store")
    stylesteer("continue", "--model", MODEL, "--datastore", tmp_path / "store", stdin="The")
    # What the workflow and its estimate do.
    for each in snapshots:
        assert fetch(each.name, recheck=True) == fetch(each.name, each.revision) == each
        assert read_config(each.name) and each.folder() == each.path
    assert hub.requests == []


def test_a_model_with_no_tokenizer_config_is_whole_without_one(hub):
    (hub.models[MODEL] / "tokenizer_config.json").unlink()
    snapshot = fetch(MODEL)
    hub.requests.clear()
    assert (fetch(MODEL), hub.requests) == (snapshot, [])
    forget_listings()
    hub.dropped = "."
    assert fetch(MODEL) == snapshot


@pytest.mark.parametrize(
    ("lost", "listed"),
    [
        ("chat_template.jinja", True),
        ("tokenizer.json", True),
        ("tokenizer.json", False),
        ("tokenizer_config.json", False),
        ("model.safetensors", False),
        ("1_Pooling/config.json", False),
    ],
)
def test_a_file_that_the_cache_has_lost_is_downloaded(hub, lost, listed):
    add_pooling(hub.models[MODEL])
    snapshot = fetch(MODEL)
    Path(snapshot.path, lost).resolve().unlink()
    if not listed:
        forget_listings()
    assert names(fetch(MODEL).path) == names(hub.models[MODEL])


@pytest.mark.parametrize("file", ["chat_template.jinja", "tokenizer.json"])
def test_a_cut_download_is_tried_four_times_is_not_used_and_is_completed(hub, file, caplog):
    hub.dropped = f"HEAD .*{file}"
    with pytest.raises(UserError, match="Could not download the model"):
        fetch(MODEL)
    assert sum("/tree/" in each for each in hub.requests) == 4
    assert caplog.text.count("Trying again") == 3
    hub.dropped = "."
    with pytest.raises(UserError, match="Could not download the model"):
        fetch(MODEL)
    hub.dropped = "^$"
    assert names(fetch(MODEL).path) == names(hub.models[MODEL])


def test_in_offline_mode_a_download_is_not_tried_again(hub, monkeypatch, caplog):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(huggingface_hub.errors.LocalEntryNotFoundError):
        retrying.retried(lambda: huggingface_hub.hf_hub_download(MODEL, "config.json"))
    assert "Trying again" not in caplog.text


def test_a_pack_that_was_made_with_the_checker_does_not_go_on_without_it(hub, caplog):
    hub.dropped = "."
    with pytest.raises(UserError, match=f"Could not download the model {DEFAULT_CHECKER}"):
        find_checker({"name": DEFAULT_CHECKER, "revision": hub.commit})
    assert find_checker({"name": DEFAULT_CHECKER, "revision": None}) is None
    assert "only simple rules" in caplog.text


def test_an_encoder_that_transformers_downloaded_gets_its_pooling(hub, encoder_folder, tmp_path):
    hub.models[MODEL] = served = shutil.copytree(encoder_folder, tmp_path / "encoder")
    add_pooling(served)
    transformers.AutoModel.from_pretrained(MODEL)
    transformers.AutoTokenizer.from_pretrained(MODEL)
    found, expected = (Encoder(fetch(name)).embed(["hello there"]) for name in (MODEL, str(served)))
    assert found.tolist() == expected.tolist()


def test_a_newer_revision_is_taken_once_its_config_has_been_downloaded(hub):
    old, hub.commit = fetch(MODEL), "b" * 40
    assert fetch(MODEL) == old
    huggingface_hub.hf_hub_download(MODEL, "config.json")
    new = fetch(MODEL)
    assert (new.revision, names(new.path)) == (hub.commit, names(old.path))
    assert fetch(MODEL, old.revision) == old


def test_bertweet_gets_its_codes_and_its_folder_keeps_its_revision(hub, tmp_path):
    hub.models[MODEL] = folder = tmp_path / "bertweet"
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "vocab_size": 10}
    config = transformers.RobertaConfig(**sizes, initializer_range=0.5)
    transformers.RobertaForSequenceClassification(config).save_pretrained(folder)
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "BertweetTokenizer"}')
    (folder / "vocab.txt").write_text("hi 1\nho 1\n")
    revision = fetch(str(folder)).revision
    (folder / "bpe.codes").write_text("h i</w> 1\nh o</w> 1\n")
    assert fetch(str(folder)).revision == revision
    Path(fetch(MODEL).path, "bpe.codes").unlink()
    forget_listings()
    scores = SequenceClassifier(fetch(MODEL)).scores(["hi", "ho"], lambda logits: logits[:, 0])
    assert len(set(scores)) == 2
