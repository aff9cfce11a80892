"""Which files a model's name stands for."""

import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import pytest
import tiny
from huggingface_hub.errors import RevisionNotFoundError

from stylesteer.base.errors import UserError
from stylesteer.models import folders, hub, sizes
from stylesteer.models.language_model import load

OLD, NEW = "a" * 40, "b" * 40


@pytest.fixture
def refs(tmp_path, monkeypatch):
    """The tags and branches of maker/model on a pretend Hub, which fills a real cache."""
    refs, cache = {"main": NEW, "refs/pr/1": OLD, "v1": OLD}, tmp_path / "models--maker--model"
    for commit, family in {OLD: "gpt2", NEW: "llama"}.items():
        tiny.save_model(tmp_path / commit, family)

    def commit_of(name, revision):
        assert name == "maker/model"
        if (commit := refs.get(revision or "main", revision)) not in (OLD, NEW):
            answer = SimpleNamespace(status_code=404, headers={}, request=None)
            raise RevisionNotFoundError("no", response=answer)
        return commit

    def list_repo_files(name, revision):
        return [path.name for path in (tmp_path / commit_of(name, revision)).iterdir()]

    def hf_hub_download(name, file, revision, local_files_only=False):
        commit = commit_of(name, revision)
        folder, ref = cache / "snapshots" / commit, cache / "refs" / (revision or "main")
        for each in (folder, ref.parent):
            each.mkdir(parents=True, exist_ok=True)
        if revision != commit:
            ref.write_text(commit)
        return shutil.copy(tmp_path / commit / file, folder)

    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub, "list_repo_files", list_repo_files)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", hf_hub_download)
    return refs


@pytest.mark.parametrize("revision", [OLD, "v1", "refs/pr/1"])
def test_a_name_pins_a_commit_a_tag_or_a_branch(refs, revision):
    name = f"maker/model@{revision}"
    assert hub.fetch("maker/model").revision == NEW
    assert not sizes.is_here(name)
    assert hub.read_config(name)["model_type"] == "gpt2"
    snapshot = hub.fetch(name)
    assert snapshot.identity == {"name": name, "revision": OLD}
    assert sizes.is_here(name)
    assert sizes.billions(name) == sizes.billions(snapshot.path)
    assert load(snapshot).config.model_type == "gpt2"


def test_a_snapshot_keeps_its_commit_after_its_tag_has_moved(refs):
    snapshot = hub.fetch("maker/model@v1")
    refs["v1"] = NEW
    shutil.rmtree(snapshot.path)
    assert Path(snapshot.folder()).name == OLD


@pytest.mark.parametrize("find", [hub.fetch, hub.read_config])
def test_a_revision_that_is_unknown_empty_or_of_a_folder_is_named(refs, find, model_folder):
    for name, message in [
        ("maker/model@v9", "no revision 'v9' of maker/model"),
        ("maker/model@", "lacks a commit, tag or branch"),
        (f"{model_folder}@v1", "is a folder.*Leave out @v1"),
    ]:
        with pytest.raises(UserError, match=message):
            find(name)


def test_a_size_is_read_from_the_id_and_not_from_the_revision():
    assert sizes.billions("maker/model-3b@refs/pr/1") == 3
    assert sizes.billions("maker/unsized@7b") == sizes.billions("maker/unsized")


def test_a_folder_with_an_at_sign_stays_a_folder(model_folder, tmp_path):
    (tmp_path / "model").mkdir()
    folder = str(shutil.copytree(model_folder, tmp_path / "model@v1"))
    assert hub.fetch(folder) == hub.Snapshot(folder, hub.fetch(model_folder).revision, folder)


def test_a_stamp_survives_a_copy_and_reads_weights_again_only_after_an_edit(tmp_path, monkeypatch):
    read, sha256 = [], folders.sha256
    monkeypatch.setattr(folders, "_LARGE", 0)
    monkeypatch.setattr(folders, "sha256", lambda path: read.append(path) or sha256(path))
    folder = tiny.save_model(tmp_path / "model")
    stamp = hub.folder_stamp(folder)
    copy = shutil.copytree(folder, tmp_path / "copy", copy_function=shutil.copy)
    assert hub.folder_stamp(str(copy)) == stamp
    read.clear()
    assert (hub.folder_stamp(folder), read) == (stamp, [])

    before = Path(folder, "model.safetensors").stat()
    tiny.save_model(folder, seed=1)
    os.utime(Path(folder, "model.safetensors"), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert hub.folder_stamp(folder) != stamp
    assert hub.folder_stamp("maker/model") == ""


def test_a_relative_folder_moves_with_its_project(model_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(model_folder, tmp_path / "here/model").parent)
    snapshot = hub.fetch("model")
    monkeypatch.chdir((tmp_path / "here").rename(tmp_path / "there"))
    assert snapshot.folder() == str(tmp_path / "there/model")
