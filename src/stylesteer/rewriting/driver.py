"""The prompt of the driver that Lai et al. released, and how their scripts cut an answer out.

Both are as in wenlai-lavine/sNeuron-TST at commit 3e93247.
"""

import re
from functools import cached_property
from typing import Any

from stylesteer.rewriting.answer import answer_end
from stylesteer.rewriting.prompt import Prompt
from stylesteer.rewriting.settings import INSTRUCTION

# The frame of Alpaca (Taori et al. 2023), which the driver uses in place of a chat template.
_BEFORE = (
    "Below is an instruction that describes a task. Write a response that appropriately completes "
    "the request.\n\n### Instruction:\n"
)
_AFTER = "\n\n### Response:"
_END = re.compile("\n\n|### Explanation")
_OPENING = re.compile(r'(?:^|:)\s*["“]')


class DriverPrompt(Prompt):
    quoted = False

    def __init__(self, tokenizer: Any, instruction: str, source: str, target: str) -> None:
        """The driver has its own instruction, whatever the run's."""
        own = INSTRUCTION.replace("a {t", "an {t") if target[:1] in "aeiou" else INSTRUCTION
        super().__init__(tokenizer, own, source, target)
        # So spelt in 11 of the driver's 12 directions.
        self._instruction += f"\n{source.capitalize()} Style Setence: "
        self._after = [f"\nPlease only return the {target} style sentence."]
        self._chat = False

    def most_tokens(self, text: str, room: int) -> int:
        return max(1, min(256, room))

    def ended(self, raw: str, source: str) -> bool:
        text, *rest = _END.split(_joined(raw))
        return bool(rest) or _quotation(text, source) is not None

    def answer(self, raw: str, source: str, finished: bool) -> str:
        text = _END.split(_joined(raw))[0]
        if (quotation := _quotation(text, source)) is not None:
            return quotation
        for lead_in in ("should be rephrased as", "as follows:", f"{self._target} style sentence"):
            if lead_in in text:
                text = text.split(lead_in)[1].removeprefix(":")
                break
        return " ".join(text.split())

    @cached_property
    def _frame(self) -> list[str]:
        return [_BEFORE, "", "", _AFTER]


def _quotation(text: str, source: str) -> str | None:
    """Our addition. A chat model puts its answer in quotes, among words that their cut leaves."""
    opening = None if _OPENING.search(source) else _OPENING.search(text)
    rest = text[opening.end() :].replace("\n", " ") if opening else ""
    end = answer_end(rest, source)
    return None if end is None else rest[:end].strip()


def _joined(raw: str) -> str:
    """The driver saves a completion without its first five line breaks."""
    return raw.replace("\n", "", 5)
