"""Packs with adapters, on a tiny model."""

import peft
import pytest
import tiny
from cli.command import stylesteer as command
from transformers import AutoModelForCausalLM, AutoTokenizer

import stylesteer
from stylesteer import UserError, load_pack
from stylesteer.corpora.files import SAMPLE_DIR
from stylesteer.engine.loop import Engine
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.models.language_model import LanguageModel
from stylesteer.rewriting import teaching
from stylesteer.rewriting.candidates import Output
from stylesteer.rewriting.rewriter import Rewriter, Task
from stylesteer.rewriting.settings import Generation
from stylesteer.steering import lora

TEXT = "gimme the file"
STYLES = {"informal": tiny.sentences(side=0)[:24], "formal": tiny.sentences(side=1)[:24]}


@pytest.fixture(scope="module")
def trained(tmp_path_factory, model_folder, pack_settings):
    folder = tmp_path_factory.mktemp("trained")
    lines = (SAMPLE_DIR / "formality.tsv").read_text("utf-8").splitlines()[:25]
    (table := folder / "pairs.tsv").write_text("\n".join(lines), "utf-8")
    options = [f"--style={name}={table}" for name in STYLES]
    options += [f"--set={key}={value}" for key, value in pack_settings.items()]
    options += ["--model", model_folder, "--pairs", table, "--out", folder / "a.pack"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lora, "_LEARNING_RATE", 0.05)  # so that a few steps change the outputs
        command("learn", *options)
    assert {path.name for path in folder.iterdir()} == {"pairs.tsv", "a.pack"}
    return folder / "a.pack"


def test_the_adapter_is_stored_and_combines_with_the_other_components(trained):
    pack = load_pack(trained)

    def output(method, **settings):
        return pack.rewrite(TEXT, "formal", method, **settings)[0].output

    assert output("adapter", scale=0) == output({"prompt": "editor"}) != output("adapter")
    assert output("adapter+vector", strength=5) != output("adapter")
    assert pack.rewrite(TEXT, "formal") == pack.rewrite(TEXT, "formal", "adapter+checked")


def test_the_adapter_acts_in_int8_too(trained):
    def output(method):
        return load_pack(trained).rewrite(TEXT, "formal", method, dtype="int8")[0].output

    assert output("adapter") != output({"prompt": "editor"})


def test_peft_loads_the_exported_adapter_and_writes_the_same(trained, tmp_path, model_folder):
    command("export", trained, "--to", "formal", "--out", folder := tmp_path / "formal")
    network = peft.PeftModel.from_pretrained(
        AutoModelForCausalLM.from_pretrained(model_folder), folder
    )
    model = LanguageModel(network, AutoTokenizer.from_pretrained(model_folder), "")
    task = Task(TEXT, "informal", "formal", Greedy(), prompt="editor")
    [expected] = Rewriter(Engine(model), Generation()).rewrite([task])
    assert load_pack(trained).rewrite(TEXT, "formal", "adapter")[0].output == expected.output
    with pytest.raises(UserError, match="not an empty folder"):
        load_pack(trained).export_adapter("formal", folder)


def test_a_pack_without_examples_says_that_its_adapter_can_remember(trained, tmp_path, caplog):
    load_pack(trained).save(tmp_path / "shared.pack", examples=False)
    assert "can remember" in caplog.text and "can remember" in repr(
        load_pack(tmp_path / "shared.pack")
    )


def test_written_pairs_go_backward_and_the_good_ones_forward(
    model_folder, pack_settings, monkeypatch
):
    def rewrite_all(rewriter, inputs, finished):
        texts = (e.text if n % 2 else f"Well, {e.text}" for n, e in enumerate(inputs))
        return [Output(text, text, "answer", 1, 1, False) for text in texts]

    taught = []
    monkeypatch.setattr(teaching, "rewrite_all", rewrite_all)
    monkeypatch.setattr(teaching, "source_style", lambda text, pair: pair.target.place)
    monkeypatch.setattr(teaching.Teacher, "teach", lambda e, _: taught.extend(e.written_pairs()))
    stylesteer.learn(STYLES, model_folder, train=True, adapter=4, **pack_settings)
    backward = [each for each in taught if each.text == f"Well, {each.rewrite}"]
    assert [each.target for each in backward] == [0, 0, 1, 1]
    assert all(each.rewrite in [*STYLES.values()][each.target] for each in backward)
    assert [each.target for each in taught if each not in backward] == [1, 1]


def test_a_model_that_writes_no_pair_is_named(model_folder, pack_settings):
    with pytest.raises(UserError, match="no pairs to train toward"):
        stylesteer.learn(STYLES, model_folder, train=True, adapter=2, **pack_settings)
