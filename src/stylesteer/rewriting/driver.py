"""The prompt of the driver that Lai et al. released, and how their scripts cut an answer out.

Both are as in wenlai-lavine/sNeuron-TST at commit 3e93247.
"""

import re
from functools import cached_property
from typing import Any

from stylesteer.rewriting.answer import answer_end
from stylesteer.rewriting.prompt import Prompt
from stylesteer.rewriting.settings import INSTRUCTION

MOST_TOKENS = 256
# The frame of Alpaca (Taori et al. 2023), which the driver uses in place of a chat template.
_BEFORE = (
    "Below is an instruction that describes a task. Write a response that appropriately completes "
    "the request.\n\n### Instruction:\n"
)
_AFTER = "\n\n### Response:"
_END = re.compile("\n\n|### Explanation")
_DROPPED = "\ue001"  # private use, so in no answer
_OPENING = re.compile(r'(?:^|:)\s*["“]')


class DriverPrompt(Prompt):
    quoted = False

    def __init__(self, tokenizer: Any, instruction: str, source: str, target: str) -> None:
        """The driver has its own instruction, whatever the run's."""
        own = INSTRUCTION.replace("a {t", "an {t") if target[:1] in "aeiou" else INSTRUCTION
        super().__init__(tokenizer, own, source, target)
        # The driver has this misspelling in 11 of its 12 directions.
        self._instruction += f"\n{source.capitalize()} Style Setence: "
        self._after = [f"\nPlease only return the {target} style sentence."]
        self._source, self._chatty, self._chat = source, self._chat, False

    def most_tokens(self, text: str, room: int) -> int:
        return max(1, min(MOST_TOKENS, room))

    def ended(self, raw: str, source: str) -> bool:
        text, *rest = _END.split(_marked(raw))
        return bool(rest) or self._quotation(text, source) is not None

    def answer(self, raw: str, source: str, finished: bool) -> str:
        text = _END.split(_marked(raw))[0]
        if (quotation := self._quotation(text + "\n" * finished, source)) is not None:
            return quotation
        return " ".join(self._after_lead_in(text)[0].split())

    def whole(self, raw: str) -> bool:
        return len(self._after_lead_in(_marked(raw))) > 1

    def _after_lead_in(self, text: str) -> list[str]:
        """The answer, and what follows each repeat of its lead-in."""
        text = text.replace(_DROPPED, "")
        for lead_in in ("should be rephrased as", "as follows:", f"{self._target} style sentence"):
            if lead_in in text:
                return [part.removeprefix(":") for part in text.split(lead_in)[1:]]
        return [text]

    def _quotation(self, text: str, source: str) -> str | None:
        """Our addition. A chat model quotes its answer, among words that their cut leaves."""
        if not self._chatty or _OPENING.search(source):
            return None
        text = text.replace(_DROPPED, "\n")
        for opening in _OPENING.finditer(text):
            label = text[: opening.start()].rpartition("\n")[2].lower().split()
            if self._source in label and self._target not in label:
                continue
            rest = text[opening.end() :]
            if (end := answer_end(rest.replace("\n", " "), source)) is None:
                return None
            # Any other is a part of a sentence, such as a title.
            if rest[:end].endswith(tuple(".!?")) or rest[end + 1 :].startswith("\n"):
                return " ".join(rest[:end].split())
        return None

    @cached_property
    def _frame(self) -> list[str]:
        return [_BEFORE, "", "", _AFTER]


def _marked(raw: str) -> str:
    """The driver saves a completion without its first five line breaks."""
    return raw.replace("\n", _DROPPED, 5)
