import pytest
import tiny
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

import stylesteer
from stylesteer import Result, UserError, load_pack
from stylesteer.packs.examples import divide
from stylesteer.rewriting.built_in import built_in_methods

FORMAL = "Très formel"
# The tiny model's context has no room for the real instruction.
SHORT = {"instruction": "Be {target}."}
TWO = {"a": tiny.sentences(side=0), "b": tiny.sentences(side=1)}
TEXTS = ["gimme the file", "", "no way. see ya at 5!"]


@pytest.fixture(scope="module")
def pack(pack_file):
    return load_pack(pack_file)


UNTRAINED = {name for name, each in built_in_methods().items() if not each.needs_training}


@pytest.mark.parametrize("method", sorted(UNTRAINED - {"reference"}))
def test_every_method_gives_a_result_for_each_text(pack, method):
    results = pack.rewrite(TEXTS, FORMAL, method, **SHORT)
    assert [each.input for each in results] == TEXTS
    assert results[1] == Result("", "")
    # A random model writes nothing acceptable, and must not be passed off as if it did.
    assert (results[0].output == TEXTS[0]) == bool(
        method == "copy" or built_in_methods()[method].choose
    )


def test_a_paragraph_is_rewritten_sentence_by_sentence(pack):
    whole, *parts = pack.rewrite(
        ["- no way.\n\n  see ya!", "no way.", "see ya!"], FORMAL, "unrelated"
    )
    assert whole.output == f"- {parts[0].output}\n\n  {parts[1].output}"
    assert parts[0].output in " ".join(tiny.sentences(side=1))


def test_a_lost_number_is_flagged_whatever_the_method(pack):
    assert (
        "lost 7531"
        in pack.rewrite("we owe them 7531 bucks, which is a lot", FORMAL, "unrelated")[0].flag
    )


def test_results_come_before_the_input_ends(pack):
    texts = iter(["gimme it"] * 1000)
    assert next(pack.stream(texts, "CASUAL", "copy")).output == "gimme it"
    assert len(list(texts)) == 1000 - 16  # The first batch has 16.


def test_settings_reach_the_part_that_has_them(pack):
    def output(method, **settings):
        return pack.rewrite(TEXTS[0], FORMAL, method, **SHORT, **settings)[0].output

    assert output("prompt") == output("vector", strength=0) != output("vector", strength=5)


def test_a_loaded_model_is_left_as_it_was_found(model_folder, pack_settings, pack):
    model = AutoModelForCausalLM.from_pretrained(model_folder).train()
    tokenizer = AutoTokenizer.from_pretrained(model_folder)

    def state():
        modules = [
            (
                each.training,
                len(each._forward_hooks),
                len(each._forward_pre_hooks),
                "forward" in vars(each),
            )
            for each in model.modules()
        ]
        logits = model(torch.arange(5)[None]).logits.tolist()
        return modules, logits, model.config._attn_implementation, tokenizer.padding_side

    before = state()
    styles = {"casual": tiny.sentences(side=0), FORMAL: tiny.sentences(side=1)}
    own = stylesteer.learn(styles, model, tokenizer, statistics=20, **pack_settings)
    for method in ("shift", "sneuron"):
        assert own.rewrite(TEXTS, FORMAL, method, **SHORT) == pack.rewrite(
            TEXTS, FORMAL, method, **SHORT
        )
    assert state() == before


def test_a_pack_without_examples_holds_no_word_of_them(pack, pack_file, tmp_path):
    pack.save(tmp_path / "shared.pack", examples=False)
    word = max(" ".join(tiny.sentences(side=1)[::2]).split(), key=len).strip(".,?").encode()
    assert word in pack_file.read_bytes()
    assert word not in (tmp_path / "shared.pack").read_bytes()
    shared = load_pack(tmp_path / "shared.pack")
    assert "holds none" in repr(shared) and "holds none" not in repr(pack)
    assert len(shared.rewrite(TEXTS, FORMAL, **SHORT)) == 3
    with pytest.raises(UserError, match="few-shot needs example sentences"):
        shared.rewrite(TEXTS, FORMAL, "few-shot")


def test_styles_that_cannot_be_told_apart_get_a_warning(model_folder, pack_settings, caplog):
    texts = tiny.sentences(side=1)
    stylesteer.learn(
        {"a": texts[::2], "b": texts[1::2]}, model_folder, statistics=4, **pack_settings
    )
    assert "cannot be told apart" in caplog.text


def test_scores_tell_a_copy_from_a_rewrite_and_count_a_flag_as_a_miss(pack):
    casual, formal = (tiny.sentences(side=side)[:20] for side in (0, 1))
    copied, rewritten = (pack.score(casual, outputs, FORMAL) for outputs in (casual, formal))
    assert copied["copy_rate"] == 100 and copied["similarity"] == pytest.approx(100)
    assert rewritten["accuracy"] > 70 > 30 > copied["accuracy"]
    flagged = pack.score(formal, [Result(e, e, "no acceptable rewrite") for e in formal], FORMAL)
    assert (flagged["flag_rate"], flagged["accuracy"], flagged["similarity"]) == (100, 0, None)


