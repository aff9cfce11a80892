"""The ready-made pack, its demonstrations and its courtesies."""

from functools import partial
from types import SimpleNamespace

import huggingface_hub.constants
import pytest
import tiny
from transformers import AutoTokenizer

import stylesteer
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.packs import restyling, tones
from stylesteer.packs.settings import read_job
from stylesteer.rewriting.candidates import Output
from stylesteer.rewriting.checks.courtesies import without_courtesies, without_new_greeting
from stylesteer.rewriting.checks.reasons import Candidate, verdicts
from stylesteer.rewriting.choosing import Rating, already_styled
from stylesteer.rewriting.rewriter import Task

PHRASES = (
    "hi",
    "hi there",
    "sorry",
    "thanks",
    "thanks so much",
    "thank you",
    "I'm afraid",
    "please note",
)


@pytest.fixture
def learnt(monkeypatch, tmp_path, pack_settings):
    """A list with an entry for each time that the tones are learnt, with tiny helper models."""
    calls = []

    def learn(*arguments, **settings):
        calls.append(arguments)
        return stylesteer.learn(*arguments, **settings, **pack_settings)

    monkeypatch.setattr(tones, "learn", learn)
    monkeypatch.setattr(huggingface_hub.constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    monkeypatch.chdir(tmp_path)
    return calls


def test_the_tones_are_learnt_once_and_again_if_the_cache_is_damaged(
    learnt, model_folder, tmp_path
):
    (tmp_path / "tones").mkdir()  # A folder of that name is no pack.
    first = stylesteer.load_pack("tones", model_folder)
    assert stylesteer.load_pack("tones", model_folder).styles == first.styles
    assert len(learnt) == 1
    [cached] = (tmp_path / "assets/stylesteer/tones").glob("[!.]*")
    cached.write_bytes(cached.read_bytes()[:-9])
    assert stylesteer.load_pack("tones", model_folder).styles == first.styles
    assert len(learnt) == 2


def test_a_file_named_tones_comes_first(learnt, pack_file):
    stylesteer.load_pack(pack_file).save("tones")
    assert stylesteer.load_pack("tones").styles == stylesteer.load_pack(pack_file).styles
    assert not learnt


def test_every_tone_keeps_its_demonstrations_in_a_saved_copy(learnt, model_folder):
    stylesteer.load_pack("tones", model_folder).save("copy.pack")
    pack = stylesteer.load_pack("copy.pack")
    for tone in pack.styles:
        job = read_job(pack._contents, tone, None, {})
        assert not any(each.components for each in job.method.attempts)
        pairs = pack._pairs(job, pack._open_as_saved())
        assert len(pairs) == len(pack.styles) - 1
        assert all(len(each.demonstrations) >= 6 and each.courtesies for each in pairs)


@pytest.mark.parametrize("chat", [True, False])
def test_demonstrations_are_earlier_turns_that_all_sentences_share(chat):
    tokenizer = tiny.tokenizer(chat)
    task = Task("", "a", "b", Greedy(), demonstrations=(("one {x}", "two"),))
    tokens, shared = task.prompt_for(tokenizer, "Be {target}.").encode("three")
    text, start = tokenizer.decode(tokens), tokenizer.decode(tokens[:shared])
    assert text.index('Be b.\nInput: "one {x}"') < text.index('Output: "two"')
    assert text.index('Output: "two"') < text.index('Be b.\nInput: "three"')
    assert "two" in start and "three" not in start


def test_an_exported_chat_template_has_the_demonstrations(pack_file, tmp_path):
    pack = stylesteer.load_pack(pack_file)
    shown = {pack.styles[1]: [["one", "two"]]}
    pack.export_checkpoint(pack.styles[1], tmp_path / "out", "prompt", demonstrations=shown)
    tokenizer = AutoTokenizer.from_pretrained(tmp_path / "out")
    chat = [{"role": "user", "content": "three"}]
    assert 'Output: "two"' in tokenizer.apply_chat_template(chat, tokenize=False)


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Hi there, could you call me? Thanks so much!", "Could you call me?"),
        ("Sorry, but I’m afraid the shop is shut!", "The shop is shut."),
        ("Please note that we close at 5, thanks!", "We close at 5."),
        ("Thanks for the flowers!", "Thanks for the flowers."),
        ("Thanks so much for the flowers!", "Thanks so much for the flowers."),
        ("Thank you cards are here.", "Thank you cards are here."),
        ("I'm afraid of dogs", "I'm afraid of dogs."),
        ("She was not sorry.", "She was not sorry."),
        ("His hi-fi is loud.", "His hi-fi is loud."),
        ("Hi there!", "Hi there!"),
    ],
)
def test_only_courtesies_are_taken_out(text, rest):
    assert without_courtesies(text, PHRASES) == rest


