"""The prompt, cut, penalty and layers of the authors' released driver."""

from dataclasses import replace

import numpy as np
import pytest
import tiny

from stylesteer.engine.interventions import Mask
from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Completion
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.engine.rules.layer_contrast import LayerContrast, most_masked
from stylesteer.engine.step import Penalty
from stylesteer.rewriting.driver import DriverPrompt
from stylesteer.rewriting.rewriter import Rewriter, Task
from stylesteer.rewriting.settings import Generation

TASK = Task("Good day.", "formal", "informal", Greedy(), prompt="driver", repetition_penalty=1.2)


def test_the_prompt_is_alpacas_with_no_chat_template_and_the_drivers_own_words():
    tokenizer = tiny.tokenizer(chat=True)
    ids, shared = DriverPrompt(tokenizer, "Be {target}.", "formal", "informal").encode("Hi there.")
    frame, _, request = tokenizer.decode(ids).partition("\n\n### Instruction:\n")
    assert frame.startswith("<s>Below is an instruction")
    assert request.splitlines()[1:] == [
        "Formal Style Setence: Hi there.",
        "Please only return the informal style sentence.",
        "",
        "### Response:",
    ]
    assert "a formal" not in request and "into an informal style" in request
    assert tokenizer.decode(ids[shared:]).lstrip().startswith("Hi there.")


@pytest.mark.parametrize(
    ("source", "raw", "answer", "certain"),
    [
        ("hi", "\nHello.\n\n### Explanation:\nIt greets.", "Hello.", True),
        ("hi", "\nHello.\n\nMore", "Hello.More", False),  # The first five breaks are dropped.
        ("hi", "\na\nb\nc\nd\ne\n\nf", "abcde", True),
        ("hi", "It should be rephrased as Hello.", "Hello.", False),
        ("hi", "The formal style sentence: Hello.", "Hello.", False),
        ("hi", 'Here you are:\n\n"Hello." This is formal.', "Hello.", True),
        ("hi", '"The film "Up" is good." More', 'The film "Up" is good.', True),
        ("hi", 'Here you are: "Hel', 'Here you are: "Hel', False),
        ("hi", '"Up" is a fine film.', '"Up" is a fine film.', False),
        ("hi", '"Stop," she said.', '"Stop," she said.', False),
        ("hi", 'Hello. Note: "hi" is informal.', 'Hello. Note: "hi" is informal.', False),
        ("hi", 'Informal sentence: "hi!"\nFormal sentence: "Hello"\nMore', "Hello", True),
        ("hi", 'Here: "Hello"', "Hello", False),
        ('he said: "no" to it', 'He said: "No" to that.', 'He said: "No" to that.', False),
    ],
)
def test_the_cut_and_when_it_is_certain(source, raw, answer, certain):
    prompt = DriverPrompt(tiny.tokenizer(chat=True), "", "informal", "formal")
    assert (prompt.answer(raw, source, True), prompt.ended(raw, source)) == (answer, certain)
    if certain:
        first = next(n for n in range(len(raw) + 1) if prompt.ended(raw[:n], source))
        assert prompt.answer(raw[:first], source, True) == answer


def test_a_base_model_gets_the_authors_cut_alone():
    prompt = DriverPrompt(tiny.tokenizer(chat=False), "", "informal", "formal")
    assert prompt.answer('Here: "Hello." More', "hi", True) == 'Here: "Hello." More'


def test_running_on_to_the_cap_is_a_failure_only_if_it_cuts_the_answer():
    model = tiny.model()

    def read(raw):
        tokens = model.tokenizer.encode(raw, add_special_tokens=False)
        rewrite = Rewriter(Engine(model), Generation()).read(TASK, Completion(tokens, "length"))
        return rewrite.output, rewrite.stop

    assert read("The informal style sentence: Hi.\ninformal style sentence") == ("Hi.", "answer")
    assert read("The informal style sentence: Hi and") == ("Hi and", "length")


def test_its_penalty_spares_nothing_and_its_answer_may_be_long():
    rewriter = Rewriter(Engine(tiny.model()), Generation())
    assert rewriter.penalty(TASK) == Penalty(1.2, frozenset())
    request = rewriter.request(TASK)
    room = rewriter._model.context_length - len(request.prompt)
    assert request.max_new_tokens == min(256, room) > 100


def test_the_layers_are_0_and_the_outputs_of_the_most_masked_blocks():
    def layers(*counts):
        return set(most_masked(Mask(np.arange(9) < np.array(counts)[:, None]), len(counts)))

    assert layers(1, 9, 2, 8, 7, 3, 6, 0) == {0, 2, 4, 5, 6, 7}
    assert layers(1, 2, 3, 4, 5, 6, 7, 8) == {0, 4, 5, 6, 7}  # The last is the final layer itself.
    assert layers(1, 9, 9, 8, 7, 6, 0, 0) == {0, 2, 4, 5, 6}  # Of a tie, only the first.


def test_each_row_of_a_batch_contrasts_the_layers_of_its_own_mask():
    rewriter = Rewriter(Engine(tiny.model()), Generation(instruction="Be {target}."))
    counts = [(5, 5, 5, 5), (9, 3, 3, 9), (4, 4, 8, 4)]
    masks = [Mask(np.arange(tiny.FFN_WIDTH) < np.array(each)[:, None]) for each in counts]
    tasks = [Task("Good day.", "a", "b", LayerContrast(layers="masked"), mask) for mask in masks]
    fixed = [
        replace(task, decoding=LayerContrast(layers=layers))
        for task, layers in zip(tasks, [(0, 1), (0, 1, 2), (0, 1, 3)], strict=True)
    ]
    every = [replace(task, decoding=LayerContrast(layers=(0, 1, 2, 3))) for task in tasks]
    assert rewriter.rewrite(tasks) == rewriter.rewrite(fixed) != rewriter.rewrite(every)
