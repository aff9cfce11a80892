"""Checkpoints, in plain transformers, against the packs that they came from."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import peft
import pytest
import tiny
import torch
import transformers
from cli.command import stylesteer as command
from safetensors.torch import load_file
from transformers import AutoModelForCausalLM, AutoTokenizer

import stylesteer
from stylesteer import UserError, load_pack
from stylesteer.engine.interventions import Lora, Mask
from stylesteer.engine.loop import Engine
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.models.families import FAMILIES
from stylesteer.models.hub import fetch
from stylesteer.models.language_model import load
from stylesteer.packs.checkpoints import writing
from stylesteer.packs.pack import StylePack
from stylesteer.rewriting.answer import clean
from stylesteer.rewriting.rewriter import Rewriter, Task
from stylesteer.rewriting.settings import INSTRUCTION, Generation
from stylesteer.steering.components.mask import Deactivation

TO = "Très formel"
TEXTS = ["gimme the file", "that was so cool lol", "we gotta go now"]
MASKED = {"mask": {"ranking": "sneuron", "k": 40}}
AWKWARD = """a "b" 'c' {{ 1 + 1 }} {% if %} {# d #} {source} \\n \\" é 🙂 -}}"""


def said(text):
    return {"role": "user", "content": text}


def chat(folder, texts, loader=AutoModelForCausalLM):
    """With the pack's cap on an answer's length, since a random model seldom ends one."""
    tokenizer, network = AutoTokenizer.from_pretrained(folder), loader.from_pretrained(folder)
    answers = []
    for text in texts:
        inputs = tokenizer.apply_chat_template([said(text)], return_tensors="pt")
        most = 2 * len(tokenizer.encode(text, add_special_tokens=False)) + 16
        tokens = network.generate(**inputs, max_new_tokens=most)[0, len(inputs["input_ids"][0]) :]
        answers.append(tokenizer.decode(tokens, skip_special_tokens=True).strip())
    return answers


def outputs(pack, method, **settings):
    return [e.output for e in pack.rewrite(TEXTS, TO, method, dtype="float32", **settings)]


def random_adapter(model):
    random, names = np.random.default_rng(0), {m: n for n, m in model.network.named_modules()}
    sizes = (2, tiny.FFN_WIDTH), (32, 2)
    return {
        names[layer]: tuple(random.normal(0, 0.3, size).astype(np.float16) for size in sizes)
        for layer in model.ffn_outputs[1:]
    }


def learnt(model, settings, **more):
    styles = {"casual": tiny.sentences(side=0)[:24], TO: tiny.sentences(side=1)[:24]}
    return stylesteer.learn(styles, model, statistics=8, **settings, **more)


@pytest.fixture(scope="module")
def exported(tmp_path_factory, pack_file):
    folder = tmp_path_factory.mktemp("checkpoint")
    options = "--format", "checkpoint", "--method", "zero-source", "--set", "k=40"
    command("export", pack_file, "--to", TO, "--out", folder, *options)
    return folder


def test_a_checkpoint_gives_the_packs_outputs(exported, pack_file):
    pack = load_pack(pack_file)
    assert chat(exported, TEXTS) == outputs(pack, MASKED) != outputs(pack, "prompt")


def test_a_pipeline_gives_them_too(exported, pack_file):
    pipeline = transformers.pipeline("text-generation", str(exported))
    most = 2 * len(pipeline.tokenizer.encode(TEXTS[0], add_special_tokens=False)) + 16
    [answer] = pipeline([said(TEXTS[0])], max_new_tokens=most)
    expected = outputs(load_pack(pack_file), MASKED)[0]
    assert answer["generated_text"][-1]["content"].strip() == expected


def test_a_scale_multiplies_the_neurons_columns_and_nothing_else(pack_file, model_folder, tmp_path):
    options = "--format", "checkpoint", "--method", "zero-source", "--set", "k=40"
    command("export", pack_file, "--to", TO, "--out", tmp_path, *options, "--set", "scale=-2")
    pack = load_pack(pack_file)
    assert chat(tmp_path, TEXTS) == outputs(pack, MASKED, scale=-2) != outputs(pack, MASKED)
    old, new = (load_file(Path(each, "model.safetensors")) for each in (model_folder, tmp_path))
    count = 0
    for name in old:
        changed = (old[name] != new[name]).any(0)
        if "down_proj" in name:
            assert torch.equal(new[name][:, changed], -2 * old[name][:, changed])
            count += int(changed.sum())
        else:
            assert not changed.any()
    card = (tmp_path / "README.md").read_text("utf-8")
    assert f"- {count} of the 192 feed-forward neurons are multiplied by -2" in card


def test_no_example_sentence_is_in_any_file(exported, pack_file):
    first, second = load_pack(pack_file)._contents.style_model.examples
    held = b"".join(each.read_bytes() for each in exported.iterdir())
    assert first and not [each for each in first + second if each.encode() in held]


def test_the_weights_are_as_readable_as_any_new_file(exported):
    assert len({each.stat().st_mode for each in exported.iterdir()}) == 1


def test_the_card_says_what_was_changed_and_what_is_missing(exported, model_folder):
    card = (exported / "README.md").read_text("utf-8")
    assert "of the 192 feed-forward neurons are switched off" in card
    assert "checks are not in this model" in card and "casual style sentence into a Très" in card
    texts = (
        each.read_text("utf-8") for each in exported.iterdir() if each.suffix != ".safetensors"
    )
    assert not any(model_folder in each for each in texts)


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_takes_gains_and_an_adapter_together(family, tmp_path, pack_file):
    # GPT-2 stands for models with no chat template.
    base = fetch(tiny.save_model(tmp_path / "base", family, chat=family != "gpt2"))
    model = load(base, "float32")
    (tmp_path / "base/tokenizer.model").write_text("pieces")
    gains = np.random.default_rng(0).uniform(-1, 2, (tiny.LAYERS, tiny.FFN_WIDTH))
    changes = Mask(tiny.mask(1).neurons, gains), Lora(random_adapter(model), 0.5)
    task = Task(TEXTS[0], "a", "b", Greedy(), changes[0], adapter=changes[1], prompt="editor")
    [expected] = Rewriter(Engine(model), Generation(instruction="Be {target}.")).rewrite([task])
    tied, contents = model.tied, load_pack(pack_file)._contents
    writing.write(contents, model, task, "Be {target}.", "float32", folder := tmp_path / "new")
    loader = getattr(transformers, FAMILIES[family].loader)
    assert chat(folder, [task.text], loader) == [expected.output]
    assert load(fetch(str(folder))).tied == tied
    assert (folder / "tokenizer.model").read_text() == "pieces"
    tokenizer = AutoTokenizer.from_pretrained(folder)
    assert tokenizer.decode(tokenizer.encode('Yes."'), skip_special_tokens=True) == "Yes."


def test_the_default_method_is_the_packs_adapter(pack_file, tmp_path):
    pack = load_pack(pack_file)
    arrays = {
        f"{name}.lora_{letter}.weight": matrix
        for name, matrices in random_adapter(tiny.model()).items()
        for letter, matrix in zip("AB", matrices, strict=True)
    }
    pack._contents.style_model.arrays |= {("adapters", place): arrays for place in (0, 1)}
    pack.export_checkpoint(TO, tmp_path)
    assert chat(tmp_path, TEXTS) == outputs(pack, "adapter") != outputs(pack, {"prompt": "editor"})
    assert "may remember sentences" in (tmp_path / "README.md").read_text("utf-8")

    both = {"mask": MASKED["mask"] | {"scale": -2}, "adapter": {}}
    pack.export_checkpoint(TO, folder := tmp_path / "both", both, scale=0.5)
    assert chat(folder, TEXTS) == outputs(pack, both, scale=0.5) != outputs(pack, both)
    card = (folder / "README.md").read_text("utf-8")
    assert "strength of 0.5" in card and "multiplied by -2" in card


def test_a_pack_that_was_learnt_in_int8_exports_its_models_own_weights(
    model_folder, pack_settings, tmp_path
):
    pack = learnt(model_folder, pack_settings, dtype="int8")
    pack.export_checkpoint(TO, tmp_path, MASKED)
    assert chat(tmp_path, TEXTS) == outputs(pack, MASKED)


@pytest.mark.filterwarnings("ignore::UserWarning")  # PEFT's, on tied layers
@pytest.mark.parametrize(
    "options",
    [
        {"target_modules": ["c_proj", "lm_head"]},
        {"target_modules": ["c_proj", "wte"]},
        {"target_modules": ["c_proj"], "use_dora": True, "modules_to_save": ["lm_head"]},
    ],
)
def test_a_base_with_a_peft_adapter_is_merged_and_the_callers_model_is_left_alone(
    options, pack_settings, tmp_path
):
    base = tiny.model("gpt2", chat=True)
    config = peft.LoraConfig(r=2, lora_alpha=1, fan_in_fan_out=True, **options)
    network = peft.get_peft_model(base.network, config).eval()
    for weights in (each for each in network.parameters() if each.requires_grad):
        weights.data += 0.2 * torch.randn_like(weights)
    pack = learnt(network, pack_settings, tokenizer=base.tokenizer)
    expected = outputs(pack, MASKED)
    pack.export_checkpoint(TO, tmp_path, MASKED)
    assert chat(tmp_path, TEXTS) == expected == outputs(pack, MASKED)
    assert not [*tmp_path.glob("adapter*")]


def test_only_the_last_message_of_the_user_is_read(exported):
    def prompt(*messages):
        return tokenizer.apply_chat_template([*messages], tokenize=False)

    tokenizer = AutoTokenizer.from_pretrained(exported)
    system, answer = ({"role": role, "content": "Arr."} for role in ("system", "assistant"))
    parts = [{"type": "text", "text": "a"}, {"type": "text", "text": "b"}]
    alone = prompt(said("a b"))
    assert alone.endswith('Input: "a b"<|end|>\n<|turn|>assistant\nOutput: "')
    assert prompt(system, said("c"), answer, said(" a\r\nb\n")) == alone == prompt(said(parts))
    assert prompt(said("a\rb")) == alone


def test_descriptions_and_sentences_stay_text(pack_file, tmp_path):
    contents = load_pack(pack_file)._contents
    styles = replace(contents.style_model, descriptions=[f"{AWKWARD}\r\n\t", AWKWARD])
    StylePack(replace(contents, style_model=styles)).export_checkpoint(TO, tmp_path, "prompt")
    task = Task(AWKWARD, *styles.descriptions, Greedy())
    rewriter = Rewriter(Engine(tiny.model(chat=True)), Generation(instruction=INSTRUCTION))
    tokens = AutoTokenizer.from_pretrained(tmp_path).apply_chat_template([said(AWKWARD)])
    assert tuple(tokens["input_ids"]) == rewriter.request(task).prompt


@pytest.mark.parametrize(
    ("raw", "source"),
    [
        ('It is here."', ""),
        ("It is here.”\n\n", ""),
        ("It is here.\n", ""),
        ("It is here", ""),
        ('It is here.""', ""),
        ('It is 5"', ""),
        ('It is here." That is all.', ""),
        ('It is here." (I changed "its" to "it is".)\n', ""),
        ('He said "no" to me."', ""),
        ('He said “no” and "never.""', ""),
        ('He said "no"', ""),
        ('He said "no', ""),
        ('"No," he said."', '"no" he said'),
        ('"No"', '"no"'),
        ('It is a 5" nail."', 'its a 5" nail'),
    ],
)
def test_the_decoder_cuts_an_answer_as_the_pack_does(exported, raw, source):
    tokenizer, expected = AutoTokenizer.from_pretrained(exported), clean(raw, source, True)
    prompt = tokenizer.apply_chat_template([said(source)])["input_ids"]
    tokens = [*tokenizer.encode(raw, add_special_tokens=False), tokenizer.eos_token_id]
    alone, start, whole = tokenizer.decode([tokens, prompt, prompt + tokens], True)
    # A pipeline decodes the prompt too, and then drops as many characters as it has.
    assert alone == whole[len(start) :] == expected


@pytest.mark.parametrize(
    ("method", "settings", "reason"),
    [
        (None, {}, "Say which method.*folded: prompt, ape"),
        ("vector", {}, "vector cannot be folded.*adds a vector"),
        ("shift", {}, "adds a vector"),
        ("sneuron+knn", {}, "datastore"),
        ("few-shot", {}, "example sentences"),
        ("checked", {}, "chooses among them"),
        ("sneuron", {}, "decoding rule, dola"),
        ("copy", {}, "control"),
        ("prompt", {"repetition_penalty": 1.2}, "repetition penalty"),
        ({"prompt": "careful"}, {}, "shorthand"),
        ({"prompt": "driver"}, {}, "longer answer"),
        ("adapter", {}, "has none"),
        ("adapter+vector", {}, "adds a vector"),  # and not: learn it with --train
        ("zero-source", {"scale": 1e39}, "cannot scale by 1e.39"),
        ("zero-source", {"grid": "fine"}, "unknown key 'grid'"),
        ("prompt", {"dtype": "int8"}, "float32, bfloat16 or float16"),
        ("prompt", {"instruction": "Be <|end|> {target}."}, "control tokens"),
    ],
)
def test_what_cannot_be_folded_is_refused_and_leaves_nothing(
    pack_file, tmp_path, method, settings, reason
):
    with pytest.raises(UserError, match=reason):
        load_pack(pack_file).export_checkpoint(TO, tmp_path / "new", method, **settings)
    assert not [*tmp_path.iterdir()]


def test_a_mask_for_each_sentence_is_refused(pack_file, tmp_path, monkeypatch):
    monkeypatch.setattr(Deactivation, "steer", lambda self, pair, text: tiny.mask(len(text)))
    with pytest.raises(UserError, match="each sentence in its own way"):
        load_pack(pack_file).export_checkpoint(TO, tmp_path, MASKED)


def test_with_three_styles_the_source_must_be_named(pack_file, tmp_path):
    contents = load_pack(pack_file)._contents
    styles = replace(contents.style_model, styles=["casual", TO, "old"])
    with pytest.raises(UserError, match=r"--from.*casual, old"):
        StylePack(replace(contents, style_model=styles)).export_checkpoint(TO, tmp_path, "prompt")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--format", "gguf"], "format 'gguf'"),
        (["--method", "prompt"], "add --format checkpoint"),
        (["--format", "checkpoint", "--method", "{}"], "not an empty folder"),
        (["--format", "checkpoint", "--set", "folder=a"], "no setting"),
    ],
)
def test_the_command_refuses_bad_options_and_a_full_folder(exported, pack_file, options, message):
    with pytest.raises(UserError, match=message):
        command("export", pack_file, "--to", TO, "--out", exported, *options)


def test_the_weights_can_be_saved_in_half_the_size(pack_file, tmp_path):
    load_pack(pack_file).export_checkpoint(TO, tmp_path, MASKED, dtype="bfloat16")
    assert json.loads((tmp_path / "config.json").read_text())["dtype"] == "bfloat16"
