"""Downloads that fail, from a server and a pretend Hub of the test's own."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import datasets
import huggingface_hub
import pytest
from corpora.layouts import write_paper_layouts
from runs import LIBRARY, planned, preset

from stylesteer.base import retrying
from stylesteer.base.errors import UserError
from stylesteer.base.storage import read_header
from stylesteer.corpora.benchmark import Benchmark
from stylesteer.corpora.download import download, download_dataset
from stylesteer.corpora.files import locate, read_text
from stylesteer.corpora.readers import read_examples
from stylesteer.corpora.sources import File
from stylesteer.models import hub
from stylesteer.pipeline.plan import Plan

CONTENT = b"The kettle is warm.\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()
WHOLE, CUT, WRONG = (200, CONTENT), (200, CONTENT[:5]), (200, CONTENT.upper())


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(retrying, "PAUSES", (0, 0, 0))


@pytest.fixture
def served(monkeypatch):
    """A file, and the list of answers that its server has yet to give."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    answers = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = answers.pop(0)
            self.send_response(status)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_port}/a.txt"
        yield File(path="a.txt", url=url, sha256=SHA256), answers
        server.shutdown()


def test_a_download_is_tried_again_until_it_is_whole(served, tmp_path):
    file, answers = served
    answers += [(503, CONTENT), CUT, WRONG, WHOLE]
    destination = locate(file, tmp_path, tmp_path / "downloads")
    download(file, destination)
    assert destination.is_relative_to(tmp_path / "downloads")
    assert (read_text(file, destination), answers) == (CONTENT.decode(), [])


@pytest.mark.parametrize(
    ("given", "message"),
    [([WRONG] * 4, "a.txt does not have the sha256"), ([CUT] * 4, "a.txt"), ([(404, b"")], "404")],
)
def test_a_failed_download_is_named_and_leaves_nothing(served, tmp_path, given, message):
    file, answers = served
    answers += [*given, WHOLE]
    with pytest.raises(UserError, match=message):
        download(file, tmp_path / "a.txt")
    assert (answers, list(tmp_path.iterdir())) == ([WHOLE], [])


def test_a_copy_in_data_dir_is_preferred_and_held_to_the_checksum(tmp_path):
    file = File(path="a.txt", url="http://127.0.0.1/a.txt", sha256=SHA256)
    (tmp_path / "a.txt").write_bytes(b"The kettle is cold.\n")
    assert locate(file, tmp_path, tmp_path / "downloads") == tmp_path / "a.txt"
    with pytest.raises(UserError, match=f"expects {SHA256}"):
        read_text(file, tmp_path / "a.txt")


def test_a_hub_dataset_is_stored_with_its_commit_and_then_read_offline(tmp_path, monkeypatch):
    def load_dataset(path, name, split, revision):
        if (path, split, revision) != ("someone/tones", "train", "c0ffee"):
            raise FileNotFoundError(path)
        return datasets.Dataset.from_dict(
            {"text": ["Hush", "Hey", "Hm", None], "label": [0, 1, None, 1]}
        )

    def fetched(path="someone/tones", text="text"):
        source = {"hub": {"path": path}, "text": text, "label": "label"}
        source["labels"] = {"calm": 0, "loud": 1}
        benchmark = Benchmark(name="tone", styles=("calm", "loud"), sources=[source])
        [dataset] = benchmark.datasets()
        download_dataset(dataset, locate(dataset, tmp_path, tmp_path))
        return benchmark

    monkeypatch.setattr(datasets, "load_dataset", load_dataset)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
    commit = SimpleNamespace(sha="c0ffee")
    monkeypatch.setattr(huggingface_hub, "dataset_info", lambda path, revision: commit)
    with pytest.raises(UserError, match="unknown column 'txt'"):
        fetched(text="txt")
    with pytest.raises(UserError, match="Could not load the dataset 'nobody/tones'"):
        fetched("nobody/tones")
    benchmark = fetched()
    monkeypatch.setattr(datasets, "load_dataset", None)
    read = [
        (s.style, s.text) for e in read_examples(benchmark, tmp_path, tmp_path) for s in e.sentences
    ]
    assert read == [("calm", "Hush"), ("loud", "Hey"), (None, "Hm")]
    assert read_header(*tmp_path.glob("hub/*"), "dataset")["revision"] == "c0ffee"


