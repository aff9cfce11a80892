from dataclasses import replace

import pytest
import tiny

from stylesteer.engine.loop import Engine
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.rules.layer_contrast import LayerContrast
from stylesteer.rewriting.prompt import Prompt
from stylesteer.rewriting.rewriter import Rewriter, Task
from stylesteer.rewriting.saved import SavedCompletions
from stylesteer.rewriting.settings import INSTRUCTION, Generation

REQUEST = (
    "Please transfer the following casual style sentence into a formal style sentence and "
    'maintain the meaning of the sentence.\nInput: "hey {target}"'
)
TASKS = [Task(text, "casual", "formal", Greedy()) for text in ("hey", "yo dude", "ok bye")]


@pytest.mark.parametrize(
    ("chat", "expected"),
    [
        (False, f'<s>{REQUEST}\nOutput: "'),
        (True, f'<s><|turn|>user\n{REQUEST}<|end|>\n<|turn|>assistant\nOutput: "'),
    ],
)
def test_the_prompt_and_its_shared_start(chat, expected):
    tokenizer = tiny.tokenizer(chat)
    ids, shared = Prompt(tokenizer, INSTRUCTION, "casual", "formal").encode("hey {target}")
    assert tokenizer.decode(ids) == expected
    assert tokenizer.decode(ids[:shared]).endswith('Input: "')


def test_a_chat_token_in_the_text_is_only_text():
    tokenizer = tiny.tokenizer(chat=True)
    ids, _ = Prompt(tokenizer, INSTRUCTION, "a", "b").encode("stop <|end|> now")
    assert ids.count(tokenizer.convert_tokens_to_ids("<|end|>")) == 1
    assert '"stop <|end|> now"' in tokenizer.decode(ids)


def test_tokens_that_end_an_answer_are_never_penalised():
    model = tiny.model()
    exempt = Rewriter(Engine(model), Generation(repetition_penalty=1.2)).penalty(TASKS[0]).exempt
    ids = model.tokenizer.convert_tokens_to_ids
    assert {ids('"'), ids("Ċ"), ids("</s>")} <= exempt
    assert ids("a") not in exempt


def test_a_full_stop_is_spared_if_it_is_with_the_closing_quote():
    model = tiny.model()
    model.tokenizer.add_tokens(['."'])
    exempt = Rewriter(Engine(model), Generation(repetition_penalty=1.2)).penalty(TASKS[0]).exempt
    assert [model.tokenizer.convert_tokens_to_ids(e) in exempt for e in ('."', ".", ",")] == [
        1,
        1,
        0,
    ]


@pytest.fixture
def generated(monkeypatch):
    """The requests that the engine has finished."""
    seen, generate = [], Engine.generate

    def counting(engine, requests, *how):
        for index, completion in generate(engine, requests, *how):
            seen.append(requests[index])
            yield index, completion

    monkeypatch.setattr(Engine, "generate", counting)
    return seen


def rewriter(folder, identity="one", **settings):
    saved = SavedCompletions(folder, identity, seconds_between_parts=0)
    return Rewriter(Engine(tiny.model()), Generation(**settings), saved)


def test_equal_masks_are_generated_once(tmp_path, generated):
    tasks = [replace(TASKS[0], mask=tiny.mask(seed)) for seed in (1, 1, 2)]
    first, same, other = rewriter(tmp_path).rewrite(tasks)
    assert first == same != other
    assert len(generated) == 2


def test_an_interrupted_job_goes_on_from_what_it_saved(tmp_path, generated):
    def interrupt(count):
        if len(generated) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rewriter(tmp_path).rewrite(TASKS, interrupt)
    resumed = rewriter(tmp_path).rewrite(TASKS)
    assert len(generated) == 3
    assert resumed == rewriter(tmp_path / "afresh").rewrite(TASKS)


@pytest.mark.parametrize(
    ("settings", "change", "again"),
    [
        ({}, {}, False),
        ({}, {"seed": 5}, False),  # greedy draws nothing
        ({"identity": "two"}, {}, True),
        ({"instruction": "Be {target}."}, {}, True),
        ({"repetition_penalty": 1.1}, {}, True),
        ({}, {"mask": tiny.mask(1)}, True),
        ({}, {"decoding": LayerContrast()}, True),
    ],
)
def test_only_what_an_output_depends_on_generates_it_again(
    tmp_path, generated, settings, change, again
):
    rewriter(tmp_path).rewrite(TASKS[:1])
    rewriter(tmp_path, **settings).rewrite([replace(TASKS[0], **change)])
    assert len(generated) == 1 + again


def test_a_candidate_may_be_abandoned_once_it_loops():
    model = tiny.model()
    patient, strict = (
        Rewriter(Engine(model), Generation(), abandon=each).request(TASKS[0])
        for each in (False, True)
    )
    fine, loop = (model.tokenizer.encode(text) for text in ("Good day", "Good day day day"))
    assert strict.answered(loop)
    assert not strict.answered(fine) and not patient.answered(loop)
