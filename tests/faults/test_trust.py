"""Models, corpora and names come from strangers. None may run code or choose where files go."""

import ast
import json
import tarfile
import zipfile
from pathlib import Path

import pytest
import tiny
import torch
from runs import LIBRARY, ROOT, contents
from safetensors.torch import load_file

from stylesteer.base.errors import UserError
from stylesteer.corpora.files import locate, read_text
from stylesteer.corpora.sources import File
from stylesteer.files.reading import Options, opened
from stylesteer.models.encoder import Encoder
from stylesteer.models.hub import fetch
from stylesteer.models.language_model import load
from stylesteer.pipeline.plan import Plan
from stylesteer.scores.judge import PretrainedJudge

LOADERS = {
    "model": (tiny.save_model, load),
    "encoder": (tiny.save_encoder, Encoder),
    "judge": (lambda folder: tiny.save_encoder(folder, ["a"]), lambda s: PretrainedJudge(s, {})),
}


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


@pytest.mark.parametrize("kind", LOADERS)
def test_bin_weights_load_but_nothing_in_them_runs(kind, tmp_path):
    save, use = LOADERS[kind]
    folder = save(tmp_path)
    weights = load_file(tmp_path / "model.safetensors")
    torch.save(weights, tmp_path / "pytorch_model.bin")
    (tmp_path / "model.safetensors").unlink()
    assert use(fetch(folder))
    torch.save({**weights, "trap": Trap(tmp_path / "ran")}, tmp_path / "pytorch_model.bin")
    with pytest.raises(UserError, match="more than tensors and were not run"):
        use(fetch(folder))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("kind", LOADERS)
def test_a_models_own_code_is_not_run(kind, tmp_path):
    save, use = LOADERS[kind]
    folder = save(tmp_path)
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\nclass Own: ...\n")
    config = json.loads((tmp_path / "config.json").read_text())
    config |= {"model_type": "own", "auto_map": {"AutoConfig": "own.Own", "AutoModel": "own.Own"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    modules = [{"idx": 0, "name": "0", "path": "", "type": "own.Own"}]
    (tmp_path / "modules.json").write_text(json.dumps(modules))
    with pytest.raises(UserError, match=tmp_path.name):
        use(fetch(folder))
    assert not (tmp_path / "ran").exists()


def test_the_library_calls_nothing_that_unpickles_or_unpacks():
    banned = {"joblib", "shelve", "dill", "tarfile", "zipfile", "torch.load"}
    banned |= {
        "pickle.load",
        "pickle.loads",
        "pd.read_pickle",
        "yaml.load",
        "shutil.unpack_archive",
    }
    trees = (ast.parse(path.read_text()) for path in (ROOT / "src").rglob("*.py"))
    nodes = [node for tree in trees for node in ast.walk(tree)]
    calls = (ast.unparse(node) for node in nodes if isinstance(node, ast.Call))
    assert all("allow_pickle=False" in each for each in calls if each.startswith("np.load("))
    used = {
        node.name if isinstance(node, ast.alias) else ast.unparse(node)
        for node in nodes
        if isinstance(node, ast.alias | ast.Attribute)
    }
    assert "yaml.safe_load" in used
    assert not used & banned


@pytest.mark.parametrize("name", ["corpus.zip", "corpus.tar.gz", "corpus.tar", "corpus.xlsx"])
def test_an_archive_is_refused_and_never_unpacked(name, tmp_path, monkeypatch):
    path = tmp_path / "inside" / name
    path.parent.mkdir()
    monkeypatch.chdir(path.parent)
    if ".tar" in name:
        with tarfile.open(path, "w:gz" if name.endswith("gz") else "w") as archive:
            archive.addfile(tarfile.TarInfo("../escaped.txt"))
    else:
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("../escaped.txt", "text")
    before = contents(tmp_path)
    with pytest.raises(UserError, match=name):
        read_text(File(path=name), path)
    with pytest.raises(UserError, match=name), opened(path, Options()):
        pass
    assert contents(tmp_path) == before


@pytest.mark.parametrize("path", ["../../up.txt", "/far/away.txt", "a/..", "{x} $(y).txt"])
def test_a_download_stays_in_its_folder_under_a_plain_name(path, tmp_path):
    file = File(path=path, url="http://127.0.0.1/a", sha256="0" * 64)
    place = locate(file, tmp_path / "data", tmp_path / "downloads")
    assert place.resolve().parent == tmp_path / "downloads" / ("0" * 16)
    assert not set(place.name) & set("{}$() ")


@pytest.mark.parametrize(
    "name", ["../up", "a/b", "a b", "a;b", "$(a)", "-a", "{a}", "a\n", ".", ""]
)
def test_a_name_cannot_become_a_path_or_a_shell_word(name, tiny_config):
    def benchmark(called="own", style="plain"):
        sources = [{"files": {style: str(Path(__file__))}}]
        return {"benchmarks": [{"name": called, "styles": [style, "other"], "sources": sources}]}

    knn = tiny_config["knn"]
    corpus = {"name": "own", "sources": [{"lines": "a"}], "subsets": {"all": {}, name: {}}}
    assert Plan(tiny_config | benchmark(), LIBRARY).benchmarks
    for change in [
        benchmark(called=name),
        benchmark(style=name),
        {"run": name},
        {"methods": {name: {}}},
        {"tables": {name: ["prompt"]}},
        {"knn": knn | {"backbones": [{"name": name}]}},
        {"knn": knn | {"pretraining": corpus}},
    ]:
        with pytest.raises(UserError, match=r"is not a name|should match pattern"):
            Plan(tiny_config | change, LIBRARY)