@pytest.fixture
def pretend_hub(tmp_path, monkeypatch):
    """The model's folder in the cache, and the weights that each download is to give."""
    folder, blob, versions = tmp_path / "snapshots/c0ffee", tmp_path / SHA256, []

    def hf_hub_download(name, file, revision):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "config.json").touch()
        (folder / "tokenizer.json").touch()
        if not blob.exists():
            blob.write_bytes(versions.pop(0))
            (folder / "model.safetensors").symlink_to(blob)
        return str(folder / file)

    def cached(name, file, revision):
        return str(folder / file) if folder.exists() else None

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", hf_hub_download)
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", cached)
    monkeypatch.setattr(huggingface_hub, "list_repo_files", lambda *a, **k: ["model.safetensors"])
    return folder, versions


def test_corrupt_weights_are_downloaded_again_or_named(pretend_hub):
    folder, versions = pretend_hub
    versions += [b"wrong"] * 5 + [CONTENT] * 2
    with pytest.raises(UserError, match=r"model\.safetensors did not have the sha256"):
        hub.fetch("maker/model")
    assert hub.fetch("maker/model").revision == "c0ffee"
    assert (folder / "model.safetensors").read_bytes() == CONTENT
    (folder / "model.safetensors").write_bytes(b"rotten")
    hub.fetch("maker/model", recheck=True)
    assert (folder / "model.safetensors").read_bytes() == CONTENT


def test_weights_that_the_cache_has_lost_come_back(pretend_hub):
    folder, versions = pretend_hub
    versions += [CONTENT] * 2
    snapshot = hub.fetch("maker/model")
    (folder / "model.safetensors").resolve().unlink()
    (folder / "model.safetensors").unlink()
    assert snapshot.folder() == str(folder)
    assert (folder / "model.safetensors").read_bytes() == CONTENT


def test_offline_a_whole_copy_will_do_and_half_of_one_will_not(pretend_hub, monkeypatch):
    def offline(*arguments, **keywords):
        raise ConnectionError("no route")

    folder, versions = pretend_hub
    versions.append(CONTENT)
    online = hub.fetch("maker/model")
    monkeypatch.setattr(huggingface_hub, "list_repo_files", offline)
    assert hub.fetch("maker/model") == online
    monkeypatch.setattr(huggingface_hub.constants, "HF_ASSETS_CACHE", str(folder.parent / "empty"))
    assert hub.fetch("maker/model") == online
    parts = {"weight_map": {"a": "model.safetensors", "b": "second.safetensors"}}
    (folder / "model.safetensors.index.json").write_text(json.dumps(parts))
    with pytest.raises(UserError, match=r"Could not download the model maker/model \(no route"):
        hub.fetch("maker/model")


@pytest.mark.slow
def test_one_target_fetches_all_that_a_run_downloads(tmp_path, length_metric):
    write_paper_layouts(tmp_path / "data")
    config = preset("paper") | {"data_dir": str(tmp_path / "data")}
    config["scorers"]["evaluate"] = [length_metric]
    everything, fetched = (planned(tmp_path, config, each) for each in ("all", "fetch"))
    assert fetched.pop("fetch") == 1
    assert fetched == {rule: n for rule, n in everything.items() if rule.startswith("fetch_")}
    plan = Plan(config, LIBRARY)
    downloads = plan.downloads_of(plan.default_targets)
    assert (fetched["fetch_corpus"], fetched["fetch_metric"]) == (len(downloads), 1)
    assert sum(path.startswith("hub/") for path in downloads) == 7
    assert fetched["fetch_model"] == len(plan.usual_models)
