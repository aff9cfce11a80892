from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import pytest
import tiny
from huggingface_hub.errors import HfHubHTTPError
from safetensors.torch import load_file, save_file

from stylesteer.base.errors import UserError
from stylesteer.models import hub
from stylesteer.models.families import FAMILIES, Shape, shape_of
from stylesteer.models.folders import needed_files
from stylesteer.models.language_model import load


@pytest.mark.parametrize("family", FAMILIES)
def test_a_saved_model_of_each_family_loads_and_its_config_gives_its_shape(family, tmp_path):
    folder = tiny.save_model(tmp_path, family)
    assert shape_of(hub.read_config(folder), family) == Shape(tiny.LAYERS, tiny.FFN_WIDTH)
    assert len(load(hub.fetch(folder)).ffn_outputs) == tiny.LAYERS


def test_mixtures_of_experts_and_other_architectures_are_refused_by_name():
    with pytest.raises(UserError, match=r"big is a mixture-of-experts model \(mixtral\)"):
        shape_of({"model_type": "mixtral", "num_local_experts": 8}, "big")
    with pytest.raises(UserError, match=r"unsupported architecture 'mamba'.*llama"):
        shape_of({"model_type": "mamba"}, "odd")


def test_a_folders_revision_follows_its_contents(tmp_path):
    revisions = [
        hub.fetch(tiny.save_model(tmp_path / name, seed=seed)).revision
        for name, seed in [("a", 0), ("b", 0), ("c", 1)]
    ]
    assert revisions[0] == revisions[1] != revisions[2]


def test_truncated_weights_are_named(tmp_path):
    weights = Path(tiny.save_model(tmp_path), "model.safetensors")
    weights.write_bytes(weights.read_bytes()[:2000])
    with pytest.raises(UserError, match=f"Could not load .*{tmp_path.name}"):
        load(hub.fetch(str(tmp_path)))


def test_only_one_copy_of_the_weights_is_downloaded():
    wanted = ["config.json", "model.safetensors", "2_Dense/pytorch_model.bin", "vocab.txt"]
    wanted += ["bpe.codes", "source.spm", "qwen.tiktoken", "prophetnet.tokenizer"]
    others = ["pytorch_model.bin", "onnx/config.json", "original/consolidated.00.pth", "code.py"]
    assert needed_files(wanted + others) == wanted


def test_a_gated_model_says_where_to_get_it_and_where_to_put_it(monkeypatch):
    def refuse(*arguments, **keywords):
        answer = SimpleNamespace(status_code=403, headers={}, request=None)
        raise HfHubHTTPError("no", response=answer)

    monkeypatch.setattr(huggingface_hub, "list_repo_files", refuse)
    with pytest.raises(UserError, match=r"huggingface.co/maker/gated.*hf auth login.*folder"):
        hub.fetch("maker/gated")


def test_missing_weights_are_not_made_up(tmp_path):
    weights = Path(tiny.save_model(tmp_path), "model.safetensors")
    save_file({k: v for k, v in load_file(weights).items() if "lm_head" not in k}, weights)
    with pytest.raises(UserError, match=r"its weights lack lm_head\.weight"):
        load(hub.fetch(str(tmp_path)))