def test_the_checks_pass_over_courtesies_but_not_over_what_follows_them(pack_file):
    pack = stylesteer.load_pack(pack_file)

    def reasons(source, output, **settings):
        job = read_job(pack._contents, pack.styles[1], None, settings)
        [pair] = pack._pairs(job, pack._open_as_saved())
        return verdicts([Candidate(source, output, False, pair)], str.istitle, 0)[0].reasons

    polite = partial(reasons, courtesies=["I'm no expert", "I just wanted to let you know"])
    assert reasons("I'm no expert, but it is late.", "It is late.") == ("negation changed",)
    assert polite("I'm no expert, but it is late.", "It is late.") == ()
    assert polite("I'm no expert, but it might rain.", "It will rain.") == ("lost might",)
    # Generation is stopped at this length, so the candidate is unfinished.
    assert polite("It is late.", "I just wanted to let you know that it is far.") == ("run-on",)


def test_a_text_stays_if_the_model_only_copies_or_the_selector_agrees_with_its_copy():
    def stays(*made):
        return already_styled("", SimpleNamespace(demonstrations=[("a", "b")]), made)

    weak, strong = (Rating(("too little",), style, 0, False, True) for style in (0.2, 0.6))
    failed, passed = Rating(("lost 7",), 0.9, 0, False, False), Rating((), 0.9, 1, True, False)
    assert stays(weak) and stays(failed, strong)
    assert not any([stays(), stays(failed), stays(failed, weak), stays(passed, strong)])


@pytest.mark.parametrize(
    ("text", "format", "expected"),
    [
        ("It is late. It is late.", "prose", "Hi there, it is late! It is late!"),
        ("Hi Sam,\n\nIt is late.\n\nIt is far.", "prose", "Hi Sam,\n\nIt is late!\n\nIt is far!"),
        ("\nIt is late.", "prose", "\nHi there, it is late!"),
        ("It is late.\nIt is far.", "lines", "Hi there, it is late!\nHi there, it is far!"),
    ],
)
def test_only_the_start_of_a_text_gains_a_greeting(pack_file, monkeypatch, text, format, expected):
    def greeted(rewriter, inputs):
        texts = (f"Hi there, {each.text[:-1].lower()}!" for each in inputs)
        return [Output(each, each, "answer", 0, 1, False) for each in texts]

    monkeypatch.setattr(restyling, "rewrite_all", greeted)
    pack = stylesteer.load_pack(pack_file)
    job = read_job(pack._contents, pack.styles[1], None, {"courtesies": PHRASES}, format=format)
    restyler = pack._restyler(job)
    assert next(restyler.texts([text])).output == expected
    assert "\n".join(each.output for each in restyler.lines(text.splitlines(True))) == expected


@pytest.mark.parametrize(
    ("source", "output", "rest"),
    [
        ("There is a problem.", "yo there is a problem", "there is a problem"),
        ("Everyone must go.", "Hey everyone must go", "Everyone must go"),
        ("iPhones are banned.", "Hey all, iPhones are banned!", "iPhones are banned!"),
        ("Good morning, Tom.", "Hi, Tom.", "Hi, Tom."),
        ("hiya, is Tom in?", "Hello, is Tom in?", "Hello, is Tom in?"),
        ("heyy is Tom in?", "Hi! Is Tom in?", "Hi! Is Tom in?"),
        ("Is Tom in?", "Hiya, is Tom in?", "Is Tom in?"),
        ("His car is here.", "His car's here", "His car's here"),
    ],
)
def test_only_a_new_greeting_is_taken_off(source, output, rest):
    assert without_new_greeting(source, output) == rest
