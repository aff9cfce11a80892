"""The tokens that ask a model to rewrite a sentence, and the answer within what it writes."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from itertools import takewhile
from typing import Any

from jinja2 import TemplateError

from stylesteer.base.language_names import ENGLISH, NAMES
from stylesteer.base.languages import is_foreign
from stylesteer.base.shorthand import has_shorthand, spelt_out
from stylesteer.rewriting.answer import answer_end, clean
from stylesteer.rewriting.settings import INSTRUCTION
from stylesteer.steering.component import Demonstrations
from stylesteer.steering.datastore.settings import ANSWER_FRAME

_HOLE = "\ue000"  # private use, so in no template
_REQUEST = '{}\nInput: "{}"'
# Small models chat ("Sure! Here is..."), so the answer is started for them.
_ANSWER = ANSWER_FRAME[0]


def instruction_in(language: str, instruction: str = INSTRUCTION) -> str:
    """A small model answers in English unless it is told the language more than once."""
    if language == ENGLISH:
        return instruction
    if language not in NAMES:
        return f"{instruction} Answer in the language of the sentence."
    if instruction == INSTRUCTION:
        instruction = instruction.replace("} style", f"}} {NAMES[language]} style")
    return f"{instruction} Answer in {NAMES[language]}."


class Prompt:
    """One instruction for one tokenizer. The sentence is in quotes, and so is the answer."""

    quoted = True  # The answer then starts at once, and ends at one of `answer.ENDINGS`.
    system = ""  # the chat's first turn, in place of the template's own
    demonstrations: Demonstrations = ()  # shown as earlier turns of the chat

    def __init__(self, tokenizer: Any, instruction: str, source: str, target: str) -> None:
        self._tokenizer, self._target = tokenizer, target
        styles = {"source": source, "target": target}
        self._instruction = re.sub(r"\{(source|target)\}", lambda m: styles[m[1]], instruction)
        self._chat = bool(getattr(tokenizer, "chat_template", None))
        self._after: list[str] = []  # for any holes after the sentence's

    def encode(self, text: str, examples: Sequence[str] = ()) -> tuple[tuple[int, ...], int]:
        """The prompt's tokens, and how many at their start do not depend on `text`."""
        # Before the instruction: after it, small models take them for the thing to rewrite.
        shown = "".join(f"{example}\n" for example in examples)
        shown = shown and f"This is what the {self._target} style sounds like:\n{shown}\n"
        ids = self._encode([shown + self._instruction, text, *self._after])
        same = takewhile(lambda pair: pair[0] == pair[1], zip(ids, self._start, strict=False))
        return ids, min(len(list(same)), len(ids) - 1)

    def most_tokens(self, text: str, room: int) -> int:
        """The cap on an answer's tokens. A longer one would fail the well-formed test anyway."""
        return 2 * len(self._tokenizer.encode(text, add_special_tokens=False)) + 16

    def ended(self, raw: str, source: str) -> bool:
        return answer_end(raw, source) is not None

    def answer(self, raw: str, source: str, finished: bool) -> str:
        return clean(raw, source, finished)

    def whole(self, raw: str) -> bool:
        """Whether a text that reached the cap has all of its answer even so."""
        return False

    @cached_property
    def _frame(self) -> list[str]:
        """The fixed text around the instruction and the sentence."""
        turns = []
        # Within one turn, a small model would answer with the first of the rewrites.
        for text, rewrite in self.demonstrations:
            turns += [{"role": "user", "content": _REQUEST.format(self._instruction, text)}]
            turns += [{"role": "assistant", "content": f'{_ANSWER}{rewrite}"'}]
        turns += [{"role": "user", "content": _REQUEST.format(_HOLE, _HOLE)}]
        if not self._chat:
            return "\n".join([*(each["content"] for each in turns), _ANSWER]).split(_HOLE)
        if self.system:
            with suppress(TemplateError):  # Gemma 2 has no system turn.
                return self._in_template([{"role": "system", "content": self.system}, *turns])
        return self._in_template(turns)

    def _in_template(self, turns: list[dict[str, str]]) -> list[str]:
        turn = self._tokenizer.apply_chat_template(
            turns,
            tokenize=False,
            add_generation_prompt=True,
            enable_thinking=False,
            # Templates would insert today's date, and change outputs overnight. Llama 3.2's reads
            # date_string, but SmolLM3's asks the clock.
            date_string="26 Jul 2024",
            chat_template=re.sub(
                r"""strftime_now\(\s*(["'])(.*?)\1\s*\)""",
                lambda call: call[1] + datetime(2025, 7, 26).strftime(call[2]) + call[1],
                self._tokenizer.get_chat_template(),
            ),
        )
        return (turn + _ANSWER).split(_HOLE)

    @cached_property
    def _start(self) -> tuple[int, ...]:
        return self._encode([self._instruction])

    @cached_property
    def _control_tokens(self) -> list[str]:
        added = self._tokenizer.added_tokens_decoder.values()
        return [token.content for token in added if token.special]

    def _encode(self, texts: Sequence[str]) -> tuple[int, ...]:
        """Tokenise the frame with `texts` in its holes, as far as they go."""
        pieces = [(self._frame[0], False)]
        for text, fixed in zip(texts, self._frame[1:], strict=False):
            pieces += [(text, True), (fixed, False)]
        # Pieces are tokenised apart only where the user's text spells a control token.
        if not any(token in text for text in texts for token in self._control_tokens):
            pieces = [("".join(piece for piece, _ in pieces), False)]
        ids: list[int] = []
        for place, (piece, literal) in enumerate(pieces):
            ids += self._tokenizer.encode(
                piece, add_special_tokens=not (place or self._chat), split_special_tokens=literal
            )
        return tuple(ids)


class EditorPrompt(Prompt):
    """A model that is told it is an assistant answers a message instead of rewriting it."""

    system = "You are an editor."


class CarefulPrompt(Prompt):
    """For a second try. Shorthand is spelt out, since a small model reads "ur" as "our"."""

    system = (
        "You are an editor. Change as few words as you can. Keep every name, number, date and "
        "fact, and add nothing."
    )

    def encode(self, text: str, examples: Sequence[str] = ()) -> tuple[tuple[int, ...], int]:
        # In Spanish, "yo" is not "hey".
        foreign = has_shorthand(text) and is_foreign(text, [ENGLISH])
        return super().encode(text if foreign else spelt_out(text), examples)
