"""How unlikely a model finds given answers to a prompt, for those who learn from its gradient."""

from collections.abc import Sequence

from torch import Tensor

from stylesteer.base.errors import UserError
from stylesteer.models.language_model import LanguageModel
from stylesteer.rewriting.prompt import Prompt
from stylesteer.steering import lora


def example(model: LanguageModel, prompt: Prompt, text: str, answer: str) -> lora.Example | None:
    """None if the model has no room for it."""
    tokens, shared = prompt.encode(text)
    ids = model.tokenizer.encode(f'{answer}"', add_special_tokens=False, split_special_tokens=True)
    if len(tokens) + len(ids) > model.context_length:
        return None
    return lora.Example(tokens[:shared], tokens[shared:], tuple(ids))


def answer_loss(
    model: LanguageModel, prompt: Prompt, texts: Sequence[str], answers: Sequence[str]
) -> Tensor:
    """The mean over the answers' tokens, from one pass."""
    found = (example(model, prompt, *each) for each in zip(texts, answers, strict=True))
    if not (examples := [each for each in found if each]):
        raise UserError(f"No example sentence fits the context of {model.name}. Give shorter ones.")
    # The start's last token may merge with a text's first.
    shared = min(len(each.start) for each in examples)
    batch = [lora.Example(e.start[:shared], e.start[shared:] + e.rest, e.answer) for e in examples]
    return lora.answer_loss(model, batch)