def test_a_cut_output_is_flawed_as_it_is_in_a_run(pack):
    source, output = tiny.sentences(side=0)[0], tiny.sentences(side=1)[0]
    flags = ["", "lost 5; cut", "lost cut"]
    scored = pack._score_rows([source] * 3, [Result(source, output, e) for e in flags], FORMAL)
    assert (scored["flaw"] == "cut").tolist() == [False, True, False]
    assert scored["joint"][1] == 0


def test_a_method_may_be_given_by_its_keys(pack):
    own = {"mask": {"ranking": "sneuron"}, "decoding": "dola"}
    expected = pack.rewrite(TEXTS, FORMAL, "sneuron", **SHORT)
    assert pack.rewrite(TEXTS, FORMAL, own, **SHORT) == expected
    changed = pack.rewrite(TEXTS, FORMAL, "zero-source", **SHORT, ranking="avf")
    assert changed == pack.rewrite(TEXTS, FORMAL, "avf", **SHORT) != expected
    shown = pack.rewrite(TEXTS, FORMAL, "prompt", examples=4, **SHORT)
    assert shown == pack.rewrite(TEXTS, FORMAL, "few-shot", **SHORT)


def test_a_packs_own_method_does_not_replace_the_default(pack_file):
    pack = load_pack(pack_file)
    pack._contents.methods["checked"] = {"control": "unrelated"}
    assert pack.rewrite(TEXTS[0], FORMAL, **SHORT)[0].output == TEXTS[0]
    assert pack.rewrite(TEXTS[0], FORMAL, "checked")[0].output != TEXTS[0]


def test_another_model_is_refused(pack_file, tmp_path):
    other = tiny.save_model(tmp_path, seed=1)
    with pytest.raises(UserError, match="learnt with another model"):
        load_pack(pack_file, other).rewrite("hey", FORMAL)


@pytest.mark.parametrize(
    ("arguments", "settings", "message"),
    [
        (("hey", "posh"), {}, "Très formel, casual"),
        (("hey", FORMAL, "adaptiv"), {}, "adaptive"),
        (("hey", FORMAL), {"strenght": 1}, "strenght"),
        (("hey", FORMAL, {"vektor": {}}), {}, "Did you mean 'vector'"),
        (("hey", FORMAL, {"control": "reference"}), {}, "human rewrites"),
        (("hey", FORMAL), {"n": 9}, "only 8"),
        (("hey", FORMAL), {"strength": 1.5}, "strength"),
        (("hey", FORMAL), {"alternatives": 11}, "0 to 10 alternatives"),
        (("hey", FORMAL, "prompt"), {"alternatives": 1}, "one candidate"),
        (("hey", FORMAL), {"source": FORMAL}, "both the source style and the target"),
        (("hey", FORMAL), {"source": "posh"}, "unknown style 'posh'"),
        (("hey", FORMAL, "adapter"), {}, "--train"),
        (("hey", FORMAL, "sneuron"), {"k": 10**6}, "192 neurons"),
        ((["hey", "x" * 20_001], FORMAL), {}, "Text 2.*20,000"),
        (([None], FORMAL), {}, "not text"),
    ],
)
def test_bad_input_is_refused_before_the_model_loads(pack_file, arguments, settings, message):
    with pytest.raises(UserError, match=message):
        load_pack(pack_file, "no/such/model").rewrite(*arguments, **settings)


@pytest.mark.parametrize(
    ("styles", "settings", "message"),
    [
        ({"a": ["one"] * 50, "b": tiny.sentences()}, {}, "'a' has too few examples: 1"),
        ({}, {}, "from 1 to 16 styles"),
        (dict.fromkeys("aA", tiny.sentences()), {}, "a name of its own"),
        (TWO, {"checker": "x", "nli": "x"}, "checker: x also"),
        (TWO, {"pairs": [{"a": "x", "b": "y"}]}, "Only 1 pairs"),
        (TWO, {"pairs": [{"a": "x", "c": "y"}]}, "Pair 1.*'c'"),
        (TWO, {"pairs": [("x", "y")]}, "Give a dict"),
        ({"a": "text", "b": "text"}, {}, "list of texts"),
        (TWO, {"descriptions": {"c": "x"}}, "'c'"),
        (
            TWO,
            {"selector": "x", "similarity": "x"},
            "also scores",
        ),
    ],
)
def test_bad_examples_are_refused_before_the_model_loads(styles, settings, message):
    with pytest.raises(UserError, match=message):
        stylesteer.learn(styles, "no/such/model", **settings)


def test_a_damaged_pack_is_named(pack_file, tmp_path):
    (tmp_path / "cut.pack").write_bytes(pack_file.read_bytes()[:-100])
    with pytest.raises(UserError, match=r"cut\.pack"):
        load_pack(tmp_path / "cut.pack")


def test_a_sentence_of_both_styles_does_not_teach_both_the_selector_and_the_judge():
    texts = tiny.sentences()
    first, second = divide({"a": texts, "b": [text.upper() for text in texts[1:]]}).values()
    steering, judging = [*first.steering, *second.steering], [*first.judging, *second.judging]
    assert not {*map(str.upper, steering)} & {*map(str.upper, judging)}
